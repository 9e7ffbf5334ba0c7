package xfer.values;

import java.util.List;
import xfer.api.data.Bytes;
import xfer.api.data.Column;
import xfer.api.data.Kind;
import xfer.api.data.Type;
import xfer.api.data.Vector;

/** Hashes of cells and rows. Marks store them, so the functions must never change. */
public final class RowHash {
    private static final long NULL = 0x9e3779b97f4a7c15L;

    private final Kind[] kinds;
    private final boolean[] inline;
    private final boolean[] json;

    public RowHash(List<Column> columns) {
        this.kinds = columns.stream().map(Column::kind).toArray(Kind[]::new);
        this.inline = KeyCodec.inline(columns);
        this.json = new boolean[columns.size()];
        for (int column = 0; column < json.length; column++) {
            json[column] = columns.get(column).type().equals(Type.JSON);
        }
    }

    /** A bijection that spreads every bit over the word. */
    public static long mix(long value) {
        value = (value ^ value >>> 32) * 0xd6e8feb86659fd93L;
        value = (value ^ value >>> 32) * 0xd6e8feb86659fd93L;
        return value ^ value >>> 32;
    }

    public static long of(byte[] in, int from, int to) {
        long hash = mix(NULL + to - from);
        for (; from + Long.BYTES <= to; from += Long.BYTES) {
            hash = mix(hash + (long) Bytes.WORD.get(in, from));
        }
        long tail = 0;
        for (; from < to; from++) {
            tail = tail << Byte.SIZE | (in[from] & 0xff);
        }
        return mix(hash + tail);
    }

    public long cell(int column, Vector vector, int row) {
        if (vector.states[row] == Vector.NULL) {
            return NULL;
        }
        if (json[column] && !JsonCells.isLine(vector.heap.array, vector.from(row), vector.to(row))) {
            // JSON Lines holds the same value on one line.
            Bytes line = new Bytes(0);
            JsonCells.line(vector.heap.array, vector.from(row), vector.to(row), line);
            return of(line.array, 0, line.length);
        }
        if (vector.states[row] == Vector.VERBATIM || !inline[column]) {
            return of(vector.heap.array, vector.from(row), vector.to(row));
        }
        long value = vector.values[row];
        // NaN has many bit patterns, and text keeps none of them.
        return mix(1
                + (kinds[column] == Kind.DOUBLE
                        ? Double.doubleToLongBits(Double.longBitsToDouble(value))
                        : kinds[column] == Kind.FLOAT
                                ? Float.floatToIntBits(Float.intBitsToFloat((int) value))
                                : value));
    }

    public long row(int[] columns, Vector[] vectors, int row) {
        long hash = 0;
        for (int column : columns) {
            hash = mix(hash * 31 + cell(column, vectors[column], row));
        }
        return hash;
    }
}
