package xfer.databases.ddl;

import static java.util.stream.Collectors.joining;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import xfer.api.database.Session;
import xfer.api.database.Site;
import xfer.api.schema.Blueprint;
import xfer.api.schema.ColumnDefinition;
import xfer.api.schema.DataType;
import xfer.api.schema.Expression;
import xfer.api.schema.TableDefinition;
import xfer.values.sql.Sql;

/** Writes the statements for portable definitions. This class knows standard SQL, and a subclass what its own database has instead. */
public abstract class Drafter {
    /** Text of up to this many characters fits an entry of every database's indexes. */
    public static final int LONGEST_INDEXED = 600;

    protected final Session session;
    protected final Site site;
    protected final FreeNames names;
    private final String family;

    /** The family is that whose {@link ColumnDefinition.Declared} types this database takes. */
    protected Drafter(Site site, String family) throws SQLException {
        this.session = site.session();
        this.site = site;
        this.family = family;
        this.names = new FreeNames(session.ddl().taken(site.schema()));
    }

    public final Blueprint draft(List<TableDefinition> tables) throws SQLException {
        tables.forEach(table -> names.take(table.name()));
        List<Blueprint.NewTable> drafts = new ArrayList<>();
        for (TableDefinition table : tables) {
            drafts.add(table(table));
            table.columns().stream()
                    .filter(column -> declared(column).isEmpty())
                    .flatMap(column -> Stream.ofNullable(column.declared()))
                    .filter(words -> words.collation().matches("(?i).*_ci|nocase"))
                    .forEach(words -> site.omitted().accept("collation " + words.collation() + ", which ignores case"));
        }
        return Blueprint.of(drafts);
    }

    /** One statement for all the changes, since each statement reads the table. */
    public static List<String> together(String altering, List<String> changes) {
        return changes.isEmpty() ? List.of() : List.of(altering + String.join(", ", changes));
    }

    protected abstract Blueprint.NewTable table(TableDefinition table) throws SQLException;

    protected String string(String text) {
        return Sql.literal(text);
    }

    /** Whether the database computes the call as the others do, and takes it in a table's definition. */
    protected boolean has(Expression.Call call) {
        return true;
    }

    protected final void omit(TableDefinition table, String part) {
        site.omit(part, table.name());
    }

    protected final String reached(String table) {
        return session.quote(site.hidden().apply(table));
    }

    protected final String list(List<String> columns) {
        return "(" + session.each(columns, "@", ", ") + ")";
    }

    protected final String labels(DataType type) {
        return type.labels().stream().map(this::string).collect(joining(", ", "(", ")"));
    }

    protected static String sized(String type, int... sizes) {
        return IntStream.of(sizes).mapToObj(Integer::toString).collect(joining(",", type + "(", ")"));
    }

    /** The column's type as the user gave it, or as a database of this family declared it. */
    public final Optional<ColumnDefinition.Declared> declared(ColumnDefinition column) {
        return Optional.ofNullable(column.declared())
                .filter(words -> words.usersOwn() || words.family().equals(family));
    }

    protected final String create(TableDefinition table, List<String> items) {
        return "CREATE TABLE " + reached(table.name()) + " (\n  " + String.join(",\n  ", items) + "\n)";
    }

    protected final boolean takes(Expression value) {
        return value.parts().allMatch(part -> !(part instanceof Expression.Call call) || has(call));
    }

    /** The clause for the column's default, or for the expression that generates it. It is empty if there is none that the test passes. */
    protected final String fill(TableDefinition table, ColumnDefinition column, Predicate<Expression> allowed) {
        if (column.fill() instanceof ColumnDefinition.Generated generated) {
            if (takes(generated.value()) && allowed.test(generated.value())) {
                return " GENERATED ALWAYS AS (" + sql(generated.value()) + ") STORED";
            }
            omit(table, "the expression of generated column " + column.name());
        } else if (column.fill() instanceof ColumnDefinition.Default given
                && !given.value().equals(Expression.Literal.NULL)) {
            if (takes(given.value()) && allowed.test(given.value())) {
                return " DEFAULT " + defaultValue(column, given.value());
            }
            omit(table, "the default of column " + column.name());
        }
        return "";
    }

    protected String defaultValue(ColumnDefinition column, Expression value) {
        return value instanceof Expression.Literal ? sql(value) : "(" + sql(value) + ")";
    }

    /** For a database that cannot stamp a row as it is updated. */
    protected final void omitRefreshing(TableDefinition table, ColumnDefinition column) {
        if (column.fill() instanceof ColumnDefinition.Default given && given.refreshed()) {
            omit(table, "ON UPDATE CURRENT_TIMESTAMP of column " + column.name());
        }
    }

    protected final List<String> checks(TableDefinition table, Predicate<Expression> allowed) {
        List<String> checks = new ArrayList<>();
        for (TableDefinition.Check check : table.checks()) {
            if (takes(check.condition()) && allowed.test(check.condition())) {
                checks.add(constraint(table, check.name(), check.condition().columns(), "check") + " CHECK ("
                        + sql(check.condition()) + ")");
            } else {
                omit(table, "check " + called(check.name(), check.condition().columns()));
            }
        }
        return checks;
    }

    /** How a report names a part that may have no name of its own. */
    protected static String called(String name, List<String> columns) {
        return name.isEmpty() ? "on " + String.join(", ", columns) : name;
    }

    protected final String constraint(TableDefinition table, String name, List<String> columns, String suffix) {
        return "CONSTRAINT " + free(table, name, columns, suffix);
    }

    /** A quoted name for a part of the table: its own if it has one, else one made of its columns. */
    protected final String free(TableDefinition table, String name, List<String> columns, String suffix) {
        return session.quote(names.of(
                table.name(),
                !name.isEmpty()
                        ? name
                        : Stream.of(List.of(table.name()), columns, List.of(suffix))
                                .flatMap(List::stream)
                                .distinct()
                                .collect(joining("_"))));
    }

    protected final String foreignKey(TableDefinition table, TableDefinition.ForeignKey key, String parent) {
        return constraint(table, key.name(), key.columns(), "fkey") + " FOREIGN KEY " + list(key.columns())
                + " REFERENCES " + parent + " " + list(key.parentColumns())
                + (key.onUpdate().equals(TableDefinition.ForeignKey.NO_ACTION) ? "" : " ON UPDATE " + key.onUpdate())
                + (key.onDelete().equals(TableDefinition.ForeignKey.NO_ACTION) ? "" : " ON DELETE " + key.onDelete())
                + (key.deferred() ? " DEFERRABLE INITIALLY DEFERRED" : "");
    }

    protected final void omit(TableDefinition table, TableDefinition.Index index) {
        omit(table, (index.unique() ? "unique index " : "index ") + called(index.name(), index.columns()));
    }

    protected final Optional<String> createIndex(TableDefinition table, TableDefinition.Index index) {
        if (!index.expressions().allMatch(this::takes)) {
            omit(table, index);
            return Optional.empty();
        }
        return Optional.of("CREATE " + (index.unique() ? "UNIQUE INDEX " : "INDEX ")
                + free(table, index.name(), index.columns(), index.unique() ? "key" : "idx")
                + " ON " + reached(table.name())
                + index.parts().stream()
                        .map(part -> (part.value() instanceof Expression.Reference own
                                        ? session.quote(own.column())
                                        : "(" + sql(part.value()) + ")")
                                + (part.descending() ? " DESC" : ""))
                        .collect(joining(", ", " (", ")"))
                + (index.filter() == null ? "" : " WHERE " + sql(index.filter())));
    }

    protected String sql(Expression value) {
        if (value instanceof Expression.Call call) {
            return call(
                    call,
                    call.operands().stream()
                            .map(operand ->
                                    operand instanceof Expression.Call ? "(" + sql(operand) + ")" : sql(operand))
                            .toList());
        }
        if (value instanceof Expression.Reference reference) {
            return session.quote(reference.column());
        }
        String text = ((Expression.Literal) value).text();
        return switch (value.sort()) {
            case NULL -> "NULL";
            case BOOLEAN -> text.equals("1") ? "TRUE" : "FALSE";
            case INTEGER, DECIMAL, FLOAT -> text;
            case BINARY -> "X'" + text + "'";
            default -> string(text);
        };
    }

    protected String call(Expression.Call call, List<String> operands) {
        String arguments = "(" + String.join(", ", operands) + ")";
        return switch (call.operator()) {
            case OR, AND, LIKE -> String.join(" " + call.operator() + " ", operands);
            case NOT -> "NOT " + operands.get(0);
            case EQUAL -> String.join(" = ", operands);
            case NOT_EQUAL -> String.join(" <> ", operands);
            case LESS -> String.join(" < ", operands);
            case NOT_GREATER -> String.join(" <= ", operands);
            case GREATER -> String.join(" > ", operands);
            case NOT_LESS -> String.join(" >= ", operands);
            case IS_NULL -> operands.get(0) + " IS NULL";
            case IN -> operands.get(0) + " IN (" + String.join(", ", operands.subList(1, operands.size())) + ")";
            case PLUS -> String.join(" + ", operands);
            case MINUS -> String.join(" - ", operands);
            case TIMES -> String.join(" * ", operands);
            case CONCAT -> String.join(" || ", operands);
            case ABS, LOWER, UPPER, TRIM, COALESCE -> call.operator() + arguments;
            case LENGTH -> "CHAR_LENGTH" + arguments;
            case PREFIX -> "SUBSTR(" + operands.get(0) + ", 1, " + operands.get(1) + ")";
            case CASE ->
                "CASE WHEN " + operands.get(0) + " THEN " + operands.get(1) + " ELSE " + operands.get(2) + " END";
            case NOW ->
                call.sort() == Expression.Sort.DATE
                        ? "CURRENT_DATE"
                        : call.sort() == Expression.Sort.TIME ? "CURRENT_TIME" : "CURRENT_TIMESTAMP";
            case RANDOM_UUID -> "UUID()";
        };
    }
}
