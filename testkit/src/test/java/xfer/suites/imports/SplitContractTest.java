package xfer.suites.imports;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import xfer.suites.support.ContractTest;
import xfer.testkit.Capability;
import xfer.testkit.Dbms;
import xfer.testkit.Output;
import xfer.testkit.TestDatabase;

/** Every row exactly once, whatever the key. */
class SplitContractTest extends ContractTest {
    @Test
    void aLargeTableIsNotReadAgainForEachRangeOfAColumnWithNoIndex() throws Exception {
        assumeTrue(dbms() == Dbms.POSTGRESQL || dbms() == Dbms.MARIADB);
        db.execute("CREATE TABLE bare (id int, v int); INSERT INTO bare SELECT n, n % 1000 FROM " + db.series(150_000)
                + "; CREATE VIEW t AS SELECT * FROM bare; "
                + (dbms() == Dbms.POSTGRESQL ? "ANALYZE bare" : "ANALYZE TABLE bare"));
        assertThat(importing("--table", "t", "--split-by", "v").succeeded().err())
                .contains("would have read most rows again");
        assertThat(Output.linesPerPart(out)).hasSize(4).allMatch(lines -> lines > 35_000);
        assertSameLines(ids(), range(1, 150_000));
        db.execute("CREATE INDEX by_v ON bare (v)");
        assertThat(importing("--table", "t", "--split-by", "v", "--dry-run")
                        .succeeded()
                        .out())
                .containsPattern("v. >= ");
    }

    @Override
    protected List<Object> importLine(Object... flags) {
        return super.importLine(List.of(flags), List.of(flags).contains("--no-snapshot") ? List.of() : splitting());
    }

    @Test
    void nullKeysAreNotLost() throws Exception {
        db.execute("CREATE TABLE t (k int, v varchar(1)); INSERT INTO t VALUES (1,'a'), (NULL,'b'), (9,'c')");
        assertSameLines(lines("--split-by", "k", "-m", 2), List.of("1,a", "null,b", "9,c"));
        db.execute("UPDATE t SET k = NULL");
        assertThat(lines("--split-by", "k", "-m", 3)).hasSize(3);
        assertThat(Output.parts(out)).hasSize(3);
    }

    @Test
    void moreSplitsThanRowsLoseNothing() throws Exception {
        numbers(13);
        assertSameLines(lines("--columns", "id", "-m", 20), range(1, 13));
        assertThat(Output.parts(out)).hasSize(20);
    }

    @Test
    void emptySourceGivesOneEmptyFile() throws Exception {
        numbers(5);
        assertThat(lines("--where", "id > 5")).isEmpty();
        assertThat(Output.names(out)).containsExactly(".xfer", "_SUCCESS", "part-m-00000");
    }

    @Test
    void keysAtBothEndsOfBigintStillBalance() throws Exception {
        numbers(100_000);
        db.execute(
                "INSERT INTO t VALUES (-9223372036854775808, 0), (9223372036854775807, 0), (1700000000000000000, 0)");
        if (!dbms.generic()) { // there xfer counts the rows
            db.execute(dbms.mySqlFamily() ? "ANALYZE TABLE t" : "ANALYZE t");
        }
        for (List<String> flags : List.of(List.<String>of(), List.of("--split-by", "id"))) {
            assertSameLines(lines("--columns", "id", flags), db.rows("SELECT id FROM t"));
            assertThat(Output.linesPerPart(out)).hasSize(4).allMatch(rows -> rows < 40_000);
        }
    }

    @Test
    void compositeKeyWithOneLeadingValueStillSplits() throws Exception {
        db.execute("CREATE TABLE t (a int, b varchar(9), c int, PRIMARY KEY (a, b, c))"
                + (dbms == Dbms.SQLITE ? " WITHOUT ROWID" : "")
                + "; INSERT INTO t SELECT 1, CASE WHEN n % 2 = 0 THEN 'x' ELSE 'Y' END, n FROM " + db.series(400));
        importing("--table", "t", "--columns", "c", "--no-snapshot").succeeded();
        assertSameLines(Output.lines(out), range(1, 400));
        assertThat(Output.linesPerPart(out)).containsExactly(100, 100, 100, 100);
    }

    @Test
    void tableWithNoKeyIsImported() throws Exception {
        db.execute("CREATE TABLE t (id int); INSERT INTO t SELECT n FROM " + db.series(100));
        assertSameLines(lines(), range(1, 100));
        assertThat(Output.parts(out)).hasSize(dbms.has(Capability.KEYLESS_SPLITS) ? 4 : 1);
    }

    @Test
    void viewIsOneSplitUnlessAColumnIsNamed() throws Exception {
        numbers(40);
        db.execute("CREATE VIEW v AS SELECT id FROM t");
        importing("--table", "v").succeeded();
        assertThat(Output.linesPerPart(out)).containsExactly(40);
        importing("--table", "v", "--split-by", "ID").succeeded();
        assertThat(Output.linesPerPart(out)).containsExactly(10, 10, 10, 10);
    }

    @Test
    void orBesideConditionsDoublesNothing() throws Exception {
        numbers(70);
        List<String> expected = db.rows("SELECT id FROM t WHERE v IN (1, 2)");
        importing("--query", "SELECT id FROM t WHERE v = 1 OR v = 2 AND $CONDITIONS;", "--split-by", "t.id", "-m", 3)
                .succeeded();
        assertSameLines(Output.lines(out), expected);
        importing(
                        "--query",
                        "SELECT id + 0 AS n FROM t WHERE v = 1 OR v = 2 AND $CONDITIONS",
                        "--split-by",
                        "id",
                        "--boundary-query",
                        "SELECT DISTINCT 1, 70 FROM t")
                .succeeded();
        assertSameLines(Output.lines(out), expected);
    }

    @Test
    void querySplitsOnAColumnThatItDoesNotReturn() throws Exception {
        numbers(40);
        importing(
                        "--query",
                        "SELECT id + 100 AS n FROM t WHERE $CONDITIONS -- why",
                        "--split-by",
                        "id",
                        "--boundary-query",
                        "SELECT DISTINCT 1, 20 FROM t",
                        "-m",
                        2)
                .succeeded();
        assertSameLines(Output.lines(out), range(101, 120));
        assertThat(Output.linesPerPart(out)).containsExactly(10, 10);
    }

    @Test
    void queryKeepsItsOrderAndItsLimit() throws Exception {
        numbers(30);
        importing("--query", "SELECT 31 - id AS n FROM t ORDER BY id DESC").succeeded();
        assertThat(Output.lines(out)).isEqualTo(range(1, 30));
        importing("--query", "SELECT id FROM t WHERE $CONDITIONS LIMIT 5", "--split-by", "id")
                .succeeded();
        assertThat(Output.lines(out)).hasSize(5).doesNotHaveDuplicates();
    }

    @Test
    void boundaryQueryNarrowsAndSplitLimitAddsFiles() throws Exception {
        numbers(100);
        assertSameLines(
                lines("--columns", "id", "--boundary-query", "SELECT DISTINCT 11, 30 FROM t", "-m", 2), range(11, 30));
        assertSameLines(lines("--columns", "id", "--split-limit", 10, "-m", 2), range(1, 100));
        assertThat(Output.linesPerPart(out)).hasSize(10).containsOnly(10);
        db.execute("INSERT INTO t VALUES (999999999999, 0)");
        importing("--table", "t", "--split-limit", 10).failed(1, "--split-limit", "the most is 10000");
    }

    @Test
    void splitByTakesAnExpression() throws Exception {
        numbers(50);
        assertSameLines(
                lines("--columns", "id", "--split-by", dbms == Dbms.HSQLDB ? "MOD(id, 5)" : "id % 5"), range(1, 50));
    }

    /** Seeded: random values, with repeats and NULLs, in keys of every kind, cut into a random number of parts. */
    @Test
    void anyKeyCoversEveryRowOnce() throws Exception {
        Random random = new Random(20_270_101L + dbms.ordinal());
        Map<String, Supplier<String>> keys = new LinkedHashMap<>();
        Supplier<String> word = () -> "'"
                + Stream.generate(() ->
                                pick(random, "a", "A", "b", "Z", "_", "0", "é", "E", "ß", " ", "''", "%", "😀", "\t"))
                        .limit(random.nextInt(4))
                        .collect(joining())
                + "'";
        Supplier<String> bytes = () -> "X'" + HexFormat.of().toHexDigits((short) random.nextInt()) + "'";
        keys.put("varchar(12)", word);
        keys.put("real", () -> Float.toString(random.nextInt(30) / 10f));
        keys.put("float", () -> Float.toString(1.2345678f + random.nextInt(30) * 1e-6f));
        keys.put(
                "decimal(30,10)",
                () -> BigDecimal.valueOf(random.nextLong(), 10).toPlainString());
        keys.put(timestampType(), () -> "'2021-03-14 02:30:00.00000" + random.nextInt(10) + "'");
        keys.put("boolean", () -> pick(random, "true", "false"));
        keys.put(
                dbms == Dbms.REAL_MYSQL ? "char(36)" : "uuid",
                () -> "'" + UUID.nameUUIDFromBytes(new byte[] {(byte) random.nextInt()}) + "'");
        if (dbms.mySqlFamily()) {
            keys.put("enum('z','m','a','q')", () -> pick(random, "'z'", "'m'", "'a'", "'q'"));
            keys.put("varbinary(4)", bytes);
            keys.put("text", () -> "CONCAT(REPEAT('x', 2000), " + word.get() + ")");
            keys.put("date", () -> pick(random, "'0000-00-00'", "'2020-00-15'", "'2020-01-01'", "'1999-12-31'"));
            keys.put("time", () -> "'" + (random.nextInt(300) - 100) + ":00:00'");
            keys.put("timestamp NULL", () -> "FROM_UNIXTIME(" + (1 + random.nextInt(1_000_000_000)) + ")");
        } else if (dbms == Dbms.POSTGRESQL) {
            keys.put("text COLLATE \"und-x-icu\"", word);
            keys.put("float8", () -> pick(random, "'NaN'", "'Infinity'", "'-0'", "0", "0.1", "0.7", "1.1"));
        } else if (dbms.generic()) {
            keys.put("varbinary(4)", bytes);
            keys.put(
                    "timestamp with time zone",
                    () -> "TIMESTAMP '2021-11-07 01:30:00" + pick(random, "-04", "-05", "+00", "+09") + ":00'");
            keys.put(
                    "double precision",
                    () -> "CAST('" + pick(random, "NaN", "Infinity", "-Infinity", "0", "0.1", "1e300")
                            + "' AS double precision)");
        } else {
            keys.put("", () -> pick(random, "1", "'1'", "2.5", "X'00'", "'b'", "-7"));
            keys.put("text COLLATE NOCASE", word);
        }
        int table = 0;
        for (Map.Entry<String, Supplier<String>> key : keys.entrySet()) {
            String name = "t" + table++;
            db.execute("CREATE TABLE " + name + " (id int, k " + key.getKey() + "); INSERT INTO " + name + " VALUES "
                    + IntStream.rangeClosed(1, 200)
                            .mapToObj(id -> "(" + id + ", "
                                    + (random.nextInt(10) == 0
                                            ? "NULL"
                                            : key.getValue().get()) + ")")
                            .collect(joining(", ")));
            int parts = 2 + random.nextInt(19);
            importing("--table", name, "--columns", "id", "--split-by", "k", "-m", parts)
                    .succeeded();
            assertThat(Output.lines(out)).as(key.getKey()).containsExactlyInAnyOrderElementsOf(range(1, 200));
            assertThat(Output.parts(out)).hasSize(parts);
        }
    }

    private static String pick(Random random, String... choices) {
        return choices[random.nextInt(choices.length)];
    }

    /** A writer keeps moving money and renumbering rows, in two tables, while they are imported. */
    @Test
    void allReadersAndTablesSeeOneMoment() throws Exception {
        require(Capability.SNAPSHOT);
        int count = 100_000;
        numbers(count);
        db.execute("UPDATE t SET v = 0; CREATE TABLE u (id int PRIMARY KEY, v int); INSERT INTO u VALUES (1, 0)");
        if (dbms == Dbms.SQLITE) {
            db.rows("PRAGMA journal_mode = WAL");
        }
        AtomicBoolean stop = new AtomicBoolean();
        AtomicInteger commits = new AtomicInteger();
        FutureTask<Boolean> writer = new FutureTask<>(() -> {
            try (Connection connection = db.connect()) {
                connection.setAutoCommit(false);
                for (Random random = new Random(1); !stop.get(); commits.incrementAndGet()) {
                    int id = 1 + random.nextInt(count);
                    TestDatabase.execute(
                            connection,
                            "UPDATE t SET id = -id, v = v + 1 WHERE id IN (" + id + ", " + -id
                                    + "); UPDATE u SET v = v - 1");
                    connection.commit();
                }
                return true;
            }
        });
        new Thread(writer).start();
        try {
            await(() -> commits.get() > 0);
            xfer.run("import-all-tables", db.login(), "-m", 8).succeeded();
        } finally {
            stop.set(true);
        }
        assertThat(writer.get()).isTrue();
        List<String[]> rows = Output.lines(dir.resolve(dbms.stored("t"))).stream()
                .map(line -> line.split(","))
                .toList();
        assertSameLines(rows.stream().map(row -> row[0].replace("-", "")).toList(), range(1, count));
        assertThat(Output.lines(dir.resolve(dbms.stored("u"))))
                .containsExactly("1,"
                        + -rows.stream()
                                .mapToInt(row -> Integer.parseInt(row[1]))
                                .sum());
    }

    /** Each source gives 2,000 rows, but may give them other numbers every time that it is read. */
    @Test
    void sqlThatIsNotKnownToRepeatRunsOnceAndFillsEveryFile() throws Exception {
        numbers(2000);
        String random = dbms.mySqlFamily() || dbms.generic() ? "RAND()" : "random()";
        String numbered = "SELECT id, " + (dbms == Dbms.HSQLDB ? "ROWNUM()" : "row_number() OVER ()") + " AS rn FROM t";
        db.execute("CREATE VIEW v AS SELECT id, " + random + " AS rn FROM t");
        for (List<String> source : List.of(
                List.of("--query", numbered + " WHERE $CONDITIONS", "--split-by", "rn"),
                List.of("--table", "v", "--split-by", "rn"),
                List.of("--query", "SELECT * FROM v WHERE $CONDITIONS", "--split-by", "rn"),
                List.of("--table", "t", "--split-by", random))) {
            assertThat(importing(source).succeeded().err()).contains("was read in one statement");
            assertSameLines(ids(), range(1, 2000));
            assertThat(Output.linesPerPart(out)).hasSize(4).allMatch(rows -> rows > 350);
        }
    }

    @Test
    void severalColumnsSplitTogetherWhateverNullsTheyHave() throws Exception {
        db.execute(
                "CREATE TABLE t (id int, a int, b varchar(5)); INSERT INTO t SELECT n, NULLIF(n % 5, 0), CASE WHEN n % 7 = 0 THEN NULL WHEN n % 2 = 0 THEN 'x' ELSE 'y' END FROM "
                        + db.series(400));
        assertSameLines(lines("--columns", "id", "--split-by", "a,b"), range(1, 400));
        assertThat(Output.linesPerPart(out)).hasSize(4).allMatch(rows -> rows > 0);
    }

    @Test
    void keysThatEndInABackslashEndNoLiteral() throws Exception {
        db.execute("CREATE TABLE t (id int, k varchar(9))");
        try (PreparedStatement insert = db.connection().prepareStatement("INSERT INTO t VALUES (?, ?)")) {
            for (int id = 1; id <= 20; id++) {
                insert.setInt(1, id);
                insert.setString(2, id + "'?\\");
                insert.execute();
            }
        }
        assertSameLines(lines("--columns", "id", "--split-by", "k"), range(1, 20));
        assertThat(Output.linesPerPart(out)).containsExactly(5, 5, 5, 5);
    }
}
