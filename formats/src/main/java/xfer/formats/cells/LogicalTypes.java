package xfer.formats.cells;

import xfer.api.data.Kind;
import xfer.api.data.Type;

/** The types that Parquet and Avro store. */
public final class LogicalTypes {
    /** Most readers take no wider decimal. */
    private static final int MAX_DECIMAL_DIGITS = 38;

    /** No database declares a wider decimal. */
    private static final int MAX_DECLARED_DIGITS = 1000;

    /** The SQL type of a column of durations, whose cells are text. */
    public static final String DURATION = "duration";

    private LogicalTypes() {}

    /** The type of a decimal as a file declares it. */
    public static Type decimal(int precision, int scale) {
        return precision > MAX_DECLARED_DIGITS ? Type.of(Kind.DECIMAL) : Type.decimal(precision, scale);
    }

    public static Type of(Type type) {
        return switch (type.kind()) {
            case DECIMAL -> type.precision() == 0 || type.precision() > MAX_DECIMAL_DIGITS ? Type.STRING : type;
            case FLAG -> Type.of(Kind.INT);
            default -> type;
        };
    }
}
