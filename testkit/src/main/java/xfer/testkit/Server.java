package xfer.testkit;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * A throwaway database server on loopback, with a superuser. It ends with this JVM.
 *
 * @param port where xfer connects
 * @param ownPort where the tests connect, which differs if xfer gets a pooler or a standby
 */
public record Server(Product product, int port, int ownPort, Optional<Path> certificate) {
    public static final String USER = "xfer";
    public static final String PASSWORD = "s3cr3t-w0rd";

    /** The lock of the suites that use a {@link Setup#LOGGED} server, which take turns. */
    public static final String WITH_LOGS = "the servers with logs";

    private static final Map<String, Server> SHARED = new HashMap<>();

    /** A server program. */
    public enum Product {
        POSTGRESQL,
        MARIADB,
        MYSQL,
        H2,
        HSQLDB
    }

    /** How a server is set up. */
    public enum Setup {
        /** Quick, with nothing synced to disk. */
        PLAIN,
        /** TLS only, in a zone with daylight saving, and with LOAD DATA LOCAL off. */
        AWKWARD,
        /** PostgreSQL's newest release. */
        NEWEST,
        /** Behind PgBouncer in transaction mode. */
        POOLED,
        /** A hot standby, which has every commit of the tests by the time that it returns. */
        STANDBY,
        /** For a test that crashes it. It has a log of changes. */
        FRAGILE,
        /** With a log of changes, for tests that take turns, since they crash it and purge that log. */
        LOGGED,
        /** The same on PostgreSQL's newest release. */
        NEWEST_LOGGED,
        /** As for the benchmark, with a log of changes. */
        BENCHMARK_LOGGED,
        /** Durable, with room to cache the benchmark's tables. */
        BENCHMARK
    }

    Server(Product product, int port, Optional<Path> certificate) {
        this(product, port, port, certificate);
    }

    public static synchronized Server shared(Product product, Setup setup) {
        Group.SERVER.requireIncluded();
        return SHARED.computeIfAbsent(product + " " + setup, key -> {
            try {
                return switch (product) {
                    case H2 -> JavaServers.h2();
                    case HSQLDB -> JavaServers.hsqldb();
                    case POSTGRESQL, MARIADB, MYSQL -> {
                        Optional<Server> local = LocalServers.start(product, setup);
                        yield local.isPresent() ? local.get() : Containers.start(product, setup);
                    }
                };
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    public String url(String scheme, String database) {
        return url(scheme, port, database);
    }

    private String url(String scheme, int port, String database) {
        String address = "://127.0.0.1:" + port + "/";
        return "jdbc:" + scheme
                + switch (product) {
                    case H2 -> ":tcp" + address + "mem:";
                    case HSQLDB -> ":hsql" + address;
                    default -> address;
                }
                + database;
    }

    /** {@link TestDatabase#execute} can send it scripts of several statements. The empty name connects to no database in particular. */
    public Connection connect(String database) throws SQLException {
        return DriverManager.getConnection(
                switch (product) {
                    case POSTGRESQL -> url("postgresql", ownPort, database.isEmpty() ? "postgres" : database);
                    case H2 -> url("h2", database) + ";NON_KEYWORDS=DAY;DEFAULT_LOCK_TIMEOUT=120000";
                    case HSQLDB -> url("hsqldb", database);
                    case MARIADB, MYSQL ->
                        url("mariadb", database)
                                + "?allowMultiQueries=true&tinyInt1isBit=false&yearIsDateType=false&sessionVariables=time_zone='+00:00'"
                                + (product == Product.MYSQL
                                        ? ",cte_max_recursion_depth=10000000,sql_mode=STRICT_TRANS_TABLES"
                                        : "")
                                + (certificate.isPresent() || product == Product.MYSQL ? "&sslMode=trust" : "");
                },
                USER,
                PASSWORD);
    }
}
