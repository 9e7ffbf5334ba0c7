package xfer.suites.changes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.nio.file.Files;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.ResourceLock;
import xfer.testkit.Cluster;
import xfer.testkit.Dbms;
import xfer.testkit.Deployment;
import xfer.testkit.S3;
import xfer.testkit.Server;
import xfer.testkit.Xfer;

/** Folders in S3 and on HDFS follow a log as local ones do. */
@Tag("hand-off")
@ResourceLock("cluster")
class RemoteFoldersTest extends LogTest {
    protected static Stream<Deployment> deployments() {
        return Deployment.logged()
                .filter(each -> each.setup() == Server.Setup.LOGGED && each.dbms() == Dbms.POSTGRESQL);
    }

    private void follow(String folder) throws Exception {
        twoRows();
        for (String step : List.of(
                "SELECT 1",
                "UPDATE t SET id = 3 WHERE id = 1",
                "TRUNCATE t; INSERT INTO t VALUES (4, 'd'), (5, 'e')",
                "DELETE FROM t WHERE id = 4")) {
            db.execute(step);
            String said = run("import", "--table t --as-parquetfile --target-dir " + folder, CHANGES)
                    .succeeded()
                    .err();
            assertThat(said.contains("loaded whole")).isEqualTo(step.matches("SELECT.*|TRUNCATE.*"));
            run("verify", "--table t --target-dir " + folder).succeeded();
        }
    }

    @Test
    void inS3() throws Exception {
        xfer = xfer.with(S3.environment(S3.shared().port()));
        follow(S3.shared().bucket().path("lake/t"));
    }

    /** The child JVM does the work, and a signal has to reach it as a request to end. */
    @Test
    void onHdfs() throws Exception {
        xfer = Cluster.shared(false).client(xfer);
        String folder = "/tests/" + db.name();
        follow(folder);
        Xfer.Running following = xfer.start(
                "import", db.login(), "--table", "t", "--as-parquetfile", "--target-dir", folder, CHANGES, "--follow");
        await(() -> Files.readString(following.err()).contains("Following the log")
                || !following.process().isAlive());
        db.execute("INSERT INTO t VALUES (6, 'f')");
        following.process().destroy();
        assertThat(following.finish().succeeded().err()).contains("1 inserted");
        run("verify", "--table t --target-dir " + folder).succeeded();
    }
}
