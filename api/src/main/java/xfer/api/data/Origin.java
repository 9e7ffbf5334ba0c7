package xfer.api.data;

import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** The records that a batch was made from: those that became its rows, and those that could not. */
public abstract class Origin {
    /** A record that did not become a row, by its ordinal. The reason is a whole sentence. */
    public record Bad(int record, String reason) {}

    private Batch batch;
    private final List<Bad> bad = new ArrayList<>();
    private final int[] records;
    private int count;
    private @Nullable Bad fatal;

    @SuppressWarnings("this-escape") // the batch stores the reference, and calls nothing on it
    protected Origin(Batch batch, int capacity) {
        this.batch = batch;
        this.records = new int[capacity];
        batch.origin = this;
    }

    /** Where a record is, such as "in/part-m-00000, line 7". */
    public abstract String place(int record);

    public abstract byte[] text(int record);

    /** The zone in which the records' zoned values are read and shown. */
    public abstract ZoneId zone();

    /** Starts a record, and returns its ordinal. Then comes one of accept, reject and fail. */
    protected final int next() {
        return count++;
    }

    /** The record's values are in the batch's next row. */
    public final void accept() {
        records[batch.rows++] = count - 1;
    }

    public final void reject(String reason) {
        bad.add(new Bad(count - 1, reason));
    }

    /** The record shows that its whole file is being misread, so setting it aside would not help. */
    public final void fail(String reason) {
        fatal = new Bad(count - 1, reason);
    }

    /** Takes each row out of the batch for which the test gives a reason. */
    public final void screen(IntFunction<@Nullable String> reasonOf) {
        int[] kept = {0};
        batch.retain(row -> {
            String reason = reasonOf.apply(row);
            if (reason != null) {
                bad.add(new Bad(records[row], reason));
            } else {
                records[kept[0]++] = records[row];
            }
            return reason == null;
        });
        bad.sort(Comparator.comparingInt(Bad::record));
    }

    /** Moves this origin to a batch that holds the same rows in other columns. */
    public final void replace(Batch resized) {
        batch = resized;
    }

    public final Batch batch() {
        return batch;
    }

    public final List<Bad> bad() {
        return bad;
    }

    public final @Nullable Bad fatal() {
        return fatal;
    }

    public final int records() {
        return count;
    }

    public final int recordOfRow(int row) {
        return records[row];
    }
}
