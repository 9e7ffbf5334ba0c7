package xfer.api.file;

import java.util.List;

/**
 * How a folder's rows are spread over its files.
 *
 * @param maxFileBytes 0 for the format's usual limit
 */
public record Arrangement(List<PartitionField> partitions, long maxFileBytes) {
    public static final Arrangement USUAL = new Arrangement(List.of(), 0);

    /** A merge of less than this has one file for its result. */
    private static final long SMALL_BYTES = 128 << 20;

    /** Whether a merge into so many bytes of such files leaves one file, as Sqoop's does, rather than sparing those it can. */
    public boolean mergesWhole(Layout layout, long bytes) {
        return equals(USUAL) && layout.fixedNames() && bytes < SMALL_BYTES;
    }

    public Arrangement by(List<PartitionField> others) {
        return new Arrangement(others, maxFileBytes);
    }
}
