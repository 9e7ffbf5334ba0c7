package xfer.databases.generic;

import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Predicate;
import xfer.api.XferException;
import xfer.api.database.Database;
import xfer.api.database.Endpoint;
import xfer.api.database.Session;
import xfer.databases.jdbc.JdbcSession;
import xfer.values.process.Threads;
import xfer.values.text.Failures;

/** Any database whose driver is on the class path. The last of the vendors takes every URL. */
public record AnyDatabase(Predicate<Endpoint> needsDriver, List<Vendor> vendors) implements Database {
    private static final int LOGIN_SECONDS = 15;

    private static final Map<String, String> ARTIFACTS = Map.of(
            "oracle",
            "com.oracle.database.jdbc:ojdbc11",
            "sqlserver",
            "com.microsoft.sqlserver:mssql-jdbc",
            "jtds",
            "net.sourceforge.jtds:jtds",
            "db2",
            "com.ibm.db2:jcc",
            "teradata",
            "com.teradata.jdbc:terajdbc",
            "h2",
            "com.h2database:h2",
            "hsqldb",
            "org.hsqldb:hsqldb",
            "derby",
            "org.apache.derby:derbyclient",
            "redshift",
            "com.amazon.redshift:redshift-jdbc42",
            "snowflake",
            "net.snowflake:snowflake-jdbc");

    /** Drivers from before JDBC 4, which do not announce themselves. */
    private static final Map<String, String> CLASSES = Map.of(
            "jtds",
            "net.sourceforge.jtds.jdbc.Driver",
            "netezza",
            "org.netezza.Driver",
            "teradata",
            "com.teradata.jdbc.TeraDriver");

    @Override
    public boolean accepts(Endpoint endpoint) {
        return needsDriver.test(endpoint);
    }

    @Override
    public Session connect(Endpoint endpoint, Access access) throws SQLException {
        Vendor vendor = vendors.stream()
                .filter(each -> each.accepts(endpoint))
                .findFirst()
                .orElseThrow();
        Driver driver = driver(endpoint);
        Connection connection;
        try {
            connection = Threads.start("xfer-login", () -> JdbcSession.connect(driver, endpoint, vendor.defaults()))
                    .orTimeout(LOGIN_SECONDS, TimeUnit.SECONDS)
                    .join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof SQLException refused
                    ? refused
                    : new SQLException(
                            e.getCause() instanceof TimeoutException
                                    ? "there was no answer in " + LOGIN_SECONDS + " seconds"
                                    : Failures.reason(e),
                            "08001");
        }
        return JdbcSession.prepared(
                new GenericSession(connection, vendor, endpoint, () -> connect(endpoint, access)), session -> {
                    vendor.prepare(session, access);
                    new BareNames(session).enterSchema();
                    if (access == Access.READ) {
                        connection.setReadOnly(true);
                    }
                    connection.setAutoCommit(access == Access.EVAL);
                });
    }

    private static Driver driver(Endpoint endpoint) throws SQLException {
        ClassLoader loader = AnyDatabase.class.getClassLoader();
        String scheme = endpoint.url().split(":", 3)[1];
        String name = endpoint.driver() != null ? endpoint.driver() : CLASSES.get(scheme);
        try {
            if (name != null) {
                return Class.forName(name, true, loader)
                        .asSubclass(Driver.class)
                        .getConstructor()
                        .newInstance();
            }
            for (Driver driver : ServiceLoader.load(Driver.class, loader)) {
                if (driver.acceptsURL(endpoint.url())) {
                    return driver;
                }
            }
        } catch (ClassNotFoundException missing) {
            // The error below covers a missing class too.
        } catch (ReflectiveOperationException | ClassCastException | LinkageError | ServiceConfigurationError e) {
            throw XferException.failed("Cannot load the JDBC driver for " + endpoint + ": " + Failures.reason(e), e);
        }
        throw XferException.usage(
                "xfer has no driver " + (endpoint.driver() != null ? endpoint.driver() : "for " + endpoint) + ". Get "
                        + (ARTIFACTS.containsKey(scheme)
                                ? ARTIFACTS.get(scheme) + " from Maven Central"
                                : "its jar from the database's maker")
                        + ", and put it in the folder that XFER_LIB names or in a lib folder beside xfer, or pass it with -libjars.");
    }
}
