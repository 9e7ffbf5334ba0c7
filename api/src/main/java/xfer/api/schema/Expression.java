package xfer.api.schema;

import java.util.List;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** A default, a check, a generated column or a part of an index, in operations that mean the same on every database. */
public sealed interface Expression {
    /** What an expression yields. Only expressions of one sort, or two numbers, are ever combined. */
    enum Sort {
        NULL,
        BOOLEAN,
        INTEGER,
        DECIMAL,
        FLOAT,
        TEXT,
        /** Text that can be compared, but whose length or order differs between databases. */
        LABEL,
        BINARY,
        DATE,
        TIME,
        TIMESTAMP,
        INSTANT,
        OTHER;

        public static Sort of(DataType type) {
            return switch (type.name()) {
                case BOOLEAN -> BOOLEAN;
                case TINYINT, SMALLINT, INTEGER, BIGINT -> INTEGER;
                case DECIMAL -> DECIMAL;
                case REAL, DOUBLE -> FLOAT;
                case VARCHAR -> TEXT;
                case CHAR, ENUM -> LABEL;
                case BINARY -> BINARY;
                case DATE -> DATE;
                case TIME -> TIME;
                case TIMESTAMP -> TIMESTAMP;
                case INSTANT -> INSTANT;
                case UUID, JSON, PARSED_JSON, DURATION, DISTANT_INSTANT, OTHER -> OTHER;
            };
        }

        public boolean number() {
            return this == INTEGER || this == DECIMAL || this == FLOAT;
        }
    }

    /** The operations. Each is as in standard SQL. */
    enum Operator {
        OR,
        AND,
        NOT,
        EQUAL,
        NOT_EQUAL,
        LESS,
        NOT_GREATER,
        GREATER,
        NOT_LESS,
        IS_NULL,
        /** A value, then those that it may be. */
        IN,
        LIKE,
        PLUS,
        MINUS,
        TIMES,
        ABS,
        CONCAT,
        LOWER,
        UPPER,
        TRIM,
        LENGTH,
        /** A value, then how many of its first characters or bytes to take. */
        PREFIX,
        COALESCE,
        /** A condition, then the value if it holds, and the value otherwise. */
        CASE,
        NOW,
        RANDOM_UUID
    }

    Sort sort();

    record Reference(String column, Sort sort) implements Expression {}

    /** A boolean is 0 or 1, and bytes are in hex. */
    record Literal(String text, Sort sort) implements Expression {
        public static final Literal NULL = new Literal("", Sort.NULL);
    }

    record Call(Operator operator, Sort sort, List<Expression> operands) implements Expression {}

    /** This expression, and all those within it. */
    default Stream<Expression> parts() {
        return Stream.concat(
                Stream.of(this),
                this instanceof Call call ? call.operands().stream().flatMap(Expression::parts) : Stream.empty());
    }

    default List<String> columns() {
        return parts().flatMap(
                        part -> part instanceof Reference reference ? Stream.of(reference.column()) : Stream.empty())
                .toList();
    }

    default Expression renamed(UnaryOperator<String> naming) {
        if (this instanceof Call call) {
            return new Call(
                    call.operator(),
                    sort(),
                    call.operands().stream()
                            .map(operand -> operand.renamed(naming))
                            .toList());
        }
        return this instanceof Reference reference ? new Reference(naming.apply(reference.column()), sort()) : this;
    }
}
