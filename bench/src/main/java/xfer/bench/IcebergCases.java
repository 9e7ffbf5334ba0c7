package xfer.bench;

import static xfer.bench.Cases.words;

import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import xfer.testkit.Dbms;
import xfer.testkit.Lake;
import xfer.testkit.Programs;
import xfer.testkit.Server;

/** Into Iceberg tables of a REST catalog. Both programs write snappy. */
record IcebergCases(Cases cases, Tables tables, Path out, String xfer) {
    private static final Dbms DBMS = Dbms.POSTGRESQL;
    private static final String TABLE = "bench.t";
    private static final List<String> MERGE =
            List.of("--incremental", "lastmodified", "--check-column", "changed", "--merge-key", "id");

    List<Case> all() throws IOException {
        return List.of(load(DBMS), load(Dbms.MYSQL), empty(), merge(), export(), huge());
    }

    private static List<String> named() throws IOException {
        return List.of("--iceberg-catalog", Lake.url(Lake.shared().port()), "--iceberg-table", TABLE);
    }

    private List<String> importing(Dbms dbms, String table) throws IOException {
        return words("import", cases.login(dbms), "--table", table, named(), "--target-dir", "out");
    }

    private void drop() throws IOException {
        HttpURLConnection call =
                (HttpURLConnection) URI.create(Lake.url(Lake.shared().port()) + "/v1/namespaces/bench/tables/t")
                        .toURL()
                        .openConnection();
        call.setRequestMethod("DELETE");
        call.getResponseCode();
        Programs.deleteTree(out);
    }

    /** The statement that makes Spark's view "source" of a table or a query. */
    private String source(Dbms dbms, String rows, String options) {
        return "CREATE TEMPORARY VIEW source USING jdbc OPTIONS (url '%s', user '%s', password '%s', dbtable '%s', fetchsize 10000%s)"
                .formatted(
                        cases.url(dbms) + (dbms.mySqlFamily() ? "?useCursorFetch=true" : ""),
                        Server.USER,
                        Server.PASSWORD,
                        rows,
                        options);
    }

    private Case load(Dbms dbms) throws IOException {
        List<String> spark = Lake.shared()
                .sparkJob(
                        source(
                                dbms,
                                "lineitem",
                                ", partitionColumn 'id', lowerBound 1, upperBound " + tables.rows("lineitem")
                                        + ", numPartitions 4"),
                        "CREATE TABLE " + TABLE + " USING iceberg LOCATION 'file://" + out
                                + "' TBLPROPERTIES ('write.parquet.compression-codec' = 'snappy') AS SELECT * FROM source");
        return new Case(
                "iceberg " + dbms.scheme() + " lineitem",
                () -> {
                    tables.load(dbms, "lineitem");
                    tables.load(dbms, "small");
                    drop();
                    cases.prepareWith(importing(dbms, "small")); // which makes the namespace, and warms the catalog up
                },
                this::drop,
                printed -> Digests.parquet(out, "id, extendedprice, shipdate, comment"),
                List.of(
                        new Case.Contender("Spark to Iceberg", spark, true),
                        new Case.Contender(
                                "xfer to a Parquet folder",
                                words(
                                        xfer,
                                        "import",
                                        cases.login(dbms),
                                        "--table",
                                        "lineitem",
                                        "--as-parquetfile",
                                        "--target-dir",
                                        "out"),
                                true)),
                importing(dbms, "lineitem"));
    }

    private void reload() throws IOException, SQLException {
        tables.load(DBMS, "dated");
        drop();
        cases.prepareWith(importing(DBMS, "dated"), MERGE);
    }

    private Case empty() throws IOException {
        List<String> small = words(xfer, "import", cases.login(DBMS), "--table", "small", "--delete-target-dir");
        return new Case(
                "iceberg empty increment",
                () -> {
                    tables.load(DBMS, "small");
                    reload();
                },
                () -> {},
                printed -> "",
                List.of(
                        new Case.Contender("xfer importing small to text", words(small, "--target-dir", "small"), true),
                        new Case.Contender("to Iceberg", words(small, named().subList(0, 3), "bench.small"), true)),
                words(importing(DBMS, "dated"), MERGE));
    }

    /** Every hundredth row changes, so all files have some. */
    private Case merge() throws IOException {
        String changed = source(
                DBMS,
                "(SELECT * FROM dated WHERE changed = (SELECT max(changed) FROM dated)) AS d",
                ", preferTimestampNTZ true");
        String merge = "MERGE INTO " + TABLE
                + " t USING source s ON t.id = s.id WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *";
        String totals = "SELECT count(*), sum(partkey) FROM ";
        return new Case(
                "iceberg merge a hundredth",
                () -> {},
                () -> {
                    reload();
                    tables.database(DBMS)
                            .execute(
                                    "UPDATE dated SET partkey = partkey + 1, changed = (SELECT max(changed) FROM dated) + interval '1 day' WHERE id % 100 = 0");
                },
                printed -> {
                    if (!Lake.shared()
                            .sql(totals + TABLE)
                            .equals(tables.database(DBMS).rows(totals + "dated"))) {
                        throw new IOException("the table differs from its source");
                    }
                    return "equals its source";
                },
                List.of(
                        new Case.Contender("Spark's MERGE INTO", Lake.shared().sparkJob(changed, merge), true),
                        new Case.Contender(
                                "that with position deletes",
                                Lake.shared()
                                        .sparkJob(
                                                changed,
                                                "ALTER TABLE " + TABLE
                                                        + " SET TBLPROPERTIES ('write.merge.mode' = 'merge-on-read')",
                                                merge),
                                true)),
                words(importing(DBMS, "dated"), MERGE));
    }

    private Case export() throws IOException {
        Case insert = cases.exports().insert(DBMS);
        List<String> line = words("export", cases.login(DBMS), "--table", "loaded");
        return new Case(
                "iceberg export",
                () -> {
                    insert.prepare().run();
                    cases.prepareWith(
                            "import",
                            cases.login(DBMS),
                            "--table",
                            "lineitem",
                            "--where",
                            cases.exports().third(),
                            named().subList(0, 3),
                            "bench.third");
                },
                insert.reset(),
                insert.digest(),
                List.of(new Case.Contender(
                        "xfer from a Parquet folder", words(xfer, line, "--export-dir", "in.parquet"), true)),
                words(line, named().subList(0, 3), "bench.third"));
    }

    private Case huge() throws IOException {
        return new Case(
                "iceberg huge",
                () -> {
                    tables.load(DBMS, "lineitem");
                    tables.load(DBMS, "huge");
                },
                this::drop,
                printed -> Digests.parquet(out, "id"),
                List.of(new Case.Contender(Cases.TENTH, words(xfer, importing(DBMS, "lineitem")), false)),
                importing(DBMS, "huge"));
    }
}
