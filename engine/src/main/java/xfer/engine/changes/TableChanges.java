package xfer.engine.changes;

import java.io.IOException;
import java.sql.SQLException;
import java.time.ZoneOffset;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;
import xfer.api.Run;
import xfer.api.data.Batch;
import xfer.api.data.BatchConsumer;
import xfer.api.data.Column;
import xfer.api.data.RowSource;
import xfer.api.database.ChangeConsumer;
import xfer.engine.merge.HashMerge;
import xfer.values.rows.Reshaped;
import xfer.values.rows.Scratch;

/** One table's changes in a round, as rows of the {@link Backlog}. Only the last change of each key decides what becomes of its row. */
final class TableChanges {
    static final TableChanges NONE =
            new TableChanges(new Run(line -> {}), consumers -> {}, ChangeCounts.NONE, 0, 0, false);

    /** Which changes are read. */
    enum Pick {
        ALL,
        /** The last of each key. */
        LAST,
        /** Those of the last that leave a row. */
        SURVIVING,
        /** Those of the last that do not. */
        DELETED
    }

    private static final List<Column> NUMBERED = Backlog.COLUMNS.subList(Backlog.KEY, Backlog.ORDINAL + 1);

    private final Run run;
    private final RowSource stored;
    private final ChangeCounts counts;
    private final int first;
    private final int truncatedBefore;
    private final boolean partial;
    private @Nullable BitSet last;

    /** Changes with ordinals below {@code first} were retracted, and the rows of those below {@code truncatedBefore} are gone. */
    TableChanges(Run run, RowSource stored, ChangeCounts counts, int first, int truncatedBefore, boolean partial) {
        this.run = run;
        this.stored = consumers -> stored.read(List.of(batch -> {
            run.check();
            consumers.get(0).accept(batch);
        }));
        this.counts = counts;
        this.first = first;
        this.truncatedBefore = truncatedBefore;
        this.partial = partial;
    }

    ChangeCounts counts() {
        return counts;
    }

    /** A number above every ordinal. */
    long end() {
        return first + counts.all();
    }

    /** In the log's order. */
    void read(Pick pick, BatchConsumer out) throws IOException, SQLException {
        if (pick == Pick.DELETED && counts.deleted() == 0) {
            return;
        }
        BitSet lastOnes = pick == Pick.ALL ? new BitSet() : last();
        stored.read(List.of(batch -> {
            long[] ordinals = batch.vectors[Backlog.ORDINAL].values;
            batch.retain(row -> ordinals[row] >= first
                    && (pick == Pick.ALL
                            || (lastOnes.get((int) ordinals[row])
                                    && (pick == Pick.LAST || deletes(batch, row) == (pick == Pick.DELETED)))));
            if (batch.rows > 0) {
                out.accept(batch);
            }
        }));
    }

    private static boolean deletes(Batch batch, int row) {
        return batch.vectors[Backlog.OPERATION].values[row] == Backlog.code(ChangeConsumer.Operation.DELETE);
    }

    /** The ordinals of the changes whose rows the table still has as they left them. None if the log lacks no value. */
    BitSet current() throws IOException, SQLException {
        BitSet current = partial ? (BitSet) last().clone() : new BitSet();
        current.clear(0, truncatedBefore);
        return current;
    }

    private synchronized BitSet last() throws IOException, SQLException {
        if (last == null && counts.inserted() == counts.all()) {
            last = new BitSet();
            last.set(0, (int) end());
        } else if (last == null) {
            last = lastOfEachKey(run, stored);
        }
        return last;
    }

    /** One table at a time, since each may take all the memory that a merge has. */
    private static synchronized BitSet lastOfEachKey(Run run, RowSource stored) throws IOException, SQLException {
        BitSet found = new BitSet();
        new HashMerge(NUMBERED, new int[] {0}, Scratch.UNNAMED, HashMerge.MEMORY)
                .merge(none -> {}, Reshaped.rows(stored, Backlog.COLUMNS, NUMBERED, ZoneOffset.UTC), List.of(batch -> {
                    run.check();
                    for (int row = 0; row < batch.rows; row++) {
                        found.set((int) batch.vectors[1].values[row]);
                    }
                }));
        return found;
    }
}
