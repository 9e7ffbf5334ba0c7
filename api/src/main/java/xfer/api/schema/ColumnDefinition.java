package xfer.api.schema;

import java.math.BigInteger;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A column as CREATE TABLE declares it.
 *
 * @param declared its type in one family's own words, which that family takes in place of {@code type}
 */
public record ColumnDefinition(
        String name, DataType type, @Nullable Declared declared, boolean notNull, Fill fill, String comment) {
    /** A type as SQL. The collation is empty if it is the usual one. */
    public record Declared(String family, String sql, String collation) {
        private static final String ANY_FAMILY = "";

        public static Declared byUser(String sql) {
            return new Declared(ANY_FAMILY, sql, "");
        }

        public boolean usersOwn() {
            return family.equals(ANY_FAMILY);
        }
    }

    /** What the database puts into a new row. */
    public sealed interface Fill {
        Fill NONE = new Default(Expression.Literal.NULL, false);
    }

    /** A default. One that is refreshed becomes the current time with each update. */
    public record Default(Expression value, boolean refreshed) implements Fill {}

    /** A counter, with the value that it hands out next. */
    public record Identity(BigInteger next) implements Fill {}

    public record Generated(Expression value) implements Fill {}

    public static ColumnDefinition of(String name, DataType type) {
        return new ColumnDefinition(name, type, null, false, Fill.NONE, "");
    }

    public ColumnDefinition as(DataType other, @Nullable Declared words) {
        return new ColumnDefinition(name, other, words, notNull, fill, comment);
    }

    public ColumnDefinition with(Fill other) {
        return new ColumnDefinition(name, type, declared, notNull, other, comment);
    }

    public ColumnDefinition nullable() {
        return new ColumnDefinition(name, type, declared, false, fill, comment);
    }

    public ColumnDefinition renamed(UnaryOperator<String> naming) {
        return new ColumnDefinition(
                naming.apply(name),
                type,
                declared,
                notNull,
                fill instanceof Generated generated
                        ? new Generated(generated.value().renamed(naming))
                        : fill,
                comment);
    }
}
