package xfer.values.rows;

import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import xfer.api.data.Batch;
import xfer.api.data.BatchConsumer;
import xfer.api.data.Bytes;
import xfer.api.data.Column;
import xfer.api.data.Vector;

/**
 * Rows as runs of bytes, for scratch files. A row is its length, then each cell's state and its number or its length, then the bytes of
 * its texts. Whole batches are packed and unpacked a column at a time, which is twice as fast as a row at a time. Serves one thread.
 */
final class PackedRows {
    private static final VarHandle INT = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

    /** The most that is unpacked into a batch at once, unless one row is longer. */
    private static final int SPAN = 128 << 10;

    private final boolean[] inline;

    /** Where each cell is in a row, and last where its texts start. */
    private final int[] offsets;

    private final Bytes packed = new Bytes(0);
    private int[] starts = new int[1];
    private int[] cursors = new int[0];

    PackedRows(List<Column> columns) {
        this.inline = new boolean[columns.size()];
        this.offsets = new int[columns.size() + 1];
        offsets[0] = Integer.BYTES;
        for (int i = 0; i < inline.length; i++) {
            inline[i] = columns.get(i).type().inline();
            offsets[i + 1] = offsets[i] + 1 + (inline[i] ? Long.BYTES : Integer.BYTES);
        }
    }

    private void makeRoom(int rows) {
        if (cursors.length < rows) {
            starts = new int[rows + 1];
            cursors = new int[rows];
        }
    }

    /** The one state in which a column's cell is a number, if it has such cells. Every other cell is NULL or text. */
    private byte numberState(int column) {
        return inline[column] ? Vector.VALUE : Vector.NULL;
    }

    private boolean hasText(int column, byte[] states, int rows) {
        int seen = 0;
        for (int row = 0; row < rows; row++) {
            seen |= states[row];
        }
        return !inline[column] || (seen & Vector.VERBATIM) != 0;
    }

    /** Packs the batch's rows, which {@link #copy} then hands out. */
    void pack(Batch batch) {
        int rows = batch.rows;
        makeRoom(rows);
        int[] start = starts;
        int[] cursor = cursors;
        int[] texts = IntStream.range(0, inline.length)
                .filter(column -> hasText(column, batch.vectors[column].states, rows))
                .toArray();
        Arrays.fill(cursor, 0, rows, 0);
        for (int column : texts) {
            byte[] states = batch.vectors[column].states;
            long[] values = batch.vectors[column].values;
            byte number = numberState(column);
            for (int row = 0; row < rows; row++) {
                cursor[row] += states[row] == Vector.NULL || states[row] == number ? 0 : (int) values[row];
            }
        }
        int fixed = offsets[inline.length];
        long length = 0;
        for (int row = 0; row < rows; row++) {
            start[row] = (int) length;
            length += fixed + (long) cursor[row];
            cursor[row] = start[row] + fixed;
        }
        packed.clear();
        byte[] out = packed.reserve(length + Long.BYTES);
        start[rows] = (int) length;
        // The texts go first, since copying one may spoil a few bytes after it.
        for (int column : texts) {
            packTexts(batch.vectors[column], rows, numberState(column));
        }
        for (int column = 0; column < inline.length; column++) {
            packCells(batch.vectors[column], rows, column, out);
        }
        for (int row = 0; row < rows; row++) {
            INT.set(out, start[row], start[row + 1] - start[row]);
        }
    }

    private void packTexts(Vector vector, int rows, byte number) {
        int[] cursor = cursors;
        for (int row = 0; row < rows; row++) {
            if (vector.states[row] != Vector.NULL && vector.states[row] != number) {
                packed.length = cursor[row];
                packed.add(vector.heap.array, vector.from(row), vector.to(row));
                cursor[row] = packed.length;
            }
        }
    }

    private void packCells(Vector vector, int rows, int column, byte[] out) {
        int[] start = starts;
        byte[] states = vector.states;
        long[] values = vector.values;
        int offset = offsets[column];
        boolean wide = inline[column];
        for (int row = 0; row < rows; row++) {
            int at = start[row] + offset;
            out[at] = states[row];
            if (wide) {
                Bytes.WORD.set(out, at + 1, values[row]);
            } else {
                INT.set(out, at + 1, (int) values[row]);
            }
        }
    }

    /** Forgets the batch that was packed last. */
    void release() {
        packed.shrink();
    }

    /** Appends a row of the batch that was packed last, and returns its length. */
    int copy(int row, Bytes out) {
        out.add(packed.array, starts[row], starts[row + 1]);
        return starts[row + 1] - starts[row];
    }

    /** Adds packed rows to a batch of the usual capacity, which it hands over whenever it is full. */
    void unpack(byte[] in, int length, Batch batch, BatchConsumer consumer) throws IOException {
        int capacity = Batch.capacity(inline.length);
        makeRoom(capacity);
        for (int at = 0; at < length; ) {
            int from = at;
            int shift = batch.heap.length - from;
            int end = batch.rows;
            for (; at < length && end < capacity && at - from < SPAN; end++) {
                starts[end] = at;
                cursors[end] = at + shift + offsets[inline.length];
                at += (int) INT.get(in, at);
            }
            batch.heap.add(in, from, at);
            for (int column = 0; column < inline.length; column++) {
                unpackCells(in, batch.vectors[column], batch.rows, end, column);
            }
            batch.rows = end;
            if (batch.full()) {
                batch.drain(consumer);
            }
        }
    }

    private void unpackCells(byte[] in, Vector vector, int from, int to, int column) {
        int[] start = starts;
        int[] cursor = cursors;
        byte[] states = vector.states;
        long[] values = vector.values;
        int offset = offsets[column];
        boolean wide = inline[column];
        byte number = numberState(column);
        for (int row = from; row < to; row++) {
            int at = start[row] + offset;
            byte state = in[at];
            long value = wide ? (long) Bytes.WORD.get(in, at + 1) : (int) INT.get(in, at + 1);
            states[row] = state;
            if (state == number || state == Vector.NULL) {
                values[row] = value;
            } else {
                values[row] = (long) cursor[row] << Integer.SIZE | (int) value;
                cursor[row] += (int) value;
            }
        }
    }
}
