package xfer.engine.schemas;

import static java.util.Objects.requireNonNullElse;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import xfer.api.XferException;
import xfer.api.data.Kind;
import xfer.api.data.Type;

/** The Java types by which Sqoop knows columns, and decimal(p,s). */
final class JavaTypes {
    private static final Pattern DECIMAL =
            Pattern.compile("(?i)(?:decimal|numeric) *\\( *(\\d{1,4}) *(?:, *(\\d{1,4}) *)?\\)");

    /** Parquet and Avro would store a wider decimal as text. */
    private static final int MAX_DIGITS = 38;

    private JavaTypes() {}

    static Optional<Type> of(String simpleName) {
        Matcher decimal = DECIMAL.matcher(simpleName);
        if (decimal.matches()) {
            int precision = Integer.parseInt(decimal.group(1));
            int scale = Integer.parseInt(requireNonNullElse(decimal.group(2), "0"));
            if (precision < 1 || precision > MAX_DIGITS || scale > precision) {
                throw XferException.usage("--map-column-java has no type " + simpleName + ". A decimal has from 1 to "
                        + MAX_DIGITS + " digits, counting those after the point, as in decimal(38,9).");
            }
            return Optional.of(Type.decimal(precision, scale));
        }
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
