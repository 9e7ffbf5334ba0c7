package xfer.suites.drivers;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.Lock;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.api.parallel.ResourceLocksProvider;
import xfer.testkit.TestDatabase;
import xfer.testkit.Xfer;

/** A scratch folder, a connection to one of the {@link OtherDatabase}s, and xfer with its driver. */
@Tag("hand-off")
@ResourceLock(providers = DialectTest.OneSchema.class)
abstract class DialectTest {
    /** A server in Docker has one schema for all tests, so there they take turns. */
    static final class OneSchema implements ResourceLocksProvider {
        @Override
        public Set<Lock> provideForClass(Class<?> test) {
            return Boolean.getBoolean("xfer.docker") ? Set.of(new Lock("schema")) : Set.of();
        }
    }

    @TempDir
    Path dir;

    Connection connection;
    private List<Object> login;
    private Xfer xfer;

    abstract OtherDatabase database();

    @BeforeEach
    void open() throws Exception {
        OtherDatabase database = database();
        String url = database.url();
        connection = DriverManager.getConnection(url, database.user(), OtherDatabase.PASSWORD);
        login = List.of(
                "--connect",
                url,
                "--username",
                database.user(),
                "--password",
                OtherDatabase.PASSWORD,
                database.dialect());
        xfer = Xfer.in(dir)
                .with("TZ", "America/New_York")
                .with("XFER_LIB", TestDatabase.driverJar(url).toString());
        execute("DROP TABLE IF EXISTS t", "DROP TABLE IF EXISTS copy", "DROP TABLE IF EXISTS \"made\"");
        execute(database.preparation().toArray(String[]::new));
    }

    @AfterEach
    void close() throws SQLException {
        connection.close();
    }

    void execute(String... statements) throws SQLException {
        for (String sql : statements) {
            TestDatabase.execute(connection, sql);
        }
    }

    List<String> query(String sql) throws SQLException {
        return TestDatabase.rows(connection, sql);
    }

    Xfer.Result run(String tool, Object... flags) throws IOException {
        return xfer.run(tool, login, List.of(flags));
    }

    /** Imports table t into "out", replacing it. */
    Xfer.Result importing(Object... flags) throws IOException {
        return run("import", "--table", "t", "--target-dir", "out", "--delete-target-dir", List.of(flags));
    }

    /** Exports these records to table t. */
    Xfer.Result exporting(String records, Object... flags) throws IOException {
        return run(
                "export",
                "--table",
                "t",
                "--export-dir",
                Files.writeString(dir.resolve("in"), records),
                List.of(flags));
    }
}
