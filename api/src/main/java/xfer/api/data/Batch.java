package xfer.api.data;

import java.io.IOException;
import java.util.Arrays;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** Reusable columns of rows, bounded in bytes so that it stays in the processor's cache whatever the table's shape. */
public final class Batch {
    private static final int BUDGET = 128 << 10;
    private static final int CELL_BYTES = Long.BYTES + 1;

    public final Vector[] vectors;
    public final Bytes heap;
    public int rows;

    /** Where its rows came from. A batch that has one is not reused, so a consumer may keep it. */
    public @Nullable Origin origin;

    private final int capacity;

    public Batch(int columns) {
        this(columns, capacity(columns), new Bytes(4096));
    }

    public Batch(int columns, int capacity, Bytes heap) {
        this.capacity = capacity;
        this.heap = heap;
        this.vectors = new Vector[columns];
        Arrays.setAll(vectors, i -> new Vector(capacity, heap));
    }

    private Batch(Batch whole, int columns) {
        this.capacity = whole.capacity;
        this.heap = whole.heap;
        this.vectors = new Vector[columns];
        this.rows = whole.rows;
        this.origin = whole.origin;
        Arrays.setAll(vectors, i -> i < whole.vectors.length ? whole.vectors[i] : new Vector(capacity, heap));
    }

    /** The same cells, with columns dropped or added at the end. */
    public Batch resized(int columns) {
        return new Batch(this, columns);
    }

    /** Some of the rows, in a batch that shares this one's heap. */
    public Batch slice(int from, int to) {
        return slice(from, to, heap);
    }

    /** The rows in a batch of their own, which outlasts this one's reuse. */
    public Batch copy() {
        Bytes own = new Bytes(0);
        own.array = Arrays.copyOf(heap.array, heap.length + Long.BYTES);
        own.length = heap.length;
        return slice(0, rows, own);
    }

    private Batch slice(int from, int to, Bytes cells) {
        Batch slice = new Batch(vectors.length, to - from, cells);
        slice.rows = to - from;
        for (int column = 0; column < vectors.length; column++) {
            System.arraycopy(vectors[column].states, from, slice.vectors[column].states, 0, slice.rows);
            System.arraycopy(vectors[column].values, from, slice.vectors[column].values, 0, slice.rows);
            slice.vectors[column].rounded = vectors[column].rounded;
            vectors[column].rounded = 0;
        }
        return slice;
    }

    /** Drops the rows that fail the test, which sees each once, in order, by its old index. */
    public void retain(IntPredicate wanted) {
        int kept = 0;
        for (int row = 0; row < rows; row++) {
            if (wanted.test(row)) {
                for (int column = 0; kept < row && column < vectors.length; column++) {
                    vectors[column].states[kept] = vectors[column].states[row];
                    vectors[column].values[kept] = vectors[column].values[row];
                }
                kept++;
            }
        }
        rows = kept;
    }

    /** The most rows of a batch with so many columns. */
    public static int capacity(int columns) {
        return Math.max(64, Math.min(2048, BUDGET / CELL_BYTES / Math.max(1, columns)));
    }

    /** How many values were rounded since the last call. */
    public long takeRounded() {
        long rounded = 0;
        for (Vector vector : vectors) {
            rounded += vector.rounded;
            vector.rounded = 0;
        }
        return rounded;
    }

    /** How many more rows it can take. */
    public int room() {
        return capacity - rows;
    }

    public boolean full() {
        return rows == capacity || heap.length >= BUDGET;
    }

    public long memory() {
        return (long) capacity * vectors.length * CELL_BYTES + heap.array.length;
    }

    /** Counts the row that was just filled in, and hands a full batch over. */
    public void endRow(BatchConsumer consumer) throws IOException {
        rows++;
        if (full()) {
            drain(consumer);
        }
    }

    public void drain(BatchConsumer consumer) throws IOException {
        if (rows > 0) {
            consumer.accept(this);
        }
        rows = 0;
        heap.clear();
    }
}
