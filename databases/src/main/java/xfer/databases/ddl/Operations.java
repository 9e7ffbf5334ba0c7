package xfer.databases.ddl;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import xfer.api.data.BadValue;
import xfer.api.data.Conventions;
import xfer.api.data.Kind;
import xfer.api.data.Vector;
import xfer.api.schema.ColumnDefinition;
import xfer.api.schema.DataType;
import xfer.api.schema.Expression;
import xfer.databases.jdbc.Literals;
import xfer.values.CellText;
import xfer.values.Parser;
import xfer.values.Printer;
import xfer.values.text.Names;

/**
 * Builds expressions, and refuses those whose result could differ between databases.
 *
 * @param caseless the columns whose collation ignores case
 */
record Operations(Map<String, ColumnDefinition> columns, Set<String> caseless, boolean exactDecimals) {
    /** The expression has no exact counterpart. */
    static final class Unportable extends RuntimeException {
        private static final long serialVersionUID = 1;

        Unportable() {
            super(null, null, false, false);
        }
    }

    static void require(boolean portable) {
        if (!portable) {
            throw new Unportable();
        }
    }

    Optional<Expression> column(String name) {
        return Names.find(name, columns.values(), ColumnDefinition::name)
                .map(column -> new Expression.Reference(column.name(), Expression.Sort.of(column.type())));
    }

    Expression of(Expression.Operator operator, Expression... operands) {
        return of(operator, List.of(operands));
    }

    Expression of(Expression.Operator operator, List<Expression> given) {
        require(!given.isEmpty());
        Expression.Sort first = given.get(0).sort();
        return switch (operator) {
            case OR, AND, NOT ->
                call(
                        operator,
                        Expression.Sort.BOOLEAN,
                        given.stream().map(this::condition).toList());
            case EQUAL, NOT_EQUAL, IN -> call(operator, Expression.Sort.BOOLEAN, folded(alike(given)));
            case LESS, NOT_GREATER, GREATER, NOT_LESS -> {
                List<Expression> operands = alike(given);
                require(operands.stream().noneMatch(Operations::isText));
                yield call(operator, Expression.Sort.BOOLEAN, operands);
            }
            case IS_NULL -> call(operator, Expression.Sort.BOOLEAN, given);
            case LIKE -> {
                // Databases differ in whether the case of letters counts, and in what escapes.
                require(first == Expression.Sort.TEXT
                        && given.get(1) instanceof Expression.Literal pattern
                        && pattern.sort() == first
                        && pattern.text().matches("[^\\p{L}\\\\]*"));
                yield call(operator, Expression.Sort.BOOLEAN, given);
            }
            case PLUS, MINUS, TIMES, ABS -> {
                require(given.stream()
                        .allMatch(each -> each.sort() == Expression.Sort.INTEGER
                                || (each.sort() == Expression.Sort.DECIMAL && exactDecimals)));
                yield call(operator, widest(given), given);
            }
            case CONCAT, LOWER, UPPER, TRIM, LENGTH -> {
                require((operator == Expression.Operator.CONCAT || given.size() == 1)
                        && given.stream().allMatch(each -> each.sort() == Expression.Sort.TEXT));
                yield call(operator, operator == Expression.Operator.LENGTH ? Expression.Sort.INTEGER : first, given);
            }
            case PREFIX -> {
                require(first == Expression.Sort.TEXT || first == Expression.Sort.BINARY);
                yield call(operator, first, given);
            }
            case COALESCE -> {
                List<Expression> operands = alike(given);
                yield call(operator, widest(operands), operands);
            }
            case CASE -> {
                List<Expression> results = alike(given.subList(1, 3));
                yield call(operator, widest(results), List.of(condition(given.get(0)), results.get(0), results.get(1)));
            }
            case NOW, RANDOM_UUID -> throw new Unportable();
        };
    }

    private static Expression call(Expression.Operator operator, Expression.Sort sort, List<Expression> operands) {
        return new Expression.Call(operator, sort, operands);
    }

    private static boolean isText(Expression value) {
        return value.sort() == Expression.Sort.TEXT || value.sort() == Expression.Sort.LABEL;
    }

    private static Expression.Sort widest(List<Expression> values) {
        return values.stream()
                .map(Expression::sort)
                .max(Comparator.naturalOrder())
                .orElseThrow();
    }

    /** Where a number stands for a truth, any but 0 is true. */
    Expression condition(Expression value) {
        require(value.sort() == Expression.Sort.BOOLEAN || value.sort() == Expression.Sort.INTEGER);
        return value.sort() == Expression.Sort.BOOLEAN
                ? value
                : of(Expression.Operator.NOT_EQUAL, value, new Expression.Literal("0", Expression.Sort.INTEGER));
    }

    /** The values, which have to be of one sort, with each literal read as that. */
    private List<Expression> alike(List<Expression> values) {
        Expression model = values.stream()
                .filter(value -> !(value instanceof Expression.Literal))
                .findFirst()
                .or(() -> values.stream()
                        .filter(value -> value.sort() != Expression.Sort.NULL)
                        .findFirst())
                .orElseThrow(Unportable::new);
        require(model.sort() != Expression.Sort.OTHER && model.sort() != Expression.Sort.BINARY);
        List<Expression> alike = values.stream()
                .map(value -> value instanceof Expression.Literal literal ? like(model, literal) : value)
                .toList();
        for (Expression value : alike) {
            require(value.sort() == Expression.Sort.NULL
                    || value.sort() == model.sort()
                    || (value.sort().number() && model.sort().number()));
            // Two enums are two types, which cannot be compared.
            require(value.sort() != Expression.Sort.LABEL
                    || value instanceof Expression.Literal
                    || value.equals(model));
        }
        return alike;
    }

    private Expression like(Expression model, Expression.Literal literal) {
        Expression.Sort sort = model.sort();
        if (literal.sort() == Expression.Sort.NULL
                || (sort.number() && literal.sort().number())) {
            // A float is compared with 0.1 in its own precision on some databases, and in double precision on others.
            require(sort != Expression.Sort.FLOAT || literal.text().matches("-?\\d{0,7}(\\.0*)?"));
            return literal;
        }
        require(sort != Expression.Sort.TEXT || literal.sort() == sort);
        DataType type =
                switch (sort) {
                    case BOOLEAN, DATE, TIME, TIMESTAMP -> DataType.of(DataType.Name.valueOf(sort.name()));
                    case INTEGER -> DataType.of(DataType.Name.BIGINT);
                    case DECIMAL -> DataType.of(DataType.Name.DECIMAL);
                    case TEXT -> DataType.TEXT;
                    case LABEL ->
                        requireNonNull(columns.get(model.columns().get(0))).type();
                    default -> throw new Unportable();
                };
        return value(literal, type);
    }

    /** A literal as a value of the type, in the spelling that every database reads. */
    static Expression.Literal value(Expression.Literal literal, DataType type) {
        String text = literal.text();
        Expression.Sort sort = Expression.Sort.of(type);
        if (literal.sort() == Expression.Sort.NULL) {
            return literal;
        }
        require(text.indexOf(0) < 0
                && (!type.is(DataType.Name.ENUM) || type.labels().contains(text)));
        if (sort == Expression.Sort.BINARY) {
            return new Expression.Literal(
                    literal.sort() == sort ? text : HexFormat.of().formatHex(text.getBytes(UTF_8)), sort);
        }
        // The zone of an instant that has no offset is not known.
        require(type.kind() != Kind.INSTANT || text.matches(".* .*[+-].*"));
        // MySQL spells a text in hex if it has characters of four bytes.
        require(literal.sort() != Expression.Sort.BINARY || type.kind() == Kind.STRING);
        Vector cell;
        byte[] bytes = literal.sort() == Expression.Sort.BINARY ? HexFormat.of().parseHex(text) : text.getBytes(UTF_8);
        try {
            cell = Parser.of(type.cells(), Conventions.standard(ZoneOffset.UTC)).cell(bytes);
        } catch (BadValue e) {
            throw new Unportable();
        }
        require(cell.states[0] == Vector.VALUE);
        String spelled =
                requireNonNull(new CellText(type.cells(), Literals.printer(type.cells(), Printer.utc())).text(cell, 0));
        require(spelled.indexOf(0) < 0);
        require(!sort.number() || spelled.matches("[-+.\\dE]+"));
        return new Expression.Literal(spelled, sort);
    }

    /** Texts that a collation compares whatever their case are compared in lower case. */
    private List<Expression> folded(List<Expression> values) {
        boolean fold = values.stream().allMatch(Operations::isText)
                && values.stream()
                        .flatMap(value -> value.columns().stream())
                        .anyMatch(name -> caseless.contains(name)
                                && !requireNonNull(columns.get(name)).type().is(DataType.Name.ENUM))
                && values.stream()
                        .skip(1)
                        .anyMatch(value -> !(value instanceof Expression.Literal literal)
                                || literal.text().matches("(?s).*\\p{L}.*"));
        return !fold
                ? values
                : values.stream()
                        .map(value -> call(Expression.Operator.LOWER, value.sort(), List.of(value)))
                        .toList();
    }
}
