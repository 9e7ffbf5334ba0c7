package xfer.testkit;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A fresh, empty database, dropped on close. */
public final class TestDatabase implements AutoCloseable {
    private static final AtomicInteger COUNT = new AtomicInteger();

    private static final Pattern STATEMENT = Pattern.compile("(?:'[^']*+'|\"[^\"]*+\"|[^;'\"]++)++");

    private final Dbms dbms;
    private final @Nullable Server server;
    private final String name;
    private Connection connection;

    public TestDatabase(Dbms dbms, Server.Setup setup) throws SQLException, IOException {
        this.dbms = dbms;
        this.server = dbms == Dbms.SQLITE ? null : dbms.server(setup);
        this.name = server == null
                ? Files.createTempDirectory("xfer-sqlite").resolve("test.db").toString()
                : "test_" + COUNT.incrementAndGet();
        if (dbms == Dbms.HSQLDB) {
            JavaServers.createHsqldb(server(), name);
        }
        administer("CREATE DATABASE " + name);
        this.connection = connect();
    }

    private void administer(String sql) throws SQLException {
        if (server != null && !dbms.generic()) {
            try (Connection admin = server.connect("");
                    Statement statement = admin.createStatement()) {
                statement.execute(sql);
            }
        }
    }

    /** Crashes the server, which should be a fragile one, and connects again once it has recovered. */
    public void restartServer() throws SQLException, IOException {
        LocalServers.restart(server());
        reconnect();
    }

    /** For a database whose server was restarted through another. */
    public void reconnect() throws SQLException {
        connection.close();
        connection = connect();
    }

    public Dbms dbms() {
        return dbms;
    }

    public String name() {
        return name;
    }

    public Server server() {
        return requireNonNull(server);
    }

    public String url() {
        return server == null
                ? "jdbc:sqlite:" + name
                : server.url(dbms.scheme(), name)
                        + (dbms == Dbms.MARIADB && server.certificate().isPresent() ? "?sslMode=trust" : "");
    }

    /** The flags that log in as the superuser. */
    public List<String> login() {
        return loginAs(Server.USER);
    }

    /** The flags that make it the target of a copy. */
    public List<String> asTarget() {
        return List.of("--to", url().replace("//", "//" + Server.USER + ":" + Server.PASSWORD + "@"));
    }

    public List<String> loginAs(String user) {
        return List.of("--connect", url(), "--username", user, "--password", Server.PASSWORD);
    }

    /** Makes a user who has only this right, such as "SELECT ON t", and returns the name. */
    public String user(String grant) throws SQLException {
        String user = name + "_" + COUNT.incrementAndGet();
        execute("CREATE USER " + user + (dbms == Dbms.POSTGRESQL ? " PASSWORD '" : " IDENTIFIED BY '") + Server.PASSWORD
                + "'; GRANT " + grant + " TO " + user);
        return user;
    }

    /** Another connection, which the caller closes. */
    public Connection connect() throws SQLException {
        return server == null
                ? DriverManager.getConnection("jdbc:sqlite:" + name + "?busy_timeout=60000")
                : server.connect(name);
    }

    public Connection connection() {
        return connection;
    }

    public void execute(String script) throws SQLException {
        execute(connection, script);
    }

    public static void execute(Connection connection, String script) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            String url = connection.getMetaData().getURL();
            if (url.startsWith("jdbc:hsqldb:")) {
                // It compiles a whole script before it runs any of it, and has no % operator.
                for (Matcher each = STATEMENT.matcher(script); each.find(); ) {
                    statement.execute(each.group().replaceAll("(\\w+(?: / \\d+)?) % (\\d+)", "MOD($1, $2)"));
                }
            } else if (url.startsWith("jdbc:sqlite:")) {
                statement.executeUpdate(
                        script); // the only call with which this driver runs more than the first statement
            } else {
                statement.execute(script);
            }
        }
    }

    /** Each row's values as the server spells them, between tabs, with NULL for a null. */
    public List<String> rows(String query) throws SQLException {
        return rows(connection, query);
    }

    public static List<String> rows(Connection connection, String query) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(query)) {
            List<String> rows = new ArrayList<>();
            while (result.next()) {
                StringJoiner row = new StringJoiner("\t");
                for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
                    row.add(requireNonNullElse(result.getString(i), "NULL"));
                }
                rows.add(row.toString());
            }
            return rows;
        }
    }

    public long number(String query) throws SQLException {
        return Long.parseLong(rows(query).get(0));
    }

    /** Something to select from, whose column n counts from 1. */
    public String series(long count) {
        return switch (dbms) {
            case POSTGRESQL -> "generate_series(1, " + count + ") n";
            case MYSQL, MARIADB -> "(SELECT CAST(seq AS SIGNED) AS n FROM seq_1_to_" + count + ") s";
            case H2 -> "SYSTEM_RANGE(1, " + count + ") s(n)";
            case HSQLDB -> "UNNEST(SEQUENCE_ARRAY(1, " + count + ", 1)) s(n)";
            case SQLITE, REAL_MYSQL ->
                "(WITH RECURSIVE s(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM s WHERE n < " + count
                        + ") SELECT n FROM s) s";
        };
    }

    /** The jar of the driver that takes the URL. */
    public static Path driverJar(String url) throws SQLException {
        return Path.of(URI.create(DriverManager.getDriver(url)
                .getClass()
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toString()));
    }

    public String quote(String identifier) {
        String mark = dbms.mySqlFamily() ? "`" : "\"";
        return mark + identifier.replace(mark, mark + mark) + mark;
    }

    @Override
    public void close() throws SQLException, IOException {
        if (dbms.generic()) {
            execute("SHUTDOWN");
        }
        connection.close();
        administer("DROP DATABASE " + name + (dbms == Dbms.POSTGRESQL ? " WITH (FORCE)" : ""));
        if (server == null) {
            Programs.deleteTree(requireNonNull(Path.of(name).getParent()));
        }
    }
}
