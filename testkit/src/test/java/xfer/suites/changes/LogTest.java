package xfer.suites.changes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.api.parallel.ResourceLock;
import xfer.suites.support.ContractTest;
import xfer.testkit.Dbms;
import xfer.testkit.Deployment;
import xfer.testkit.Output;
import xfer.testkit.Server;
import xfer.testkit.TestDatabase;
import xfer.testkit.Xfer;

/** A suite that follows each server's log. The suites take turns, since they change the servers' settings, purge their logs and crash them. */
@Tag("server")
@ResourceLock(Server.WITH_LOGS)
@Execution(ExecutionMode.SAME_THREAD)
abstract class LogTest extends ContractTest {

    static final List<String> CHANGES = List.of("--incremental", "changes");

    /** A database for copies, on the same server. */
    protected TestDatabase copy;

    protected static Stream<Deployment> deployments() {
        return Deployment.logged();
    }

    @BeforeEach
    void makeTarget() throws Exception {
        copy = new TestDatabase(dbms(), setup());
    }

    @AfterEach
    void dropTarget() throws Exception {
        copy.close();
        if (postgres()) {
            await(() -> db.number("SELECT count(*) FROM pg_replication_slots WHERE active") == 0);
        }
    }

    boolean postgres() {
        return dbms() == Dbms.POSTGRESQL;
    }

    /** Brings "out" level with table t. */
    List<Object> folderLine(Object... flags) {
        return List.of("import", db.login(), "--table", "t", "--target-dir", "out", CHANGES, List.of(flags));
    }

    Xfer.Result toFolder(Object... flags) throws IOException {
        return xfer.run(folderLine(flags));
    }

    List<Object> copyLine(Object... flags) {
        return List.of("copy", db.login(), copy.asTarget(), CHANGES, List.of(flags));
    }

    Xfer.Result toCopy(Object... flags) throws IOException {
        return xfer.run(copyLine(flags));
    }

    /** Makes table t, with the rows "1,a" and "2,b". */
    void twoRows() throws SQLException {
        db.execute("CREATE TABLE t (id int PRIMARY KEY, v varchar(20)); INSERT INTO t VALUES (1, 'a'), (2, 'b')");
    }

    void assertFolderIsLevel() throws Exception {
        assertSameLines(
                Output.lines(out),
                db.rows("SELECT * FROM t").stream()
                        .map(row -> row.replace('\t', ',').replace("NULL", "null"))
                        .toList());
    }

    void assertCopied(String... tables) throws SQLException {
        for (String table : tables) {
            assertSameLines(copy.rows("SELECT * FROM " + table), db.rows("SELECT * FROM " + table));
        }
    }

    /** Requires that the run took its rows from the log. */
    static String fromLog(Xfer.Result result) {
        assertThat(result.succeeded().err()).doesNotContain("loaded whole");
        return result.err();
    }
}
