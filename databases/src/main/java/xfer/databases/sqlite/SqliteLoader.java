package xfer.databases.sqlite;

import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Types;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteErrorCode;
import xfer.core.XferException;
import xfer.core.data.BadValue;
import xfer.core.data.Column;
import xfer.core.data.Kind;
import xfer.core.data.Printer;
import xfer.core.data.Type;
import xfer.core.data.Vector;
import xfer.core.db.Sql;
import xfer.core.db.Table;
import xfer.core.load.Counts;
import xfer.core.load.Guard;
import xfer.core.load.Load;
import xfer.core.load.Loader;
import xfer.core.load.RowSink;
import xfer.databases.jdbc.Binder;
import xfer.databases.jdbc.StatementSink;

/** Loads SQLite through prepared statements, which run in this process. */
record SqliteLoader(SqliteSession session) implements Loader {
    /** A double holds every decimal of this many digits. */
    private static final int EXACT_DIGITS = 15;

    private static final int MIN_INDEXED_ROWS = 16;
    private static final Pattern NUMBER =
            Pattern.compile("\\s*+[+-]?(\\d++\\.?\\d*+|\\.\\d++)([eE][+-]?\\d{1,9})?\\s*+");

    @Override
    public List<TargetColumn> columns(Table table) throws SQLException {
        return Sql.query(
                session.connection(),
                "SELECT name, lower(type), hidden, \"notnull\" OR pk, pk AND NOT EXISTS (SELECT 1 FROM pragma_index_list(?1) WHERE origin = 'pk'),"
                        + " (SELECT strict FROM pragma_table_list(?1)) FROM pragma_table_xinfo(?1) WHERE hidden <> 1 ORDER BY cid",
                row -> {
                    String sqlType = row.getString(2);
                    Type type = SqliteTypes.declared(sqlType);
                    // By SQLite's rules of affinity, these are the columns that leave text alone.
                    boolean keepsText = row.getBoolean(6)
                            || (!sqlType.contains("int") && sqlType.matches("|.*(char|clob|text|blob).*"));
                    return new TargetColumn(
                            new Column(row.getString(1), type, sqlType),
                            keepsText ? "text" : "numeric",
                            Trait.of(Map.of(
                                    Trait.GENERATED,
                                    row.getInt(3) > 1,
                                    Trait.NOT_NULL,
                                    row.getBoolean(4),
                                    Trait.COUNTER,
                                    row.getBoolean(5),
                                    Trait.UNTYPED,
                                    sqlType.isEmpty()
                                            || sqlType.equals("any")
                                            || SqliteTypes.isFreeText(type.kind()))));
                },
                table.name());
    }

    /** SQLite stores a decimal as an integer or a double, and in most columns turns text that looks like a number into one. */
    @Override
    public Guard guard(Column column, String declaration) {
        if (column.kind() == Kind.STRING && declaration.equals("numeric")) {
            return Guard.of(Guard.requiring(
                    text -> !NUMBER.matcher(text).matches() || text.equals(asStored(new BigDecimal(text.strip()))),
                    "SQLite would store as a number that is spelled otherwise; declare the column as TEXT"));
        }

        return column.kind() != Kind.DECIMAL
                        || (column.type().inline() && column.type().precision() <= EXACT_DIGITS)
                ? Guard.NONE
                : (cells, row, conventions) -> {
                    BigDecimal value =
                            cells.states[row] == Vector.VALUE ? cells.decimal(column.type(), row) : BigDecimal.ZERO;
                    if (!Double.isFinite(value.doubleValue())) {
                        throw new BadValue("is too large for a double; declare the column as TEXT");
                    }
                    if (new BigDecimal(asStored(value)).compareTo(value) != 0) {
                        conventions.rounding("SQLite would round to a double; declare the column as TEXT", cells);
                    }
                };
    }

    private static boolean isInteger(BigDecimal value) {
        return value.precision() - value.scale() <= 19
                && value.stripTrailingZeros().scale() <= 0
                && value.toBigInteger().bitLength() < Long.SIZE;
    }

    /** As an import reads it back. */
    private static String asStored(BigDecimal value) {
        return isInteger(value)
                ? value.toBigInteger().toString()
                : Printer.of(Type.of(Kind.DOUBLE), ZoneOffset.UTC)
                        .text(Double.doubleToRawLongBits(value.doubleValue()));
    }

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
            /** The setting ends with the transaction, whose commit checks the references again. */
            @Override
            public Load begin() throws SQLException {
                Sql.execute(connection, "PRAGMA defer_foreign_keys = ON");
                // While a reference is open, each new row is compared with all that could refer to it.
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
    public Procedure procedure(@Nullable String schema, String name) {
        throw XferException.usage("SQLite has no stored procedures. Name a table with --table.");
    }

    @Override
    public boolean rollsBack(Table table) {
        return true;
    }

    @Override
    public boolean storesMisfits() {
        return true;
    }

    @Override
    public boolean writesInParallel() {
        return false;
    }

    @Override
    public RowSink sink(Load load) throws SQLException {
        RowSink statements = new StatementSink(session, load, SqliteLoader::binder, statement -> {});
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
            if (value.precision() > EXACT_DIGITS && isInteger(value)) {
                statement.setLong(parameter, value.longValue());
            } else {
                statement.setDouble(parameter, value.doubleValue());
            }
        };
    }

    @Override
    public boolean refusesRows(SQLException failure) {
        return Loader.super.refusesRows(failure)
                || Stream.of(
                                SQLiteErrorCode.SQLITE_CONSTRAINT,
                                SQLiteErrorCode.SQLITE_MISMATCH,
                                SQLiteErrorCode.SQLITE_TOOBIG)
                        .anyMatch(code -> code.code == (failure.getErrorCode() & 0xff));
    }

    @Override
    public List<String> cascades(Table table) throws SQLException {
        return Sql.strings(
                session.connection(),
                "SELECT DISTINCT m.name FROM sqlite_master m, pragma_foreign_key_list(m.name) f WHERE m.type = 'table' AND f.\"table\" = ? COLLATE NOCASE"
                        + " AND m.name <> ? AND f.on_delete IN ('CASCADE', 'SET NULL', 'SET DEFAULT')",
                table.name(),
                table.name());
    }

    @Override
    public String sqlType(Column column, List<Column> key) {
        Type type = column.type();
        return switch (type.kind()) {
            case BOOLEAN -> "BOOLEAN";
            case FLAG, INT, LONG -> "BIGINT";
            case FLOAT, DOUBLE -> "REAL";
            case DECIMAL -> type.precision() > 0 && type.precision() <= EXACT_DIGITS ? type.toString() : "TEXT";
            case DATE, TIME, TIMESTAMP -> type.toString();
            case INSTANT -> "TIMESTAMP";
            case STRING -> "TEXT";
            case BINARY -> "BLOB";
        };
    }

    @Override
    public Table create(@Nullable String schema, String name, String definitions) throws SQLException {
        Sql.execute(session.connection(), "CREATE TABLE " + session.quote(name) + " (" + definitions + ")");
        return session.table(schema, name);
    }
}
