package xfer.databases.jdbc;

import java.util.Iterator;
import xfer.api.data.Bytes;
import xfer.api.data.Vector;
import xfer.api.database.Segment;
import xfer.values.process.BufferStream;

/** Rows as a stream that a driver pulls from. They are encoded a buffer at a time, while the server works on the last. */
public final class EncodedRows extends BufferStream {
    private static final int BUFFER = 64 << 10;

    private final Iterator<Segment.Slice> slices;
    private final RowEncoder encoder;
    private final Bytes buffer = new Bytes(BUFFER + 4096);
    private Vector[] vectors = new Vector[0];
    private int row;
    private int end;
    private int taken;
    private int handedOut;

    public EncodedRows(Segment rows, RowEncoder encoder) {
        this.slices = rows.slices().iterator();
        this.encoder = encoder;
    }

    /** The next buffer, which is empty after the last row. */
    public Bytes next() {
        buffer.clear();
        taken = 0;
        int count = 0;
        for (; buffer.length < BUFFER && (row < end || slices.hasNext()); count++) {
            if (row == end) {
                Segment.Slice slice = slices.next();
                vectors = slice.vectors();
                row = slice.from();
                end = slice.to();
            }
            encoder.append(vectors, row++, buffer);
        }
        handedOut += count;
        return buffer;
    }

    /** How many rows the buffers so far have held. One whose encoding failed does not count. */
    public int handedOut() {
        return handedOut;
    }

    @Override
    public int read(byte[] into, int offset, int length) {
        if (taken == buffer.length && next().length == 0) {
            return -1;
        }
        int count = Math.min(length, buffer.length - taken);
        System.arraycopy(buffer.array, taken, into, offset, count);
        taken += count;
        return count;
    }
}
