package xfer.values;

import static java.util.Objects.requireNonNullElse;

import xfer.api.XferException;
import xfer.api.data.BadValue;
import xfer.api.data.Column;
import xfer.api.data.Kind;
import xfer.api.data.Type;

/** The sentences for a value that its column cannot hold. */
public final class Misfits {
    private Misfits() {}

    /** The sentence for a record of a load that has this value for this column. */
    public static String inRecord(BadValue fault, String column, String shown) {
        return "column " + column + " holds " + shown + ", which " + fault.reason()
                + (fault.roundable() ? "; pass --round to load the nearest value." : ".");
    }

    /** The failure of an import whose column has a value that the output cannot hold. */
    public static XferException inColumn(String column, String shown, String reason) {
        return XferException.failed("Column " + column + " holds " + shown + ", which " + reason
                + ". Pass --map-column-java " + column + "=String to carry it as text.");
    }

    /** The failure of an import whose subject, such as "Column id", has a NULL that the table forbids. */
    public static XferException nullInRequired(String subject) {
        return XferException.failed(
                subject
                        + " holds NULL, but the table requires a value there. Leave such rows out with --where, or load a table that allows NULL.");
    }

    /** A type does not say what is inside a map or a struct, so a typed file could not get it back as it was. */
    public static void requireFlat(Column column, String format) {
        Type value = requireNonNullElse(column.type().element(), column.type());
        if (value.json() && !value.equals(Type.JSON)) {
            throw XferException.failed(
                    "Column " + column.name() + " is a " + column.type() + ", which xfer reads but does not write to "
                            + format + ". Rewrite these files with the program that made them.");
        }
    }

    static XferException inColumn(Column column, String shown, BadValue fault) {
        return column.kind() == Kind.BINARY
                ? XferException.failed("Column " + column.name() + " holds " + shown + ", which " + fault.reason()
                        + ". Leave it out of --map-column-java to carry it as bytes.")
                : inColumn(column.name(), shown, fault.reason());
    }
}
