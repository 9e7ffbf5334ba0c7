package xfer.api.file;

import java.time.ZoneId;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import xfer.api.Tagged;
import xfer.api.data.Column;
import xfer.api.data.Type;

/**
 * A file to export, as far as its manifest, its flags and its first bytes describe it.
 *
 * @param fields the file's own columns: with names if it has a header, with types too if {@code typed}; else empty
 * @param fieldCount 0 if it has no records
 * @param start where its records begin in the decoded text, and how many lines precede them
 * @param recorded what its manifest says of its content
 * @param mapping for each field and then each constant, the index of the load's column, or DROPPED or EMPTY
 */
public record SourceFile(
        Storage.Entry entry,
        Layout layout,
        Certainty certainty,
        List<Column> fields,
        boolean typed,
        int fieldCount,
        Start start,
        Recorded recorded,
        List<Integer> mapping,
        List<Constant> constants) {
    /** What a manifest says of the file. The row count and the checksum are absent if it says nothing. */
    public record Recorded(
            long rows,
            @Nullable String crc32c,
            List<KeyRange> ranges,
            @Nullable View view) {
        public static final Recorded NOTHING = new Recorded(0, null);

        public Recorded(long rows, @Nullable String crc32c) {
            this(rows, crc32c, List.of(), null);
        }
    }

    /** How a table shows one of its files, such as without the rows that were deleted since. Such a file never changes. */
    public interface View extends Tagged {}
    /** The field is not loaded. */
    public static final int DROPPED = -1;
    /** The field is the empty one after a trailing separator. */
    public static final int EMPTY = -2;

    /** How a text file's dialect is known. */
    public enum Certainty {
        /** xfer wrote it. */
        MANIFEST,
        /** It follows the standard that its name implies, such as RFC 4180. */
        CSV,
        /** It is read as Sqoop reads it. */
        SQOOP,
        /** Its records name their fields, and the user chose among them. */
        CHOSEN
    }

    /**
     * What precedes the records.
     *
     * @param spaced whether the header has a space after each separator, which is then no part of a value either
     */
    public record Start(long bytes, int lines, @Nullable String header, boolean spaced) {
        public static final Start ZERO = new Start(0, 0, null, false);
    }

    /** A file as its format describes it. */
    public static SourceFile of(
            Storage.Entry file,
            Layout layout,
            Certainty certainty,
            List<Column> fields,
            boolean typed,
            int fieldCount,
            Start start) {
        return new SourceFile(
                file, layout, certainty, fields, typed, fieldCount, start, Recorded.NOTHING, List.of(), List.of());
    }

    /** A file that carries its own columns and types. */
    public static SourceFile typed(Storage.Entry file, Layout layout, List<Column> fields) {
        return of(file, layout, Certainty.MANIFEST, fields, true, fields.size(), Start.ZERO);
    }

    public String path() {
        return entry.path();
    }

    public long size() {
        return entry.size();
    }

    public long recordedRows() {
        return recorded.rows();
    }

    public SourceFile mapped(List<Integer> toColumns) {
        return new SourceFile(
                entry, layout, certainty, fields, typed, fieldCount, start, recorded, toColumns, constants);
    }

    public SourceFile in(ZoneId zone) {
        return new SourceFile(
                entry, layout.in(zone), certainty, fields, typed, fieldCount, start, recorded, mapping, constants);
    }

    public SourceFile with(List<Constant> others) {
        return new SourceFile(entry, layout, certainty, fields, typed, fieldCount, start, recorded, mapping, others);
    }

    public SourceFile with(Recorded other) {
        return new SourceFile(entry, layout, certainty, fields, typed, fieldCount, start, other, mapping, constants);
    }

    /** The file with its constants added to its fields, which is how it is matched with columns. */
    public SourceFile widened() {
        List<Column> all = Stream.concat(
                        fields.stream(),
                        constants.stream().map(constant -> new Column(constant.name(), Type.STRING, "")))
                .toList();
        return new SourceFile(
                entry,
                layout,
                certainty,
                all,
                typed,
                fieldCount + constants.size(),
                start,
                recorded,
                mapping,
                List.of());
    }
}
