package xfer.databases.mysql;

import static java.util.stream.Collectors.joining;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import xfer.api.XferException;
import xfer.api.data.Column;
import xfer.api.data.Kind;
import xfer.api.data.Type;
import xfer.api.database.Guard;
import xfer.api.database.Reference;
import xfer.api.database.Selection;
import xfer.api.database.Table;
import xfer.api.database.TargetCatalog;
import xfer.api.database.TargetColumn;
import xfer.values.text.Sets;

/** What information_schema says of a load's target. */
record MySqlCatalog(MySqlSession session) implements TargetCatalog {

    private static final String DESCRIPTION =
            "data_type, numeric_precision, numeric_scale, datetime_precision, character_maximum_length";

    @Override
    public List<TargetColumn> columns(Table table) throws SQLException {
        List<TargetColumn> columns = session.query(
                "SELECT column_name, column_type, " + DESCRIPTION
                        + ", extra REGEXP '(VIRTUAL|STORED|PERSISTENT) GENERATED|ROW (START|END)', is_nullable = 'NO',"
                        + " extra LIKE '%auto_increment%', extra LIKE '%INVISIBLE%' FROM information_schema.columns WHERE table_schema = ? AND table_name = ? ORDER BY ordinal_position",
                row -> new TargetColumn(
                        column(row),
                        row.getString(2)
                                + (row.getBoolean(9) && column(row).kind() == Kind.INSTANT ? MySqlGuards.NOT_NULL : ""),
                        Sets.of(Map.of(
                                TargetColumn.Trait.GENERATED,
                                row.getBoolean(8),
                                TargetColumn.Trait.NOT_NULL,
                                row.getBoolean(9),
                                TargetColumn.Trait.COUNTER,
                                row.getBoolean(10),
                                TargetColumn.Trait.INVISIBLE,
                                row.getBoolean(11)))),
                table.schema(),
                table.name());
        Map<String, Type> shapes =
                columns.stream().anyMatch(own -> own.column().sqlType().equals("longtext"))
                        ? session.declaredShapes(table)
                        : Map.of();
        return columns.stream()
                .map(own -> Type.JSON.equals(shapes.get(own.name()))
                        ? new TargetColumn(own.column().as(Type.JSON), own.declaration(), own.traits())
                        : own)
                .toList();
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
                    case "json" -> Type.JSON;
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
        if (!session.exists(
                "SELECT 1 FROM information_schema.routines WHERE routine_schema = ? AND routine_name = ? AND routine_type = 'PROCEDURE'",
                database,
                name)) {
            throw XferException.failed("Procedure " + name + " does not exist. Check --call.");
        }
        List<Map.Entry<String, TargetColumn>> all = session.query(
                "SELECT parameter_name, dtd_identifier, " + DESCRIPTION
                        + ", parameter_mode FROM information_schema.parameters"
                        + " WHERE specific_schema = ? AND specific_name = ? AND routine_type = 'PROCEDURE' ORDER BY ordinal_position",
                row -> Map.entry(row.getString(8), new TargetColumn(column(row), row.getString(2), Set.of())),
                database,
                name);
        return new Procedure(
                "CALL " + session.qualified(database, name)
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
        return ReferencedTable.by(session, List.of(Selection.of(table.sql()))).stream()
                .allMatch(ReferencedTable::transactional);
    }

    @Override
    public Guard guard(Column column, String declaration) {
        return MySqlGuards.of(column, declaration);
    }

    @Override
    public List<String> cascades(Table table) throws SQLException {
        return session.strings(
                "SELECT DISTINCT IF(constraint_schema = unique_constraint_schema, table_name, CONCAT(constraint_schema, '.', table_name))"
                        + " FROM information_schema.referential_constraints WHERE unique_constraint_schema = ? AND referenced_table_name = ?"
                        + " AND delete_rule IN ('CASCADE', 'SET NULL', 'SET DEFAULT') AND (constraint_schema, table_name) <> (unique_constraint_schema, referenced_table_name)",
                table.schema(),
                table.name());
    }

    @Override
    public List<Reference> references(Table table) throws SQLException {
        return ForeignKeys.references(session, table);
    }

    @Override
    public List<String> parents(Table table) throws SQLException {
        return session.strings(
                "SELECT DISTINCT referenced_table_name FROM information_schema.key_column_usage WHERE table_schema = ? AND table_name = ? AND referenced_table_schema = table_schema",
                table.schema(),
                table.name());
    }
}
