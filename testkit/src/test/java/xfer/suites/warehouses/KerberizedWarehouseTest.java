package xfer.suites.warehouses;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.sql.Connection;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.ResourceLock;
import xfer.suites.support.CommandTest;
import xfer.testkit.Cluster;
import xfer.testkit.Dbms;
import xfer.testkit.Store;
import xfer.testkit.TestDatabase;
import xfer.testkit.Xfer;

/** Hive and HBase on the kerberized cluster. Neither they nor the user are its superuser. */
@ResourceLock("cluster")
@Tag("hand-off")
class KerberizedWarehouseTest extends CommandTest {
    private Cluster cluster;
    private List<Object> keytab;

    @Override
    protected Dbms dbms() {
        return Dbms.POSTGRESQL;
    }

    @BeforeEach
    void connect() throws Exception {
        cluster = Cluster.shared(true);
        xfer = cluster.client(xfer);
        keytab = List.of("--principal", Cluster.PRINCIPAL, "--keytab", cluster.keytab());
        numbers(5);
    }

    private Xfer.Result load(int id, Object... flags) throws IOException {
        return xfer.run("import", db.login(), "--table", "t", "--where", "id = " + id, List.of(flags));
    }

    @Test
    void hiveTakesAKeytabATicketOrAToken() throws Exception {
        try (Store store = new Store(Store.Product.HIVE, true);
                Connection hive = store.connectToHive()) {
            List<String> table = List.of("--hive-import", "--hive-table", "shop.t");
            // With no hive-site.xml, the cluster's Kerberos and the usual principal are taken for the metastore's.
            load(1, table, keytab, "--hive-metastore", store.metastoreUri()).succeeded();
            xfer = xfer.with(store.site().getKey(), store.site().getValue())
                    .with("XFER_LIB", Store.hiveDriver().toString());
            load(2, table, keytab, "-Dhive.metastore.kerberos.principal=nobody/_HOST@" + Cluster.REALM)
                    .failed(1, "nobody/localhost", "hive.metastore.kerberos.principal");
            assertThat(load(2, table, keytab, "--backend", "yarn").succeeded().err())
                    .contains("backend yarn");

            xfer.as("kinit").run("-kt", cluster.keytab(), Cluster.PRINCIPAL).succeeded();
            load(3, table, "--hs2-url", store.hiveUrl()).succeeded();
            List<Object> other = List.of(
                    "--hive-import", "--hs2-url", store.hiveUrl(), "--hs2-keytab", cluster.keytab(), "--hs2-user");
            load(1, other, "nobody").failed(1, "Kerberos refused nobody");
            load(1, other, Cluster.OTHER_PRINCIPAL, "--backend", "yarn").succeeded();
            assertThat(TestDatabase.rows(hive, "SELECT id FROM default.t")).containsExactly("1");
            assertThat(TestDatabase.rows(hive, "DESCRIBE FORMATTED default.t"))
                    .anyMatch(row -> row.matches("Owner:\\s+" + Cluster.OTHER_PRINCIPAL + "\\s.*"));

            logInWithTokens(store);
            load(4, table).succeeded();
            assertSameLines(TestDatabase.rows(hive, "SELECT id FROM shop.t"), range(1, 4));
            xfer.run("export", db.login(), "--table", "t", "--hcatalog-table", "shop.t", "--replace")
                    .succeeded();
            assertSameLines(db.rows("SELECT id FROM t"), range(1, 4));
        }
    }

    @Test
    void hbaseGivesItsTasksAToken() throws Exception {
        try (Store store = new Store(Store.Product.HBASE, true)) {
            xfer = xfer.with(store.site().getKey(), store.site().getValue());
            List<String> table = store.loading("t");
            load(1, table, keytab).succeeded();
            load(2, table, keytab, "--hbase-bulkload").succeeded();
            String withToken = Cluster.PRINCIPAL + "@" + Cluster.REALM + " (auth:TOKEN)";
            assertThat(store.log()).doesNotContain(withToken);
            load(3, table, keytab, "--backend", "yarn", "-Dxfer.uber.rows=0").succeeded();
            assertThat(store.log()).contains(withToken);
            xfer.as("kinit").run("-kt", cluster.keytab(), Cluster.PRINCIPAL).succeeded();
            load(4, table, "--backend", "yarn", "--hbase-bulkload").succeeded();

            logInWithTokens(store);
            load(5, table).succeeded();
            assertThat(store.cells("t")).containsExactly("1 f:v 1", "2 f:v 2", "3 f:v 3", "4 f:v 4", "5 f:v 5");
        }
    }

    /** As under Oozie: the ticket gives way to a file with a token of HDFS's and one of the store's. */
    private void logInWithTokens(Store store) throws IOException {
        xfer.as(cluster.hadoop("hdfs.tools.DelegationTokenFetcher").toArray(String[]::new))
                .run("--renewer", "hadoop", "tokens")
                .succeeded();
        xfer.as(store.java("Client", "token", dir + "/tokens").toArray(String[]::new))
                .run()
                .succeeded();
        xfer.as("kdestroy").run().succeeded();
        xfer = xfer.with("HADOOP_TOKEN_FILE_LOCATION", dir + "/tokens").with("HADOOP_USER_NAME", Cluster.PRINCIPAL);
    }
}
