package xfer.values;

import xfer.api.data.Bytes;
import xfer.api.data.Vector;

/** Takes bytes as they are. */
final class BytesParser implements Parser {
    /** A value of up to this length is copied as three whole words, since the processor would often mispredict a loop's end. */
    private static final int SHORT = 3 * Long.BYTES;

    @Override
    public void parse(byte[] in, int from, int to, Vector out, int row) {
        out.setBytes(row, in, from, to);
    }

    @Override
    public void parse(Cells cells, Vector out, int first) {
        byte[] in = cells.in;
        int[] from = cells.from;
        int[] to = cells.to;
        long[] values = out.values;
        int count = cells.count;
        long size = 0;
        for (int i = 0; i < count; i++) {
            size += to[i] - from[i];
        }
        byte[] heap = out.heap.reserve(size + SHORT);
        int at = out.heap.length;
        for (int i = 0; i < count; i++) {
            int length = to[i] - from[i];
            if (length > 0 && length <= SHORT && from[i] + SHORT <= in.length) {
                Bytes.WORD.set(heap, at, (long) Bytes.WORD.get(in, from[i]));
                Bytes.WORD.set(heap, at + Long.BYTES, (long) Bytes.WORD.get(in, from[i] + Long.BYTES));
                Bytes.WORD.set(heap, at + 2 * Long.BYTES, (long) Bytes.WORD.get(in, from[i] + 2 * Long.BYTES));
            } else if (length > 0) {
                Bytes.copy(in, from[i], heap, at, length);
            }
            values[first + i] = (long) at << Integer.SIZE | length;
            at += length;
        }
        out.heap.length = at;
    }
}
