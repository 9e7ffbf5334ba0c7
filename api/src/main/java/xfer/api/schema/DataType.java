package xfer.api.schema;

import java.util.List;
import org.jspecify.annotations.Nullable;
import xfer.api.data.Kind;
import xfer.api.data.Type;

/**
 * A column's type in terms that every database can map to one of its own.
 *
 * @param size a decimal's digits, a text's characters or a binary value's bytes; 0 if there is no limit
 * @param scale digits after the point, of a decimal or of a time's seconds
 * @param labels those of an enum, in order
 * @param element set for JSON that is always a list of such values, which some databases have a type for
 */
public record DataType(
        Name name,
        int size,
        int scale,
        List<String> labels,
        @Nullable DataType element) {
    /** The types. Integers have a sign. */
    public enum Name {
        BOOLEAN(Kind.BOOLEAN),
        TINYINT(Kind.INT),
        SMALLINT(Kind.INT),
        INTEGER(Kind.INT),
        BIGINT(Kind.LONG),
        DECIMAL(Kind.DECIMAL),
        REAL(Kind.FLOAT),
        DOUBLE(Kind.DOUBLE),
        /** Text in which spaces at the end mean nothing. */
        CHAR(Kind.STRING),
        VARCHAR(Kind.STRING),
        ENUM(Kind.STRING),
        UUID(Kind.STRING),
        /** JSON that keeps its spelling. */
        JSON(Kind.STRING),
        /** JSON that keeps only its meaning. */
        PARSED_JSON(Kind.STRING),
        BINARY(Kind.BINARY),
        DATE(Kind.DATE),
        TIME(Kind.TIME),
        /** A time that may be negative, or longer than a day. */
        DURATION(Kind.TIME),
        TIMESTAMP(Kind.TIMESTAMP),
        INSTANT(Kind.INSTANT),
        /** Instants of which some are known to lie before 1970 or after 2037. */
        DISTANT_INSTANT(Kind.INSTANT),
        /** A type that others lack, whose values they hold as text. */
        OTHER(Kind.STRING);

        private final Kind kind;

        Name(Kind kind) {
            this.kind = kind;
        }
    }

    public static final DataType TEXT = of(Name.VARCHAR);

    /** Months, days and a time. A database that has no such type holds its text. */
    public static final DataType INTERVAL = new DataType(Name.OTHER, 0, 0, List.of("interval"), null);

    public static DataType of(Name name) {
        return of(name, 0, Type.of(name.kind).scale());
    }

    public static DataType of(Name name, int size, int scale) {
        return new DataType(name, size, scale, List.of(), null);
    }

    public static DataType listOf(DataType element) {
        return new DataType(Name.PARSED_JSON, 0, 0, List.of(), element);
    }

    public static DataType enumOf(List<String> labels) {
        return new DataType(Name.ENUM, labels.stream().mapToInt(String::length).reduce(1, Math::max), 0, labels, null);
    }

    /** The type that holds the cells of this one. */
    public static DataType of(Type type) {
        Name name =
                switch (type.kind()) {
                    case FLAG, INT -> Name.INTEGER;
                    case LONG -> Name.BIGINT;
                    case FLOAT -> Name.REAL;
                    case STRING -> Name.VARCHAR;
                    default -> Name.valueOf(type.kind().name());
                };
        return of(name, type.precision(), type.scale());
    }

    /** The type of its cells. */
    public Type cells() {
        return new Type(name.kind, size, scale);
    }

    public Kind kind() {
        return name.kind;
    }

    public boolean is(Name... names) {
        return List.of(names).contains(name);
    }

    public boolean integer() {
        return kind() == Kind.INT || kind() == Kind.LONG;
    }
}
