package xfer.suites.hadoop;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.ResourceLock;
import xfer.suites.support.CommandTest;
import xfer.testkit.Cluster;
import xfer.testkit.Dbms;

/** A kerberized cluster, used by someone who is not its superuser. */
@ResourceLock("cluster")
@Tag("hand-off")
class KerberosTest extends CommandTest {
    @Override
    protected Dbms dbms() {
        return Dbms.POSTGRESQL;
    }

    @Test
    void keytabTicketCacheAndTokensEachLogIn() throws Exception {
        Cluster cluster = Cluster.shared(true);
        xfer = cluster.client(xfer);
        numbers(100);
        List<Object> importing = List.of("import", db.login(), "--table", "t");
        xfer.run(importing).failed(1, "Kerberos ticket", "kinit");
        xfer.run(importing, "--principal", "nobody", "--keytab", cluster.keytab())
                .failed(1, "Kerberos refused nobody");
        assertThat(xfer.run(
                                importing,
                                "--backend",
                                "yarn",
                                "--principal",
                                Cluster.PRINCIPAL,
                                "--keytab",
                                cluster.keytab())
                        .succeeded()
                        .err())
                .contains("/user/" + Cluster.PRINCIPAL + "/t ", "backend yarn");

        xfer.as("kinit").run("-kt", cluster.keytab(), Cluster.PRINCIPAL).succeeded();
        List<Object> exporting = List.of("export", db.login(), "--table", "t", "--export-dir", "t", "--replace");
        assertThat(xfer.run(exporting, "--backend", "yarn").succeeded().err())
                .contains("Exported 100 records.", "backend yarn");

        // As under Oozie: a file of delegation tokens, and no ticket.
        xfer.as(cluster.hadoop("hdfs.tools.DelegationTokenFetcher").toArray(String[]::new))
                .run("--renewer", "hadoop", "tokens")
                .succeeded();
        xfer.as("kdestroy").run().succeeded();
        assertThat(xfer.with("HADOOP_TOKEN_FILE_LOCATION", dir + "/tokens")
                        .with("HADOOP_USER_NAME", Cluster.PRINCIPAL)
                        .run(
                                "export",
                                db.login(),
                                "--table",
                                "t",
                                "--export-dir",
                                "/user/" + Cluster.PRINCIPAL + "/t",
                                "--replace")
                        .succeeded()
                        .err())
                .contains("Exported 100 records.");
    }
}
