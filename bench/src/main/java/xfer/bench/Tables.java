package xfer.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.InputStream;
import java.sql.SQLException;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import xfer.testkit.Dbms;
import xfer.testkit.Server;
import xfer.testkit.TestDatabase;

/** The benchmark's tables, each loaded the first time that a case needs it. */
final class Tables {
    static final int WIDE_COLUMNS = 200;
    static final int MANY_TABLES = 500;

    private final Map<Dbms, TestDatabase> databases = new EnumMap<>(Dbms.class);
    private final Set<String> loaded = new HashSet<>();
    private final int rows;

    Tables(int rows) {
        this.rows = rows;
    }

    /** Both of MariaDB's drivers read the same database. */
    TestDatabase database(Dbms dbms) {
        return databases.computeIfAbsent(dbms.mySqlFamily() ? Dbms.MARIADB : dbms, key -> {
            try {
                return new TestDatabase(key, Server.Setup.BENCHMARK);
            } catch (SQLException | IOException e) {
                throw new IllegalStateException(e);
            }
        });
    }

    int rows(String table) {
        return switch (table) {
            case "small", "typed" -> 1000;
            case "events", "skewed", "textkey", "keyless", "joined", "arrays" -> rows / 3;
            case "quoted" -> rows / 30;
            case "huge", "history" -> 10 * rows;
            case "wide" -> rows / 15;
            case "documents" -> Math.max(4, rows / 10_000);
            default -> rows;
        };
    }

    void load(Dbms dbms, String table) throws IOException, SQLException {
        TestDatabase db = database(dbms);
        if (!loaded.add(db.dbms() + table)) {
            return;
        }
        boolean postgres = dbms == Dbms.POSTGRESQL;
        String analyze = postgres ? ";\nVACUUM (FREEZE, ANALYZE) " + table : ";\nANALYZE TABLE " + table;
        String script =
                switch (table) {
                    case "small", "huge" -> resource("lineitem", postgres).replace("lineitem", table);
                    case "regional" -> lineitemWith(table, "region int", "h / 59 % 100");
                    case "history", "dated" ->
                        lineitemWith(
                                        table,
                                        "changed timestamp",
                                        "timestamp '2015-01-01' + n * (interval '3040 days' / :rows)")
                                .replace("VACUUM", "CREATE INDEX ON " + table + " (changed);\nVACUUM");
                    case "typed" ->
                        "CREATE TABLE typed AS SELECT n AS id, (n / 7.0)::decimal(9,2) AS price, timestamp '2024-05-01 10:00:00.123' + n * interval '1.001 s' AS at,"
                                + " date '2024-01-01' + n AS day, nullif('é' || n % 5, 'é0')::varchar(9) AS note, n % 2 = 0 AS flag, n / 3::float8 AS ratio FROM "
                                + db.series(rows(table));
                    case "wide" ->
                        "CREATE TABLE wide (id int PRIMARY KEY, "
                                + wide(i -> "c" + i
                                        + List.of(" int", " decimal(9,2)", " varchar(12)", " date")
                                                .get(i % 4))
                                + ");\nINSERT INTO wide SELECT n, "
                                + wide(i -> List.of(
                                                "n * " + i + " % 1009",
                                                "n * " + i + " % 100003 / 100.0",
                                                "concat('v', n % " + (i + 2) + ")",
                                                "DATE '2000-01-01' + "
                                                        + (postgres ? "n % 9000" : "INTERVAL n % 9000 DAY"))
                                        .get(i % 4))
                                + " FROM " + db.series(rows(table)) + analyze;
                    case "documents" ->
                        "CREATE TABLE documents (id int PRIMARY KEY, body " + (postgres ? "text" : "longtext")
                                + ");\nINSERT INTO documents SELECT n, concat(n, "
                                + "repeat((SELECT "
                                + (postgres ? "string_agg(md5(n::text), ' ')" : "group_concat(md5(n) SEPARATOR ' ')")
                                + " FROM " + db.series(8000) + "), 4)) FROM "
                                + db.series(rows(table)) + analyze;
                    case "skewed", "textkey", "keyless", "joined", "quoted" ->
                        shape(db, table) + (table.equals("joined") ? "" : analyze);
                    case "many" ->
                        IntStream.range(0, MANY_TABLES)
                                .mapToObj(i -> "CREATE TABLE many.t" + i
                                        + " (id int PRIMARY KEY, v varchar(32));\nINSERT INTO many.t" + i
                                        + " SELECT n, md5(concat(n, '')) FROM " + db.series(100))
                                .collect(joining(";\n", "CREATE SCHEMA many;\n", ""));
                    default -> resource(table, postgres);
                };
        for (String statement : statements(script, rows(table))) {
            db.execute(statement);
        }
        db.execute(
                postgres
                        ? "CHECKPOINT"
                        : table.equals("joined")
                                ? "FLUSH TABLES"
                                : "FLUSH TABLES " + table + " FOR EXPORT; UNLOCK TABLES");
    }

    /** PostgreSQL's lineitem under another name, with one more column at its front. */
    private static String lineitemWith(String table, String column, String value) throws IOException {
        return resource("lineitem", true)
                .replace("lineitem", table)
                .replace("id bigint NOT NULL,", column + " NOT NULL, id bigint NOT NULL,")
                .replace("SELECT n, 1 +", "SELECT " + value + ", n, 1 +");
    }

    /** Nine in ten of the skewed keys are in the first thousandth of their range. The view joins a table with itself. */
    private String shape(TestDatabase db, String table) {
        String stored = table.equals("joined") ? "joined_rows" : table;
        String key = table.equals("textkey")
                ? "md5(concat(n, ''))"
                : table.equals("skewed") ? "CASE WHEN n % 10 = 0 THEN n * 1000 + 1 ELSE n * 2 END" : "n";
        String note = table.equals("quoted")
                ? "repeat(concat('He said, \"no ', n, '\".\n'), 100)"
                : "concat('note ', n % 977)";
        return "CREATE TABLE " + stored + " (id " + (table.equals("textkey") ? "char(32)" : "bigint")
                + (table.equals("keyless") ? "" : " PRIMARY KEY") + ", n int, price decimal(9,2), note text);\n"
                + "INSERT INTO " + stored + " SELECT " + key + ", n, n % 10007 / 100.0, " + note + " FROM "
                + db.series(rows(table))
                + (table.equals("joined")
                        ? ";\nCREATE VIEW joined AS SELECT a.*, b.note AS other FROM joined_rows a JOIN joined_rows b ON b.id = a.n % 1000 + 1"
                        : "");
    }

    private static String wide(IntFunction<String> column) {
        return IntStream.range(1, WIDE_COLUMNS).mapToObj(column).collect(joining(", "));
    }

    static List<String> statements(String script, int rows) {
        return List.of(script.replaceAll("(?m)^--.*\n", "")
                .replaceAll("[:@]rows", Integer.toString(rows))
                .split(";\n"));
    }

    static String resource(String table, boolean postgres) throws IOException {
        try (InputStream in = requireNonNull(
                Tables.class.getResourceAsStream("/" + table + (postgres ? ".postgresql.sql" : ".mariadb.sql")))) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }
}
