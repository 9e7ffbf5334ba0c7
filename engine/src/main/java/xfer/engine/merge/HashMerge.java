package xfer.engine.merge;

import java.io.IOException;
import java.sql.SQLException;
import java.time.ZoneOffset;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import xfer.api.XferException;
import xfer.api.data.Batch;
import xfer.api.data.BatchConsumer;
import xfer.api.data.Bytes;
import xfer.api.data.Column;
import xfer.api.data.RowSource;
import xfer.api.data.Vector;
import xfer.api.pipeline.Split;
import xfer.values.CellText;
import xfer.values.KeyCodec;
import xfer.values.rows.KeyTable;
import xfer.values.rows.Scratch;
import xfer.values.rows.Spill;

/**
 * Replaces older rows by newer ones with the same key. It holds only the newer side's keys. If those outgrow its
 * memory, it spills both sides by the key's hash and merges part by part.
 */
public final class HashMerge {
    public static final long MEMORY = 48 << 20;

    /**
     * The deepest level of spilling. A part there is so small that only huge keys can overflow it, and splitting it again would
     * not help.
     */
    private static final int MAX_LEVEL = 6;

    /**
     * What became of the rows.
     *
     * @param keys the distinct keys of the newer side, of which {@code matched} were on the older side too
     * @param replaced older rows that gave way
     * @param superseded newer rows that gave way to a later one
     * @param repeated the first key that the newer side has twice
     */
    public record Tally(
            long keys,
            long matched,
            long replaced,
            long superseded,
            @Nullable String repeated) implements Split.Summary {
        public static final Tally NONE = new Tally(0, 0, 0, 0, null);

        /** Whether rows on either side shared a key that was looked for. */
        public boolean ambiguous() {
            return superseded > 0 || replaced > matched;
        }

        /** Fails if a merge has kept only one of several rows that share a key. */
        public void requireDistinctKeys() {
            if (ambiguous()) {
                throw XferException.failed(
                        "Several "
                                + (repeated != null
                                        ? "new rows have the key " + repeated
                                        : "older rows share the key of a new one")
                                + ", and a merge would keep only one of them. Add columns to --merge-key, as in --merge-key a,b. Nothing was committed.");
            }
        }

        /** Fails unless each of the rows that bring new columns' values has taken the place of a single one. */
        public void requireMatchedValues() {
            if (ambiguous()) {
                throw XferException.failed(
                        "Several rows share a key, so the values of the new columns cannot be matched with the older rows. It needs a full load, into another folder or table.");
            }
        }

        /** The note for a merge into the sink of this name. */
        public String merged(String sink) {
            return "Merged into " + sink + ": " + matched + " rows replaced, " + (keys - matched) + " added.";
        }

        public Tally plus(Tally other) {
            return new Tally(
                    keys + other.keys,
                    matched + other.matched,
                    replaced + other.replaced,
                    superseded + other.superseded,
                    repeated != null ? repeated : other.repeated);
        }
    }

    /** Which rows come out. */
    public enum Join {
        /** The older rows whose keys are not among the newer ones, and then the newer rows. */
        MERGE,
        /** Only the first of those. */
        ANTI,
        /** Only the older rows whose keys are among the newer ones. */
        SEMI
    }

    private static final class Overflow extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    private final List<Column> columns;
    private final int[] key;
    private final KeyCodec codec;
    private final Scratch scratch;
    private final long memory;

    public HashMerge(List<Column> columns, int[] key, Scratch scratch, long memory) {
        this.columns = columns;
        this.key = key;
        this.codec = new KeyCodec(columns);

        this.scratch = scratch;
        this.memory = memory;
    }

    /** Of newer rows with one key the last wins. Older rows with one key all stay, unless a newer one has it. */
    public Tally merge(RowSource older, RowSource newer, List<BatchConsumer> writers) throws IOException, SQLException {
        return merge(Join.MERGE, older, newer, writers, 1);
    }

    /** Gives the writers the rows that the join picks. */
    public Tally select(Join join, RowSource older, RowSource newer, List<BatchConsumer> writers)
            throws IOException, SQLException {
        return merge(join, older, newer, writers, 1);
    }

    /** The rows whose keys are among those of the others. */
    RowSource among(RowSource rows, RowSource others) {
        return writers -> merge(Join.SEMI, rows, others, writers, 1);
    }

    /** The rows whose keys are not among those of the others. */
    RowSource notAmong(RowSource rows, RowSource others) {
        return writers -> merge(Join.ANTI, rows, others, writers, 1);
    }

    private Tally merge(Join join, RowSource older, RowSource newer, List<BatchConsumer> writers, int level)
            throws IOException, SQLException {
        try {
            return new Pass(join, level < MAX_LEVEL ? memory : Long.MAX_VALUE).run(older, newer, writers);
        } catch (Overflow beforeAnyRowWasWritten) {
            try (Spill olderParts = new Spill(scratch, columns);
                    Spill newerParts = new Spill(scratch, columns)) {
                olderParts.scatter(older, key, level);
                newerParts.scatter(newer, key, level);
                Tally tally = Tally.NONE;
                for (int part = 0; part < Spill.PARTS; part++) {
                    tally = tally.plus(merge(join, olderParts.part(part), newerParts.part(part), writers, level + 1));
                }
                return tally;
            }
        }
    }

    private Bytes keyOf(Batch batch, int row, Bytes out) {
        for (int column : key) {
            if (batch.vectors[column].states[row] == Vector.NULL) {
                throw XferException.failed("A row has NULL in the key column "
                        + columns.get(column).name() + ", so it matches no other. Choose a key that is never NULL.");
            }
        }
        out.clear();
        codec.encode(key, batch.vectors, row, out);
        return out;
    }

    /** One merge in memory. */
    private final class Pass {
        private final KeyTable last = new KeyTable();
        private final Bytes current = new Bytes(64);
        private final AtomicLong replaced = new AtomicLong();
        private final Join join;
        private final long limit;
        private long position;
        private int batches;
        private @Nullable String repeated;

        Pass(Join join, long limit) {
            this.join = join;
            this.limit = limit;
        }

        Tally run(RowSource older, RowSource newer, List<BatchConsumer> writers) throws IOException, SQLException {
            newer.read(List.of(this::index));
            long rows = position;
            boolean[] matched = new boolean[last.size()];
            older.read(
                    writers.stream().map(writer -> filtering(writer, matched)).toList());
            position = 0;
            if (join == Join.MERGE) {
                newer.read(List.of(batch -> {
                    batch.retain(row ->
                            rows == last.size() || last.value(last.find(keyOf(batch, row, current))) == position++);
                    writers.get(batches++ % writers.size()).accept(batch);
                }));
            }
            return new Tally(
                    last.size(),
                    IntStream.range(0, matched.length)
                            .filter(entry -> matched[entry])
                            .count(),
                    replaced.get(),
                    rows - last.size(),
                    repeated);
        }

        private void index(Batch batch) {
            for (int row = 0; row < batch.rows; row++) {
                if (!last.put(keyOf(batch, row, current), position++) && repeated == null) {
                    repeated = CellText.of(columns, key, batch, row, ZoneOffset.UTC);
                }
            }
            if (last.memory() > limit) {
                throw new Overflow();
            }
        }

        private BatchConsumer filtering(BatchConsumer writer, boolean[] matched) {
            Bytes own = new Bytes(64);
            return batch -> {
                int before = batch.rows;
                batch.retain(row -> {
                    int entry = last.find(keyOf(batch, row, own));
                    if (entry >= 0) {
                        matched[entry] = true;
                    }
                    return entry < 0 != (join == Join.SEMI);
                });
                replaced.addAndGet(before - batch.rows);
                writer.accept(batch);
            };
        }
    }
}
