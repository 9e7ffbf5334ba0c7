package xfer.engine.merge;

import java.io.IOException;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import xfer.api.data.Column;
import xfer.api.data.RowSource;
import xfer.api.pipeline.Checkpoint;
import xfer.api.pipeline.FileScan;
import xfer.api.pipeline.FixedScan;
import xfer.api.pipeline.Folders;
import xfer.api.pipeline.Published;
import xfer.api.pipeline.Sink;
import xfer.api.pipeline.Split;
import xfer.engine.pipeline.Engine;
import xfer.engine.pipeline.Pipeline;
import xfer.engine.pipeline.ReadTransaction;
import xfer.values.rows.Reshaped;
import xfer.values.rows.Scratch;

/** Merges an increment into its folder. Only the files in which something changes are written again. */
public record FileReviser(Engine engine, int mappers) implements Folders.Reviser {
    @Override
    public Published revise(Folders.Revision revision, Function<Set<String>, Sink<Published>> replacing)
            throws IOException, SQLException {
        List<Column> columns = revision.schema().columns();
        List<Column> key = revision.key().stream()
                .map(name -> columns.get(revision.schema().names().indexOf(name)))
                .toList();
        KeySearch search = new KeySearch(
                Scratch.in(engine.storage(), revision.scratch()),
                key,
                revision.layout().zoneId());
        FileScan older = revision.older();
        try (KeySearch.Gone gone = revision.keys().isEmpty()
                ? null
                : search.gone(older, revision.keys().get())) {
            Set<String> touched = new HashSet<>(gone == null ? Set.of() : gone.paths());
            if (revision.whole() || revision.backfill().isPresent()) {
                older.files().forEach(file -> touched.add(file.path()));
            } else if (revision.newer().isPresent()) {
                touched.addAll(search.holding(older, revision.newer().get()));
            }
            Sink<Published> sink = replacing.apply(touched);
            Published published = rewrite(revision, older.only(touched), gone, sink);
            if (gone != null && revision.keys().orElseThrow().live()) {
                engine.notes().add(removed(sink.name(), gone.rows()));
            }
            if (!touched.isEmpty()
                    && (revision.newer().isEmpty()
                            || touched.size() < older.files().size())) {
                engine.notes()
                        .add("Files of " + sink.name() + " that were written again: " + touched.size() + " of "
                                + older.files().size() + ".");
            }
            return published;
        }
    }

    /** The note for the rows whose keys have gone from the source. */
    public static String removed(String sink, long rows) {
        return "Rows removed from " + sink + ", since the source no longer has them: " + rows + ".";
    }

    private Published rewrite(
            Folders.Revision revision, FileScan touched, KeySearch.@Nullable Gone gone, Sink<Published> sink) {

        boolean asStored = (gone == null || gone.rows() == 0)
                && revision.backfill().isEmpty()
                && touched.schema()
                        .columns()
                        .toString()
                        .equals(revision.schema().columns().toString());
        Split older = asStored
                ? touched.whole()
                : new LocalSplit(
                        revised(revision, touched, gone), touched.whole().footprint());
        Pipeline<Published> pipeline = new Pipeline<>(
                asStored && revision.newer().isPresent() ? engine : engine.locally(), ReadTransaction.NONE, "merge");
        if (revision.newer().isEmpty()) {
            return pipeline.join(
                            new FixedScan(
                                    revision.schema(), revision.key(), List.of(older), List.of(revision.layout())),
                            sink)
                    .run()
                    .single()
                    .receipt();
        }
        FileScan newer = revision.newer().get();
        Pipeline.Committed<Published> merged = pipeline.join(
                        new MergeScan(
                                revision.schema(),
                                older,
                                newer,
                                revision.key(),
                                revision.layout(),
                                mappers,
                                Checkpoint.NONE),
                        sink)
                .run()
                .single();
        engine.notes().add(MergeScan.tally(merged.read()).merged(sink.name()));
        return merged.receipt();
    }

    /** The older rows in the new columns, without those that have gone, and with the values of new columns. */
    private RowSource revised(Folders.Revision revision, FileScan older, KeySearch.@Nullable Gone gone) {
        List<Column> columns = revision.schema().columns();
        ZoneId zone = revision.layout().zoneId();
        HashMerge join = new HashMerge(
                columns,
                revision.key().stream()
                        .mapToInt(revision.schema().names()::indexOf)
                        .toArray(),
                Scratch.in(engine.storage(), revision.scratch()),
                HashMerge.MEMORY / 2);
        RowSource all = Reshaped.rows(older.rows(), older.schema().columns(), columns, zone);
        RowSource live = gone == null || gone.rows() == 0
                ? all
                : join.notAmong(all, Reshaped.rows(gone.keys().part(0), gone.columns(), columns, zone));
        if (revision.backfill().isEmpty()) {
            return live;
        }
        RowSource values = join.among(revision.backfill().get().rows(), live);
        return writers -> join.merge(live, values, writers).requireMatchedValues();
    }
}
