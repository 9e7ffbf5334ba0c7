package xfer.suites.stores;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.ResourceLock;
import xfer.suites.support.OnS3Test;
import xfer.testkit.Cluster;
import xfer.testkit.Dbms;
import xfer.testkit.Hdfs;
import xfer.testkit.Output;
import xfer.testkit.S3;
import xfer.testkit.Xfer;

/** Stores from tasks on YARN, and through Hadoop's connectors. */
@ResourceLock("cluster")
@Tag("hand-off")
class StoresOnClusterTest extends OnS3Test {
    private static final List<String> YARN =
            List.of("--backend", "yarn", "-Dxfer.uber.rows=0", "-Dxfer.containers=2", "-m", "2");

    private Cluster cluster;

    @Override
    protected Dbms dbms() {
        return Dbms.POSTGRESQL;
    }

    @BeforeEach
    void connect() {
        cluster = Cluster.shared(false);
        xfer = cluster.client(xfer);
    }

    @AfterEach
    void awaitQuiet() {
        await(() -> cluster.containers("MRAppMaster").isEmpty());
    }

    @Test
    void tasksUploadWithTheClientsKeysWhichNoConfigurationShows() throws Exception {
        megabytes(12);
        Xfer.Running running = xfer.start(
                loading(YARN, "-Dfs.s3a.secret.key=" + S3.SECRET_KEY, "-Dfs.s3a.access.key=" + S3.ACCESS_KEY));
        await(() -> Files.readString(running.err()).contains("Running job")
                || !running.process().isAlive());
        Hdfs.download("/tmp/hadoop-yarn/staging", dir.resolve("staging"));
        assertThat(Output.tree(dir.resolve("staging")).entrySet())
                .filteredOn(file -> file.getKey().endsWith("job.xml"))
                .isNotEmpty()
                .allSatisfy(file ->
                        assertThat(new String(file.getValue(), UTF_8)).doesNotContain(S3.ACCESS_KEY, S3.SECRET_KEY));
        assertThat(running.finish().succeeded().err()).contains("backend yarn");
        assertThat(proxy.calls()).anyMatch(call -> call.is("PUT .*/lake/t/part-m-00001\\?partNumber=2.*"));
        assertThat(Output.lines(fetched())).hasSize(12_000);
        db.execute("TRUNCATE t");
        assertThat(exporting("t", folder, YARN).succeeded().err()).contains("12000 inserted", "backend yarn");
        assertNothingLeftBehind();
    }

    /** Hadoop's connector for S3 stands in for that of another store. */
    @Test
    void anotherStoreIsReachedThroughItsConnectorWithTheManifestLast() throws Exception {
        numbers(100);
        folder = folder.replace("s3:", "gs:");
        load().failed(1, "connector for gs: is missing", "HADOOP_CLASSPATH");
        xfer = xfer.with("HADOOP_CLASSPATH", S3.connector() + "/*");
        List<Object> connector = List.of(
                S3.options(proxy.port()),
                "-Dfs.gs.impl=org.apache.hadoop.fs.s3a.S3AFileSystem",
                "-Dfs.s3a.path.style.access=true",
                "-Dfs.s3a.endpoint.region=us-east-1");
        load(connector, "--as-parquetfile", "-m", 2).succeeded();
        List<String> made = proxy.calls().stream()
                .filter(call -> call.is("PUT .*/lake/t/(part-|.xfer/manifest|_SUCCESS).*"))
                .map(call -> call.head().replaceFirst("(?s).*?/lake/t/(part|.xfer/manifest|_SUCCESS).*", "$1"))
                .toList();
        assertThat(made).containsExactly("part", "part", ".xfer/manifest", "_SUCCESS");
        db.execute("DELETE FROM t WHERE id > 40");
        load(connector, "--as-parquetfile", "--delete-target-dir").succeeded();
        assertThat(Output.parquet(fetched(), "SELECT count(*) FROM files")).containsExactly("40");
        run("verify", "--table t --target-dir", folder, connector).succeeded();
        assertNothingLeftBehind();
    }
}
