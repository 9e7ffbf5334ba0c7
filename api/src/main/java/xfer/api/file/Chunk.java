package xfer.api.file;

import java.time.ZoneId;
import java.util.Arrays;
import xfer.api.data.Batch;
import xfer.api.data.Origin;

/** A stretch of one file, parsed into a batch. */
public final class Chunk extends Origin {
    /** Gives the text of a record by its ordinal in the chunk, bad records counted. */
    @FunctionalInterface
    public interface Texts {
        byte[] text(int record);
    }

    private final SourceFile file;
    private final Texts texts;
    private int[] lines = new int[16];
    private String unit;
    private int lineCount;
    private int skipped;
    private long firstLine;

    public Chunk(SourceFile file, Batch batch, int capacity, Texts texts) {
        super(batch, capacity);
        this.file = file;
        this.texts = texts;
        this.unit = file.typed() && file.layout().dialect() == null ? "row" : "line";
    }

    /** For records that are not the file's lines, though they are counted as such. */
    public void countRecords() {
        unit = "record";
    }

    /** Starts a record at a line, counted from 0 within the chunk. */
    public int begin(int line) {
        if (records() == lines.length) {
            lines = Arrays.copyOf(lines, 4 * lines.length);
        }
        lines[records()] = line;
        return next();
    }

    public void end(int linesRead, int linesSkipped) {
        lineCount = linesRead;
        skipped = linesSkipped;
    }

    /**
     * Tells the chunk how many lines precede it, which is known only once the earlier chunks are parsed. Returns the count for
     * the next chunk.
     */
    public long placeAfter(long linesBefore) {
        firstLine = file.start().lines() + 1 + linesBefore;
        return linesBefore + lineCount;
    }

    public SourceFile file() {
        return file;
    }

    public int skipped() {
        return skipped;
    }

    @Override
    public byte[] text(int record) {
        return texts.text(record);
    }

    @Override
    public ZoneId zone() {
        return file.layout().zoneId();
    }

    @Override
    public String place(int record) {
        return file.path() + ", " + unit + " " + (firstLine + lines[record]);
    }
}
