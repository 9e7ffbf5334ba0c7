package xfer.databases.jdbc;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.List;
import xfer.api.data.Bytes;
import xfer.api.data.Column;
import xfer.api.data.Kind;
import xfer.api.data.Type;
import xfer.api.data.Vector;
import xfer.values.Digits;
import xfer.values.Printer;

/** Cells as text with backslash escapes, which COPY, LOAD DATA and PostgreSQL's arrays all read. */
public final class EscapedText implements RowEncoder {
    private static final byte[] NULL = {'\\', 'N'};

    private final Type[] types;
    private final Printer[] printers;
    private final byte[] hexPrefix;
    /** For each byte, what follows the backslash that replaces it, or 0 if it stands for itself. */
    private final byte[] escapes = new byte[256];

    /** The escapes come in pairs: a character, then what follows the backslash. */
    public EscapedText(List<Column> columns, Printer instants, String hexPrefix, String escapePairs) {
        this.types = columns.stream().map(Column::type).toArray(Type[]::new);
        this.printers = columns.stream()
                .map(column -> Literals.printer(column.type(), instants))
                .toArray(Printer[]::new);
        this.hexPrefix = hexPrefix.getBytes(US_ASCII);
        for (int i = 0; i < escapePairs.length(); i += 2) {
            escapes[escapePairs.charAt(i)] = (byte) escapePairs.charAt(i + 1);
        }
    }

    /** Tabs between fields, and a line feed after each row. */
    public static EscapedText tabbed(List<Column> columns, Printer instants, String hexPrefix) {
        return new EscapedText(columns, instants, hexPrefix, "\\\\\tt\nn\rr");
    }

    @Override
    public void append(Vector[] vectors, int row, Bytes out) {
        for (int column = 0; column < vectors.length; column++) {
            if (vectors[column].states[row] == Vector.NULL) {
                out.add(NULL);
            } else {
                appendCell(column, vectors[column], row, out);
            }
            out.add(column == vectors.length - 1 ? '\n' : '\t');
        }
    }

    public void appendCell(int column, Vector vector, int row, Bytes out) {
        boolean plain = vector.states[row] == Vector.VALUE;
        if (plain && types[column].inline()) {
            out.length = printers[column].print(vector.values[row], out.reserve(Printer.MAX_BYTES), out.length);
            return;
        }
        byte[] in = vector.heap.array;
        int from = vector.from(row);
        int to = vector.to(row);
        byte[] target = out.reserve(2L * (to - from) + hexPrefix.length);
        int at = out.length;
        if (plain && types[column].kind() == Kind.BINARY) {
            at = Digits.copy(hexPrefix, target, at);
            for (int i = from; i < to; i++) {
                at = Digits.hex(in[i], target, at);
            }
        } else {
            for (int i = from; i < to; i++) {
                byte escape = escapes[in[i] & 0xff];
                if (escape != 0) {
                    target[at++] = '\\';
                }
                target[at++] = escape != 0 ? escape : in[i];
            }
        }
        out.length = at;
    }
}
