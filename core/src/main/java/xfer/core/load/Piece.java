package xfer.core.load;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;
import xfer.core.data.Batch;

/** A stretch of one file, parsed into the types of the load's columns. */
public final class Piece {
    /** Gives the text of a record by its ordinal in the piece, bad records counted. */
    @FunctionalInterface
    public interface Texts {
        byte[] text(int record);
    }

    /** A record that could not be parsed. */
    public record Bad(int record, String reason) {}

    private final SourceFile file;
    private final Batch batch;
    private final Texts texts;
    private final List<Bad> bad = new ArrayList<>();
    private final int[] records;
    private int[] lines = new int[16];
    private int count;
    private int lineCount;
    private int skipped;
    private long firstLine;
    private @Nullable Bad fatal;

    public Piece(SourceFile file, Batch batch, int capacity, Texts texts) {
        this.file = file;
        this.batch = batch;
        this.texts = texts;
        this.records = new int[capacity];
    }

    /** Starts a record at a line, counted from 0 within the piece. Then comes one of accept, reject and fail. */
    public int begin(int line) {
        if (count == lines.length) {
            lines = Arrays.copyOf(lines, 4 * count);
        }
        lines[count] = line;
        return count++;
    }

    /** The record's values are in the batch's next row. */
    public void accept() {
        records[batch.rows++] = count - 1;
    }

    public void reject(String reason) {
        bad.add(new Bad(count - 1, reason));
    }

    /** Takes a row that was parsed out of the batch, where the test gives a reason. */
    public void screen(IntFunction<@Nullable String> reasonOf) {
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

    /** The record shows that the whole file is being misread, so setting it aside would not help. */
    public void fail(String reason) {
        fatal = new Bad(count - 1, reason);
    }

    public void end(int linesRead, int linesSkipped) {
        lineCount = linesRead;
        skipped = linesSkipped;
    }

    /** Pieces are parsed out of order, so each learns its place afterwards. Returns the next piece's first line. */
    public long placeAt(long line) {
        firstLine = line;
        return line + lineCount;
    }

    public SourceFile file() {
        return file;
    }

    public Batch batch() {
        return batch;
    }

    public List<Bad> bad() {
        return bad;
    }

    public @Nullable Bad fatal() {
        return fatal;
    }

    public int records() {
        return count;
    }

    public int skipped() {
        return skipped;
    }

    public int recordOfRow(int row) {
        return records[row];
    }

    public byte[] text(int record) {
        return texts.text(record);
    }

    /** Such as "in/part-m-00000, line 7". */
    public String place(int record) {
        return file.path()
                + (file.typed() && file.layout().dialect() == null ? ", row " : ", line ")
                + (firstLine + lines[record]);
    }
}
