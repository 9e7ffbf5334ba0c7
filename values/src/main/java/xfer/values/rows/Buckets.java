package xfer.values.rows;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import xfer.api.data.Batch;
import xfer.api.data.BatchConsumer;
import xfer.api.data.Bytes;
import xfer.api.data.Column;

/** Sorts rows into numbered buckets, and keeps their order within each. What outgrows its memory waits in a scratch file. */
public final class Buckets implements Closeable {
    private final List<Column> columns;
    private final PackedRows packed;
    private final Scratch scratch;
    private final long memory;
    private final List<Bytes> waiting = new ArrayList<>();

    private @Nullable Spill spill;
    private long held;

    public Buckets(List<Column> columns, Scratch scratch, long memory) {
        this.columns = columns;
        this.packed = new PackedRows(columns);

        this.scratch = scratch;
        this.memory = memory;
    }

    /** Adds each row to the bucket that the array has for it. */
    public void add(Batch batch, int[] buckets) throws IOException {
        packed.pack(batch);
        for (int row = 0; row < batch.rows; row++) {
            held += packed.copy(row, bucket(buckets[row]));
        }
        packed.release();
        if (held > memory) {
            spill();
        }
    }

    private Bytes bucket(int bucket) {
        while (waiting.size() <= bucket) {
            waiting.add(new Bytes(0));
        }
        return waiting.get(bucket);
    }

    private Spill spill() throws IOException {
        Spill file = spill != null ? spill : new Spill(scratch, columns);
        spill = file;
        for (int bucket = 0; bucket < waiting.size(); bucket++) {
            Bytes rows = waiting.get(bucket);
            if (rows.length > 0) {
                file.accept(bucket, rows.array, rows.length);
            }
            // A buffer that was well used is likely to be so again. Keeping the others would let memory grow.
            if (2L * rows.length < rows.array.length && rows.array.length > 0) {
                waiting.set(bucket, new Bytes(0));
            }
            rows.clear();
        }
        held = 0;
        return file;
    }

    /** Moves all rows to the scratch file, whose parts are the buckets. The caller has to close that. */
    public Spill seal() throws IOException {
        Spill file = spill();
        file.seal();
        waiting.clear();
        spill = null;
        return file;
    }

    /** Whether some of the bucket's rows are in the scratch file.  */
    public boolean spilled(int bucket) {
        return spill != null && spill.holds(bucket);
    }

    /** Takes out the rows of a bucket that has not been spilled. */
    public void drain(int bucket, BatchConsumer out) throws IOException {
        Batch batch = new Batch(columns.size());
        Bytes rows = bucket(bucket);
        packed.unpack(rows.array, rows.length, batch, out);
        batch.drain(out);
        held -= rows.length;
        waiting.set(bucket, new Bytes(0));
    }

    @Override
    public void close() throws IOException {
        if (spill != null) {
            spill.close();
        }
    }
}
