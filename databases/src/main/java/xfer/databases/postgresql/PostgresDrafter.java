package xfer.databases.postgresql;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import xfer.api.XferException;
import xfer.api.data.Type;
import xfer.api.database.Site;
import xfer.api.schema.Blueprint;
import xfer.api.schema.ColumnDefinition;
import xfer.api.schema.DataType;
import xfer.api.schema.Expression;
import xfer.api.schema.TableDefinition;
import xfer.databases.ddl.Drafter;

/** Portable definitions in PostgreSQL's SQL. */
final class PostgresDrafter extends Drafter {

    private static final int MAX_LENGTH = 10_485_760;
    private static final int MAX_DIGITS = 1000;

    PostgresDrafter(Site site) throws SQLException {
        super(site, PostgresDefinitions.FAMILY);
    }

    static List<String> comment(String subject, String text) {
        return text.isEmpty()
                ? List.of()
                : List.of("COMMENT ON " + subject + " IS " + PostgresTypes.literal(text.replace("\0", "")));
    }

    /** The server cuts a longer name, and refuses a longer label. */
    private static boolean fits(String name) {
        return name.getBytes(UTF_8).length <= PostgresGuards.MAX_NAME_BYTES && name.indexOf(0) < 0;
    }

    static void requireFits(String name) {
        if (!fits(name)) {
            throw XferException.failed(
                    "The name " + name + " is longer than PostgreSQL's " + PostgresGuards.MAX_NAME_BYTES
                            + " bytes. Give it another, with --to-table or with AS in a --query.");
        }
    }

    @Override
    protected Blueprint.NewTable table(TableDefinition table) {
        table.names().forEach(PostgresDrafter::requireFits);
        String name = reached(table.name());
        List<String> create = new ArrayList<>();
        List<String> items = new ArrayList<>();
        List<String> counters = new ArrayList<>();
        for (ColumnDefinition column : table.columns()) {
            omitRefreshing(table, column);
            items.add(session.quote(column.name()) + " "
                    + spelled(table, column, create)
                    + (column.notNull() ? " NOT NULL" : "") + fill(table, column, value -> true)
                    + identity(table, column, counters));
        }
        items.addAll(checks(table, condition -> true));
        create.add(create(table, items));
        create.addAll(comment("TABLE " + name, table.comment()));
        table.columns()
                .forEach(column -> create.addAll(
                        comment("COLUMN " + name + "." + session.quote(column.name()), column.comment())));
        String adding = "ALTER TABLE " + name + " ADD ";
        List<String> indexes = new ArrayList<>();
        if (!table.primaryKey().isEmpty()) {
            indexes.add(adding + constraint(table, "", List.of(), "pkey") + " PRIMARY KEY " + list(table.primaryKey()));
        }
        for (TableDefinition.Index index : table.indexes()) {
            if (index.columns().stream()
                    .anyMatch(column -> table.column(column).type().is(DataType.Name.JSON))) {
                omit(table, index);
            } else if (index.unique()
                    && index.plainColumns().isPresent()
                    && index.parts().stream().noneMatch(TableDefinition.Index.Part::descending)) {
                indexes.add(adding + constraint(table, index.name(), index.columns(), "key") + " UNIQUE "
                        + list(index.columns()));
            } else {
                createIndex(table, index).ifPresent(indexes::add);
            }
        }
        return new Blueprint.NewTable(
                        table.name(),
                        create,
                        indexes,
                        table.foreignKeys().stream()
                                .map(key -> adding + foreignKey(table, key, reached(key.parent())))
                                .toList(),
                        List.of())
                .counting(counters);
    }

    /** The statement that moves its counter on is added to those given. */
    private String identity(TableDefinition table, ColumnDefinition column, List<String> counters) {
        if (!(column.fill() instanceof ColumnDefinition.Identity identity)) {
            return "";
        }
        long next = identity.next().longValueExact();
        String type = spelled(table, column, List.of()).toLowerCase(Locale.ROOT);
        long highest = type.matches("smallint|int2")
                ? Short.MAX_VALUE
                : type.matches("int(eger|4)?") ? Integer.MAX_VALUE : Long.MAX_VALUE;
        if (!type.matches("smallint|integer|bigint|int[248]?") || next > highest) {
            omit(table, "the counter of column " + column.name());
            return "";
        }
        counters.add("ALTER TABLE " + reached(table.name()) + " ALTER " + session.quote(column.name())
                + " RESTART WITH " + Math.max(1, next));
        return " GENERATED BY DEFAULT AS IDENTITY" + (next > 1 ? " (START WITH " + next + ")" : "");
    }

    /** An enum needs a type of its own, whose statement is added to those given. */
    String spelled(TableDefinition table, ColumnDefinition column, List<String> before) {
        return declared(column).map(ColumnDefinition.Declared::sql).orElseGet(() -> type(table, column, before));
    }

    private String type(TableDefinition table, ColumnDefinition column, List<String> before) {
        DataType element = column.type().element();
        if (element != null) {
            return type(table, column.as(element, null), before) + "[]";
        }
        DataType type = column.type();
        String digits = type.scale() >= Type.MICRO_DIGITS ? "" : "(" + type.scale() + ")";
        return switch (type.name()) {
            case BOOLEAN, INTEGER, BIGINT, REAL, DATE, UUID, JSON ->
                type.name().name().toLowerCase(Locale.ROOT);
            case TINYINT, SMALLINT -> "smallint";
            case DECIMAL ->
                type.size() == 0 || type.size() > MAX_DIGITS ? "numeric" : sized("numeric", type.size(), type.scale());
            case DOUBLE -> "double precision";
            case CHAR, VARCHAR ->
                type.size() == 0 || type.size() > MAX_LENGTH
                        ? "text"
                        : sized(type.is(DataType.Name.CHAR) ? "char" : "varchar", type.size());
            case ENUM -> {
                if (!type.labels().stream().allMatch(PostgresDrafter::fits)
                        || Set.copyOf(type.labels()).size() < type.labels().size()) {
                    omit(table, "the list of values of column " + column.name());
                    yield "text";
                }
                String name = free(table, "", List.of(column.name()), "enum");
                before.add("CREATE TYPE " + name + " AS ENUM " + labels(type));
                yield name;
            }
            case PARSED_JSON -> "jsonb";
            case BINARY -> "bytea";
            case TIME -> "time" + digits;
            case DURATION -> "interval" + digits;
            case TIMESTAMP -> "timestamp" + digits;
            case INSTANT, DISTANT_INSTANT -> "timestamptz" + digits;
            case OTHER -> type.equals(DataType.INTERVAL) ? "interval" : "text";
        };
    }

    @Override
    protected String string(String text) {
        return PostgresTypes.literal(text);
    }

    /** In quotes, a number also fits a type that the user chose, such as boolean. */
    @Override
    protected String defaultValue(ColumnDefinition column, Expression value) {
        return value instanceof Expression.Literal literal
                        && literal.sort() != Expression.Sort.BINARY
                        && column.declared() != null
                        && column.declared().usersOwn()
                ? string(literal.text())
                : super.defaultValue(column, value);
    }

    @Override
    protected String sql(Expression value) {
        return value instanceof Expression.Literal literal && literal.sort() == Expression.Sort.BINARY
                ? string("\\x" + literal.text()) + "::bytea"
                : super.sql(value);
    }

    @Override
    protected String call(Expression.Call call, List<String> operands) {
        return switch (call.operator()) {
            // Other databases compute in 64 bits, however narrow the columns are.
            case PLUS, MINUS, TIMES ->
                super.call(
                        call,
                        call.sort() != Expression.Sort.INTEGER
                                ? operands
                                : Stream.concat(
                                                Stream.of(operands.get(0) + "::bigint"),
                                                operands.stream().skip(1))
                                        .toList());
            case NOW ->
                switch (call.sort()) {
                    case TIME -> "LOCALTIME";
                    case TIMESTAMP -> "LOCALTIMESTAMP";
                    case TEXT -> "LOCALTIMESTAMP(0)";
                    default -> super.call(call, operands);
                };
            case RANDOM_UUID -> "gen_random_uuid()";
            default -> super.call(call, operands);
        };
    }
}
