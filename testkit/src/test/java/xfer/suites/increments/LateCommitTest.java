package xfer.suites.increments;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assumptions.assumeThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import xfer.suites.support.CommandTest;
import xfer.testkit.Dbms;
import xfer.testkit.Output;
import xfer.testkit.TestDatabase;
import xfer.testkit.Xfer;

/** A transaction that is open during an incremental import loses no row, whether or not xfer can see it. */
@ParameterizedClass
@EnumSource(names = {"POSTGRESQL", "MYSQL", "MARIADB"})
@Tag("server")
class LateCommitTest extends CommandTest {
    @Parameter
    Dbms dbms;

    private Connection writer;

    @Override
    protected Dbms dbms() {
        return dbms;
    }

    @BeforeEach
    void leaveOpen() throws SQLException {
        db.execute(
                dbms == Dbms.POSTGRESQL
                        ? "CREATE TABLE t (id serial PRIMARY KEY, v int, at timestamptz DEFAULT now())"
                        : "CREATE TABLE t (id int AUTO_INCREMENT PRIMARY KEY, v int, at timestamp(6) DEFAULT now(6))");
        db.execute("INSERT INTO t (v) VALUES (1)");
        writer = db.connect();
        writer.setAutoCommit(false);
        TestDatabase.execute(writer, "INSERT INTO t (v) VALUES (2)");
        db.execute("INSERT INTO t (v) VALUES (3)");
    }

    @AfterEach
    void closeWriter() throws SQLException {
        writer.close();
    }

    private Xfer.Running start(List<String> login, String column, Object... flags) throws IOException {
        return xfer.start(
                "import",
                login,
                "--table",
                "t",
                "--columns",
                "v",
                "--target-dir",
                "out",
                "--append",
                "--check-column",
                column,
                "--incremental",
                column.equals("id") ? "append" : "lastmodified",
                List.of(flags));
    }

    @ParameterizedTest
    @ValueSource(strings = {"id", "at"})
    void aVisibleWriterIsWaitedFor(String column) throws Exception {
        Xfer.Running run = start(db.login(), column, "--max-wait", "300");
        await(() -> Files.readString(run.err()).contains("Waiting")
                || !run.process().isAlive());
        db.execute("INSERT INTO t (v) VALUES (4)"); // which is not blocked, and lies above the bound
        writer.commit();
        run.finish().succeeded();
        assertSameLines(Output.lines(out), range(1, 3));
        start(db.login(), column).finish().succeeded();
        assertSameLines(Output.lines(out), range(1, 4));
    }

    /** InnoDB's list of transactions stands still while anyone keeps reading it. */
    @Test
    void aWriterIsSeenThoughAMonitorKeptTheServersListOld() throws Exception {
        assumeThat(dbms).isEqualTo(Dbms.MARIADB);
        writer.commit();
        String list = "SELECT count(*) FROM information_schema.innodb_trx";
        Xfer.Running run;
        try (Connection monitor = db.connect()) {
            Thread.sleep(150);
            TestDatabase.rows(monitor, list);
            TestDatabase.execute(writer, "INSERT INTO t (v) VALUES (4)");
            TestDatabase.execute(monitor, "INSERT INTO t (v) VALUES (5)");
            run = start(db.login(), "id", "--max-wait", "0");
            for (long end = System.currentTimeMillis() + 2500; System.currentTimeMillis() < end; ) {
                TestDatabase.rows(monitor, list);
                Thread.sleep(20);
            }
        }
        run.finish().failed(75, "is still open");
    }

    /** The writer holds its next values while it has no transaction to wait for. */
    @Test
    void aCachedSequenceLosesNothing() throws Exception {
        assumeThat(dbms).isEqualTo(Dbms.POSTGRESQL);
        writer.commit();
        db.execute("ALTER SEQUENCE t_id_seq CACHE 20");
        writer.setAutoCommit(true);
        TestDatabase.execute(writer, "INSERT INTO t (v) VALUES (4)");
        db.execute("INSERT INTO t (v) VALUES (5)");
        start(db.login(), "id").finish().succeeded();
        TestDatabase.execute(writer, "INSERT INTO t (v) VALUES (6)");
        assertThat(start(db.login(), "id").finish().succeeded().err()).contains("below the last value: 1.");
        assertSameLines(Output.lines(out), range(1, 6));
    }

    @Test
    void oneThatOutlastsTheWaitIsNamed() throws Exception {
        String id = TestDatabase.rows(
                        writer, dbms == Dbms.POSTGRESQL ? "SELECT pg_backend_pid()" : "SELECT connection_id()")
                .get(0);

        assertThat(start(db.login(), "id", "--max-wait", "1")
                        .finish()
                        .failed(75, " " + id + " is still open")
                        .err())
                .contains("Retrieved 0 records.");
        assertThat(out).doesNotExist();
    }

    @ParameterizedTest
    @ValueSource(strings = {"id", "at"})
    void aUserWithOnlySelectLosesNothing(String column) throws Exception {
        List<String> login = db.loginAs(db.user("SELECT ON t"));
        // On MySQL this user cannot see the writer, and relies on the gaps and the overlap.
        assertThat(start(login, column, "--max-wait", "0").finish().exit()).isEqualTo(dbms == Dbms.POSTGRESQL ? 75 : 0);
        writer.commit();
        start(login, column).finish().succeeded();
        start(login, column).finish().succeeded();
        assertSameLines(Output.lines(out), range(1, 3));
    }
}
