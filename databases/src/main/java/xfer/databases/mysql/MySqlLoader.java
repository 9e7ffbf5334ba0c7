package xfer.databases.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Savepoint;
import java.sql.Statement;
import java.sql.Types;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import xfer.core.XferException;
import xfer.core.data.Column;
import xfer.core.data.Kind;
import xfer.core.data.Printer;
import xfer.core.data.Type;
import xfer.core.data.Vector;
import xfer.core.db.Selection;
import xfer.core.db.Sql;
import xfer.core.db.Table;
import xfer.core.load.Counts;
import xfer.core.load.Guard;
import xfer.core.load.Load;
import xfer.core.load.Loader;
import xfer.core.load.RowSink;
import xfer.databases.jdbc.Binder;
import xfer.databases.jdbc.StatementSink;

/** Loads MySQL and MariaDB. */
final class MySqlLoader implements Loader {
    /** The warnings that are known to leave every value as it was: about the binary log, deprecations, and a routine's own affairs. */
    private static final Set<Integer> HARMLESS = Set.of(1592, 1287, 1681, 1050, 1051, 1062, 1329, 1642);

    /** InnoDB's limit for an index's columns. */
    static final int KEY_BYTES = 3072;
    /** Errors about a row that have no SQL state of their own. */
    private static final Set<Integer> ABOUT_ROWS = Set.of(1265, 1364, 1366, 1369, 1526, 1118, 3819, 3140);

    private static final String DESCRIPTION =
            "data_type, numeric_precision, numeric_scale, datetime_precision, character_maximum_length";

    private final MySqlSession session;
    private final Connection connection;

    MySqlLoader(MySqlSession session) {
        this.session = session;
        this.connection = session.connection();
    }

    @Override
    public List<TargetColumn> columns(Table table) throws SQLException {
        return Sql.query(
                connection,
                "SELECT column_name, column_type, " + DESCRIPTION
                        + ", extra REGEXP '(VIRTUAL|STORED|PERSISTENT) GENERATED|ROW (START|END)', is_nullable = 'NO',"
                        + " extra LIKE '%auto_increment%', extra LIKE '%INVISIBLE%' FROM information_schema.columns WHERE table_schema = ? AND table_name = ? ORDER BY ordinal_position",
                row -> new TargetColumn(
                        column(row),
                        row.getString(2)
                                + (row.getBoolean(9) && column(row).kind() == Kind.INSTANT ? MySqlGuards.NOT_NULL : ""),
                        Trait.of(Map.of(
                                Trait.GENERATED,
                                row.getBoolean(8),
                                Trait.NOT_NULL,
                                row.getBoolean(9),
                                Trait.COUNTER,
                                row.getBoolean(10),
                                Trait.INVISIBLE,
                                row.getBoolean(11)))),
                table.schema(),
                table.name());
    }

    private static Column column(ResultSet row) throws SQLException {
        String declared = row.getString(2).toLowerCase(Locale.ROOT);
        String name = row.getString(3).toLowerCase(Locale.ROOT);
        boolean unsigned = declared.contains("unsigned");
        return new Column(
                row.getString(1),
                switch (name) {
                    case "tinyint" -> Type.of(declared.startsWith("tinyint(1)") ? Kind.FLAG : Kind.INT);
                    case "smallint", "mediumint", "year" -> Type.of(Kind.INT);
                    case "int" -> Type.of(unsigned ? Kind.LONG : Kind.INT);
                    case "bigint" -> unsigned ? Type.decimal(20, 0) : Type.of(Kind.LONG);
                    case "bit" -> MySqlTypes.bits(row.getLong(4));
                    case "decimal" -> Type.decimal(row.getInt(4), row.getInt(5));
                    // FLOAT(7,2) rounds to its scale without a word.
                    case "float", "double" ->
                        declared.contains(",")
                                ? Type.decimal(row.getInt(4), row.getInt(5))
                                : Type.of(name.equals("float") ? Kind.FLOAT : Kind.DOUBLE);
                    case "date" -> Type.of(Kind.DATE);
                    case "time" -> new Type(Kind.TIME, 0, row.getInt(6));
                    case "datetime" -> new Type(Kind.TIMESTAMP, 0, row.getInt(6));
                    case "timestamp" -> new Type(Kind.INSTANT, 0, row.getInt(6));
                    case "varchar" -> new Type(Kind.STRING, row.getInt(7), 0);
                    default ->
                        Type.of(
                                name.matches(".*(binary|blob|point|linestring|polygon|geom|vector).*")
                                        ? Kind.BINARY
                                        : Kind.STRING);
                },
                name);
    }

    @Override
    public Procedure procedure(@Nullable String schema, String name) throws SQLException {
        String database = session.database(schema);
        if (!Sql.exists(
                connection,
                "SELECT 1 FROM information_schema.routines WHERE routine_schema = ? AND routine_name = ? AND routine_type = 'PROCEDURE'",
                database,
                name)) {
            throw XferException.failed("Procedure " + name + " does not exist. Check --call.");
        }
        List<Map.Entry<String, TargetColumn>> all = Sql.query(
                connection,
                "SELECT parameter_name, dtd_identifier, " + DESCRIPTION
                        + ", parameter_mode FROM information_schema.parameters"
                        + " WHERE specific_schema = ? AND specific_name = ? AND routine_type = 'PROCEDURE' ORDER BY ordinal_position",
                row -> Map.entry(row.getString(8), new TargetColumn(column(row), row.getString(2), Set.of())),
                database,
                name);
        return new Procedure(
                "CALL " + session.quote(database) + "." + session.quote(name)
                        + all.stream()
                                .map(parameter -> parameter.getKey().equals("OUT") ? "@xfer_unused" : "?")
                                .collect(joining(", ", "(", ")")),
                all.stream()
                        .filter(parameter -> !parameter.getKey().equals("OUT"))
                        .map(Map.Entry::getValue)
                        .toList());
    }

    @Override
    public boolean rollsBack(Table table) throws SQLException {
        return Touched.by(session, List.of(Selection.of(table.sql()))).stream().allMatch(Touched::transactional);
    }

    @Override
    public RowSink sink(Load load) throws SQLException {
        Printer instants = Printer.of(
                Type.of(Kind.INSTANT),
                load.columns().stream().anyMatch(column -> column.kind() == Kind.INSTANT)
                        ? fixOffset()
                        : ZoneOffset.UTC);
        RowSink statements =
                new StatementSink(session, load, column -> binder(column, instants), MySqlLoader::refuseChanges);
        if (load.action() == Load.Action.CALL || load.target().view() || !rollsBack(load.target())) {
            return statements;
        }
        return load.action() == Load.Action.INSERT
                ? LoadDataSink.inserting(session, load, instants, statements)
                : JoinSink.of(session, load, instants, statements);
    }

    @Override
    public Guard guard(Column column, String declaration) {
        return MySqlGuards.of(column, declaration);
    }

    @Override
    public Optional<Deferral> deferral(Load load) throws SQLException {
        return ForeignKeys.deferral(session, load);
    }

    @Override
    public void deleteAll(Connection own, Table table) throws SQLException {
        ForeignKeys.deleteAll(session, table);
    }

    /** A driver does nothing where it sees no open transaction, which is just what has to be noticed. */
    @Override
    public void undo(Connection own, Savepoint savepoint) throws SQLException {
        Sql.execute(own, "ROLLBACK TO SAVEPOINT " + savepoint.getSavepointName());
        release(own, savepoint);
    }

    @Override
    public void release(Connection own, Savepoint savepoint) throws SQLException {
        Sql.execute(own, "RELEASE SAVEPOINT " + savepoint.getSavepointName());
    }

    @Override
    public String createStage(String table, String definitions, String key) {
        return "CREATE TABLE " + table + " (" + definitions + ", PRIMARY KEY (" + key + ")) ENGINE = InnoDB";
    }

    @Override
    public Counts update(Load load, Selection rows, String order, long records) throws SQLException {
        Optional<Counts> counts =
                rollsBack(load.target()) ? JoinSink.update(session, load, rows, order, records) : Optional.empty();
        return counts.isPresent() ? counts.get() : Loader.super.update(load, rows, order, records);
    }

    /** At a fixed offset no hour occurs twice. The zone's present one keeps NOW() right in defaults and triggers. */
    private ZoneOffset fixOffset() throws SQLException {
        ZoneOffset offset = session.zone().getRules().getOffset(Instant.now());
        Sql.execute(connection, "SET time_zone = '" + offset.getId().replace("Z", "+00:00") + "'");
        return offset;
    }

    static Binder binder(Column column, Printer instants) {
        Binder binder = Binder.of(column, instants, Types.VARCHAR);
        return (statement, parameter, vector, row) -> {
            if (vector.states[row] == Vector.VALUE
                    && column.type().floating()
                    && Double.isInfinite(column.type().floatValue(vector.values[row]))) {
                throw new SQLDataException("column " + column.name() + " cannot hold an infinity", "22003");
            }
            binder.bind(statement, parameter, vector, row);
        };
    }

    static void refuseChanges(Statement statement) throws SQLException {
        for (SQLWarning warning = statement.getWarnings(); warning != null; warning = warning.getNextWarning()) {
            if (!HARMLESS.contains(warning.getErrorCode())) {
                throw new SQLDataException(warning.getMessage(), "22000", warning.getErrorCode());
            }
        }
    }

    @Override
    public boolean refusesRows(SQLException failure) {
        return Loader.super.refusesRows(failure) || ABOUT_ROWS.contains(failure.getErrorCode());
    }

    @Override
    public List<String> cascades(Table table) throws SQLException {
        return Sql.strings(
                connection,
                "SELECT DISTINCT table_name FROM information_schema.referential_constraints WHERE unique_constraint_schema = ? AND referenced_table_name = ?"
                        + " AND delete_rule IN ('CASCADE', 'SET NULL', 'SET DEFAULT') AND (constraint_schema, table_name) <> (unique_constraint_schema, referenced_table_name)",
                table.schema(),
                table.name());
    }

    @Override
    public String sqlType(Column column, List<Column> index) {
        Type type = column.type();
        boolean key = index.contains(column);
        return switch (type.kind()) {
            case BOOLEAN, FLAG -> "TINYINT(1)";
            case INT -> "INT";
            case LONG -> "BIGINT";
            case FLOAT -> "FLOAT";
            case DOUBLE -> "DOUBLE";
            case DECIMAL ->
                type.precision() == 0 || type.precision() > 65 || type.scale() > 30
                        ? "DECIMAL(65,30)"
                        : type.toString();
            case DATE -> "DATE";
            case TIME -> "TIME(6)";
            case TIMESTAMP -> "DATETIME(6)";
            case INSTANT -> key ? "TIMESTAMP(6) DEFAULT CURRENT_TIMESTAMP(6)" : "TIMESTAMP(6) NULL";
            case STRING ->
                key
                        ? "VARCHAR("
                                + Math.min(type.precision() > 0 ? type.precision() : KEY_BYTES, keyBytes(index) / 4)
                                + ") CHARACTER SET utf8mb4 COLLATE " + exactCollation()
                        : "LONGTEXT CHARACTER SET utf8mb4";
            case BINARY -> key ? "VARBINARY(" + keyBytes(index) + ")" : "LONGBLOB";
        };
    }

    /** How many bytes each text of an index may have. No other value takes more than a decimal's 30. */
    static int keyBytes(List<Column> index) {
        int texts = (int) index.stream()
                .filter(column -> column.kind() == Kind.STRING || column.kind() == Kind.BINARY)
                .count();
        return (KEY_BYTES - 30 * (index.size() - texts)) / Math.max(1, texts);
    }

    /** Keys that differ only in case, or in spaces at their end, must stay two keys. */
    private String exactCollation() {
        try {
            return Sql.strings(
                            connection,
                            "SELECT collation_name FROM information_schema.collations WHERE collation_name IN ('utf8mb4_0900_bin', 'utf8mb4_nopad_bin')")
                    .stream()
                    .findFirst()
                    .orElse("utf8mb4_bin");
        } catch (SQLException e) {
            throw XferException.from(e);
        }
    }

    /** CREATE TABLE cannot be rolled back here, so the table has another name until it is full. The next run drops a dead run's. */
    @Override
    public Table create(@Nullable String schema, String name, String definitions) throws SQLException {
        String hidden = "_xfer_"
                + UUID.nameUUIDFromBytes((session.database(schema) + "." + name).getBytes(UTF_8))
                        .toString()
                        .replace("-", "");
        if (Sql.number(connection, "SELECT GET_LOCK(?, 10)", hidden) != 1) {
            throw XferException.failed("Another run is creating table " + name + ". Wait for it to end.");
        }
        String sql = session.quote(session.database(schema)) + "." + session.quote(hidden);
        Sql.execute(connection, "DROP TABLE IF EXISTS " + sql);
        Sql.execute(connection, "CREATE TABLE " + sql + " (" + definitions + ") ENGINE = InnoDB");
        return session.table(schema, hidden);
    }

    @Override
    public void publish(Table created, String name) throws SQLException {
        Sql.execute(
                connection,
                "RENAME TABLE " + created.sql() + " TO " + session.quote(created.schema()) + "." + session.quote(name));
    }

    @Override
    public void discard(Table created) throws SQLException {
        if (Sql.number(connection, "SELECT GET_LOCK(?, 30)", created.name()) == 1) {
            Sql.execute(connection, "DROP TABLE IF EXISTS " + created.sql());
        }
    }
}
