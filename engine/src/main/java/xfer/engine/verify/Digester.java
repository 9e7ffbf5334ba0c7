package xfer.engine.verify;

import java.time.ZoneId;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import xfer.api.data.Batch;
import xfer.api.data.Column;
import xfer.api.data.Type;
import xfer.api.data.Vector;
import xfer.api.pipeline.Fragment;
import xfer.api.pipeline.SinkWriter;
import xfer.values.BatchCast;
import xfer.values.CellText;
import xfer.values.RowHash;
import xfer.values.text.Lists;

/** Sums up rows, in a way that depends neither on their order nor on how they are split. */
public final class Digester implements SinkWriter {

    /** The most keys that are listed for one bucket, which bounds memory. */
    private static final int MAX_KEYS = 500_000;

    /**
     * Sums of hashes.
     *
     * @param columns each cell is hashed with its row's key, so that values which change rows are noticed
     * @param buckets of whole rows, by their key's hash
     * @param keys of whole rows, by their key, in the buckets that were asked for
     * @param cells of a row for each of the keys that were asked for: each one's hash, a space, and its text
     */
    public record Digest(
            long rows, List<Long> columns, List<Long> buckets, Map<String, Long> keys, Map<String, List<String>> cells)
            implements Fragment {
        static Digest empty(int columns, int buckets) {
            return new Digest(
                    0, Collections.nCopies(columns, 0L), Collections.nCopies(buckets, 0L), Map.of(), Map.of());
        }

        public Digest plus(Digest other) {
            Map<String, Long> both = new TreeMap<>(keys);
            other.keys.forEach((key, sum) -> both.merge(key, sum, Long::sum));
            Map<String, List<String>> shown = new TreeMap<>(cells);
            shown.putAll(other.cells);
            return new Digest(rows + other.rows, add(columns, other.columns), add(buckets, other.buckets), both, shown);
        }

        private static List<Long> add(List<Long> one, List<Long> other) {
            return IntStream.range(0, one.size())
                    .mapToObj(i -> one.get(i) + other.get(i))
                    .toList();
        }
    }

    private final List<Column> columns;
    private final ZoneId zone;
    private final RowHash hash;
    private final int[] key;
    private final BitSet listed = new BitSet();
    private final long[] sums;
    private final long[] buckets;
    private final @Nullable BatchCast cast;
    private final Map<String, Long> keys = new HashMap<>();
    private final Set<String> shownKeys;
    private final Map<String, List<String>> cells = new HashMap<>();
    private long rows;

    Digester(DigestSink.Writes plan) {
        List<Meaning> meanings = plan.meanings();
        List<Integer> all = Lists.indexes(plan.columns().size());
        this.columns = meanings.isEmpty()
                ? plan.columns()
                : all.stream()
                        .map(i -> plan.columns().get(i).as(meanings.get(i).type()))
                        .toList();
        this.zone = plan.layout().zoneId();
        Iterator<Meaning> inOrder = meanings.iterator();
        this.cast = meanings.isEmpty()
                ? null
                : new BatchCast(
                        plan.columns(),
                        all,
                        columns,
                        zone,
                        (from, to) -> inOrder.next().from(from));
        this.buckets = new long[plan.buckets()];
        this.hash = new RowHash(columns);
        this.key = plan.key().stream().mapToInt(Integer::intValue).toArray();
        this.shownKeys = Set.copyOf(plan.shownKeys());
        this.sums = new long[columns.size()];
        plan.listedBuckets().forEach(listed::set);
    }

    @Override
    public void accept(Batch read) {
        Batch batch = cast == null ? read : meant(cast, read);
        Vector[] vectors = batch.vectors;
        for (int row = 0; row < batch.rows; row++) {
            long ofKey = hash.row(key, vectors, row);
            long whole = 0;
            for (int column = 0; column < sums.length; column++) {
                long cell = RowHash.mix(hash.cell(column, vectors[column], row) + ofKey);
                sums[column] += cell;
                whole = whole * 0x9e3779b97f4a7c15L + cell;
            }
            whole = RowHash.mix(whole);
            int bucket = (int) (key.length == 0 ? whole : ofKey) & buckets.length - 1;
            buckets[bucket] += whole;
            if (listed.get(bucket) && keys.size() < MAX_KEYS) {
                list(batch, row, whole);
            }
        }
        rows += batch.rows;
    }

    /** Zero has no sign in some databases. */
    private Batch meant(BatchCast meanings, Batch read) {
        Batch batch = meanings.apply(read, (row, field, shown, fault) -> {
            throw fault;
        });
        for (int column = 0; column < sums.length; column++) {
            Type type = columns.get(column).type();
            Vector cells = batch.vectors[column];
            for (int row = 0; type.floating() && row < batch.rows; row++) {
                if (cells.states[row] == Vector.VALUE && type.floatValue(cells.values[row]) == 0) {
                    cells.values[row] = 0;
                }
            }
        }
        return batch;
    }

    private void list(Batch batch, int row, long whole) {
        String name = CellText.of(
                columns, key.length == 0 ? IntStream.range(0, sums.length).toArray() : key, batch, row, zone);
        keys.merge(name, whole, Long::sum);
        if (shownKeys.contains(name)) {
            // The hash tells long values apart that start alike.
            cells.put(
                    name,
                    IntStream.range(0, sums.length)
                            .mapToObj(i -> hash.cell(i, batch.vectors[i], row) + " "
                                    + CellText.shown(columns.get(i), batch.vectors[i], row, zone))
                            .toList());
        }
    }

    @Override
    public List<Digest> finish() {
        return List.of(new Digest(
                rows,
                LongStream.of(sums).boxed().toList(),
                LongStream.of(buckets).boxed().toList(),
                keys,
                cells));
    }
}
