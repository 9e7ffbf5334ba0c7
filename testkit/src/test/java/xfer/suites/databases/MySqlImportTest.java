package xfer.suites.databases;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;
import xfer.suites.support.CommandTest;
import xfer.testkit.Dbms;
import xfer.testkit.Output;
import xfer.testkit.TestDatabase;
import xfer.testkit.Xfer;

/** MySQL's own types and locks, through both drivers. */
@ParameterizedClass
@EnumSource(
        names = {"MYSQL", "MARIADB"},
        value = Dbms.class)
@Tag("server")
class MySqlImportTest extends CommandTest {
    @Parameter
    Dbms dbms;

    @Override
    protected Dbms dbms() {
        return dbms;
    }

    @Test
    void numbersKeepEveryDigit() throws Exception {
        db.execute("""
                CREATE TABLE t (a tinyint unsigned, b int unsigned, c bigint unsigned, s tinyint(1), bits bit(8), all64 bit(64), f float, z decimal(25,2) zerofill);
                INSERT INTO t VALUES (255, 4294967295, 18446744073709551615, 7, b'10100101', ~0, 16777216, 5), (0, 0, 0, -1, 0, 0, 1.2345678, 0), (1, 1, 1, 1, 1, 1, 123456.79, 0.5)""");
        assertThat(lines())
                .containsExactly(
                        "255,4294967295,18446744073709551615,7,165,18446744073709551615,1.6777216E7,5.00",
                        "0,0,0,-1,0,0,1.2345678,0.00",
                        "1,1,1,true,1,1,123456.79,0.50");
        assertThat(parquet("FROM files"))
                .containsExactly(
                        "255\t4294967295\t18446744073709551615\t7\t165\t18446744073709551615\t1.6777216E7\t5.00",
                        "0\t0\t0\t-1\t0\t0\t1.2345678\t0.00",
                        "1\t1\t1\t1\t1\t1\t123456.79\t0.50");
    }

    @Test
    void zeroDatesAndLongTimesAreKeptInTextAndNamedInParquet() throws Exception {
        db.execute("""
                SET sql_mode = ''; CREATE TABLE t (d date, dt datetime, ts timestamp NULL, tm time(6));
                INSERT INTO t VALUES (0, '2020-00-15', 0, '25:00:00'), ('2024-03-10', '2024-03-10 02:30:00', NULL, '01:02:03.456789')""");
        xfer = xfer.with("TZ", "America/New_York");
        assertThat(lines())
                .containsExactly(
                        "0000-00-00,2020-00-15 00:00:00,0000-00-00 00:00:00,25:00:00.000000",
                        "2024-03-10,2024-03-10 02:30:00.0,null,01:02:03.456789");
        importing("--table", "t", "--as-parquetfile").failed(1, "Column d", "0000-00-00", "--map-column-java");
        write(
                "driver.properties",
                "zeroDateTimeBehavior=" + (dbms == Dbms.MYSQL ? "CONVERT_TO_NULL" : "convertToNull"));
        assertThat(parquet(
                        "SELECT count(d), count(ts) FROM files",
                        "--columns",
                        "d,ts",
                        "--connection-param-file",
                        "driver.properties"))
                .containsExactly("1\t0");
    }

    @Test
    void otherCharacterSetsArriveAsUtf8() throws Exception {
        db.execute(
                "CREATE TABLE t (a varchar(9) CHARACTER SET latin1, b varchar(9) CHARACTER SET utf16); INSERT INTO t VALUES ('é€', '😀')");
        assertThat(lines("--where", "b = '😀' AND a = 'é€'")).containsExactly("é€,😀");
    }

    @Test
    void readersRunInParallelWhenTheLockCanBeHad() throws Exception {
        numbers(100);
        db.execute(
                "CREATE FUNCTION gate() RETURNS int DETERMINISTIC BEGIN WHILE IS_USED_LOCK(DATABASE()) DO DO SLEEP(0.02); END WHILE; RETURN 0; END");
        db.execute("CREATE VIEW v AS SELECT id, IF(id > 0, gate(), 0) AS g FROM t; DO GET_LOCK(DATABASE(), 0)");
        await(
                () -> { // a busy machine may make the lock late, and then one reader is right
                    Xfer.Running running = startImport("--table", "v", "--split-by", "id");
                    await(() -> sessions("User sleep") > 0 && sessions("User sleep") == sessions("%"));
                    boolean parallel = sessions("%") == 4;
                    running.signal("TERM");
                    running.finish().failed(143, "Interrupted");
                    await(() -> sessions("%") == 0);
                    return parallel;
                });
        assertThat(Output.names(dir)).isEmpty();
    }

    private long sessions(String state) throws SQLException {
        return db.number(
                "SELECT count(*) FROM information_schema.processlist WHERE db = DATABASE() AND id <> CONNECTION_ID() AND state LIKE '"
                        + state + "'");
    }

    @Test
    void selectOnlyUserGetsOneConnection() throws Exception {
        numbers(100);
        assertThat(xfer.run("import", db.loginAs(db.user("SELECT ON t")), "--table", "t", "--target-dir", "out")
                        .succeeded()
                        .err())
                .contains("One connection read all the splits");
        assertThat(Output.linesPerPart(out)).containsExactly(25, 25, 25, 25);
    }

    @Test
    void openWriterIsNotWaitedFor() throws Exception {
        numbers(100);
        try (Connection writer = db.connect()) {
            writer.setAutoCommit(false);
            TestDatabase.execute(writer, "DELETE FROM t WHERE id = 1");
            assertThat(importing("--table", "t").succeeded().err())
                    .contains("writers held the tables", "Retrieved 100 records.");
        }
    }

    @Test
    void tableWithNoSnapshotIsReadInOneStatementEvenThroughAView() throws Exception {
        numbers(100);
        db.execute("ALTER TABLE t ENGINE = MyISAM; CREATE VIEW v AS SELECT * FROM t");
        assertThat(importing("--table", "v", "--split-by", "id").succeeded().err())
                .contains("has no transactions");
        assertThat(Output.linesPerPart(out)).hasSize(4).allMatch(rows -> rows > 20);
        assertSameLines(Output.lines(out), lines());
    }

    @Test
    void aConnectionThatIsLostThreeTimesIsNamed() throws Exception {
        Xfer.Running running = startImport("--query", "SELECT SLEEP(300) AS s");
        String sleeper =
                "SELECT coalesce(max(id), 0) FROM information_schema.processlist WHERE db = DATABASE() AND state = 'User sleep'";
        for (long attempt = 1, id = 0; attempt <= 3; attempt++) {
            long killed = id;
            await(() -> db.number(sleeper) > killed);
            id = db.number(sleeper);
            db.execute("KILL " + id);
        }
        running.finish().failed(1, "onnection");
        assertThat(Output.names(dir)).isEmpty();
    }

    @Test
    void errorAfterTheFirstRowsFailsTheRun() throws Exception {
        numbers(5000);
        importing("--query", "SELECT id, IF(id < 4000, 1, (SELECT v FROM t b WHERE b.id <= a.id)) AS x FROM t a")
                .failed(1, "more than 1 row");
        assertThat(Output.names(dir)).isEmpty();
    }

    /** The writer is nearly always between its two tables. One of its orders is the opposite of the lock's. */
    @Test
    void lockingSeveralTablesRollsNoWriterBack() throws Exception {
        db.execute(
                "CREATE TABLE a (id int PRIMARY KEY, v int); CREATE TABLE b LIKE a; INSERT INTO a VALUES (0, 0), (1, 0); INSERT INTO b SELECT * FROM a");
        for (List<String> order : List.of(List.of("a", "b"), List.of("b", "a"))) {
            Xfer.Running running = xfer.start("import-all-tables", db.login(), "--delete-target-dir");
            try (Connection writer = db.connect()) {
                writer.setAutoCommit(false);
                while (running.process().isAlive()) {
                    TestDatabase.execute(
                            writer,
                            "UPDATE " + order.get(0) + " SET v = v + 1; DO SLEEP(0.03); UPDATE " + order.get(1)
                                    + " SET v = v + 1");
                    writer.commit();
                }
            }
            running.finish().succeeded();
            assertThat(Output.lines(dir.resolve("a"))).isEqualTo(Output.lines(dir.resolve("b")));
        }
    }
}
