package xfer.databases.ddl;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import xfer.api.database.Table;
import xfer.api.schema.ColumnDefinition;
import xfer.api.schema.DataType;
import xfer.api.schema.Expression;
import xfer.api.schema.TableDefinition;
import xfer.databases.jdbc.JdbcSession;

/** Collects what a catalog says of one table, and makes a portable definition of it. What that cannot say is reported as omitted. */
public final class Outline {
    private static final Pattern NOW = Pattern.compile(
            "(?i)\\(*(now|getdate|sysdate|systimestamp|sysdatetime|(transaction|statement|clock)_timestamp|curdate|curtime|current_(timestamp|date|time)|localtime(stamp)?"
                    + "|'now'::text|(date|time|datetime)\\('now'(, ?'localtime')?\\))(\\(\\d?\\))?\\)*(::[a-z ]+)?\\)*");
    private static final Pattern UUID =
            Pattern.compile("(?i)\\(*(\\w+\\.)?(uuid|gen_random_uuid|uuid_generate_v4|newid|random_uuid)\\(\\)\\)*");

    /** A change to a column that holds only if some row meets the condition. */
    private record Doubt(String column, String condition, UnaryOperator<ColumnDefinition> change) {}

    private final Table table;
    private final Syntax syntax;
    private final Consumer<String> omitted;
    private final Map<String, ColumnDefinition> columns = new LinkedHashMap<>();
    private final Set<String> caseless = new LinkedHashSet<>();
    private final Set<String> computed = new HashSet<>();
    private final Operations operations;
    private final List<Doubt> doubts = new ArrayList<>();

    /** Expressions are read last, once every column's type is settled. */
    private final List<Runnable> translations = new ArrayList<>();

    private final List<TableDefinition.Index> indexes = new ArrayList<>();
    private final List<TableDefinition.Check> checks = new ArrayList<>();
    private final List<TableDefinition.ForeignKey> foreignKeys = new ArrayList<>();

    public Outline(Table table, Syntax syntax, Consumer<String> omitted) {
        this.table = table;
        this.syntax = syntax;
        this.omitted = omitted;
        this.operations = new Operations(columns, caseless, syntax != Syntax.SQLITE);
    }

    /** Reports a part of the table, such as "index by_name". */
    public void omit(String part) {
        omitted.accept(part + " of " + table.name());
    }

    public void column(ColumnDefinition column) {
        columns.put(column.name(), column);
    }

    public void ignoresCase(String column) {
        caseless.add(column);
    }

    /** Gives the column another type if any row meets the condition, in which "@" stands for the column. Of several that are met, the last counts. */
    public void widen(String column, String condition, DataType type) {
        change(column, condition, own -> own.as(type, own.declared()));
    }

    public void change(String column, String condition, UnaryOperator<ColumnDefinition> change) {
        doubts.add(new Doubt(column, condition, change));
    }

    public void identity(String name, BigInteger next) {
        translate("the counter of column " + name, () -> {
            ColumnDefinition column = known(name);
            // An unsigned BIGINT is a decimal here. Other databases count only in signed integers, so it becomes one.
            boolean whole =
                    column.type().is(DataType.Name.DECIMAL) && column.type().scale() == 0;
            Operations.require((column.type().integer() || whole) && next.bitLength() < Long.SIZE);
            column((whole ? column.as(DataType.of(DataType.Name.BIGINT), column.declared()) : column)
                    .with(new ColumnDefinition.Identity(next)));
        });
    }

    /** The highest value in a column, or 0, for a counter whose own state cannot be read. */
    public BigInteger highest(JdbcSession session, String column) throws SQLException {
        return session.first("SELECT MAX(" + session.quote(column) + ") FROM " + table.sql())
                .map(value -> new BigDecimal(value).toBigInteger())
                .orElse(BigInteger.ZERO);
    }

    public void defaultOf(String name, String sql, boolean refreshed) {
        translate("the default " + sql + " of column " + name, () -> {
            ColumnDefinition column = known(name);
            column(column.with(new ColumnDefinition.Default(defaultValue(sql, column.type()), refreshed)));
        });
    }

    private Expression defaultValue(String sql, DataType type) {
        Expression.Sort sort =
                type.is(DataType.Name.DISTANT_INSTANT) ? Expression.Sort.INSTANT : Expression.Sort.of(type);
        if (NOW.matcher(sql).matches()) {
            boolean day = sql.matches("(?i).*(curdate|current_date|\\bdate\\(|::date).*");
            Operations.require(
                    EnumSet.range(Expression.Sort.DATE, Expression.Sort.INSTANT).contains(sort)
                            || (type.equals(DataType.TEXT) && !sql.matches("(?i).*\\b(current_time\\b|time\\().*")));
            return new Expression.Call(Expression.Operator.NOW, day ? Expression.Sort.DATE : sort, List.of());
        }
        if (UUID.matcher(sql).matches()) {
            Operations.require(type.is(DataType.Name.UUID, DataType.Name.CHAR, DataType.Name.VARCHAR));
            return new Expression.Call(Expression.Operator.RANDOM_UUID, sort, List.of());
        }
        Expression value = parse(sql);
        if (value instanceof Expression.Literal literal) {
            return Operations.value(literal, type);
        }
        Operations.require(value.columns().isEmpty() && value.sort() == sort);
        return value;
    }

    /** If the expression cannot be carried, the column is an ordinary one, and gets the source's values. */
    public void generated(String name, String sql) {
        computed.add(name);
        translate("the expression " + sql + " of generated column " + name, () -> {
            ColumnDefinition column = known(name);
            Expression value = parse(sql);
            Expression.Sort sort = Expression.Sort.of(column.type());
            // Databases know different letters' cases, and the target must compute the very same values.
            Operations.require((value.sort() == sort
                            || (value.sort() == Expression.Sort.INTEGER && sort == Expression.Sort.DECIMAL))
                    && sort != Expression.Sort.LABEL
                    && sort != Expression.Sort.OTHER
                    && value.columns().stream().noneMatch(computed::contains)
                    && value.parts().noneMatch(part -> part instanceof Expression.Call call && isInexact(call)));
            column(column.with(new ColumnDefinition.Generated(value)));
        });
    }

    private static boolean isInexact(Expression.Call call) {
        return switch (call.operator()) {
            case LOWER, UPPER -> true;
            // Some collations ignore the spaces at the end of a text.
            case EQUAL, NOT_EQUAL, IN -> call.operands().get(0).sort() == Expression.Sort.TEXT;
            default -> false;
        };
    }

    public void check(String name, String sql) {
        translate(
                "check " + (name.isEmpty() ? "" : name + " ") + sql,
                () -> checks.add(new TableDefinition.Check(name, condition(sql))));
    }

    /** A part is a column, a column with the length of its prefix, or an expression. ASC or DESC may follow. */
    public void index(String name, boolean unique, List<String> parts, @Nullable String filter) {
        translate((unique ? "unique index " : "index ") + name, () -> {
            List<TableDefinition.Index.Part> read = parts.stream()
                    .map(part -> part(Clause.of(syntax, part), unique))
                    .toList();
            indexes.add(new TableDefinition.Index(name, unique, read, filter == null ? null : condition(filter)));
        });
    }

    private TableDefinition.Index.Part part(Clause sql, boolean unique) {
        boolean descending = sql.has(sql.size() - 1, "DESC");
        Clause value = sql.slice(0, sql.size() - (descending || sql.has(sql.size() - 1, "ASC") ? 1 : 0));
        if (value.at(0).kind() != Clause.Kind.NAME || !value.has(1, "(")) {
            return new TableDefinition.Index.Part(ExpressionParser.parse(value, operations), descending);
        }
        // An index on the whole of a short column serves more queries, and enforces nothing else.
        Expression column = ExpressionParser.parse(value.slice(0, 1), operations);
        int size = known(value.value(0)).type().size();
        return new TableDefinition.Index.Part(
                !unique && size > 0 && size <= Drafter.LONGEST_INDEXED
                        ? column
                        : operations.of(
                                Expression.Operator.PREFIX,
                                column,
                                new Expression.Literal(value.value(2), Expression.Sort.INTEGER)),
                descending);
    }

    public void foreignKey(TableDefinition.ForeignKey key) {
        foreignKeys.add(key);
    }

    private ColumnDefinition known(String name) {
        return requireNonNull(columns.get(name));
    }

    private Expression parse(String sql) {
        return ExpressionParser.parse(Clause.of(syntax, sql), operations);
    }

    private Expression condition(String sql) {
        return operations.condition(parse(sql));
    }

    private void translate(String part, Runnable translation) {
        translations.add(() -> {
            try {
                translation.run();
            } catch (Operations.Unportable e) {
                omit(part.replaceAll("\\s+", " "));
            }
        });
    }

    public TableDefinition build(JdbcSession session, String comment) throws SQLException {
        // One pass over the table usually shows that no condition is met.
        if (!doubts.isEmpty() && met(session, doubts)) {
            for (Doubt doubt : doubts) {
                if (met(session, List.of(doubt))) {
                    column(doubt.change().apply(known(doubt.column())));
                }
            }
        }
        translations.forEach(Runnable::run);
        return new TableDefinition(
                table.name(), List.copyOf(columns.values()), table.primaryKey(), indexes, checks, foreignKeys, comment);
    }

    private boolean met(JdbcSession session, List<Doubt> any) throws SQLException {
        // A CASE, since a long chain of ORs is deeper than SQLite allows.
        String cases = any.stream()
                .map(doubt -> "WHEN " + doubt.condition().replace("@", session.quote(doubt.column())) + " THEN 1")
                .collect(joining(" ", "CASE ", " END = 1"));
        return session.exists(session.sampler().first(1, "SELECT 1 FROM " + table.rows() + " WHERE " + cases));
    }
}
