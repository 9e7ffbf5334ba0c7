package xfer.suites.hadoop;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.parallel.ResourceLock;
import xfer.suites.support.CommandTest;
import xfer.testkit.Cluster;
import xfer.testkit.Dbms;
import xfer.testkit.Hdfs;
import xfer.testkit.Xfer;

/** A fresh folder on the shared cluster. One such test runs at a time, as a job takes all of a small machine. */
@ResourceLock("cluster")
@Tag("hand-off")
public abstract class OnClusterTest extends CommandTest {
    /** Makes a small transfer use several containers, as a large one would. */
    protected static final List<String> CONTAINERS =
            List.of("-Dxfer.uber.rows=0", "-Dxfer.uber.bytes=0", "-Dxfer.containers=2", "-m", "2");

    protected static final String HOME = "/user/" + System.getProperty("user.name");

    protected Cluster cluster;
    protected String folder;

    @Override
    protected Dbms dbms() {
        return Dbms.POSTGRESQL;
    }

    @BeforeEach
    protected void connect() {
        cluster = Cluster.shared(false);
        xfer = cluster.client(xfer);
        folder = "/tests/" + db.name();
    }

    /** A job winds up after its client has gone, and must not be mistaken for the next test's. */
    @AfterEach
    protected void awaitQuiet() {
        await(() -> cluster.containers("MRAppMaster").isEmpty());
    }

    protected Xfer.Running startOn(String backend, String tool, Object... flags) throws IOException {
        return xfer.start(
                tool,
                db.login(),
                "--backend",
                backend,
                "--table",
                "t",
                tool.equals("import") ? "--target-dir" : "--export-dir",
                folder + "/out",
                List.of(flags));
    }

    protected Xfer.Result runOn(String backend, String tool, Object... flags) throws IOException {
        return startOn(backend, tool, flags).finish();
    }

    /** A copy of the output on this machine. */
    protected Path fetched() throws IOException {
        Hdfs.download(folder + "/out", out);
        return out;
    }

    protected void put(String name, String content) throws IOException {
        Hdfs.write(folder + "/" + name, content.getBytes(UTF_8));
    }

    protected static String applicationId(String log) {
        return Pattern.compile("application_\\d+_\\d+")
                .matcher(log)
                .results()
                .findFirst()
                .orElseThrow()
                .group();
    }

    /** The resource manager's JSON about an application. */
    protected String application(String id) throws IOException {
        return new String(cluster.http("GET", "resourcemanager", "/ws/v1/cluster/apps/" + id, new byte[0]), UTF_8);
    }

    protected void assertNothingLeftBehind() throws Exception {
        assertThat(Hdfs.names(folder)).isSubsetOf("out");
        assertThat(Hdfs.names(HOME + "/.xfer/runs")).isEmpty();
        assertThat(db.rows("SELECT table_name FROM information_schema.tables WHERE table_name LIKE 'xfer%'"))
                .isEmpty();
    }
}
