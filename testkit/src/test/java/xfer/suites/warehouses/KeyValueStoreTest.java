package xfer.suites.warehouses;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;
import xfer.suites.hadoop.OnClusterTest;
import xfer.testkit.Programs;
import xfer.testkit.Store;
import xfer.testkit.Xfer;

/** Loads HBase and Accumulo, and reads the cells back through their own clients. */
@ParameterizedClass
@EnumSource(names = {"HBASE", "ACCUMULO"})
class KeyValueStoreTest extends OnClusterTest {
    private static Store store;

    @Parameter
    Store.Product product;

    @BeforeParameterizedClassInvocation
    static void start(Store.Product product) throws IOException {
        store = new Store(product);
    }

    @AfterParameterizedClassInvocation(injectArguments = false)
    static void stop() {
        store.close();
    }

    private Xfer.Result load(Object... flags) throws IOException {
        return startLoad(flags).finish();
    }

    private Xfer.Running startLoad(Object... flags) throws IOException {
        return xfer.start("import", db.login(), "--table", "t", List.of(flags), store.loading(db.name()));
    }

    @BeforeEach
    void findStore() {
        xfer = xfer.with(store.site().getKey(), store.site().getValue());
    }

    private String flag(String name) {
        return "--" + product.name().toLowerCase(Locale.ROOT) + "-" + name;
    }

    @Test
    void cellsAreSqoopsAndARepeatedRunChangesOnlyWhatTheSourceDid() throws Exception {
        db.execute("CREATE TABLE t (a int, b text, price numeric(5,2), at timestamp, bytes bytea, PRIMARY KEY (a, b));"
                + "INSERT INTO t VALUES (1, 'x', 1.5, '2024-05-01 10:00', '\\x00ff'), (2, 'y', NULL, NULL, NULL)");
        List<String> labelled =
                product == Store.Product.ACCUMULO ? List.of("--accumulo-visibility", "hr|eu") : List.of();
        load(labelled).succeeded();
        assertThat(store.cells(db.name(), "eu"))
                .containsExactly(
                        "1_x f:at 2024-05-01 10:00:00.0",
                        "1_x f:bytes \\x00\\xFF",
                        "1_x f:price 1.50",
                        "2_y f:a 2",
                        "2_y f:b y");
        db.execute("UPDATE t SET at = NULL, price = 2 WHERE a = 1");
        assertThat(load(
                                labelled,
                                "--backend",
                                "yarn",
                                product == Store.Product.HBASE ? List.of("--hbase-bulkload") : List.of())
                        .succeeded()
                        .err())
                .contains("backend yarn", "Retrieved 2 records.");
        assertThat(store.cells(db.name(), "hr"))
                .containsExactly("1_x f:bytes \\x00\\xFF", "1_x f:price 2.00", "2_y f:a 2", "2_y f:b y");
        if (product == Store.Product.ACCUMULO) {
            assertThat(store.cells(db.name(), "us")).isEmpty();
        }
    }

    @Test
    void aKeyThatLosesRowsAndAServerThatIsDownAreErrors() throws Exception {
        db.execute(
                "CREATE TABLE t (id int PRIMARY KEY, a text, b text, c text); INSERT INTO t VALUES (1, 'x_', 'y', NULL), (2, 'x', '_y', 'z')");
        load(flag("row-key"), "a,b").failed(1, "Several rows have the row key=\"x__y\"", "Nothing was written");
        load(flag("row-key"), "c").failed(1, "NULL", "column c");
        String nobody = Integer.toString(Programs.freePort());
        load(
                        "-Dxfer.warehouse.timeout=3",
                        product == Store.Product.HBASE
                                ? List.of("-Dhbase.zookeeper.property.clientPort=" + nobody)
                                : List.of("--accumulo-zookeepers", "127.0.0.1:" + nobody))
                .failed(1, "did not answer in 3 seconds");
        db.execute(
                "CREATE FUNCTION late(int) RETURNS int LANGUAGE sql IMMUTABLE AS 'SELECT 1 / (2 - $1)'; ALTER TABLE t RENAME TO u; CREATE VIEW t AS SELECT id, late(id) FROM u");
        assertThat(load(flag("row-key"), "id").failed(1, "division by zero").err())
                .contains("may hold some of the rows");
    }

    @Test
    void tablesShareAStoresTableOnlyIfTheirKeysDiffer() throws Exception {
        db.execute(
                "CREATE TABLE t (id int PRIMARY KEY, v text); CREATE TABLE u (LIKE t INCLUDING ALL); INSERT INTO t VALUES (1, 'a'); INSERT INTO u VALUES (1, 'b')");
        List<Object> all = List.of(
                "import-all-tables",
                db.login(),
                "-Dsqoop." + product.name().toLowerCase(Locale.ROOT) + ".add.row.key=true");
        List<String> loading = store.loading(db.name());
        xfer.run(
                        all,
                        loading.stream()
                                .filter(word -> !word.equals(flag("create-table")))
                                .toList())
                .failed(1, "does not exist", flag("create-table"));
        xfer.run(all, loading).failed(1, "Several rows have the row key=\"1\"", "Nothing was written");
        db.execute("UPDATE u SET id = 2");
        xfer.run(all, loading).succeeded();
        assertThat(store.cells(db.name())).containsExactly("1 f:id 1", "1 f:v a", "2 f:id 2", "2 f:v b");
    }

    @Test
    void theStoresOwnFlagsTakeEffect() throws Exception {
        if (product == Store.Product.HBASE) {
            nullsAreIgnoredOrDelete();
        } else {
            rowsWaitInTheBufferUntilItIsFullOrTheyAreLate();
        }
    }

    private void nullsAreIgnoredOrDelete() throws Exception {
        db.execute("CREATE TABLE t (id int PRIMARY KEY, a text, b text); INSERT INTO t VALUES (1, 'old', 'old')");
        load().succeeded();
        db.execute("UPDATE t SET a = NULL, b = 'new'");
        load("--hbase-null-incremental-mode", "keep").failed(2, "ignore or delete");
        load("--hbase-null-incremental-mode", "ignore").succeeded();
        load("--hbase-null-incremental-mode", "ignore", "--hbase-bulkload").succeeded();
        assertThat(store.cells(db.name())).containsExactly("1 f:a old", "1 f:b new");
        load("--hbase-null-incremental-mode", "delete").succeeded();
        xfer.run(
                        "import",
                        db.login(),
                        "--table",
                        "t",
                        "--hbase-table",
                        db.name(),
                        "--column-family",
                        "g",
                        "--hbase-create-table")
                .succeeded();
        assertThat(store.cells(db.name())).containsExactly("1 f:b new", "1 g:b new");
    }

    private void rowsWaitInTheBufferUntilItIsFullOrTheyAreLate() throws Exception {
        numbers(10_000);
        load("--accumulo-batch-size", "1k").failed(2, "--accumulo-batch-size takes a number");
        // The reader stalls at the last row, for as long as this test holds the lock.
        List<String> stalling = List.of(
                "-m",
                "1",
                "--where",
                "CASE WHEN id < 10000 THEN true ELSE pg_advisory_xact_lock_shared(1)::text = '' END",
                "--accumulo-max-latency",
                "3600000");
        db.rows("SELECT pg_advisory_lock(1)");
        Xfer.Running patient = startLoad(stalling);
        await(() -> !db.rows(
                        "SELECT 1 FROM pg_locks l JOIN pg_database d ON d.oid = l.database WHERE datname = current_database() AND NOT granted")
                .isEmpty());
        // Longer than the default latency.
        Awaitility.await().pollDelay(Duration.ofSeconds(6)).until(() -> true);
        assertThat(store.cells(db.name())).isEmpty();
        Xfer.Running eager = startLoad(stalling, "--accumulo-batch-size", "10000");
        await(() -> !store.cells(db.name()).isEmpty());
        db.rows("SELECT pg_advisory_unlock(1)");
        patient.finish().succeeded();
        eager.finish().succeeded();
        assertThat(store.cells(db.name())).hasSize(10_000);
    }
}
