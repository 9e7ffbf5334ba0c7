package xfer.suites.changes;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.api.parallel.ResourceLock;
import xfer.suites.support.OnEveryTypeTest;
import xfer.testkit.Dbms;
import xfer.testkit.Deployment;
import xfer.testkit.Output;
import xfer.testkit.Server;
import xfer.testkit.TestDatabase;

/** A value from the log is the very value that a snapshot has, for every built-in type. */
@Tag("server")
@ResourceLock(Server.WITH_LOGS)
@Execution(ExecutionMode.SAME_THREAD)
class LoggedTypesTest extends OnEveryTypeTest {
    protected static Stream<Deployment> deployments() {
        return Deployment.logged();
    }

    private void follow(String table, String folder, Object... flags) throws IOException {
        run("import", "--table " + table + " --target-dir " + folder, LogTest.CHANGES, List.of(flags))
                .succeeded();
    }

    /** Has the loader fill table t while folders follow it, and compares them with snapshots. A history cannot look a value up afterwards. */
    private void compare(Callable<Object> loader, List<List<String>> layouts) throws Exception {
        for (int i = 0; i < layouts.size(); i++) {
            follow("t", "log" + i, layouts.get(i));
        }
        loader.call();
        for (int i = 0; i < layouts.size(); i++) {
            LogTest.fromLog(run("import", "--table t --target-dir log" + i, LogTest.CHANGES, layouts.get(i)));
            assertThat(lines(layouts.get(i))).isNotEmpty();
            assertThat(brief(Output.lines(dir.resolve("log" + i))))
                    .containsExactlyInAnyOrderElementsOf(brief(Output.lines(out)));
        }
    }

    @Test
    void inOneTable() throws Exception {
        List<Entry> columns = table(UnaryOperator.identity());
        compare(() -> export(records(columns, Entry::kept)).succeeded(), List.of(LAYOUT, List.of("--as-jsonl")));
    }

    @Test
    void inArrays() throws Exception {
        assumeTrue(dbms == Dbms.POSTGRESQL, "only PostgreSQL has arrays");
        List<Entry> columns = table(Entry::inArray);
        compare(() -> export(records(columns, Entry::kept)).succeeded(), List.of(LAYOUT));
    }

    @Test
    void asListsAndUuidsAndJsonInTypedFiles() throws Exception {
        assumeTrue(dbms == Dbms.POSTGRESQL, "only PostgreSQL has arrays");
        db.execute(
                "CREATE TABLE t (id uuid PRIMARY KEY, a int[], b text[], c jsonb, d timestamptz[], e numeric(30,2)[], f money)");
        List<List<String>> targets = Stream.of(
                        "--target-dir parquet --as-parquetfile",
                        "--target-dir avro --as-avrodatafile",
                        "--iceberg-table s.t --warehouse-dir lake")
                .map(flags -> List.of(flags.split(" ")))
                .toList();
        for (String step : List.of(
                "SELECT 1",
                "INSERT INTO t SELECT md5(n::text)::uuid, ARRAY[n, NULL], '{\"a,b\",\"\"}', '{\"k\": [1.0]}', ARRAY[now()], '{1.50}', n FROM "
                        + db.series(9),
                "UPDATE t SET a = '{}' WHERE a[1] < 3; DELETE FROM t WHERE a[1] > 7")) {
            db.execute(step);
            for (List<String> target : targets) {
                String said = run("import", "--table t", LogTest.CHANGES, target)
                        .succeeded()
                        .err();
                assertThat(said.contains("loaded whole")).isEqualTo(step.startsWith("SELECT"));
                run("verify", "--table t", target.subList(0, target.size() / 2 * 2))
                        .succeeded();
            }
        }
        assertThat(Output.parquet(dir.resolve("parquet"), "SELECT sum(a[1]), min(b[1]), count(*) FROM files"))
                .containsExactly("25\ta,b\t7");
    }

    /** One unusual value has the server convert its whole batch, so here each value is alone in a table. */
    @Test
    void oneByOneAndIntoACopy() throws Exception {
        List<Entry> columns = table(UnaryOperator.identity());
        List<String> records = records(columns, Entry::kept);
        export(records).succeeded();
        List<String> filling = new ArrayList<>();
        for (int column = 0, id = 1; column < columns.size(); column++) {
            for (int left = columns.get(column).kept().size(); left > 0; left--, id++) {
                String table = dbms == Dbms.POSTGRESQL ? "v" + id : "v" + column;
                db.execute("CREATE TABLE IF NOT EXISTS " + table + " (id int PRIMARY KEY, c "
                        + columns.get(column).declaration() + ")");
                filling.add("INSERT INTO " + table + " SELECT id, c" + column + " FROM t WHERE id = " + id);
            }
        }
        try (TestDatabase copy = new TestDatabase(dbms, setup())) {
            List<List<Object>> lines = List.of(
                    List.of(
                            "import-all-tables",
                            db.login(),
                            "--warehouse-dir",
                            "log",
                            "--exclude-tables",
                            "t",
                            LogTest.CHANGES),
                    List.of(
                            "copy",
                            db.login(),
                            copy.asTarget(),
                            "--tables",
                            dbms == Dbms.REAL_MYSQL ? "t" : "*",
                            LogTest.CHANGES));
            for (List<Object> line : lines) {
                xfer.run(line).succeeded();
            }
            db.execute(String.join("; ", filling) + "; UPDATE t SET id = -id");
            for (List<Object> line : lines) {
                LogTest.fromLog(xfer.run(line));
            }
            xfer.run("verify", db.login(), copy.asTarget(), "--tables", dbms == Dbms.REAL_MYSQL ? "t" : "*")
                    .succeeded();
        }
        run("import-all-tables", "--warehouse-dir snapshot --exclude-tables t -m 1")
                .succeeded();
        for (String table : Output.names(dir.resolve("snapshot"))) {
            assertThat(Output.lines(dir.resolve("log/" + table)))
                    .as(table)
                    .containsExactlyInAnyOrderElementsOf(Output.lines(dir.resolve("snapshot/" + table)));
        }
    }

    @Test
    void randomValuesOfTheUsualTypes() throws Exception {
        boolean postgres = dbms == Dbms.POSTGRESQL;
        db.execute(
                "CREATE TABLE t (id int PRIMARY KEY, a bigint, b decimal(38,11), c decimal(9,2), d double precision, e "
                        + (postgres ? "real" : "float")
                        + ", f date, g time(6), h time(3), i " + timestampType() + ", j "
                        + (postgres ? "timestamptz(2)" : "timestamp(2) NULL") + ", k time(1), l "
                        + (postgres ? "int[]" : "json") + ")");
        Random random = new Random(18);
        String rows = IntStream.range(0, 400)
                .mapToObj(id -> Stream.of(
                                id,
                                random.nextLong() >> random.nextInt(64),
                                new BigDecimal(new BigInteger(random.nextInt(120), random), 11)
                                        .multiply(BigDecimal.valueOf(random.nextInt(3) - 1))
                                        .toPlainString(),
                                BigDecimal.valueOf(random.nextInt(999_999_999) >> random.nextInt(30), 2)
                                        .negate(),
                                random.nextGaussian() * Math.pow(10, random.nextInt(600) - 300),
                                (float) (random.nextGaussian() * Math.pow(10, random.nextInt(60) - 30)),
                                LocalDate.ofEpochDay(random.nextInt(3_000_000) - 300_000),
                                time(random, postgres, 6),
                                time(random, postgres, 3),
                                LocalDate.ofEpochDay(random.nextInt(3_000_000) - 300_000) + " " + time(random, true, 6),
                                LocalDate.ofEpochDay(1 + random.nextInt(24_000)) + " " + time(random, true, 2),
                                time(random, postgres, 1),
                                postgres ? "{" + random.nextInt() + ",NULL}" : json(random, 3))
                        .map(value -> "'" + value + "'")
                        .collect(joining(", ", "(", ")")))
                .collect(joining(", "));
        compare(
                () -> {
                    db.execute("INSERT INTO t VALUES " + rows);
                    return true;
                },
                List.of(
                        List.of("--columns", "id,a,b,c,d,e,f,g,h,i,j,k"),
                        List.of("--as-jsonl", "--columns", "id,l"),
                        List.of("--map-column-java", "b=String,d=String,i=String,j=String")));
    }

    /** MySQL's times are durations, which may be negative or longer than a day. */
    private static String time(Random random, boolean ofDay, int digits) {
        return String.format(
                Locale.ROOT,
                "%s%02d:%02d:%02d.%0" + digits + "d",
                !ofDay && random.nextBoolean() ? "-" : "",
                random.nextInt(ofDay ? 24 : 838) >> random.nextInt(10),
                random.nextInt(60),
                random.nextInt(60),
                random.nextInt((int) Math.pow(10, digits)));
    }

    private static String json(Random random, int depth) {
        return switch (random.nextInt(depth == 0 ? 5 : 7)) {
            case 0 ->
                List.of("null", "true", "false", "-0.0", "18446744073709551615", "\"\\\\u0001\\\\n\\\\\"é😀\u007f/\"")
                        .get(random.nextInt(6));
            case 1 -> Long.toString(random.nextLong() >> random.nextInt(64));
            case 2 -> Double.toString(random.nextGaussian() * Math.pow(10, random.nextInt(44) - 22));
            case 3 -> random.nextInt(99) + "e" + (random.nextInt(44) - 22);
            case 4 -> "\"" + "s".repeat(random.nextInt(20) == 0 ? 40_000 : random.nextInt(200)) + "\"";
            case 5 ->
                Stream.generate(() -> json(random, depth - 1))
                        .limit(random.nextInt(5))
                        .collect(joining(",", "[", "]"));
            default ->
                IntStream.range(0, random.nextInt(5))
                        .mapToObj(i -> "\"k" + i + "\":" + json(random, depth - 1))
                        .collect(joining(",", "{", "}"));
        };
    }
}
