package xfer.databases.generic;

import static java.util.Objects.requireNonNullElse;

import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import xfer.core.Names;
import xfer.core.XferException;
import xfer.core.data.Column;
import xfer.core.data.Type;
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

/** Loads any database in batches of prepared statements. */
record GenericLoader(GenericSession session) implements Loader {
    private record Traits(boolean generated, boolean notNull, boolean identity, String size) {
        static final Traits NONE = new Traits(false, false, false, "");
    }

    private DatabaseMetaData catalog() throws SQLException {
        return session.connection().getMetaData();
    }

    private Map<String, Traits> traits(Table table) throws SQLException {
        Map<String, Traits> traits = new HashMap<>();
        try (ResultSet row = catalog()
                .getColumns(
                        session.connection().getCatalog(),
                        session.exactly(table.schema()),
                        session.exactly(table.name()),
                        "%")) {
            int known = row.getMetaData().getColumnCount(); // older drivers end before the last two
            while (row.next()) {
                String name = row.getString("COLUMN_NAME");
                String size = row.getInt("COLUMN_SIZE") + " " + row.getInt("DECIMAL_DIGITS");
                boolean notNull = row.getInt("NULLABLE") == DatabaseMetaData.columnNoNulls;
                boolean identity = known >= 23 && "YES".equals(row.getString(23));
                traits.put(
                        name,
                        new Traits(
                                !identity && known >= 24 && "YES".equals(row.getString(24)), notNull, identity, size));
            }
        }
        return traits;
    }

    @Override
    public List<TargetColumn> columns(Table table) throws SQLException {
        Map<String, Traits> traits = traits(table);
        Map<String, String> declarations = session.vendor().declarations(session, table);
        return session.describe("SELECT * FROM " + table.sql()).stream()
                .map(column -> {
                    Traits own = traits.getOrDefault(column.name(), Traits.NONE);
                    return new TargetColumn(
                            column.column(),
                            declarations.getOrDefault(column.name(), own.size()),
                            Trait.of(Map.of(
                                    Trait.GENERATED,
                                    own.generated() || session.vendor().fillsIn(column.column()),
                                    Trait.NOT_NULL,
                                    own.notNull(),
                                    Trait.COUNTER,
                                    own.identity())));
                })
                .toList();
    }

    @Override
    public Guard guard(Column column, String declaration) {
        return session.vendor().guard(column, declaration);
    }

    @Override
    public String keyParameter(Column column, String declaration) {
        return session.vendor().keyParameter(column, declaration);
    }

    @Override
    public void undo(Connection connection, Savepoint savepoint) throws SQLException {
        session.vendor().undo(connection, savepoint);
    }

    @Override
    public Procedure procedure(@Nullable String schema, String name) throws SQLException {
        String owner = session.schema(schema);
        // To Oracle's driver a catalog is a package, and null would mix in the parameters of packaged namesakes.
        String database = requireNonNullElse(session.connection().getCatalog(), "");
        // SQL Server numbers its procedures, as in "load;1".
        String found = Names.find(
                        name,
                        Sql.rows(
                                catalog().getProcedures(database, session.exactly(owner), "%"),
                                row -> row.getString("PROCEDURE_NAME").replaceFirst(";\\d+$", "")),
                        Function.identity())
                .orElseThrow(() -> XferException.failed("Procedure " + name + " does not exist. Check --call."));
        List<TargetColumn> parameters = new ArrayList<>();
        try (ResultSet row =
                catalog().getProcedureColumns(database, session.exactly(owner), session.exactly(found), "%")) {
            while (row.next()) {
                String parameter = row.getString("COLUMN_NAME");
                int mode = row.getInt("COLUMN_TYPE");
                if (mode == DatabaseMetaData.procedureColumnOut || mode == DatabaseMetaData.procedureColumnInOut) {
                    throw XferException.failed("Procedure " + name + " has the output parameter " + parameter
                            + ". Call one that only takes values in.");
                }
                if (mode == DatabaseMetaData.procedureColumnIn) {
                    parameters.add(new TargetColumn(parameter(parameter.replaceFirst("^@", ""), row), "", Set.of()));
                }
            }
        }
        return new Procedure(
                "{call " + session.qualified(owner, found) + "("
                        + String.join(", ", Collections.nCopies(parameters.size(), "?")) + ")}",
                parameters);
    }

    /** With no scale, as all of Oracle's are, a number has any digits, though its precision reads as its size in bytes. */
    private Column parameter(String name, ResultSet row) throws SQLException {
        int code = row.getInt("DATA_TYPE");
        String type = row.getString("TYPE_NAME");
        int precision = row.getInt("PRECISION");
        int scale = row.getInt("SCALE");
        return row.wasNull()
                ? JdbcTypes.column(session.vendor(), name, code, type, 0, "DATE".equals(type) ? 0 : Type.MICRO_DIGITS)
                : JdbcTypes.column(session.vendor(), name, code, type, precision, scale);
    }

    @Override
    public boolean rollsBack(Table table) throws SQLException {
        return catalog().supportsTransactions();
    }

    @Override
    public boolean hasSavepoints() throws SQLException {
        return catalog().supportsSavepoints();
    }

    /** Oracle and SQL Server cannot, and the commit frees them anyway. */
    @Override
    public void release(Connection connection, Savepoint savepoint) {}

    @Override
    public boolean refusesRows(SQLException failure) {
        return Loader.super.refusesRows(failure) || session.vendor().refusesRows(failure);
    }

    @Override
    public RowSink sink(Load load) throws SQLException {

        boolean modern = catalog().getJDBCMajorVersion() * 10 + catalog().getJDBCMinorVersion() >= 42;
        Function<Column, Binder> binder =
                column -> session.vendor().binder(session, column, JdbcTypes.binder(column, modern));
        RowSink sink = new BatchSink(
                session, load, keepIdentity(load), binder, new StatementSink(session, load, binder, statement -> {}));
        return rows -> session.abandonable(() -> sink.write(rows));
    }

    @Override
    public Counts update(Load load, Selection rows, String order, long records) throws SQLException {
        return session.abandonable(() -> new StagedMerge(session, load, rows, order).run(records, keepIdentity(load)));
    }

    @Override
    public String keepIdentity(Load load) throws SQLException {
        boolean inserts = load.action() == Load.Action.INSERT || load.action() == Load.Action.UPSERT;
        return inserts && !identities(load.target(), load.columns()).isEmpty()
                ? session.vendor().keepIdentity(session, load.target())
                : "";
    }

    private List<String> identities(Table table, List<Column> loaded) throws SQLException {
        Map<String, Traits> traits = traits(table);
        return loaded.stream()
                .map(Column::name)
                .filter(name -> traits.getOrDefault(name, Traits.NONE).identity())
                .toList();
    }

    /** Restarting a counter is a change of the table, which would commit. */
    @Override
    public List<String> advanceSequences(Table table, List<Column> loaded) throws SQLException {
        List<String> identities = identities(table, loaded);
        return identities.isEmpty() || session.vendor().advancesCounters(session)
                ? List.of()
                : List.of("The counter of " + String.join(", ", identities)
                        + " may still hand out values that were just loaded. Restart it above them.");
    }

    @Override
    public List<String> cascades(Table table) throws SQLException {
        return Sql.rows(
                        catalog()
                                .getExportedKeys(
                                        session.connection().getCatalog(),
                                        table.schema().isEmpty() ? null : table.schema(),
                                        table.name()),
                        row -> Map.entry(row.getString("FKTABLE_NAME"), row.getInt("DELETE_RULE")))
                .stream()
                .filter(key -> !key.getKey().equals(table.name())
                        && key.getValue() != DatabaseMetaData.importedKeyNoAction
                        && key.getValue() != DatabaseMetaData.importedKeyRestrict)
                .map(Map.Entry::getKey)
                .distinct()
                .toList();
    }

    @Override
    public String sqlType(Column column, List<Column> key) {
        return session.vendor().sqlType(column.type(), key.contains(column));
    }

    /** Most databases commit a CREATE TABLE, so the table is visible, and empty, until the load commits. */
    @Override
    public Table create(@Nullable String schema, String name, String definitions) throws SQLException {
        Sql.execute(
                session.connection(),
                "CREATE TABLE " + session.qualified(session.schema(schema), name) + " (" + definitions + ")");
        session.connection().commit();
        return session.table(schema, name);
    }

    @Override
    public void discard(Table created) throws SQLException {
        dropIfExists(session.connection(), session.qualified(created.schema(), created.name()));
        session.connection().commit();
    }

    @Override
    public void dropIfExists(Connection connection, String table) throws SQLException {
        try {
            session.describe("SELECT * FROM " + table);
        } catch (SQLException missing) {
            if (!XferException.lostConnection(missing)) {
                return;
            }
        }
        Sql.execute(connection, "DROP TABLE " + table);
    }
}
