package xfer.databases.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;
import xfer.api.database.HiddenTables;
import xfer.api.database.Session;
import xfer.api.database.Table;
import xfer.values.sql.Sql;

/** New tables in MySQL. CREATE TABLE cannot be rolled back there, so each has another name until one RENAME publishes them all. */
record HiddenNames(String schema, List<String> tables, boolean shared) implements HiddenTables {
    static final String PATTERN = "^_xfer_[0-9a-f]{32}$";

    /** Strict, but a zero date that the source has is no reason to refuse a row or a default. */
    private static final String MODE = "'STRICT_ALL_TABLES,NO_AUTO_VALUE_ON_ZERO,NO_ENGINE_SUBSTITUTION'";

    /** It is also the name of the lock that the run holds while it works on the table. */
    static String of(String schema, String table) {
        return "_xfer_"
                + UUID.nameUUIDFromBytes((schema + "." + table).getBytes(UTF_8))
                        .toString()
                        .replace("-", "");
    }

    /** Drops the hidden tables that no other run holds. For its own, it waits so long. */
    static void sweep(Session session, String schema, Set<String> own, int seconds) throws SQLException {
        Connection connection = session.connection();
        for (String hidden : Sql.strings(
                connection,
                "SELECT table_name FROM information_schema.tables WHERE table_schema = ? AND table_name REGEXP ?",
                schema,
                PATTERN)) {
            if (Sql.number(connection, "SELECT GET_LOCK(?, " + (own.contains(hidden) ? seconds : 0) + ")", hidden)
                    == 1) {
                Sql.execute(connection, "SET foreign_key_checks = 0");
                Sql.execute(connection, "DROP TABLE IF EXISTS " + session.quote(schema) + "." + hidden);
                Sql.execute(connection, "SET foreign_key_checks = 1");
                Sql.number(connection, "SELECT RELEASE_LOCK(?)", hidden);
            }
        }
    }

    @Override
    public void enter(Session session) throws SQLException {
        Sql.execute(session.connection(), "SET sql_mode = " + MODE);
    }

    /** With the checks on, adding a foreign key would copy its table. */
    @Override
    public void execute(Session session, List<String> statements) throws SQLException {
        if (!statements.isEmpty()) {
            Connection connection = session.connection();
            connection.setCatalog(schema);
            Sql.execute(
                    connection,
                    "SET @xfer_mode = @@sql_mode, sql_mode = " + MODE
                            + ", foreign_key_checks = 0 /*M!100304 , system_versioning_alter_history = KEEP */");
            Sql.execute(connection, statements);
            Sql.execute(connection, "SET sql_mode = @xfer_mode, foreign_key_checks = 1");
        }
    }

    /** It has written nothing yet, and its locks outlast a transaction. */
    @Override
    public void catchUp(Session session) throws SQLException {
        session.rollback();
    }

    @Override
    public Table table(Session session, String name) throws SQLException {
        return session.table(schema, of(schema, name));
    }

    @Override
    public void checkReferences(Session session, String name) throws SQLException {
        ForeignKeys.requireParents(session, schema, of(schema, name));
    }

    /** RENAME commits the open transaction first. As one statement, no kill can come between the two. */
    @Override
    public void publish(Session session) throws SQLException {
        String database = session.quote(schema) + ".";
        Sql.execute(
                session.connection(),
                tables.stream()
                        .map(table -> database + of(schema, table) + " TO " + database + session.quote(table))
                        .collect(joining(", ", "RENAME TABLE ", "")));
    }

    @Override
    public void discard(Supplier<Session> connect) throws SQLException {
        try (Session session = connect.get()) {
            sweep(
                    session,
                    schema,
                    tables.stream().map(table -> of(schema, table)).collect(toSet()),
                    30);
        }
    }
}
