package xfer.databases.sqlite;

import java.math.BigInteger;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import xfer.api.data.Kind;
import xfer.api.data.Type;
import xfer.api.database.Definitions;
import xfer.api.database.Selected;
import xfer.api.database.Site;
import xfer.api.database.Table;
import xfer.api.schema.Blueprint;
import xfer.api.schema.ColumnDefinition;
import xfer.api.schema.DataType;
import xfer.api.schema.TableDefinition;
import xfer.databases.ddl.Clause;
import xfer.databases.ddl.ForeignKeyClause;
import xfer.databases.ddl.Outline;
import xfer.databases.ddl.Syntax;
import xfer.values.text.Names;

/** What SQLite's catalog says of a source's tables. Much of it is only in the text of their statements. */
record SqliteDefinitions(SqliteSession session) implements Definitions {
    static final String FAMILY = "sqlite";

    private static final Pattern LENGTH = Pattern.compile("(.*char[a-z ]*)\\(\\s*([1-9]\\d{0,6})\\s*\\)");
    private static final Map.Entry<String, DataType> BYTES =
            Map.entry("typeof(@) = 'blob'", DataType.of(DataType.Name.BINARY));
    private static final String ZONED = "(@ GLOB '*:*[+-][0-9][0-9]:[0-9][0-9]' OR @ GLOB '*Z')";

    /** A foreign key, and the tokens of its item that spell it. */
    record Spelled(TableDefinition.ForeignKey key, int from, int parent, int end) {}

    private record Declared(
            String name,
            String type,
            boolean notNull,
            @Nullable String value) {}

    /** A table's statement, and the columns and constraints in it. */
    static Clause statement(SqliteSession session, Table table) throws SQLException {
        String sql = session.string("SELECT sql FROM sqlite_master WHERE type = 'table' AND name = ?", table.name());
        return Clause.of(Syntax.SQLITE, sql);
    }

    /** An item's foreign keys, the last first. Their parents are spelled as the catalog has them. */
    static List<Spelled> foreignKeys(Clause item, List<String> tables) {
        List<Spelled> keys = new ArrayList<>();
        for (int at : item.all("REFERENCES")) {
            int start = item.all("FOREIGN KEY").stream()
                    .filter(words -> item.after(words + 2) == at)
                    .findFirst()
                    .orElse(at);
            boolean named = item.has(start - 2, "CONSTRAINT");
            ForeignKeyClause clause = ForeignKeyClause.read(
                    item,
                    named ? item.value(start - 1) : "",
                    start < at ? item.inside(start + 2).names() : List.of(item.value(0)),
                    at + 1);
            TableDefinition.ForeignKey key = clause.key();
            keys.add(
                    0,
                    new Spelled(
                            key.between(key.columns(), spelled(key.parent(), tables), key.parentColumns()),
                            named ? start - 2 : start,
                            at + 1,
                            clause.end()));
        }
        return keys;
    }

    private static String spelled(String name, List<String> names) {
        return Names.find(name, names).orElse(name);
    }

    private static List<String> spelled(List<String> columns, Table table) {
        return columns.stream().map(name -> spelled(name, table.columns())).toList();
    }

    /** The last value that AUTOINCREMENT handed out. */
    static Optional<String> counter(SqliteSession session, Table table) throws SQLException {
        return !session.exists("SELECT 1 FROM sqlite_master WHERE name = 'sqlite_sequence'")
                ? Optional.empty()
                : session.first("SELECT seq FROM sqlite_sequence WHERE name = ?", table.name());
    }

    @Override
    public List<String> tables(@Nullable String schema) throws SQLException {
        Set<String> plain = Set.copyOf(session.strings("SELECT name FROM pragma_table_list WHERE type = 'table'"));
        return session.tables(schema).stream().filter(plain::contains).toList();
    }

    @Override
    public List<String> otherObjects(List<Table> tables, boolean wholeSchema) throws SQLException {
        List<String> objects = new ArrayList<>(
                !wholeSchema
                        ? List.of()
                        : session.strings(
                                "SELECT iif(type = 'view', 'view ', 'virtual table ') || name FROM pragma_table_list WHERE type IN ('view', 'virtual') ORDER BY 1"));
        for (Table table : tables) {
            objects.addAll(session.strings(
                    "SELECT 'trigger ' || name || ' of ' || ?1 FROM sqlite_master WHERE type = 'trigger' AND tbl_name = ?1 COLLATE NOCASE",
                    table.name()));
        }
        return objects;
    }

    @Override
    public Optional<Blueprint> replica(Replica wanted, Site site) throws SQLException {
        List<String> plain = tables(null);
        return wanted.types().isEmpty()
                        && wanted.tables().stream().map(Table::name).allMatch(plain::contains)
                ? Optional.of(new SqliteReplica(session, wanted, site, plain).draft())
                : Optional.empty();
    }

    @Override
    public List<TableDefinition> portable(List<Table> tables, Consumer<String> omitted) throws SQLException {
        List<String> all = tables(null);
        List<TableDefinition> definitions = new ArrayList<>();
        for (Table table : tables) {
            Outline outline = new Outline(table, Syntax.SQLITE, omitted);
            Clause create = statement(session, table);
            // A virtual table's items are its module's arguments.
            List<Clause> items = all.contains(table.name()) ? create.body() : List.of();
            List<Selected> selected = session.describe("SELECT * FROM " + table.sql());
            List<Declared> columns = session.query(
                    "SELECT name, type, \"notnull\", dflt_value FROM pragma_table_xinfo(?) WHERE hidden <> 1 ORDER BY cid",
                    row -> new Declared(row.getString(1), row.getString(2), row.getBoolean(3), row.getString(4)),
                    table.name());
            for (int i = 0; i < columns.size(); i++) {
                column(
                        table,
                        columns.get(i),
                        selected.get(i).declared(),
                        i < items.size() ? items.get(i) : Clause.of(Syntax.SQLITE, ""),
                        outline);
            }
            for (Clause item : items) {
                item.all("CHECK")
                        .forEach(at -> outline.check(
                                item.has(at - 2, "CONSTRAINT") ? item.value(at - 1) : "",
                                item.inside(at + 1).sql()));
                for (Spelled each : foreignKeys(item, all)) {
                    outline.foreignKey(resolved(table, each.key(), all));
                }
            }
            indexes(table, outline);
            definitions.add(outline.build(session, ""));
        }
        return definitions;
    }

    private TableDefinition.ForeignKey resolved(Table table, TableDefinition.ForeignKey key, List<String> tables)
            throws SQLException {
        if (!tables.contains(key.parent())) {
            return key;
        }
        Table parent = session.table(null, key.parent());
        return key.between(
                spelled(key.columns(), table),
                key.parent(),
                key.parentColumns().isEmpty() ? parent.primaryKey() : spelled(key.parentColumns(), parent));
    }

    private void column(Table table, Declared column, Type cells, Clause item, Outline outline) throws SQLException {
        String name = column.name();
        String collation = item.contains("COLLATE") ? item.value(item.find("COLLATE") + 1) : "";
        Matcher length = LENGTH.matcher(column.type().toLowerCase(Locale.ROOT));
        DataType type = cells.kind() == Kind.STRING && length.matches()
                ? DataType.of(
                        length.group(1).contains("var") ? DataType.Name.VARCHAR : DataType.Name.CHAR,
                        Integer.parseInt(length.group(2)),
                        0)
                : DataType.of(cells);
        outline.column(new ColumnDefinition(
                name,
                type,
                new ColumnDefinition.Declared(FAMILY, column.type(), collation),
                column.notNull() || table.primaryKey().contains(name),
                ColumnDefinition.Fill.NONE,
                ""));
        if (collation.equalsIgnoreCase("nocase")) {
            outline.ignoresCase(name);
        }
        Stream.concat(widenings(type).stream(), type.is(DataType.Name.BINARY) ? Stream.empty() : Stream.of(BYTES))
                .forEach(widening -> outline.change(name, widening.getKey(), own -> {
                    outline.omit("the declared type, which does not hold all values, of column " + name);
                    return own.as(widening.getValue(), own.declared());
                }));
        if (table.primaryKey().equals(List.of(name))
                && column.type().equalsIgnoreCase("integer")
                && !session.exists("SELECT 1 FROM pragma_index_list(?) WHERE origin = 'pk'", table.name())) {
            outline.identity(
                    name,
                    outline.highest(session, name)
                            .max(new BigInteger(counter(session, table).orElse("0")))
                            .add(BigInteger.ONE));
        } else if (item.contains("AS (")) {
            outline.generated(name, item.inside(item.find("AS (") + 1).sql());
        } else if (column.value() != null) {
            outline.defaultOf(name, column.value(), false);
        }
    }

    /** SQLite enforces no declared type. So for each there are the conditions under which a wider one is needed, the widest last. */
    private static List<Map.Entry<String, DataType>> widenings(DataType type) {
        DataType decimal = DataType.of(DataType.Name.DECIMAL);
        Map.Entry<String, DataType> text = Map.entry("typeof(@) = 'text'", DataType.TEXT);
        return switch (type.name()) {
            case BOOLEAN ->
                List.of(
                        Map.entry("@ NOT IN (0, 1)", DataType.of(DataType.Name.BIGINT)),
                        Map.entry("typeof(@) = 'real'", decimal),
                        text);
            case BIGINT -> List.of(Map.entry("typeof(@) = 'real'", decimal), text);
            case DECIMAL ->
                type.size() == 0
                        ? List.of(text)
                        : List.of(
                                Map.entry(
                                        "round(@, " + type.scale() + ") <> @ + 0.0 OR abs(@ + 0.0) >= 1e"
                                                + (type.size() - type.scale()),
                                        decimal),
                                text);
            case DOUBLE -> List.of(text);
            case CHAR, VARCHAR ->
                type.size() == 0 ? List.of() : List.of(Map.entry("length(@) > " + type.size(), DataType.TEXT));
            case TIME ->
                List.of(Map.entry(
                        "@ NOT GLOB '[0-2][0-9]:[0-5][0-9]*' OR @ >= '24' OR " + ZONED
                                + " OR time(@) IS NULL AND @ IS NOT NULL",
                        DataType.TEXT));
            case DATE, TIMESTAMP ->
                List.of(
                        Map.entry(
                                type.is(DataType.Name.DATE) ? "length(@) > 10" : "0",
                                DataType.of(DataType.Name.TIMESTAMP)),
                        Map.entry(ZONED, DataType.of(DataType.Name.INSTANT)),
                        Map.entry(
                                ZONED + " AND @ NOT BETWEEN '1970-01-03' AND '2038-01-01'",
                                DataType.of(DataType.Name.DISTANT_INSTANT)),
                        Map.entry(
                                "@ NOT GLOB '[0-9][0-9][0-9][0-9]-*' OR @ GLOB '* BC' OR datetime(@) IS NULL AND @ IS NOT NULL",
                                DataType.TEXT));
            default -> List.of();
        };
    }

    private void indexes(Table table, Outline outline) throws SQLException {
        record Listed(String name, boolean unique, @Nullable String sql) {}
        for (Listed index : session.query(
                "SELECT i.name, \"unique\", sql FROM pragma_index_list(?) i LEFT JOIN sqlite_master m ON m.name = i.name AND type = 'index'"
                        + " WHERE origin <> ? ORDER BY seq DESC",
                row -> new Listed(row.getString(1), row.getBoolean(2), row.getString(3)),
                table.name(),
                table.primaryKey().isEmpty() ? "" : "pk")) {
            if (index.sql() == null) {
                List<String> columns =
                        session.strings("SELECT name FROM pragma_index_info(?) ORDER BY seqno", index.name());
                outline.index("", true, columns.stream().map(session::quote).toList(), null);
                continue;
            }
            Clause create = Clause.of(Syntax.SQLITE, index.sql());
            List<String> parts = new ArrayList<>();
            for (Clause part : create.body()) {
                int collate = part.find("COLLATE");
                if (collate > 0 && !part.value(collate + 1).equalsIgnoreCase("binary")) {
                    outline.omit("the collation of index " + index.name());
                }
                parts.add((collate < 0 ? part : part.replacing(collate, collate + 2, "")).sql());
            }
            outline.index(
                    index.name(),
                    index.unique(),
                    parts,
                    create.contains("WHERE") ? create.text(create.find("WHERE") + 1, create.size()) : null);
        }
    }
}
