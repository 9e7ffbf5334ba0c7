package xfer.databases.jdbc;

import java.time.ZoneOffset;
import xfer.api.data.Kind;
import xfer.api.data.Type;
import xfer.values.Digits;
import xfer.values.Printer;

/** A cell as the text that databases read: booleans as digits, floats exactly, and instants in a given way. */
public final class Literals {
    private Literals() {}

    public static Printer printer(Type type, Printer instants) {
        Printer doubles = Printer.of(Type.of(Kind.DOUBLE), ZoneOffset.UTC);
        Printer usual = Printer.of(type, ZoneOffset.UTC);
        return switch (type.kind()) {
            case BOOLEAN, FLAG -> Digits::integer;
            // A server may read a float's shortest digits as a double, and find the largest float out of range.
            case FLOAT ->
                (value, out, at) ->
                        doubles.print(Double.doubleToRawLongBits(Float.intBitsToFloat((int) value)), out, at);
            case TIMESTAMP ->
                (value, out, at) -> {
                    int end = usual.print(value, out, at);
                    return out[end - 2] == '.' && out[end - 1] == '0' ? end - 2 : end;
                };
            case INSTANT -> instants;
            default -> usual;
        };
    }
}
