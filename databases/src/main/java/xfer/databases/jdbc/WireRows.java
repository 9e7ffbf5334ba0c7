package xfer.databases.jdbc;

import java.io.IOException;
import java.util.Arrays;
import xfer.api.XferException;
import xfer.api.data.Batch;
import xfer.api.data.BatchConsumer;
import xfer.api.data.Vector;
import xfer.values.Cells;
import xfer.values.Parser;

/** Turns a protocol's rows into batches. It notes where they lie, and decodes a run of them at once, so their bytes have to stay until {@link #flush}. */
public final class WireRows {
    /** A run stays in the processor's nearest cache while its columns are read. */
    private static final int RUN_ROWS = 128;

    private static final int RUN_BYTES = 32 << 10;

    private static final byte[] NO_BYTES = {};
    private static final byte[] ALL_VALUES = new byte[RUN_ROWS];

    /** How a protocol marks its values. */
    @FunctionalInterface
    public interface Framing {
        /** Finds the next value of each row, and moves that row's cursor past it. Returns whether any is NULL. */
        boolean next(int[] cursors, int[] ends, Cells cells);
    }

    private final Framing framing;
    private final Parser[] parsers;
    private final BatchConsumer consumer;
    private final Batch batch;
    private final Cells cells = new Cells(RUN_ROWS);
    private final int[] cursors = new int[RUN_ROWS];
    private final int[] ends = new int[RUN_ROWS];

    public WireRows(Framing framing, Parser[] parsers, BatchConsumer consumer) {
        this.framing = framing;
        this.parsers = parsers;
        this.consumer = consumer;
        this.batch = new Batch(parsers.length);
    }

    /** Takes a row, from its first value to its end. */
    public void add(byte[] in, int from, int to) throws IOException {
        if (in != cells.in) {
            flush();
            cells.in = in;
        }
        int count = cells.count++;
        cursors[count] = from;
        ends[count] = to;
        if (cells.count == RUN_ROWS || cells.count == batch.room() || to - cursors[0] >= RUN_BYTES) {
            flush();
        }
    }

    public void flush() throws IOException {
        int count = cells.count;
        if (count == 0) {
            return;
        }
        int first = batch.rows;
        for (int column = 0; column < parsers.length; column++) {
            byte[] states = batch.vectors[column].states;
            System.arraycopy(ALL_VALUES, 0, states, first, count);
            if (framing.next(cursors, ends, cells)) {
                for (int i = 0; i < count; i++) {
                    states[first + i] = cells.from[i] == Cells.NONE ? Vector.NULL : Vector.VALUE;
                }
            }
            parsers[column].parse(cells, batch.vectors[column], first);
        }
        if (!Arrays.equals(cursors, 0, count, ends, 0, count)) {
            throw XferException.failed(
                    "The server sent a message that is not one row of the query. Connect to the database directly.");
        }
        cells.count = 0;
        cells.in = NO_BYTES; // a large row can go before the next one comes
        batch.rows += count;
        if (batch.full()) {
            batch.drain(consumer);
        }
    }

    public void finish() throws IOException {
        flush();
        batch.drain(consumer);
    }
}
