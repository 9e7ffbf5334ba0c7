package xfer.databases.generic;

import static java.util.Objects.requireNonNullElse;

import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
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

/** What JDBC's catalog says of a load's target. */
record GenericCatalog(GenericSession session) implements TargetCatalog {

    @Override
    public List<TargetColumn> columns(Table table) throws SQLException {
        Map<String, ListedColumn> listed = ListedColumn.of(session, table);
        Map<String, String> declarations = session.vendor().declarations(session, table);
        return session.describe(table).stream()
                .map(column -> {
                    ListedColumn own = listed.getOrDefault(column.name(), ListedColumn.NONE);
                    return new TargetColumn(
                            column.column(),
                            declarations.getOrDefault(column.name(), own.size()),
                            session.vendor().fillsIn(column.column())
                                    ? Set.of(TargetColumn.Trait.GENERATED)
                                    : own.traits());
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
        String database = requireNonNullElse(session.database(), "");
        // SQL Server numbers its procedures, as in "load;1".
        List<String> names = Sql.rows(
                session.metadata().getProcedures(database, session.exactly(owner), "%"),
                row -> row.getString("PROCEDURE_NAME").replaceFirst(";\\d+$", ""));
        String found = Names.find(name, names)
                .orElseThrow(() -> XferException.failed("Procedure " + name + " does not exist. Check --call."));
        List<TargetColumn> parameters = new ArrayList<>();
        try (ResultSet row =
                session.metadata().getProcedureColumns(database, session.exactly(owner), session.exactly(found), "%")) {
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
                "{call " + session.qualified(owner, found) + Sql.placeholders(parameters.size()) + "}", parameters);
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
        return session.metadata().supportsTransactions();
    }

    @Override
    public List<String> cascades(Table table) throws SQLException {
        ResultSet keys =
                session.metadata().getExportedKeys(session.database(), GenericSession.schemaOf(table), table.name());
        return Sql.rows(keys, row -> Map.entry(row.getString("FKTABLE_NAME"), row.getInt("DELETE_RULE"))).stream()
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
        Map<String, ListedColumn> listed = ListedColumn.of(session, table);
        return loaded.stream()
                .map(Column::name)
                .filter(name -> listed.getOrDefault(name, ListedColumn.NONE).counter())
                .toList();
    }
}
