package xfer.values;

import xfer.api.data.Column;
import xfer.api.data.Kind;
import xfer.api.data.Type;

/** The changes of a column's type that change none of its values. */
public final class Widening {
    private Widening() {}

    /** Whether the types differ, and the later one holds every value of the earlier. */
    public static boolean between(Column before, Column now) {
        // A typed format keeps a decimal with no declared digits as exact text.
        boolean bareDecimal = now.type().equals(Type.STRING) && now.sqlType().matches("numeric|decimal|number");
        return !before.toString().equals(now.toString())
                && widens(before.type(), bareDecimal ? Type.of(Kind.DECIMAL) : now.type());
    }

    private static boolean widens(Type from, Type to) {
        Type fromElement = from.element();
        Type toElement = to.element();
        if (fromElement != null && toElement != null) {
            return widens(fromElement, toElement);
        }
        return switch (to.kind()) {
            case LONG -> from.kind() == Kind.INT;
            case DOUBLE -> from.kind() == Kind.FLOAT;
            case DECIMAL -> {
                int digits = wholeDigits(from);
                yield digits >= 0 && (to.precision() == 0 || (to.scale() >= from.scale() && wholeDigits(to) >= digits));
            }
            default -> false;
        };
    }

    /** The most digits before the point, or -1 if the type is no exact number with a limit. */
    private static int wholeDigits(Type type) {
        return switch (type.kind()) {
            case INT -> 10;
            case LONG -> 19;
            case DECIMAL -> type.precision() == 0 ? -1 : type.precision() - type.scale();
            default -> -1;
        };
    }
}
