package xfer.suites.exports;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import xfer.suites.support.ContractTest;
import xfer.suites.support.RandomRows;
import xfer.testkit.Capability;
import xfer.testkit.Dbms;
import xfer.testkit.Deployment;
import xfer.testkit.Output;
import xfer.testkit.Programs;
import xfer.testkit.Server;
import xfer.testkit.TestDatabase;
import xfer.testkit.Xfer;

/** All the rows or none, unchanged, on every database. */
@Tag("long")
class ExportContractTest extends ContractTest {
    private static final List<List<String>> LAYOUTS = List.of(
            List.of(),
            List.of("--as-parquetfile"),
            List.of(
                    "--header",
                    "-z",
                    "--fields-terminated-by",
                    "||",
                    "--lines-terminated-by",
                    ";",
                    "--null-string",
                    "\\N",
                    "--null-non-string",
                    ""),
            List.of("--mysql-delimiters", "--null-string", "NULL"),
            List.of("--enclosed-by", "\"", "--null-string", "", "--fields-terminated-by", " "),
            List.of(
                    "--enclosed-by",
                    "þ",
                    "--escaped-by",
                    "\\\\",
                    "--null-string",
                    "\\\\N",
                    "--compression-codec",
                    "zstd"),
            List.of("--escaped-by", "\\\\", "--fields-terminated-by", "\\t"),
            List.of("--optionally-enclosed-by", "\"", "--lines-terminated-by", "\\r\\n"));

    protected static Stream<Deployment> deployments() {
        return Deployment.all().filter(each -> each.setup() != Server.Setup.STANDBY);
    }

    /** The rows as DuckDB reads them from an import, which ImportContractTest shows to be faithful. */
    private List<String> stored(String table) throws Exception {
        xfer.run(
                        "import",
                        db.login(),
                        "--table",
                        table,
                        "--as-parquetfile",
                        "--target-dir",
                        "check",
                        "--delete-target-dir")
                .succeeded();
        return Output.parquet(dir.resolve("check"), RandomRows.FROM_PARQUET);
    }

    @Test
    void importThenExportReturnsEveryValueWithNoFormatFlags() throws Exception {
        List<String> expected =
                RandomRows.insert(this, 11 + dbms.ordinal(), 3000).expected();
        // The other layouts differ only in what never reaches a driver, and each command here starts a JVM.
        for (List<String> layout : dbms.generic() ? LAYOUTS.subList(0, 2) : LAYOUTS) {
            importing("--table", "t", layout).succeeded();
            assertThat(exporting("t", "out", "--replace", "--validate")
                            .succeeded()
                            .err())
                    .contains("Exported 3000 records.");
            assertThat(stored("t")).as("%s", layout).isEqualTo(expected);
        }
        db.execute(
                "DELETE FROM t WHERE id % 2 = 0; UPDATE t SET words = 'x', bytes = NULL, money = 1, ratio = 1, moment = NULL, wide = 1");
        assertThat(exporting("t", "out", "--update-key", "id", "--update-mode", "allowinsert")
                        .succeeded()
                        .err())
                .contains("1500 inserted, 1500 updated");
        assertThat(stored("t")).isEqualTo(expected);
    }

    @Test
    void createTableMakesAFaithfulCopyOrNothing() throws Exception {
        List<String> expected = RandomRows.insert(this, 5, 300).expected();
        for (String format : List.of("--as-textfile", "--as-parquetfile")) {
            importing("--table", "t", format).succeeded();
            exporting("new copy", "out", "--create-table").succeeded();
            assertThat(stored("new copy")).isEqualTo(expected);
            exporting("new copy", "out", "--create-table").failed(1, "refused"); // it has the primary key too
            db.execute("DROP TABLE " + db.quote("new copy"));
        }
        importing("--table", "t").succeeded();
        Files.writeString(out.resolve("part-m-00003"), "oops\n", StandardOpenOption.APPEND);
        exporting("broken", "out", "--create-table", "--ignore-checksums").failed(1, "part-m-00003");
        assertThat(xfer.run("list-tables", db.login()).out().lines()).containsExactly(dbms.stored("t"));
    }

    private String column(String name) {
        return "column " + dbms.stored(name);
    }

    private void table() throws SQLException {
        db.execute("CREATE TABLE t (id int PRIMARY KEY, s varchar(3) CHECK (length(s) <= 3))");
    }

    @Test
    void oneBadRecordAfterManyGoodOnesLoadsNothing() throws Exception {
        table();
        write("in/part-m-00000", records(1, 150_000, "a") + "oops,b\n");
        exporting("t", "in").failed(1, "part-m-00000, line 150001", column("id"), "\"oops\"", "not a number");
        write("in/part-m-00000", records(1, 150_000, "a") + "77,b\n" + records(150_001, 150_100, "a"));
        exporting("t", "in").failed(1, "part-m-00000, line 150001", "77", "refused");
        write("in/part-m-00000", records(1, 500, "a") + "501,toolong\n");
        exporting("t", "in").failed(1, "line 501", "toolong");
        assertThat(db.number("SELECT count(*) FROM t")).isZero();
    }

    @Test
    void valuesAreNeverRoundedOrRepaired() throws Exception {
        db.execute(
                "CREATE TABLE t (d decimal(5,2), flag boolean, day date, clock time, s varchar(9), n smallint NOT NULL)");
        Map<String, String> bad = new LinkedHashMap<>(Map.of(
                "1.239,,,,,1",
                "2 decimal places",
                "1000,,,,,1",
                "out of range",
                ",banana,,,,1",
                column("flag"),
                ",,2021-02-30,,,1",
                "not in the calendar",
                ",,,25:61:00,,1",
                column("clock"),
                ",,,,,1,extra",
                "7 fields, but 6",
                ",,1",
                "3 fields, but 6",
                "1,,,,x,",
                dbms == Dbms.HSQLDB ? "column: N" : column("n") + " holds NULL"));
        if (dbms != Dbms.SQLITE) {
            bad.put(",,,,,40000", "40000");
        }
        for (Map.Entry<String, String> record : bad.entrySet()) {
            write("in.csv", "1,Y,2021-3-4,1:02,ok,1\n".repeat(100) + record.getKey() + "\n");
            exporting("t", "in.csv").failed(1, "line 101", record.getValue());
        }
        assertThat(db.number("SELECT count(*) FROM t")).isZero();
    }

    @Test
    void nulByteIsStoredOrNamed() throws Exception {
        table();
        write("in", records(2, 100, "c") + "1,a\0b\n");
        if (dbms == Dbms.POSTGRESQL) {
            exporting("t", "in").failed(1, "line 100", "column s", "a\\x00b");
        } else {
            exporting("t", "in").succeeded();
            assertThat(db.rows("SELECT s FROM t WHERE id = 1")).containsExactly("a\0b");
        }
    }

    @Test
    void rejectsAreSetAsideAndCanBeMended() throws Exception {
        table();
        write(
                "in/data.csv",
                "s;id\r\n"
                        + IntStream.rangeClosed(1, 3000)
                                .mapToObj(
                                        id -> id == 10 ? "a;ten\r\n" : id == 2000 ? "\"b;\";5\r\n" : "a;" + id + "\r\n")
                                .collect(joining()));
        exporting("t", "in", "--reject-dir", "bad", "--max-rejects", 1)
                .failed(1, "More than 1 records", "--max-rejects");
        assertThat(db.number("SELECT count(*) FROM t")).isZero();
        assertThat(dir.resolve("bad")).doesNotExist();

        assertThat(exporting("t", "in", "--reject-dir", "bad", "--max-rejects", 2)
                        .succeeded()
                        .err())
                .contains("2998 inserted, 0 updated, 0 unmatched, 2 rejected");
        assertThat(dir.resolve("bad/_part-m-00000.csv.reasons"))
                .content()
                .contains("data.csv, line 11: " + column("id"), "data.csv, line 2001: ");
        Path rejected = dir.resolve("bad/part-m-00000.csv");
        Files.writeString(
                rejected, Files.readString(rejected).replace("ten", "10").replace(";5", ";2000"));
        exporting("t", "bad").succeeded();
        assertThat(db.rows("SELECT count(*), sum(id), max(s) FROM t")).containsExactly("3000\t4501500\tb;");
    }

    @Test
    void rejectsOfXfersOwnFilesCanBeExportedAgain() throws Exception {
        db.execute(
                "CREATE TABLE t (id int PRIMARY KEY, s varchar(9)); INSERT INTO t VALUES (1, 'a|\"b'), (2, NULL), (3, 'null'), (4, '')");
        List<String> all = db.rows("SELECT * FROM t ORDER BY id");
        for (List<String> layout :
                List.of(List.of("--as-parquetfile"), List.of("--fields-terminated-by", "|", "--null-string", "?"))) {
            importing("--table", "t", layout).succeeded();
            assertThat(exporting("t", "out", "--reject-dir", "bad").succeeded().err())
                    .contains("4 rejected");
            exporting("t", "bad", "--replace").succeeded();
            assertThat(db.rows("SELECT * FROM t ORDER BY id")).isEqualTo(all);
            Programs.deleteTree(dir.resolve("bad"));
        }
    }

    @Test
    void lastRecordWithAKeyWinsAndEveryRecordIsCounted() throws Exception {
        db.execute("CREATE TABLE t (id int, s varchar(3)); INSERT INTO t SELECT n, 'old' FROM "
                + db.series(100)); // and no unique index
        write("in/a", records(51, 150, "a") + "null,n\nnull,n\n" + records(91, 110, "b"));
        write("in/b", "100,c\n");
        String groups = "SELECT s, count(*) FROM t GROUP BY s ORDER BY s";
        assertThat(exporting("t", "in", "--update-key", "id").succeeded().err())
                .contains("0 inserted, 61 updated, 62 unmatched", "Exported 61 records.");
        assertThat(db.rows(groups)).containsExactly("a\t40", "b\t9", "c\t1", "old\t50");
        List<String> upsert = List.of("--update-key", "id", "--update-mode", "allowinsert");
        exporting("t", "in", upsert).failed(1, "line 101", column("id") + " holds NULL", "matches no row");
        assertThat(exporting("t", "in", upsert, "--reject-dir", "bad")
                        .succeeded()
                        .err())
                .contains("50 inserted, 71 updated, 0 unmatched, 2 rejected");
        assertThat(db.rows(groups)).containsExactly("a\t80", "b\t19", "c\t1", "old\t50");
    }

    @Test
    void defaultsGeneratedColumnsTriggersAndCountersBehaveAsUnderInsert() throws Exception {
        db.execute("CREATE TABLE seen (id int); CREATE TABLE t (id "
                + switch (dbms) {
                    case POSTGRESQL, H2, HSQLDB -> "int GENERATED ALWAYS AS IDENTITY PRIMARY KEY";
                    case SQLITE -> "integer PRIMARY KEY AUTOINCREMENT";
                    default -> "int AUTO_INCREMENT PRIMARY KEY";
                }
                + ", n int, twice int GENERATED ALWAYS AS (n * 2)" + (dbms.generic() ? "" : " STORED")
                + ", d int DEFAULT 7)");
        db.execute(
                switch (dbms) {
                    case POSTGRESQL ->
                        "CREATE FUNCTION f() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN INSERT INTO seen VALUES (NEW.id); RETURN NEW; END'; CREATE TRIGGER f AFTER INSERT ON t FOR EACH ROW EXECUTE FUNCTION f()";
                    case H2 ->
                        "CREATE TRIGGER f AFTER INSERT ON t FOR EACH ROW AS 'org.h2.api.Trigger f() { return (c, old, row) -> c.createStatement().execute(\"INSERT INTO seen VALUES \" + row[0]); }'";
                    case HSQLDB ->
                        "CREATE TRIGGER f AFTER INSERT ON t REFERENCING NEW ROW AS r FOR EACH ROW INSERT INTO seen VALUES (r.id)";
                    default ->
                        "CREATE TRIGGER f AFTER INSERT ON t FOR EACH ROW BEGIN INSERT INTO seen VALUES (NEW.id); END";
                });
        write("in", records(0, 199, "3"));
        exporting("t", "in", "--columns", "id,n").succeeded();
        importing("--table", "t").succeeded();
        String summary = exporting("t", "out", "--replace").succeeded().err();
        assertThat(summary.contains("Restart it above them")).isEqualTo(!dbms.has(Capability.COUNTERS));
        if (!dbms.has(Capability.COUNTERS)) {
            db.execute("ALTER TABLE t ALTER id RESTART WITH 200");
        }
        db.execute("INSERT INTO t (n) VALUES (3)");
        assertThat(db.rows("SELECT count(*), min(id), max(id), min(twice), min(d), (SELECT count(*) FROM seen) FROM t"))
                .containsExactly("201\t0\t200\t6\t7\t401");
        db.execute("CREATE TABLE stage (id int, n int)");
        write("in", "300,3\n");
        exporting("t", "in", "--columns", "id,n", "--staging-table", "stage").succeeded();
        write("in", "400,3\n");
        exporting("t", "in", "--columns", "id,n", "--update-key", "id", "--update-mode", "allowinsert")
                .succeeded();
        assertSameLines(db.rows("SELECT id FROM t WHERE id > 200"), List.of("300", "400"));
    }

    @Test
    void procedureIsCalledForEachRecordInOneTransaction() throws Exception {
        require(Capability.PROCEDURES);
        db.execute("CREATE TABLE t (id int PRIMARY KEY, day date)");
        String insert = "INSERT INTO t VALUES (a + 100, b)";
        db.execute(
                switch (dbms) {
                    case POSTGRESQL -> "CREATE PROCEDURE put(a int, b date) LANGUAGE sql AS '" + insert + "'";
                    case HSQLDB -> "CREATE PROCEDURE put(a int, b date) MODIFIES SQL DATA " + insert;
                    case H2 -> """
            CREATE ALIAS put AS 'void put(Connection c, int a, java.time.LocalDate b) throws SQLException {
                PreparedStatement s = c.prepareStatement("INSERT INTO t VALUES (?, ?)");
                s.setInt(1, a + 100); s.setObject(2, b); s.execute(); }'""";
                    default -> "CREATE PROCEDURE put(a int, b date) " + insert;
                });
        write("in", "1,2021-03-04\n2,null\n1,null\n");
        xfer.run("export", db.login(), "--call", "put", "--export-dir", "in").failed(1, "line 3");
        write("in", "1,2021-03-04\n2,null\n");
        xfer.run("export", db.login(), "--call", "put", "--export-dir", "in", "--batch")
                .succeeded();
        assertThat(db.rows("SELECT * FROM t ORDER BY id")).containsExactly("101\t2021-03-04", "102\tNULL");
    }

    @Test
    void replaceKeepsTheOldRowsOnFailureAndNeverCascades() throws Exception {
        table();
        db.execute("INSERT INTO t VALUES (1, 'old')");
        write("in", "2,new\n2,dup\n");
        exporting("t", "in", "--replace").failed(1, "line 2");
        db.execute("CREATE TABLE child (id int, FOREIGN KEY (id) REFERENCES t (id) ON DELETE CASCADE)");
        exporting("t", "in", "--replace").failed(1, "cascades into " + dbms.stored("child"));
        assertThat(db.rows("SELECT * FROM t")).containsExactly("1\told");
    }

    @Test
    void emptyFolderIsSuccessAndMissingDataIsNot() throws Exception {
        numbers(8);
        write("empty/_SUCCESS", "");
        write("empty/part-m-00000", "");
        assertThat(exporting("t", "empty").succeeded().err()).contains("Exported 0 records.");
        exporting("t", "nowhere").failed(1, "nowhere does not exist");
        importing("--table", "t", splitting()).succeeded();
        Files.writeString(
                out.resolve("part-m-00001"),
                Files.readAllLines(out.resolve("part-m-00001")).get(0) + "\n");
        exporting("t", "out", "--replace").failed(1, "has 4 bytes", "lists 8", "--ignore-checksums");
        Files.delete(out.resolve("part-m-00001"));
        exporting("t", "out", "--replace").failed(1, "part-m-00001", "--ignore-missing");
        assertThat(db.number("SELECT count(*) FROM t")).isEqualTo(8);
        assertThat(exporting("t", "out", "--replace", "--ignore-missing")
                        .succeeded()
                        .err())
                .contains("Exported 6 records.");
    }

    @Test
    void replaceEmptiesATableOnlyForARunThatFinishedWithNoRows() throws Exception {
        numbers(3);
        Files.createDirectories(dir.resolve("in/_temporary"));
        exporting("t", "in", "--replace").failed(1, "_temporary");
        Files.delete(dir.resolve("in/_temporary"));
        exporting("t", "in", "--replace").failed(1, "no records", "_SUCCESS");
        write("in/_SUCCESS", "");
        write("in/part-m-00000", "x,y\n");
        exporting("t", "in", "--replace", "--reject-dir", "bad").failed(1, "All records");
        assertThat(db.number("SELECT count(*) FROM t")).isEqualTo(3);
        write("in/part-m-00000", "");
        exporting("t", "in", "--replace").succeeded();
        assertThat(db.number("SELECT count(*) FROM t")).isZero();
    }

    @Test
    void noAtomicLoadsEveryRowOnceAndSaysWhatAFailureLeft() throws Exception {
        table();
        write("in", records(1, 200_000, "a"));
        assertThat(exporting("t", "in", "--no-atomic", "--json").succeeded().out())
                .contains("\"inserted\" : 200000");
        assertThat(db.number("SELECT count(*) FROM t")).isEqualTo(200_000);
        assertThat(exporting("t", "in", "--no-atomic").failed(1, "refused").err())
                .contains("Under --no-atomic");
    }

    /** Another transaction holds up the last record, so the signal arrives with rows sent and none committed. */
    @ParameterizedTest
    @ValueSource(strings = {"KILL", "TERM"})
    @Tag("process")
    void killedExportLeavesTheOldRows(String signal) throws Exception {
        table();
        db.execute("INSERT INTO t VALUES (0, 'old')");
        write("in/a", records(1, 300_000, "a"));
        write("in/b", "-1,b\n");
        if (dbms == Dbms.HSQLDB) {
            db.execute("SET DATABASE TRANSACTION CONTROL MVCC"); // else the blocker would hold up the first record too
        }
        try (Connection blocker = db.connect()) {
            blocker.setAutoCommit(false);
            if (dbms == Dbms.SQLITE) {
                TestDatabase.rows(blocker, "SELECT * FROM t"); // a reader keeps the commit waiting
            } else {
                TestDatabase.execute(blocker, "INSERT INTO t VALUES (-1, 'x')");
            }
            Xfer.Running running = xfer.start("export", db.login(), "--table", "t", "--export-dir", "in");
            await(() -> switch (dbms) {
                case POSTGRESQL ->
                    db.number(
                                    "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'transactionid'")
                            > 0;
                case SQLITE -> Files.exists(Path.of(db.name() + "-journal"));
                case H2 -> db.number("SELECT count(blocker_id) FROM information_schema.sessions") > 0;
                case HSQLDB ->
                    db.number("SELECT count(*) FROM information_schema.system_sessions WHERE this_waiting_for <> ''")
                            > 0;
                default ->
                    db.number(
                                    dbms == Dbms.REAL_MYSQL
                                            ? "SELECT count(*) FROM performance_schema.data_locks WHERE object_schema = DATABASE() AND lock_status = 'WAITING'"
                                            : "SELECT count(*) FROM information_schema.processlist WHERE db = DATABASE() AND info LIKE 'LOAD%' AND time_ms > 1500")
                            > 0;
            });
            running.signal(signal);
            assertThat(running.process().waitFor(30, TimeUnit.SECONDS))
                    .as("ends while it is held up")
                    .isTrue();
            assertThat(running.finish().exit()).isIn(137, 143);
            blocker.rollback();
        }
        assertThat(db.rows("SELECT * FROM t")).containsExactly("0\told");
    }
}
