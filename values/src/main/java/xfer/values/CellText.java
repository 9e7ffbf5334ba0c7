package xfer.values;

import static java.util.stream.Collectors.joining;

import java.time.ZoneId;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import xfer.api.data.BadValue;
import xfer.api.data.Batch;
import xfer.api.data.Bytes;
import xfer.api.data.Column;
import xfer.api.data.Kind;
import xfer.api.data.Type;
import xfer.api.data.Vector;

/** Any cell of one column as text, for the paths that treat all types alike. Serves one thread. */
public final class CellText {
    private final Printer printer;
    private final boolean inline;
    private final boolean binary;

    public CellText(Type type, ZoneId zone) {
        this(type, Printer.of(type, zone));
    }

    public CellText(Type type, Printer printer) {
        this.printer = printer;
        this.inline = type.inline();
        this.binary = type.kind() == Kind.BINARY;
    }

    /** Appends a cell that is not NULL. Binary values are hex pairs with spaces between them. */
    public void append(Vector vector, int row, Bytes out) {
        boolean plain = vector.states[row] == Vector.VALUE;
        if (plain && inline) {
            out.length = printer.print(vector.values[row], out.reserve(Printer.MAX_BYTES), out.length);
        } else if (plain && binary) {
            hex(vector.heap.array, vector.from(row), vector.to(row), out);
        } else {
            out.add(vector.heap.array, vector.from(row), vector.to(row));
        }
    }

    public @Nullable String text(Vector vector, int row) {
        if (vector.states[row] == Vector.NULL) {
            return null;
        }
        if (vector.states[row] != Vector.VALUE || !(inline || binary)) {
            return vector.text(row);
        }
        Bytes out = new Bytes(Printer.MAX_BYTES);
        append(vector, row, out);
        return out.toString();
    }

    /** Some cells of a row, for a message: id="7", name=NULL. */
    public static String of(List<Column> columns, int[] shown, Batch batch, int row, ZoneId zone) {
        return IntStream.of(shown)
                .mapToObj(column ->
                        columns.get(column).name() + "=" + shown(columns.get(column), batch.vectors[column], row, zone))
                .collect(joining(", "));
    }

    /** A cell as a message shows it. */
    public static String shown(Column column, Vector cells, int row, ZoneId zone) {
        String text = new CellText(column.type(), zone).text(cells, row);
        return text == null ? "NULL" : BadValue.show(text);
    }

    public static void hex(byte[] in, int from, int to, Bytes out) {
        byte[] target = out.reserve(3L * (to - from));
        int at = out.length;
        for (int i = from; i < to; i++) {
            at = Digits.hex(in[i], target, at);
            target[at++] = ' ';
        }
        out.length = to > from ? at - 1 : at;
    }
}
