package xfer.suites.databases;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import xfer.suites.support.ContractTest;
import xfer.testkit.Dbms;
import xfer.testkit.Deployment;
import xfer.testkit.Output;
import xfer.testkit.Programs;
import xfer.testkit.TestDatabase;

/** MySQL's and MariaDB's settings, and columns, that would hide or change a value. */
@Tag("server")
class MySqlSettingsTest extends ContractTest {
    protected static Stream<Deployment> deployments() {
        return Deployment.all().filter(each -> each.dbms().mySqlFamily());
    }

    /** The flags that log in with these settings of the session. */
    private List<String> login(String settings) {
        List<String> login = new ArrayList<>(db.login());
        login.set(1, db.url() + (db.url().contains("?") ? "&" : "?") + "sessionVariables=" + settings);
        return login;
    }

    @Test
    void invisibleColumnsAreCarriedBothWays() throws Exception {
        db.execute(
                "CREATE TABLE t (id int PRIMARY KEY, hid int INVISIBLE, s varchar(3)); INSERT INTO t (id, hid, s) VALUES (1, 7, 'a')");
        assertThat(lines()).containsExactly("1,7,a");
        db.execute("UPDATE t SET hid = 8");
        run("verify", "--table t --target-dir out").failed(1, "differs");
        exporting("t", "out", "--replace").succeeded();
        exporting("t", write("in", "2,b\n").toString()).succeeded();
        exporting("t", write("in", "3,9\n").toString(), "--columns", "id,hid").succeeded();
        assertThat(db.rows("SELECT id, hid, s FROM t")).containsExactly("1\t7\ta", "2\tNULL\tb", "3\t9\tNULL");
        importing("--table", "t", "--columns", "id,s", "--where", "id = 1").succeeded();
        assertThat(increment("append", "id", "--last-value", "1").succeeded().err())
                .contains("does not have them: hid");
        assertSameLines(Output.lines(out), List.of("1,a", "2,b", "3,null"));
        Programs.deleteTree(out.resolve(".xfer"));
        db.execute("INSERT INTO t (id, s) VALUES (4, 'd')");
        increment("append", "id", "--last-value", "3").succeeded();
        assertThat(Output.lines(out)).contains("4,d");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 100})
    void nullNeverBecomesTheCurrentTime(int records) throws Exception {
        db.execute("CREATE TABLE t (id int, at timestamp NOT NULL DEFAULT CURRENT_TIMESTAMP)");
        exporting("t", write("in", records(1, records, "null")).toString()).failed(1, "column at holds NULL");
    }

    @Test
    void noSettingOfTheSessionChangesAValue() throws Exception {
        db.execute("CREATE TABLE t (id int, c char(3), s text CHARACTER SET latin1)");
        List<String> login =
                login("sql_mode='PAD_CHAR_TO_FULL_LENGTH',sql_notes=0,max_error_count=0,group_concat_max_len=4");
        write("in", records(1, 100, "a,日"));
        xfer.run("export", login, "--table", "t", "--export-dir", "in").failed(1, "line 1", "column s");
        write("in", records(1, 100, "a,"));
        xfer.run("export", login, "--table", "t", "--export-dir", "in").succeeded();
        xfer.run("import", login, "--table", "t", "--target-dir", "out").succeeded();
        assertThat(Output.text(out)).isEqualTo(records(1, 100, "a,"));
        xfer.run("import", login, "--query", "SELECT GROUP_CONCAT(id) AS ids FROM t", "--target-dir", "cut")
                .failed(1, "cut a result short");
    }

    @Test
    void namesInTheUsersSqlAreThoseOfTheSchema() throws Exception {
        numbers(1);
        try (TestDatabase other = new TestDatabase(dbms, setup())) {
            other.execute("CREATE TABLE t AS SELECT 5 AS id");
            importing("--schema", other.name(), "--query", "SELECT * FROM t").succeeded();
            run("eval", "--schema " + other.name() + " -e", "DELETE FROM t").succeeded();
            assertThat(List.of(Output.lines(out), other.rows("SELECT * FROM t"), db.rows("SELECT id FROM t")))
                    .containsExactly(List.of("5"), List.of(), List.of("1"));
        }
    }

    @Test
    void jsonThatTheServerWouldThinOutIsRefused() throws Exception {
        assumeTrue(dbms == Dbms.REAL_MYSQL, "MariaDB stores JSON as text");
        db.execute("CREATE TABLE t (j json)");
        exporting("t", write("in", "[123456789012345678901]\n").toString()).failed(1, "whole number");
        exporting("t", write("in", "{\"a\":1,\"a\":2}\n").toString(), "--fields-terminated-by", "|")
                .failed(1, "a key twice");
    }

    /** Row by row, each record would be a statement of its own. */
    @Test
    void aServerThatInsistsOnPrimaryKeysStillUpdatesAsASet() throws Exception {
        assumeTrue(dbms == Dbms.REAL_MYSQL, "MariaDB has no such setting for a session");
        numbers(1000);
        db.execute(
                "CREATE TABLE statements (n bigint); CREATE TRIGGER f AFTER UPDATE ON t FOR EACH ROW INSERT INTO statements VALUES (UNIX_TIMESTAMP(NOW(6)) * 1e6)");
        db.execute("ALTER TABLE t ADD k int; UPDATE t SET k = id; DELETE FROM statements");
        write("in", records(1, 1000, "-1") + "null,0\n");
        assertThat(xfer.run(
                                "export",
                                login("sql_require_primary_key=ON"),
                                "--table",
                                "t",
                                "--export-dir",
                                "in",
                                "--columns",
                                "k,v",
                                "--update-key",
                                "k")
                        .succeeded()
                        .err())
                .contains("1000 updated, 1 unmatched");
        assertThat(db.number("SELECT count(DISTINCT n) FROM statements")).isOne();
    }

    /** The zone's clocks go back from 03:00 to 02:00 at 01:00 UTC on 31 October 2021. */
    @Test
    void theRepeatedHourKeepsItsInstantsThroughViewsAndQueries() throws Exception {
        db.execute("""
            INSERT IGNORE INTO mysql.time_zone VALUES (9001, 'N'); INSERT IGNORE INTO mysql.time_zone_name VALUES ('Europe/Berlin', 9001);
            INSERT IGNORE INTO mysql.time_zone_transition_type VALUES (9001, 0, 3600, 0, 'CET'), (9001, 1, 7200, 1, 'CEST');
            INSERT IGNORE INTO mysql.time_zone_transition VALUES (9001, 1616893200, 1), (9001, 1635642000, 0);
            CREATE TABLE t (id int, at timestamp NULL, other timestamp NULL); CREATE VIEW v AS SELECT * FROM t;
            INSERT INTO t VALUES (1, '2021-10-31 00:30:00', '2021-12-01 00:00:00'), (2, '2021-10-31 01:30:00', '2021-10-31 00:10:00'),
              (3, '2021-10-31 00:45:00', NULL), (3, '2021-10-31 01:45:00', NULL), (4, '2021-07-01 00:00:00', NULL), (5, NULL, NULL)""");
        List<String> berlin = login("time_zone='Europe/Berlin'");
        List<String> stored = db.rows("SELECT id, UNIX_TIMESTAMP(at), UNIX_TIMESTAMP(other) FROM t");
        for (List<String> source : List.of(
                List.of("--table", "v"),
                List.of("--table", "v", "--split-by", "at"),
                List.of("--query", "SELECT * FROM t ORDER BY id"),
                List.of("--query", "SELECT * FROM t WHERE $CONDITIONS", "--split-by", "other"),
                List.of("--table", "v", "--incremental", "append", "--check-column", "at"))) {
            Programs.deleteTree(Files.createDirectories(dir.resolve("all")));
            xfer.run("import", berlin, source, "--as-parquetfile", "--target-dir", "all/out")
                    .succeeded();
            assertThat(Output.parquet(
                            dir.resolve("all/out"),
                            "SELECT id, epoch(\"at\")::bigint, epoch(other)::bigint FROM files"))
                    .as("%s", source)
                    .containsExactlyInAnyOrderElementsOf(stored);
        }
        assumeTrue(dbms == Dbms.REAL_MYSQL, "MariaDB keeps the instants itself");
        List<String> unsteady = List.of("--query", "SELECT at, RAND() AS r FROM t", "--target-dir", "out");
        String advice = xfer.run("import", berlin, unsteady)
                .failed(1, "an hour that the server's zone repeats")
                .err();
        xfer.run("import", login(advice.replaceFirst("(?s).*sessionVariables=(\\S+).*", "$1")), unsteady)
                .succeeded();
    }
}
