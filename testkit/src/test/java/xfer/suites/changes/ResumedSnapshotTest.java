package xfer.suites.changes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import xfer.testkit.Dbms;
import xfer.testkit.Deployment;
import xfer.testkit.Output;
import xfer.testkit.Server;
import xfer.testkit.Xfer;

/** A first snapshot that is resumed comes from several moments, and the log then brings all its rows to one. */
@Tag("process")
class ResumedSnapshotTest extends LogTest {
    protected static Stream<Deployment> deployments() {
        return Deployment.logged()
                .filter(each -> each.setup() == Server.Setup.LOGGED && each.dbms() != Dbms.REAL_MYSQL);
    }

    @Test
    void changesToTheRowsThatWereKeptAreApplied() throws Exception {
        numbers(60_000);
        db.execute("ANALYZE " + (postgres() ? "t" : "TABLE t"));
        for (List<Object> line : List.of(folderLine("--resume", "-m", "2"), copyLine("--resume", "-m", "2"))) {
            Xfer.Running first = xfer.start(line, "--max-rate", "10000");
            await(() ->
                    keepsWork(line.get(0).equals("copy")) || !first.process().isAlive());
            first.signal("KILL");
            assertThat(first.finish().exit()).isNotZero();
            db.execute(
                    "UPDATE t SET v = v + 1 WHERE id % 100 = 1; DELETE FROM t WHERE id % 100 = 2 OR id = 3; INSERT INTO t SELECT min(id) - 10, 0 FROM t");
            assertThat(xfer.run(line).succeeded().err()).contains("Resuming ");
            if (line.get(0).equals("copy")) {
                assertCopied("t");
            } else {
                assertFolderIsLevel();
            }
        }
    }

    /** Whether the ledger has some splits. */
    private boolean keepsWork(boolean inCopy) throws Exception {
        if (!inCopy) {
            Path ledger = dir.resolve(".out.xfer/kept/finished");
            return Files.exists(ledger) && Output.names(ledger).size() > 3;
        }
        List<String> ledgers = copy.rows(
                "SELECT concat(table_schema, '.', table_name) FROM information_schema.tables WHERE table_name LIKE '_xfer_kept%'"
                        + (postgres() ? "" : " AND table_schema = database()"));
        return !ledgers.isEmpty()
                && copy.number("SELECT count(*) FROM " + ledgers.get(0) + " WHERE item BETWEEN 0 AND 3") > 3;
    }
}
