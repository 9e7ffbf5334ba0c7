package xfer.warehouses.iceberg.revise;

import java.io.IOException;
import java.sql.SQLException;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.Table;
import org.roaringbitmap.RoaringBitmap;
import xfer.api.XferException;
import xfer.api.data.Batch;
import xfer.api.data.RowSource;
import xfer.api.pipeline.Attempt;
import xfer.api.pipeline.Context;
import xfer.api.pipeline.Fragment;
import xfer.api.pipeline.SinkWriter;
import xfer.engine.merge.FileReviser;
import xfer.engine.merge.HashMerge;
import xfer.engine.pipeline.Task;
import xfer.formats.parquet.TableField;
import xfer.values.process.Closeables;
import xfer.values.rows.Reshaped;
import xfer.values.rows.Scratch;
import xfer.values.text.Lists;
import xfer.warehouses.iceberg.commit.TableDraft;
import xfer.warehouses.iceberg.read.LiveRows;
import xfer.warehouses.iceberg.read.StoredFile;
import xfer.warehouses.iceberg.read.TableFiles;
import xfer.warehouses.iceberg.read.TableRows;
import xfer.warehouses.iceberg.write.TablePlan;
import xfer.warehouses.iceberg.write.WrittenFile;

/** Finds the older rows that a revision takes out, and writes the files that do so. It holds only the increment's keys, and a bit for each row that goes. */
public final class Reviser {
    private static final int THREADS = Math.min(4, Runtime.getRuntime().availableProcessors());

    /**
     * The changes to a table's files.
     *
     * @param written older rows that were written again
     * @param superseded delete files that the new ones, or the removal of their data files, make useless
     */
    public record Result(
            List<WrittenFile> written,
            List<DataFile> removed,
            List<DeleteFile> deletes,
            List<DeleteFile> superseded,
            List<String> notes) {
        public static final Result NONE = new Result(List.of(), List.of(), List.of(), List.of(), List.of());

        public boolean isEmpty() {
            return written.isEmpty() && removed.isEmpty() && deletes.isEmpty();
        }
    }

    private final Context context;
    private final TableDraft draft;
    private final Table table;
    private final Revision revision;
    private final TablePlan plan;
    private final List<TableField> key;

    /** The key, and then the position. */
    private final List<TableField> placed;

    private final TableFiles older;

    /** The positions that go, by their files' numbers. */
    private final Map<Integer, RoaringBitmap> going = new TreeMap<>();

    private final List<String> notes = new ArrayList<>();

    public Reviser(Context context, TableDraft draft, Revision revision) throws IOException {
        this.context = context;
        this.draft = draft;
        this.table = draft.table();
        this.revision = revision;
        this.plan = revision.plan();
        this.key = revision.key().stream().map(plan.fields()::get).toList();
        this.placed = Lists.concat(key, List.of(LiveRows.POSITION));
        this.older = TableFiles.of(
                table.newScan()
                        .includeColumnStats(key.stream().map(TableField::name).toList()),
                draft.io());
    }

    /** The folder is the plan's, as the table spells it. */
    public Result run(String folder) throws IOException, SQLException {
        long replaced = revision.newer().isEmpty() || older.files().isEmpty() ? 0 : replace();
        if (revision.liveKeys().isPresent()) {
            removeMissing(revision.liveKeys().get(), replaced);
        }
        if (!revision.outdatedKeys().isEmpty()) {
            RowSource outdated = TableRows.of(context, revision.outdatedKeys(), placed);
            remove(HashMerge.Join.SEMI, keys(KeyBounds.mayHold(older.tasks(), key, outdated), Map.of()), outdated);
        }
        List<WrittenFile> written = new ArrayList<>(revision.backfill().isEmpty() ? List.of() : backfill());
        Removal removal = new Removal(context, draft, plan, older, going);
        written.addAll(write(new TableRows(context, older.files(), removal.rewritten(), plan.fields(), going)));
        if (!removal.rewritten().isEmpty()) {
            notes.add("Files of " + table.name() + " that were written again: "
                    + removal.rewritten().size() + " of " + older.files().size() + ".");
        }
        return new Result(written, removal.removed(), removal.write(folder), removal.superseded(), notes);
    }

    /** Returns how many older rows go. */
    private long replace() throws IOException, SQLException {
        RowSource newer = TableRows.of(context, revision.newer(), placed);
        HashMerge.Tally tally =
                remove(HashMerge.Join.SEMI, keys(KeyBounds.mayHold(older.tasks(), key, newer), Map.of()), newer);
        if (!revision.ownKey()) {
            tally.requireDistinctKeys();
        } else if (tally.superseded() > 0) {
            throw XferException.failed("The row with the key " + tally.repeated()
                    + " was read twice, at different moments. Nothing was committed. Run the command again.");
        }
        notes.add(tally.merged(table.name()));
        return tally.replaced();
    }

    private void removeMissing(List<StoredFile> live, long replaced) throws IOException, SQLException {
        long before = goingRows();
        HashMerge.Tally tally = remove(
                HashMerge.Join.ANTI, TableRows.of(context, older.files(), placed), TableRows.of(context, live, placed));
        if (revision.ifIncomplete().isPresent()
                && tally.replaced() - replaced + revision.added()
                        < live.stream().mapToLong(StoredFile::rows).sum()) {
            throw revision.ifIncomplete().get();
        }
        notes.add(FileReviser.removed(table.name(), goingRows() - before));
    }

    private long goingRows() {
        return going.values().stream()
                .mapToLong(RoaringBitmap::getLongCardinality)
                .sum();
    }

    /** Replaces each older row that stays with the backfill's row of the same key. The backfill's other rows are dropped. */
    private List<WrittenFile> backfill() throws IOException, SQLException {
        Map<Integer, RoaringBitmap> gone = new HashMap<>();
        going.forEach((file, positions) -> gone.put(file, positions.clone()));
        RowSource values = TableRows.of(context, revision.backfill(), placed);
        RowSource staying = keys(KeyBounds.mayHold(older.tasks(), key, values), gone);
        remove(HashMerge.Join.SEMI, staying, values).requireMatchedValues();
        HashMerge join = join(
                plan.fields(),
                revision.key().stream().mapToInt(Integer::intValue).toArray());
        return write(writers -> join.select(
                HashMerge.Join.SEMI,
                TableRows.of(context, revision.backfill(), plan.fields()),
                Reshaped.rows(staying, TableField.columns(placed), TableField.columns(plan.fields()), ZoneOffset.UTC),
                writers));
    }

    private RowSource keys(List<Integer> files, Map<Integer, RoaringBitmap> without) {
        return new TableRows(context, older.files(), files, placed, without);
    }

    private HashMerge join(List<TableField> fields, int[] compared) {
        return new HashMerge(
                TableField.columns(fields), compared, Scratch.in(context.storage(), plan.scratch()), HashMerge.MEMORY);
    }

    /** Notes the positions of the rows that the join picks. */
    private HashMerge.Tally remove(HashMerge.Join picked, RowSource rows, RowSource others)
            throws IOException, SQLException {
        return join(placed, IntStream.range(0, key.size()).toArray())
                .select(picked, rows, others, Collections.nCopies(THREADS, this::note));
    }

    private synchronized void note(Batch batch) {
        long[] places = batch.vectors[key.size()].values;
        for (int row = 0; row < batch.rows; row++) {
            going.computeIfAbsent((int) (places[row] >>> Integer.SIZE), first -> new RoaringBitmap())
                    .add((int) places[row]);
        }
    }

    private List<WrittenFile> write(RowSource rows) throws IOException, SQLException {
        Attempt attempt = new Attempt(
                context.plugins(),
                context.storage(),
                context.run(),
                Optional.empty(),
                () -> {
                    throw new IllegalStateException("a table's files need no database");
                },
                Attempt.LOCAL,
                Task.MEMORY / THREADS);
        try (Closeables<SinkWriter> writers = new Closeables<>()) {
            for (int part = 0; part < THREADS; part++) {
                writers.add(plan.open(attempt, part));
            }
            rows.read(List.copyOf(writers.all()));
            List<Fragment> written = new ArrayList<>();
            for (SinkWriter writer : writers.all()) {
                written.addAll(writer.finish());
            }
            return Fragment.all(WrittenFile.class, written);
        }
    }
}
