package xfer.databases.postgresql;

import static java.util.Objects.requireNonNull;
import static xfer.databases.postgresql.CopyDecoder.INT;

import xfer.api.XferException;
import xfer.api.data.Bytes;
import xfer.api.data.Column;
import xfer.api.data.Kind;
import xfer.api.data.Type;
import xfer.api.data.Vector;
import xfer.api.database.Selected;
import xfer.values.ListElements;
import xfer.values.Misfits;
import xfer.values.Parser;

/** Arrays as lists, which have one dimension and start at 1. */
final class PostgresArrays {
    /** The count of dimensions, a flag and the elements' type. Each dimension then has its length and its lower bound. */
    private static final int HEADER = 12;

    private PostgresArrays() {}

    /** Elements that have no binary decoder are text. So are those of JSON, since a list would not tell its null from NULL. */
    static Selected list(Selected array, Selected element) {
        String sqlType = element.column().sqlType();
        boolean binary = element.expression().equals(element.reference()) && !sqlType.matches("jsonb?");
        Type type = !binary
                ? Type.STRING
                : sqlType.equals("uuid") ? Type.UUID : element.column().type();
        return new Selected(
                array.column().as(Type.packedList(type)),
                array.reference(),
                // Cast one by one, addresses would gain a netmask.
                array.reference() + (binary ? "" : sqlType.equals("inet") ? "::text::text[]" : "::text[]"));
    }

    /** The condition for the arrays that {@link #decoder} refuses. */
    static String misfit(Selected list) {
        Type element = requireNonNull(list.column().type().element());
        String values =
                switch (element.kind()) {
                    case DATE -> " OR @::date[] && '{infinity,-infinity}'";
                    case TIME -> " OR @::time[] && '{24:00}'";
                    case TIMESTAMP -> " OR '-infinity' = ANY (@::timestamp[]) OR '294000-01-01' < ANY (@::timestamp[])";
                    case INSTANT ->
                        " OR '-infinity' = ANY (@::timestamptz[]) OR '294000-01-01' < ANY (@::timestamptz[])";
                    case DECIMAL -> element.precision() > 0 ? " OR @::numeric[] && '{NaN}'" : "";
                    default -> "";
                };
        return ("array_ndims(@) > 1 OR array_lower(@, 1) <> 1" + values).replace("@", list.reference());
    }

    static Parser decoder(String column, Type type) {
        Parser decoder = CopyDecoder.decoder(new Column(column, type, type.equals(Type.UUID) ? "uuid" : ""));
        Vector element = new Vector(1, new Bytes(64));
        boolean inline = type.inline();
        // A decimal with no declared digits is stored as text, which can spell NaN.
        boolean strict = type.kind() != Kind.DECIMAL || type.precision() > 0;
        return (in, from, to, out, row) -> {
            int dimensions = (int) INT.get(in, from);
            if (dimensions > 1) {
                throw refusal(column, "of " + dimensions + " dimensions");
            }
            if (dimensions == 1 && (int) INT.get(in, from + HEADER + Integer.BYTES) != 1) {
                throw refusal(column, "that does not start at 1");
            }
            int start = out.heap.length;
            ListElements.startPacked(out.heap);
            for (int at = from + HEADER + 2 * Integer.BYTES * dimensions; at < to; ) {
                int length = (int) INT.get(in, at);
                at += Integer.BYTES;
                element.heap.clear();
                if (length < 0) {
                    element.setNull(0);
                } else {
                    decoder.parse(in, at, at + length, element, 0);
                    at += length;
                }
                if (strict && element.states[0] == Vector.VERBATIM) {
                    throw refusal(column, "with " + element.text(0) + " in it");
                }
                ListElements.pack(element, 0, inline, out.heap);
            }
            out.setTail(row, start);
        };
    }

    private static XferException refusal(String column, String what) {
        return Misfits.inColumn(column, "an array " + what, "a list cannot hold")
                .retrying(XferException.Retry.CHECKING_LISTS);
    }
}
