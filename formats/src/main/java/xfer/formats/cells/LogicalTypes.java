package xfer.formats.cells;

import xfer.api.data.Kind;
import xfer.api.data.Type;

/** The types that Parquet and Avro store. */
public final class LogicalTypes {
    /** Most readers take no wider decimal. */
    private static final int MAX_DECIMAL_DIGITS = 38;

    private LogicalTypes() {}

    public static Type of(Type type) {
        return switch (type.kind()) {
            case DECIMAL -> type.precision() == 0 || type.precision() > MAX_DECIMAL_DIGITS ? Type.STRING : type;
            case FLAG -> Type.of(Kind.INT);
            default -> type;
        };
    }
}
