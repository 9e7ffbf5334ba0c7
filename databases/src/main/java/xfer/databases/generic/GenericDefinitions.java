package xfer.databases.generic;

import static java.util.Objects.requireNonNullElse;

import java.math.BigInteger;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import xfer.api.data.Column;
import xfer.api.data.Kind;
import xfer.api.database.Definitions;
import xfer.api.database.Selected;
import xfer.api.database.Table;
import xfer.api.schema.ColumnDefinition;
import xfer.api.schema.DataType;
import xfer.api.schema.TableDefinition;
import xfer.databases.ddl.Outline;
import xfer.databases.ddl.Syntax;
import xfer.values.sql.DataTypes;
import xfer.values.text.Lists;

/** What JDBC's catalog says of a source's tables. It shows no checks, and no expressions of generated columns. */
record GenericDefinitions(GenericSession session) implements Definitions {

    private record IndexPart(boolean unique, String sql, boolean partial) {}

    @Override
    public List<String> tables(@Nullable String schema) throws SQLException {
        return session.tables(schema);
    }

    @Override
    public List<String> otherObjects(List<Table> tables, boolean wholeSchema) throws SQLException {
        List<String> objects =
                new ArrayList<>(List.of("any checks, triggers, routines and grants, which JDBC does not show"));
        if (wholeSchema) {
            session.names(GenericSession.schemaOf(tables.get(0)), new String[] {"VIEW"})
                    .forEach(view -> objects.add("view " + view));
        }
        return objects;
    }

    @Override
    public List<TableDefinition> portable(List<Table> tables, Consumer<String> omitted) throws SQLException {
        List<TableDefinition> definitions = new ArrayList<>();
        for (Table table : tables) {
            Outline outline = new Outline(table, Syntax.STANDARD, omitted);
            Map<String, ListedColumn> listed = ListedColumn.of(session, table);
            for (Selected selected : session.describe(table)) {
                column(selected.column(), listed.getOrDefault(selected.name(), ListedColumn.NONE), outline);
            }
            indexes(table, outline);
            foreignKeys(session, table).forEach(outline::foreignKey);
            definitions.add(outline.build(session, comment(table)));
        }
        return definitions;
    }

    private String comment(Table table) throws SQLException {
        try (ResultSet row = session.metadata()
                .getTables(session.database(), session.exactly(table.schema()), session.exactly(table.name()), null)) {
            return row.next() ? requireNonNullElse(row.getString("REMARKS"), "") : "";
        }
    }

    private void column(Column column, ListedColumn listed, Outline outline) throws SQLException {
        String name = column.name();
        DataType type =
                column.kind() == Kind.STRING && column.sqlType().matches("n?char(acter)?") && listed.length() > 0
                        ? DataType.of(DataType.Name.CHAR, listed.length(), 0)
                        : DataTypes.of(column);
        outline.column(
                new ColumnDefinition(name, type, null, listed.notNull(), ColumnDefinition.Fill.NONE, listed.comment()));
        if (listed.counter()) {
            outline.identity(name, outline.highest(session, name).add(BigInteger.ONE));
        } else if (listed.generated()) {
            outline.omit("the expression of generated column " + name);
        } else if (listed.value() != null && !listed.value().isBlank()) {
            outline.defaultOf(name, listed.value().strip().replaceFirst("^(DATE|TIME|TIMESTAMP) ?'", "'"), false);
        }
    }

    private void indexes(Table table, Outline outline) throws SQLException {
        Map<String, List<IndexPart>> indexes = new LinkedHashMap<>();
        try (ResultSet row = session.metadata()
                .getIndexInfo(session.database(), GenericSession.schemaOf(table), table.name(), false, true)) {
            while (row.next()) {
                boolean unique = !row.getBoolean("NON_UNIQUE");
                String name = row.getString("INDEX_NAME");
                String column = requireNonNullElse(row.getString("COLUMN_NAME"), "");
                if (name != null) {
                    indexes.computeIfAbsent(name, first -> new ArrayList<>())
                            .add(new IndexPart(
                                    unique,
                                    standard(column) + ("D".equals(row.getString("ASC_OR_DESC")) ? " DESC" : ""),
                                    row.getString("FILTER_CONDITION") != null));
                }
            }
        }
        indexes.forEach((name, parts) -> {
            List<String> sql = parts.stream().map(IndexPart::sql).toList();
            if (parts.get(0).partial()) {
                outline.omit("index " + name);
            } else if (!sql.equals(table.primaryKey().stream()
                    .map(GenericDefinitions::standard)
                    .toList())) {
                outline.index(name, parts.get(0).unique(), sql, null);
            }
        });
    }

    private static String standard(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    /** A parent in another schema has that in its name. */
    static List<TableDefinition.ForeignKey> foreignKeys(GenericSession session, Table table) throws SQLException {
        Map<String, TableDefinition.ForeignKey> keys = new LinkedHashMap<>();
        try (ResultSet row =
                session.metadata().getImportedKeys(session.database(), GenericSession.schemaOf(table), table.name())) {
            while (row.next()) {
                String schema = requireNonNullElse(row.getString("PKTABLE_SCHEM"), "");
                String parent = (schema.equals(table.schema()) ? "" : schema + ".") + row.getString("PKTABLE_NAME");
                TableDefinition.ForeignKey part = new TableDefinition.ForeignKey(
                        requireNonNullElse(row.getString("FK_NAME"), ""),
                        List.of(row.getString("FKCOLUMN_NAME")),
                        parent,
                        List.of(row.getString("PKCOLUMN_NAME")),
                        action(row.getInt("UPDATE_RULE")),
                        action(row.getInt("DELETE_RULE")),
                        row.getInt("DEFERRABILITY") == DatabaseMetaData.importedKeyInitiallyDeferred);
                keys.merge(
                        parent + " " + part.name(),
                        part,
                        (key, more) -> key.between(
                                Lists.concat(key.columns(), more.columns()),
                                parent,
                                Lists.concat(key.parentColumns(), more.parentColumns())));
            }
        }
        return List.copyOf(keys.values());
    }

    private static String action(int rule) {
        return switch (rule) {
            case DatabaseMetaData.importedKeyCascade -> "CASCADE";
            case DatabaseMetaData.importedKeySetNull -> "SET NULL";
            case DatabaseMetaData.importedKeySetDefault -> "SET DEFAULT";
            default -> TableDefinition.ForeignKey.NO_ACTION;
        };
    }
}
