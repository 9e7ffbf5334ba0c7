package xfer.engine.merge;

import java.util.List;
import xfer.api.data.TableSchema;
import xfer.api.file.Layout;
import xfer.api.pipeline.Attempt;
import xfer.api.pipeline.Checkpoint;
import xfer.api.pipeline.FileScan;
import xfer.api.pipeline.Scan;
import xfer.api.pipeline.Split;
import xfer.api.pipeline.WritePlan;

/** Two sets of files with the same columns, in which newer rows replace older ones with the same key. */
public record MergeScan(
        TableSchema schema,
        Split older,
        FileScan newer,
        List<String> key,
        Layout layout,
        int mappers,
        Checkpoint reached)
        implements Scan {
    /** A smaller merge writes one file, as Sqoop's does. */
    private static final long PART_BYTES = 64 << 20;

    public static HashMerge.Tally tally(List<Split.Summary> summaries) {
        return summaries.stream().map(HashMerge.Tally.class::cast).reduce(HashMerge.Tally.NONE, HashMerge.Tally::plus);
    }

    @Override
    public List<Layout> layouts() {
        return List.of(layout);
    }

    @Override
    public List<Split> splits(WritePlan plan) {
        long bytes = older.footprint().bytes() + newer.whole().footprint().bytes();
        return List.of(new MergeSplit(
                older,
                newer.whole(),
                newer.schema().columns(),
                key.stream().map(schema.names()::indexOf).toList(),
                Attempt.drafts(plan.staging()),
                (int) Math.max(1, Math.min(mappers, bytes / PART_BYTES))));
    }

    @Override
    public Checkpoint finish(List<Split.Summary> summaries, long rows) {
        HashMerge.Tally tally = tally(summaries);
        // Only the source's own key shows that rows which share a key are versions of one row.
        boolean versions = !schema.primaryKey().isEmpty() && key.containsAll(schema.primaryKey());
        if (!versions) {
            tally.requireDistinctKeys();
        }
        return reached;
    }
}
