package xfer.suites.increments;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import xfer.suites.support.EveryDatabaseTest;
import xfer.testkit.Dbms;
import xfer.testkit.Output;
import xfer.testkit.Server;
import xfer.testkit.TestDatabase;
import xfer.testkit.Xfer;

/** Saved jobs, with each database as their store. */
@Tag("process")
class JobTest extends EveryDatabaseTest {
    private List<String> store = List.of();

    @BeforeEach
    void home() {
        xfer = xfer.with("HOME", dir.toString());
        store = dbms == Dbms.SQLITE
                ? List.of()
                : List.of(
                        "--meta-connect", db.url(), "--meta-username", Server.USER, "--meta-password", Server.PASSWORD);
    }

    private Xfer.Result job(Object... words) throws IOException {
        return xfer.with("XFER_PASSWORD", Server.PASSWORD).run("job", store, List.of(words));
    }

    private void createDaily() throws Exception {
        numbers(5);
        assertThat(job(
                                "--create",
                                "daily",
                                "--",
                                "import",
                                db.login(),
                                "--table",
                                "t",
                                "--columns",
                                "id",
                                "--target-dir",
                                "out",
                                "--incremental",
                                "append",
                                "--check-column",
                                "id",
                                "--last-value",
                                "2")
                        .succeeded()
                        .err())
                .contains("Passwords are not saved");
    }

    @Test
    void theUserInHivesUrlDoesNotBecomeTheDatabases() throws Exception {
        job(
                        "--create",
                        "j",
                        "--",
                        "import",
                        "--connect",
                        db.url(),
                        "--table",
                        "t",
                        "--hive-import",
                        "--hs2-url",
                        "jdbc:hive2://bob:secret@127.0.0.1:1")
                .succeeded();
        assertThat(job("--show", "j").succeeded().out())
                .containsPattern("hs2-user\\W+bob")
                .doesNotContain("username", "secret");
    }

    private Connection storeConnection() throws SQLException {
        return dbms == Dbms.SQLITE
                ? DriverManager.getConnection("jdbc:sqlite:" + dir + "/.xfer/jobs.db?busy_timeout=60000")
                : db.connect();
    }

    private void inStore(String sql) throws SQLException {
        try (Connection connection = storeConnection()) {
            TestDatabase.execute(connection, sql);
        }
    }

    @Test
    void aJobRemembersItsLastValue() throws Exception {
        createDaily();
        job("--create", "daily", "--", "version").failed(1, "already exists");
        job("--create", "typo", "--", "import", "--tabel", "t").failed(2, "--table");
        assertThat(job("--list").succeeded().out()).isEqualTo("Available jobs:\n  daily\n");
        job("--exec", "daily").succeeded();
        assertSameLines(Output.lines(out), range(3, 5));
        db.execute("INSERT INTO t VALUES (6, 0)");
        job("--exec", "daily", "--", "--target-dir", "other", "-m", "1").succeeded();
        assertThat(Output.lines(dir.resolve("other"))).containsExactly("6");
        assertThat(job("--exec", "daily").succeeded().err()).contains("Retrieved 0 records.");
        assertThat(job("--show", "daily").succeeded().out())
                .contains("incremental.last.value = 6\n", "--target-dir out\n")
                .doesNotContain(Server.PASSWORD);
        assertThat(job("--exec", "daily", "--", "--last-value", "0", "--target-dir", "all")
                        .succeeded()
                        .err())
                .contains("Retrieved 6 records.");
        try (Connection connection = storeConnection()) {
            assertThat(TestDatabase.rows(connection, "SELECT * FROM xfer_jobs").toString())
                    .contains("daily")
                    .doesNotContain(Server.PASSWORD);
        }
        if (dbms == Dbms.SQLITE) {
            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(dir.resolve(".xfer/jobs.db"))))
                    .isEqualTo("rw-------");
        }
        inStore("UPDATE xfer_jobs SET format_version = 3");
        job("--exec", "daily").failed(1, "newer xfer");
        job("--delete", "daily").succeeded();
        job("--exec", "daily").failed(1, "There is no job daily");
    }

    /** The store refuses its update, which leaves it as a kill after the data's commit would. */
    @Test
    void aCommitThatTheStoreMissedIsNotRepeated() throws Exception {
        createDaily();
        inStore(
                dbms == Dbms.SQLITE
                        ? "CREATE TRIGGER stuck BEFORE UPDATE ON xfer_jobs WHEN new.progress LIKE '%scope%' BEGIN SELECT RAISE(ABORT, 'stuck'); END"
                        : "ALTER TABLE xfer_jobs ADD CONSTRAINT stuck CHECK (progress NOT LIKE '%scope%')");
        job("--exec", "daily", "--", "--target-dir", "monday").failed(1, "stuck");
        inStore(dbms == Dbms.SQLITE ? "DROP TRIGGER stuck" : "ALTER TABLE xfer_jobs DROP CONSTRAINT stuck");
        db.execute("INSERT INTO t VALUES (6, 0)");
        job("--exec", "daily").succeeded();
        assertSameLines(Output.lines(dir.resolve("monday")), range(3, 5));
        assertThat(Output.lines(out)).containsExactly("6");
    }

    @Test
    void twoRunsExcludeEachOtherUntilOneDies() throws Exception {
        createDaily();
        // The first waits for a password that never comes.
        Process first = xfer.startWaiting("job", store, "--exec", "daily").process();
        try (Connection connection = storeConnection()) {
            await(() -> !TestDatabase.rows(connection, "SELECT holder FROM xfer_jobs")
                    .equals(List.of("-")));
        }
        job("--exec", "daily").failed(1, "is being run by process " + first.pid());
        first.destroyForcibly().waitFor();
        job("--exec", "daily").succeeded();
    }

    /** Sqoop 1.4.7 wrote the store, after it had run the two imports. Only its folders' names were shortened. */
    @Test
    void sqoopsJobsGoOnWhereTheyStopped() throws Exception {
        write(
                ".sqoop/metastore.db.script",
                Files.readString(Xfer.root().resolve("testkit/src/test/resources/sqoop-files/metastore.db.script")));
        write(".sqoop/metastore.db.log", """
            /*C1*/SET SCHEMA PUBLIC
            DELETE FROM SQOOP_SESSIONS WHERE JOB_NAME='orders-append' AND PROPNAME='incremental.last.value' AND PROPVAL='3' AND PROPCLASS='SqoopOptions'
            INSERT INTO SQOOP_SESSIONS VALUES('orders-append','incremental.last.value','4','SqoopOptions')
            COMMIT
            """);
        assertThat(job("--import-sqoop").succeeded().out())
                .isEqualTo("back: taken over\norders-append: taken over\norders-merge: taken over\n");
        assertThat(job("--show", "orders-merge").succeeded().out())
                .contains(
                        "--merge-key id", "--map-column-java id=Long", "incremental.last.value = 2027-01-01 20:24:50.0")
                .doesNotContain("pw");
        db.execute(
                "CREATE TABLE orders (id int PRIMARY KEY, note varchar(9)); INSERT INTO orders VALUES (4, 'old'), (5, 'é'), (6, NULL), (7, 'new')");
        job("--exec", "orders-append", "--", db.login()).succeeded();
        assertThat(Output.text(dir.resolve("appended"))).isEqualTo("6\t\\N\n7\tnew\n");
        assertThat(job("--import-sqoop", dir + "/.sqoop/metastore.db")
                        .succeeded()
                        .out())
                .contains("orders-append: kept as it is");
        assertThat(xfer.run("metastore").succeeded().out()).contains("--meta-connect");
    }
}
