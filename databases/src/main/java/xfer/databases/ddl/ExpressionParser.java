package xfer.databases.ddl;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import xfer.api.schema.Expression;
import xfer.values.text.Lists;

/** Reads the SQL of an expression. It knows a short list of operations, and gives up on all else. */
final class ExpressionParser {
    /** Far above what people write, and far below what would overflow the stack. */
    private static final int MAX_DEPTH = 200;

    private static final Pattern TYPE_WORD = Pattern.compile("(?i)varying|precision|with|without|time|zone");

    private final Clause sql;
    private final Operations operations;
    private int next;
    private int depth;

    private ExpressionParser(Clause sql, Operations operations) {
        this.sql = sql;
        this.operations = operations;
    }

    /** Throws {@link Operations.Unportable} if it cannot. */
    static Expression parse(Clause sql, Operations operations) {
        ExpressionParser parser = new ExpressionParser(sql, operations);
        Expression value = parser.or();
        Operations.require(parser.next == sql.size());
        return value;
    }

    private boolean take(String words) {
        boolean there = sql.has(next, words);
        next += there ? words.split(" ").length : 0;
        return there;
    }

    private void expect(String words) {
        Operations.require(take(words));
    }

    private Expression nested(Supplier<Expression> rule) {
        Operations.require(++depth < MAX_DEPTH);
        Expression value = rule.get();
        depth--;
        return value;
    }

    private Expression or() {
        return nested(
                () -> chain("OR", Expression.Operator.OR, () -> chain("AND", Expression.Operator.AND, this::not)));
    }

    private Expression chain(String word, Expression.Operator operator, Supplier<Expression> operand) {
        List<Expression> operands = list(word, operand);
        return operands.size() == 1 ? operands.get(0) : operations.of(operator, operands);
    }

    private List<Expression> list(String separator, Supplier<Expression> item) {
        List<Expression> items = new ArrayList<>();
        do {
            items.add(item.get());
        } while (take(separator));
        return items;
    }

    private Expression not() {
        return take("NOT") ? negated(true, nested(this::not)) : comparison();
    }

    private Expression negated(boolean not, Expression condition) {
        return not ? operations.of(Expression.Operator.NOT, condition) : condition;
    }

    private Expression comparison() {
        Expression left = sum();
        if (take("IS")) {
            boolean not = take("NOT");
            expect("NULL");
            return negated(not, operations.of(Expression.Operator.IS_NULL, left));
        }
        if (take("= ANY") || take("<> ALL")) {
            return negated(sql.has(next - 1, "ALL"), among(left, array()));
        }
        Expression.Operator compared =
                switch (sql.at(next).text()) {
                    case "=", "==" -> Expression.Operator.EQUAL;
                    case "<>", "!=" -> Expression.Operator.NOT_EQUAL;
                    case "<" -> Expression.Operator.LESS;
                    case "<=" -> Expression.Operator.NOT_GREATER;
                    case ">" -> Expression.Operator.GREATER;
                    case ">=" -> Expression.Operator.NOT_LESS;
                    default -> null;
                };
        if (compared != null) {
            next++;
            return operations.of(compared, left, sum());
        }
        boolean not = take("NOT");
        if (take("IN")) {
            return negated(not, among(left, arguments()));
        }
        if (take("LIKE") || take("~~") || take("!~~")) {
            return negated(not || sql.has(next - 1, "!~~"), operations.of(Expression.Operator.LIKE, left, sum()));
        }
        if (take("BETWEEN")) {
            Expression low = operations.of(Expression.Operator.NOT_LESS, left, sum());
            expect("AND");
            return negated(
                    not,
                    operations.of(
                            Expression.Operator.AND, low, operations.of(Expression.Operator.NOT_GREATER, left, sum())));
        }
        Operations.require(!not);
        return left;
    }

    private Expression among(Expression value, List<Expression> choices) {
        return operations.of(Expression.Operator.IN, Lists.concat(List.of(value), choices));
    }

    /** PostgreSQL's spelling of a list: ARRAY[...], inside parentheses and casts to text[]. */
    private List<Expression> array() {
        int open = 0;
        while (take("(")) {
            open++;
        }
        expect("ARRAY [");
        List<Expression> items = list(",", this::or);
        expect("]");
        for (; open > 0; open--) {
            take(":: text [ ]");
            expect(")");
        }
        return items;
    }

    private List<Expression> arguments() {
        expect("(");
        List<Expression> items = list(",", this::or);
        expect(")");
        return items;
    }

    private Expression sum() {
        Expression value = product();
        for (int terms = 0; take("+") || take("-"); terms++) {
            Operations.require(terms < MAX_DEPTH);
            value = operations.of(
                    sql.has(next - 1, "+") ? Expression.Operator.PLUS : Expression.Operator.MINUS, value, product());
        }
        return value;
    }

    private Expression product() {
        return chain("*", Expression.Operator.TIMES, () -> chain("||", Expression.Operator.CONCAT, this::signed));
    }

    private Expression signed() {
        if (take("-")) {
            Expression value = nested(this::signed);
            return value instanceof Expression.Literal literal
                            && literal.sort().number()
                            && !literal.text().startsWith("-")
                    ? number("-" + literal.text())
                    : operations.of(Expression.Operator.MINUS, number("0"), value);
        }
        Expression value = primary();
        while (take("::")) {
            value = cast(value);
        }
        return value;
    }

    private static Expression.Literal number(String text) {
        Operations.require(text.matches("-?(\\d{1,65}\\.?\\d{0,30}|\\.\\d{1,30})([eE][+-]?\\d{1,2})?"));
        return new Expression.Literal(
                new BigDecimal(text).toPlainString(),
                text.matches("-?\\d{1,18}") ? Expression.Sort.INTEGER : Expression.Sort.DECIMAL);
    }

    /** PostgreSQL shows the casts that it has added itself. They are dropped where they change no value. */
    private Expression cast(Expression value) {
        String type = sql.value(next++);
        while (TYPE_WORD.matcher(sql.at(next).text()).matches() || sql.has(next, ".") || sql.has(next - 1, ".")) {
            next++;
        }
        Operations.require(!sql.has(next, "("));
        boolean numeric = !take("[ ]") && type.matches("smallint|integer|bigint|numeric|real|double");
        if (value instanceof Expression.Literal literal && literal.sort() == Expression.Sort.TEXT) {
            return numeric
                    ? number(literal.text())
                    : type.equals("bytea")
                            ? new Expression.Literal(literal.text().substring(2), Expression.Sort.BINARY)
                            : literal;
        }
        Operations.require(
                switch (value.sort()) {
                    case NULL -> true;
                    case INTEGER -> numeric && (value instanceof Expression.Literal || type.matches("bigint|numeric"));
                    case DECIMAL ->
                        type.equals("numeric") || (value instanceof Expression.Literal && type.equals("double"));
                    case TEXT, LABEL -> type.matches("text|character");
                    default -> false;
                });
        return value;
    }

    private Expression primary() {
        if (take("(")) {
            Expression value = or();
            expect(")");
            return value;
        }
        if (take("CASE")) {
            return cases(sql.has(next, "WHEN") ? UnaryOperator.identity() : comparedWith(or()));
        }
        Clause.Token token = sql.at(next);
        String text = sql.value(next++);
        return switch (token.kind()) {
            case NUMBER -> number(text);
            case STRING -> new Expression.Literal(text, Expression.Sort.TEXT);
            case BITS -> {
                Operations.require(text.matches("(?i)b'[01]+'|x'(\\p{XDigit}{2})*'|0x(\\p{XDigit}{2})+"));
                // To SQLite, 0x10 is a number.
                yield text.matches("(?i)b.*") || (text.startsWith("0") && sql.syntax() == Syntax.SQLITE)
                        ? number(new BigInteger(text.substring(2).replace("'", ""), text.startsWith("0") ? 16 : 2)
                                .toString())
                        : new Expression.Literal(text.substring(2).replace("'", ""), Expression.Sort.BINARY);
            }
            case WORD -> sql.has(next, "(") ? function(text.toLowerCase(Locale.ROOT)) : word(text);
            // SQLite takes a name in double quotes for a string if no column has it.
            case NAME ->
                operations.column(text).orElseGet(() -> {
                    Operations.require(sql.syntax() == Syntax.SQLITE);
                    return new Expression.Literal(text, Expression.Sort.TEXT);
                });
            case SYMBOL -> throw new Operations.Unportable();
        };
    }

    private Expression word(String word) {
        return switch (word.toUpperCase(Locale.ROOT)) {
            case "NULL" -> Expression.Literal.NULL;
            case "TRUE" -> new Expression.Literal("1", Expression.Sort.BOOLEAN);
            case "FALSE" -> new Expression.Literal("0", Expression.Sort.BOOLEAN);
            default -> operations.column(word).orElseThrow(Operations.Unportable::new);
        };
    }

    private UnaryOperator<Expression> comparedWith(Expression subject) {
        return value -> operations.of(Expression.Operator.EQUAL, subject, value);
    }

    private Expression cases(UnaryOperator<Expression> condition) {
        if (!take("WHEN")) {
            Expression otherwise = take("ELSE") ? or() : Expression.Literal.NULL;
            expect("END");
            return otherwise;
        }
        Expression test = condition.apply(or());
        expect("THEN");
        return operations.of(Expression.Operator.CASE, test, or(), nested(() -> cases(condition)));
    }

    private Expression function(String name) {
        boolean mySql = sql.syntax() == Syntax.MYSQL;
        if (name.equals("trim") && sql.has(next, "( BOTH FROM")) {
            next += 3;
            Expression text = or();
            expect(")");
            return operations.of(Expression.Operator.TRIM, text);
        }
        Expression.Operator operator =
                switch (name) {
                    case "lower", "lcase" -> Expression.Operator.LOWER;
                    case "upper", "ucase" -> Expression.Operator.UPPER;
                    case "trim", "btrim" -> Expression.Operator.TRIM;
                    case "abs" -> Expression.Operator.ABS;
                    case "coalesce", "ifnull" -> Expression.Operator.COALESCE;
                    case "char_length", "character_length" -> Expression.Operator.LENGTH;
                    // MySQL's length counts bytes, and only its concat is NULL if any argument is.
                    case "length" -> mySql ? null : Expression.Operator.LENGTH;
                    case "concat" -> mySql ? Expression.Operator.CONCAT : null;
                    default -> null;
                };
        if (operator == null) {
            throw new Operations.Unportable();
        }
        return operations.of(operator, arguments());
    }
}
