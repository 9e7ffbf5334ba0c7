package xfer.databases.generic;

import static java.util.Objects.requireNonNullElse;

import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import xfer.api.XferException;
import xfer.api.data.Column;
import xfer.api.data.Type;
import xfer.api.database.Guard;
import xfer.api.database.Table;
import xfer.api.database.TargetCatalog;
import xfer.api.database.TargetColumn;
import xfer.api.schema.TableDefinition;
import xfer.values.sql.Sql;
import xfer.values.text.Names;
import xfer.values.text.Sets;

/** What JDBC's catalog says of a load's target. */
record GenericCatalog(GenericSession session) implements TargetCatalog {
    private record Traits(Set<TargetColumn.Trait> set, String size) {
        static final Traits NONE = new Traits(Set.of(), "");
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
                                Sets.of(Map.of(
                                        TargetColumn.Trait.GENERATED,
                                        !identity && known >= 24 && "YES".equals(row.getString(24)),
                                        TargetColumn.Trait.NOT_NULL,
                                        notNull,
                                        TargetColumn.Trait.COUNTER,
                                        identity)),
                                size));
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
                            session.vendor().fillsIn(column.column())
                                    ? Set.of(TargetColumn.Trait.GENERATED)
                                    : own.set());
                })
                .toList();
    }

    @Override
    public Guard guard(Column column, String declaration) {
        return session.vendor().guard(column, declaration);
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

    /**
     * A procedure's parameter as a column. A number with no scale, as Oracle reports them all, may have any digits: its
     * precision is only its size in bytes.
     */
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
    public List<String> parents(Table table) throws SQLException {
        return GenericDefinitions.foreignKeys(session, table).stream()
                .map(TableDefinition.ForeignKey::parent)
                .toList();
    }

    /** Those of the columns that the server numbers. */
    List<String> identities(Table table, List<Column> loaded) throws SQLException {
        Map<String, Traits> traits = traits(table);
        return loaded.stream()
                .map(Column::name)
                .filter(name -> traits.getOrDefault(name, Traits.NONE).set().contains(TargetColumn.Trait.COUNTER))
                .toList();
    }
}
