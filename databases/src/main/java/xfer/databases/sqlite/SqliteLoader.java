package xfer.databases.sqlite;

import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Types;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.sqlite.SQLiteErrorCode;
import xfer.api.data.Column;
import xfer.api.data.Kind;
import xfer.api.data.Vector;
import xfer.api.database.BulkWriter;
import xfer.api.database.Counts;
import xfer.api.database.Load;
import xfer.databases.jdbc.Binder;
import xfer.databases.jdbc.JdbcLoader;
import xfer.databases.jdbc.StatementWriter;
import xfer.values.Printer;
import xfer.values.sql.Sql;

/** Loads SQLite through prepared statements, which run in this process. */
record SqliteLoader(SqliteSession session) implements JdbcLoader {

    private static final int MIN_INDEXED_ROWS = 16;

    @Override
    public Optional<Deferral> deferral(Load load) throws SQLException {
        Connection connection = session.connection();
        Map<String, String> keys = Sql.pairs(
                connection,
                "SELECT id, group_concat(format('\"%w\"', \"from\")) FROM pragma_foreign_keys k, pragma_foreign_key_list(?1)"
                        + " WHERE k.foreign_keys AND \"table\" = ?1 COLLATE NOCASE GROUP BY id",
                load.name());
        if (keys.isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(new Deferral() {
            /** Defers the foreign keys. The setting ends with the transaction, whose commit checks them. */
            @Override
            public Load begin() throws SQLException {
                Sql.execute(connection, "PRAGMA defer_foreign_keys = ON");
                // While any reference is unresolved, SQLite compares each new row with all rows that could refer to it,
                // so those need an index.
                for (Map.Entry<String, String> key : keys.entrySet()) {
                    Sql.execute(
                            connection,
                            "CREATE INDEX xfer_key_" + key.getKey() + " ON "
                                    + load.target().sql() + " (" + key.getValue() + ")");
                }
                return load;
            }

            @Override
            public Counts finish(Counts written) throws SQLException {
                for (String key : keys.keySet()) {
                    Sql.execute(connection, "DROP INDEX xfer_key_" + key);
                }
                if (Sql.exists(connection, "SELECT 1 FROM pragma_foreign_key_check(?)", load.name())) {
                    Sql.execute(connection, "PRAGMA defer_foreign_keys = OFF");
                    throw new SQLException("FOREIGN KEY constraint failed", "23000");
                }
                return written;
            }
        });
    }

    @Override
    public BulkWriter writer(Load load) throws SQLException {
        BulkWriter statements = new StatementWriter(session, load, SqliteLoader::binder, statement -> {});
        if (load.keys().isEmpty() || !scans(load)) {
            return statements;
        }
        // An index that lives only inside the transaction spares each record a pass over the table.
        return rows -> {
            if (rows.count() < MIN_INDEXED_ROWS) {
                return statements.write(rows);
            }
            Sql.execute(
                    session.connection(),
                    "CREATE INDEX xfer_update ON " + load.target().sql() + " (" + session.each(load.keys(), "@", ", ")
                            + ")");
            Counts counts = statements.write(rows);
            Sql.execute(session.connection(), "DROP INDEX xfer_update");
            return counts;
        };
    }

    /** Whether an update would read all of a table that can have an index. */
    private boolean scans(Load load) throws SQLException {
        return Sql.exists(session.connection(), "SELECT 1 FROM pragma_table_list(?) WHERE type = 'table'", load.name())
                && Sql.query(
                                session.connection(),
                                "EXPLAIN QUERY PLAN SELECT 1 FROM "
                                        + load.target().sql() + " WHERE " + session.each(load.keys(), "@ = ?", " AND "),
                                row -> row.getString("detail"),
                                new String[load.keys().size()])
                        .stream()
                        .anyMatch(step -> step.startsWith("SCAN"));
    }

    private static Binder binder(Column column) {
        Binder usual = Binder.of(column, Printer.utc(), Types.VARCHAR);
        if (column.kind() != Kind.DECIMAL) {
            return usual;
        }

        return (statement, parameter, vector, row) -> {
            if (vector.states[row] != Vector.VALUE) {
                usual.bind(statement, parameter, vector, row);
                return;
            }
            BigDecimal value = vector.decimal(column.type(), row);
            if (value.precision() > SqliteCatalog.EXACT_DIGITS && SqliteCatalog.isInteger(value)) {
                statement.setLong(parameter, value.longValue());
            } else {
                statement.setDouble(parameter, value.doubleValue());
            }
        };
    }

    @Override
    public boolean refusesRows(SQLException failure) {
        return JdbcLoader.super.refusesRows(failure)
                || Stream.of(
                                SQLiteErrorCode.SQLITE_CONSTRAINT,
                                SQLiteErrorCode.SQLITE_MISMATCH,
                                SQLiteErrorCode.SQLITE_TOOBIG)
                        .anyMatch(code -> code.code == (failure.getErrorCode() & 0xff));
    }
}
