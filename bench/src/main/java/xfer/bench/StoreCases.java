package xfer.bench;

import static java.util.stream.Collectors.joining;
import static xfer.bench.Cases.words;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import xfer.testkit.Dbms;
import xfer.testkit.HttpProxy;
import xfer.testkit.S3;

/** From PostgreSQL to S3Proxy and back. In the cases of distance both runs go through a proxy, of which one holds each call up. */
final class StoreCases {
    private static final Dbms DBMS = Dbms.POSTGRESQL;
    private static final long DISTANCE_MILLIS = 30;

    /** S3Proxy is slow until its JVM has compiled it, which only the first contender would pay for. */
    private static final int WARMING_RUNS = 2;

    private final Cases cases;
    private final Tables tables;
    private final Path out;
    private final String xfer;
    private final S3.Bucket bucket;
    private final int direct;
    private final HttpProxy near;
    private final HttpProxy far;

    StoreCases(Cases cases, Tables tables, Path out, String xfer) throws IOException {
        this.cases = cases;
        this.tables = tables;
        this.out = out;
        this.xfer = xfer;
        this.bucket = S3.shared().bucket();
        this.direct = S3.shared().port();
        this.near = new HttpProxy(direct);
        this.far = new HttpProxy(direct);
        far.follow(call -> {
            Thread.sleep(DISTANCE_MILLIS);
            return HttpProxy.Fate.PASS;
        });
    }

    List<Case> all() throws IOException {
        List<String> lineitem =
                words("import", cases.login(DBMS), "--table", "lineitem", "--target-dir", bucket.path("out"));
        return List.of(
                parquet(words(lineitem, "--as-parquetfile")),
                export(),
                distant("lineitem to Parquet", "lineitem", words(lineitem, "--as-parquetfile")),
                distant("lineitem to text", "lineitem", lineitem),
                distant(
                        "many tables",
                        "many",
                        words(
                                "import-all-tables",
                                cases.login(DBMS),
                                "--schema",
                                "many",
                                "--as-parquetfile",
                                "--warehouse-dir",
                                bucket.path("out"))));
    }

    private void clear() {
        bucket.keys("out/").forEach(key -> bucket.delete("out/" + key));
    }

    private Case parquet(List<String> line) throws IOException {
        String settings = Stream.concat(
                        S3.options(direct).stream(),
                        Stream.of("-Dfs.s3a.path.style.access=true", "-Dfs.s3a.endpoint.region=us-east-1"))
                .map(option -> option.replace("-D", "-Dspark.hadoop."))
                .collect(joining(" "));
        List<String> spark =
                cases.spark(DBMS, "lineitem", "id", tables.rows("lineitem")).command();
        return new Case(
                "s3 lineitem to Parquet",
                () -> {
                    tables.load(DBMS, "lineitem");
                    for (int run = 0; run < WARMING_RUNS; run++) {
                        cases.prepareWith(line, "--delete-target-dir", S3.options(direct));
                    }
                },
                this::clear,
                printed -> Digests.parquet(bucket.download("out", out), "*COLUMNS(*)"),
                List.of(new Case.Contender(
                        "Spark with S3A",
                        words(
                                "env",
                                "JAVA_TOOL_OPTIONS=" + settings,
                                "SPARK_MORE_JARS=" + S3.connector() + "/*",
                                spark.subList(0, spark.size() - 1),
                                bucket.path("out").replace("s3:", "s3a:")),
                        true)),
                words(line, S3.options(direct)));
    }

    private Case export() {
        Case insert = cases.exports().insert(DBMS);
        List<String> line = words("export", cases.login(DBMS), "--table", "loaded", "--export-dir");
        return new Case(
                "s3 export from Parquet",
                () -> {
                    insert.prepare().run();
                    bucket.upload(out.resolveSibling("in.parquet"), "in");
                },
                insert.reset(),
                insert.digest(),
                List.of(new Case.Contender("xfer from a local folder", words(xfer, line, "in.parquet"), true)),
                words(line, bucket.path("in"), S3.options(direct)));
    }

    private Case distant(String name, String table, List<String> line) {
        return new Case(
                "s3 " + name + ", " + DISTANCE_MILLIS + " ms away",
                () -> tables.load(DBMS, table),
                this::clear,
                printed -> bucket.keys("out/").toString(),
                List.of(new Case.Contender("xfer with no distance", words(xfer, line, S3.options(near.port())), true)),
                words(line, S3.options(far.port())));
    }
}
