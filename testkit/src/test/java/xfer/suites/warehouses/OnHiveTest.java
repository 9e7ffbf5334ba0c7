package xfer.suites.warehouses;

import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import xfer.suites.hadoop.OnClusterTest;
import xfer.testkit.Dbms;
import xfer.testkit.Store;
import xfer.testkit.TestDatabase;
import xfer.testkit.Xfer;

/** A plain Hive for the class, and a fresh name for a table in it. */
abstract class OnHiveTest extends OnClusterTest {
    static Store store;
    static Connection hive;

    String table;

    @BeforeAll
    static void start() throws Exception {
        store = new Store(Store.Product.HIVE);
        hive = store.connectToHive();
    }

    @AfterAll
    static void stop() {
        store.close();
    }

    @Override
    protected Dbms dbms() {
        return Dbms.MYSQL;
    }

    @BeforeEach
    void findHive() {
        xfer = xfer.with(store.site().getKey(), store.site().getValue());
        table = db.name() + ".t";
    }

    Xfer.Result load(Object... flags) throws IOException {
        return xfer.run("import", db.login(), "--table", "t", List.of(flags));
    }

    static List<String> ask(String sql) throws SQLException {
        return TestDatabase.rows(hive, sql);
    }

    void define(String definition) throws SQLException {
        TestDatabase.execute(hive, "CREATE DATABASE IF NOT EXISTS " + db.name());
        TestDatabase.execute(hive, "CREATE TABLE " + table + " " + definition);
    }

    Xfer.Result export(Object... flags) throws IOException {
        return xfer.run("export", db.login(), "--table", "copy", "--hcatalog-table", table, List.of(flags));
    }

    static void tell(String... statements) throws SQLException {
        for (String sql : statements) {
            TestDatabase.execute(hive, sql);
        }
    }
}
