package xfer.api.data;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A column's type.
 *
 * @param precision a decimal's digits or a string's most characters; 0 if undeclared
 * @param scale digits after the point, of a decimal or of a time's seconds
 * @param shape what a string spells; null if it is any text
 */
public record Type(
        Kind kind, int precision, int scale, @Nullable Shape shape) {
    public static final int MAX_INLINE_DIGITS = 18;
    public static final int MICRO_DIGITS = 6;
    public static final Type STRING = of(Kind.STRING);
    public static final Type JSON = shaped(Shape.Form.JSON, null);
    public static final Type UUID = shaped(Shape.Form.UUID, null);
    public static final Type MAP = shaped(Shape.Form.MAP, null);
    public static final Type STRUCT = shaped(Shape.Form.STRUCT, null);

    public Type(Kind kind, int precision, int scale) {
        this(kind, precision, scale, null);
    }

    public static Type of(Kind kind) {
        boolean timed = kind == Kind.TIME || kind == Kind.TIMESTAMP || kind == Kind.INSTANT;
        return new Type(kind, 0, timed ? MICRO_DIGITS : 0);
    }

    /** A scale outside the digits, which some servers allow, counts as undeclared. */
    public static Type decimal(int precision, int scale) {
        return scale < 0 || scale > precision ? of(Kind.DECIMAL) : new Type(Kind.DECIMAL, precision, scale);
    }

    public static Type list(Type element) {
        return shaped(Shape.Form.LIST, element);
    }

    public static Type packedList(Type element) {
        return shaped(Shape.Form.PACKED_LIST, element);
    }

    private static Type shaped(Shape.Form form, @Nullable Type element) {
        return new Type(Kind.STRING, 0, 0, new Shape(form, element));
    }

    /** The type of a list's elements, or null if this is no list. */
    public @Nullable Type element() {
        return shape == null ? null : shape.element();
    }

    /** Whether a cell is JSON text, as that of a list, a map or a struct is too. */
    public boolean json() {
        return shape != null && shape.form() != Shape.Form.UUID && !packed();
    }

    public boolean packed() {
        return shape != null && shape.form() == Shape.Form.PACKED_LIST;
    }

    /** The same cells, with nothing known about their text. */
    public Type plain() {
        return new Type(kind, precision, scale);
    }

    /** Whether a value fits a long; if not, it is a run of bytes. */
    public boolean inline() {
        return kind == Kind.DECIMAL
                ? precision > 0 && precision <= MAX_INLINE_DIGITS
                : kind != Kind.STRING && kind != Kind.BINARY;
    }

    public boolean floating() {
        return kind == Kind.FLOAT || kind == Kind.DOUBLE;
    }

    /** The number that a cell of a floating type holds. */
    public double floatValue(long bits) {
        return kind == Kind.FLOAT ? Float.intBitsToFloat((int) bits) : Double.longBitsToDouble(bits);
    }

    public boolean integer() {
        return kind == Kind.INT
                || kind == Kind.LONG
                || kind == Kind.FLAG
                || (kind == Kind.DECIMAL && precision > 0 && scale == 0);
    }

    @Override
    public String toString() {
        String name = shape != null ? shape.toString() : kind.name().toLowerCase(Locale.ROOT);
        return kind == Kind.DECIMAL && precision > 0 ? name + "(" + precision + "," + scale + ")" : name;
    }
}
