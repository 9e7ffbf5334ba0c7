package xfer.values;

import java.util.List;
import java.util.stream.IntStream;
import xfer.api.data.Bytes;
import xfer.api.data.Column;
import xfer.api.data.Vector;

/** Keys as bytes. Equal cells give equal bytes. */
public final class KeyCodec {
    private final boolean[] inline;
    private final int[] all;

    public KeyCodec(List<Column> columns) {
        this.inline = inline(columns);
        this.all = IntStream.range(0, inline.length).toArray();
    }

    static boolean[] inline(List<Column> columns) {
        boolean[] inline = new boolean[columns.size()];
        for (int i = 0; i < inline.length; i++) {
            inline[i] = columns.get(i).type().inline();
        }
        return inline;
    }

    public void encode(Vector[] vectors, int row, Bytes out) {
        encode(all, vectors, row, out);
    }

    public void encode(int[] columns, Vector[] vectors, int row, Bytes out) {
        for (int column : columns) {
            Vector vector = vectors[column];
            byte state = vector.states[row];
            byte[] target = out.reserve(1 + Long.BYTES);
            target[out.length++] = state;
            if (state == Vector.VALUE && inline[column]) {
                Bytes.WORD.set(target, out.length, vector.values[row]);
                out.length += Long.BYTES;
            } else if (state != Vector.NULL) {
                Bytes.WORD.set(target, out.length, (long) (vector.to(row) - vector.from(row)));
                out.length += Integer.BYTES;
                out.add(vector.heap.array, vector.from(row), vector.to(row));
            }
        }
    }
}
