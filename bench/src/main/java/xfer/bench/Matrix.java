package xfer.bench;

import static java.util.Objects.requireNonNull;
import static xfer.bench.Cases.words;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Stream;
import xfer.testkit.Dbms;
import xfer.testkit.Programs;
import xfer.testkit.S3;
import xfer.testkit.Server;
import xfer.testkit.TestDatabase;
import xfer.testkit.Xfer;
import xfer.values.process.Closeables;
import xfer.values.text.Json;

/**
 * Every source against every sink, with the database servers near and 20 ms away. It has no peers: it shows which pairs lag behind the others.
 * Its rows are of a shape that no other case has. Each run is timed once, and has to report all the rows.
 */
final class Matrix {
    static final String NAME = "every source to every sink";

    private static final int ROUND_TRIP_MILLIS = 20;
    private static final int TABLES = 20;

    /** The places that rows come from and go to. */
    private enum Place {
        POSTGRESQL,
        MARIADB,
        SQLITE,
        TEXT,
        PARQUET,
        S3,
        ICEBERG;

        boolean database() {
            return compareTo(SQLITE) <= 0;
        }

        Dbms dbms() {
            return Dbms.valueOf(name());
        }
    }

    /** So many tables, whose names start so, with so many rows each. */
    private record Size(String name, int tables, int rows) {}

    private final Path work;
    private final Xfer xfer;
    private final List<Size> sizes;
    private final S3.Bucket bucket = S3.shared().bucket();
    private final Map<Place, TestDatabase> sources = new EnumMap<>(Place.class);

    Matrix(Path work, String program, int rows) throws IOException {
        this.work = work;
        this.xfer = Xfer.in(work).as(program).with(S3.environment(S3.shared().port()));
        this.sizes =
                List.of(new Size("small", 1, 1000), new Size("large", 1, rows / 10), new Size("many", TABLES, 100));
    }

    void print() throws IOException, SQLException {
        fill();
        System.out.println("\n| Seconds from | To | Small | 20 ms away | Large | 20 ms away | Many | 20 ms away |");
        System.out.println("|---|---|--:|--:|--:|--:|--:|--:|");
        for (Place from : Place.values()) {
            for (Place to : Place.values()) {
                if (from.database() || to.database()) {
                    StringJoiner line =
                            new StringJoiner(" | ", "| ", " |").add(name(from)).add(name(to));
                    for (Size size : sizes) {
                        line.add(time(from, to, size, 0));
                        line.add(
                                Stream.of(from, to).anyMatch(place -> place.compareTo(Place.SQLITE) < 0)
                                        ? time(from, to, size, ROUND_TRIP_MILLIS)
                                        : "");
                    }
                    System.out.println(line);
                }
            }
        }
    }

    private static String name(Place place) {
        return place.name().toLowerCase(Locale.ROOT);
    }

    /** Makes the rows in PostgreSQL, and has xfer take them to the other places. */
    private void fill() throws IOException, SQLException {
        for (Place place : List.of(Place.POSTGRESQL, Place.MARIADB, Place.SQLITE)) {
            sources.put(place, new TestDatabase(place.dbms(), Server.Setup.BENCHMARK));
        }
        TestDatabase first = requireNonNull(sources.get(Place.POSTGRESQL));
        for (Size size : sizes) {
            for (int i = 0; i < size.tables(); i++) {
                String table = size.name() + i;
                first.execute("CREATE TABLE " + table
                        + " AS SELECT 3 * n::bigint AS id, (n % 97)::smallint AS shop, (n % 9973 / 7.0)::numeric(12,4) AS total,"
                        + " sqrt(n) AS weight, timestamp '2025-01-01' + n * interval '1.7 s' AS placed, n % 3 = 0 AS paid, 'Größe ' || n % 40 AS size,"
                        + " nullif(repeat('one, \"two\" ', n % 12), '') AS remark, decode(md5(n::text), 'hex') AS token FROM "
                        + first.series(size.rows())
                        + "; ALTER TABLE " + table + " ADD PRIMARY KEY (id); ANALYZE " + table);
            }
            for (Place place : List.of(Place.values()).subList(1, Place.values().length)) {
                xfer.run(line(
                                Place.POSTGRESQL,
                                place,
                                size,
                                first.login(),
                                sources.containsKey(place) ? sources.get(place).asTarget() : List.of(),
                                "in"))
                        .succeeded();
            }
        }
    }

    /** The folder is the one that a sink of files writes. A source of files always reads "in". */
    private List<String> line(Place from, Place to, Size size, List<String> login, List<String> target, String folder) {
        List<String> tables = List.of("--tables", size.name() + "*");
        return from.database()
                ? to.database()
                        ? words("copy", login, target, tables)
                        : words(
                                "import-all-tables",
                                login,
                                tables,
                                files(to, folder),
                                to == Place.TEXT || to == Place.ICEBERG ? List.of() : "--as-parquetfile")
                : words("export-all-tables", "--connect", target.get(1), tables, files(from, "in"));
    }

    private List<String> files(Place place, String folder) {
        return words(
                "--warehouse-dir",
                place == Place.S3 ? bucket.path(folder) : folder + "/" + name(place),
                place == Place.ICEBERG ? List.of("--iceberg-namespace", "shop") : List.of());
    }

    private String time(Place from, Place to, Size size, int roundTrip) throws IOException, SQLException {
        Programs.deleteTree(work.resolve("out"));
        bucket.keys("out/").forEach(key -> bucket.delete("out/" + key));
        try (TestDatabase target = new TestDatabase(to.database() ? to.dbms() : Dbms.SQLITE, Server.Setup.BENCHMARK);
                Closeables<Closeable> ways = new Closeables<>()) {
            List<String> words = line(
                    from,
                    to,
                    size,
                    sources.containsKey(from) ? sources.get(from).login() : List.of(),
                    target.asTarget(),
                    "out");
            for (Place place : roundTrip == 0 ? List.<Place>of() : List.of(Place.POSTGRESQL, Place.MARIADB)) {
                int port = requireNonNull(sources.get(place)).server().port();
                Distance way = ways.add(new Distance(port, roundTrip));
                words = words.stream()
                        .map(word -> word.replace(":" + port + "/", ":" + way.port() + "/"))
                        .toList();
            }
            long started = System.nanoTime();
            String report = xfer.run(words, "--json").succeeded().out();
            double seconds = (System.nanoTime() - started) / 1e9;
            if (!String.valueOf(Json.readMap(report).get("rows"))
                    .equals(Long.toString((long) size.tables() * size.rows()))) {
                throw new IOException(words + " did not move all rows: " + report);
            }
            return String.format(Locale.ROOT, "%.2f", seconds);
        }
    }
}
