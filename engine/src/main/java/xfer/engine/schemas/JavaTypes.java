package xfer.engine.schemas;

import java.util.Optional;
import xfer.api.data.Kind;
import xfer.api.data.Type;

/** The Java types by which Sqoop knows columns. */
final class JavaTypes {
    private JavaTypes() {}

    static Optional<Type> of(String simpleName) {
        return Optional.ofNullable(
                        switch (simpleName) {
                            case "String", "ClobRef" -> Kind.STRING;
                            case "Integer" -> Kind.INT;
                            case "Long" -> Kind.LONG;
                            case "Float" -> Kind.FLOAT;
                            case "Double" -> Kind.DOUBLE;
                            case "Boolean" -> Kind.BOOLEAN;
                            case "BigDecimal" -> Kind.DECIMAL;
                            case "Date" -> Kind.DATE;
                            case "Time" -> Kind.TIME;
                            case "Timestamp" -> Kind.TIMESTAMP;
                            case "BytesWritable", "BlobRef" -> Kind.BINARY;
                            default -> null;
                        })
                .map(Type::of);
    }
}
