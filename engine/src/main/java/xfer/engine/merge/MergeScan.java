package xfer.engine.merge;

import java.util.List;
import java.util.function.Function;
import xfer.api.XferException;
import xfer.api.data.TableSchema;
import xfer.api.file.Layout;
import xfer.api.pipeline.Attempt;
import xfer.api.pipeline.Checkpoint;
import xfer.api.pipeline.FileScan;
import xfer.api.pipeline.Folders;
import xfer.api.pipeline.Published;
import xfer.api.pipeline.Scan;
import xfer.api.pipeline.Sink;
import xfer.api.pipeline.Split;
import xfer.api.pipeline.WritePlan;
import xfer.engine.pipeline.Engine;
import xfer.engine.pipeline.Pipeline;
import xfer.engine.pipeline.ReadTransaction;
import xfer.values.text.Names;

/** Two sets of files with the same columns, in which newer rows replace older ones with the same key. */
public record MergeScan(
        TableSchema schema,
        FileScan older,
        FileScan newer,
        List<String> key,
        Layout layout,
        int mappers,
        Checkpoint reached)
        implements Scan {
    /** A smaller merge writes one file, as Sqoop's does. */
    private static final long PART_BYTES = 64 << 20;

    /** Merges an increment into the folder that it is for. */
    public record InPlace(Engine engine, List<String> key, int mappers) implements Folders.Merger {
        @Override
        public Published merge(FileScan older, FileScan newer, Layout layout, Sink<Published> into) {
            Pipeline.Committed<Published> merged = new Pipeline<Published>(engine, ReadTransaction.NONE, "merge")
                    .join(new MergeScan(newer.schema(), older, newer, key, layout, mappers, Checkpoint.NONE), into)
                    .run()
                    .single();
            HashMerge.Tally tally = tally(merged.read());
            engine.run()
                    .notes()
                    .add("Merged into " + into.name() + ": " + tally.matched() + " rows replaced, "
                            + (tally.keys() - tally.matched()) + " added.");
            return merged.receipt();
        }
    }

    public static HashMerge.Tally tally(List<Split.Summary> summaries) {
        return summaries.stream().map(HashMerge.Tally.class::cast).reduce(HashMerge.Tally.NONE, HashMerge.Tally::plus);
    }

    @Override
    public List<Layout> layouts() {
        return List.of(layout);
    }

    private List<String> keyColumns() {
        List<String> names = schema.names();
        return key.stream()
                .map(name -> Names.findHeader(name, names, Function.identity())
                        .orElseGet(() -> Names.column("--merge-key", name, names, Function.identity())))
                .toList();
    }

    @Override
    public List<Split> splits(WritePlan plan) {
        long bytes =
                older.whole().footprint().bytes() + newer.whole().footprint().bytes();
        return List.of(new MergeSplit(
                older.whole(),
                newer.whole(),
                newer.schema().columns(),
                keyColumns().stream().map(schema.names()::indexOf).toList(),
                Attempt.drafts(plan.staging()),
                (int) Math.max(1, Math.min(mappers, bytes / PART_BYTES))));
    }

    @Override
    public Checkpoint finish(List<Split.Summary> summaries, long rows) {
        HashMerge.Tally tally = tally(summaries);
        // Only the source's own key shows that rows which share a key are versions of one row.
        boolean versions = !schema.primaryKey().isEmpty() && keyColumns().containsAll(schema.primaryKey());
        if (!versions && (tally.superseded() > 0 || tally.replaced() > tally.matched())) {
            throw XferException.failed(
                    "Several "
                            + (tally.repeated() != null
                                    ? "new rows have the key " + tally.repeated()
                                    : "older rows share the key of a new one")
                            + ", and a merge would keep only one of them. Add columns to --merge-key, as in --merge-key a,b. Nothing was committed.");
        }
        return reached;
    }
}
