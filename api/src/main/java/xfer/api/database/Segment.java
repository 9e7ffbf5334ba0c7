package xfer.api.database;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import xfer.api.data.Batch;
import xfer.api.data.Vector;

/** The rows that go to a database at once, which may span several batches. */
public record Segment(List<Slice> slices) {
    /** Some consecutive rows of one batch. */
    public record Slice(Batch batch, int from, int to) {
        public Vector[] vectors() {
            return batch.vectors;
        }
    }

    /** Takes one row. */
    @FunctionalInterface
    public interface Visitor {
        void visit(Vector[] vectors, int row) throws SQLException;
    }

    public static Segment of(List<Batch> batches) {
        return new Segment(batches.stream()
                .map(batch -> new Slice(batch, 0, batch.rows))
                .filter(slice -> slice.to() > 0)
                .toList());
    }

    public int count() {
        return slices.stream().mapToInt(slice -> slice.to() - slice.from()).sum();
    }

    public Segment range(int from, int to) {
        List<Slice> kept = new ArrayList<>();
        int first = 0;
        for (Slice slice : slices) {
            int start = Math.max(slice.from(), slice.from() + from - first);
            int end = Math.min(slice.to(), slice.from() + to - first);
            if (start < end) {
                kept.add(new Slice(slice.batch(), start, end));
            }
            first += slice.to() - slice.from();
        }
        return new Segment(kept);
    }

    public void forEach(Visitor visitor) throws SQLException {
        for (Slice slice : slices) {
            Vector[] vectors = slice.vectors();
            for (int row = slice.from(); row < slice.to(); row++) {
                visitor.visit(vectors, row);
            }
        }
    }

    /** Whether any cell of a column is in this state. */
    public boolean has(int column, byte state) {
        for (Slice slice : slices) {
            byte[] states = slice.vectors()[column].states;
            for (int row = slice.from(); row < slice.to(); row++) {
                if (states[row] == state) {
                    return true;
                }
            }
        }
        return false;
    }
}
