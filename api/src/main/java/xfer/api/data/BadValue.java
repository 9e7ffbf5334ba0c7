package xfer.api.data;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.util.HexFormat;

/** A value does not fit a type. Whoever knows its column and record adds those to the message. */
public final class BadValue extends RuntimeException {
    private static final long serialVersionUID = 1;
    private static final int SHOWN = 80;

    private final boolean roundable;

    /** The reason completes a sentence that starts with the value, as "is not a date" does. */
    public BadValue(String reason) {
        this(reason, false);
    }

    BadValue(String reason, boolean roundable) {
        super(reason, null, false, false);
        this.roundable = roundable;
    }

    /** Whether the type could hold the value if it were rounded. */
    public boolean roundable() {
        return roundable;
    }

    /** Reports this fault for a larger value, such as an array, that holds the bad one. */
    public BadValue inside(String part) {
        return new BadValue("has " + show(part) + " in it, which " + reason(), roundable);
    }

    public String reason() {
        return requireNonNull(getMessage());
    }

    /** A value as an error message shows it: quoted, on one line, and cut short. */
    public static String show(byte[] in, int from, int to) {
        return show(new String(in, from, Math.min(to - from, 4 * SHOWN + 4), UTF_8));
    }

    public static String show(String value) {
        StringBuilder shown = new StringBuilder("\"");
        value.codePoints()
                .limit(SHOWN)
                .forEach(c -> shown.append(
                        switch (c) {
                            case '\n' -> "\\n";
                            case '\r' -> "\\r";
                            case '\t' -> "\\t";
                            default ->
                                Character.isISOControl(c)
                                        ? "\\x" + HexFormat.of().toHexDigits((byte) c)
                                        : Character.toString(c);
                        }));
        return shown + (value.codePointCount(0, value.length()) > SHOWN ? "...\"" : "\"");
    }
}
