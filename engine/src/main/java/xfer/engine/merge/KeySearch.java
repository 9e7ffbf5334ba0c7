package xfer.engine.merge;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import java.io.Closeable;
import java.io.IOException;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import xfer.api.data.Batch;
import xfer.api.data.BatchConsumer;
import xfer.api.data.Column;
import xfer.api.data.Kind;
import xfer.api.data.RowSource;
import xfer.api.data.Type;
import xfer.api.data.Vector;
import xfer.api.file.Chunk;
import xfer.api.file.KeyRange;
import xfer.api.file.SourceFile;
import xfer.api.pipeline.FileScan;
import xfer.api.pipeline.Folders;
import xfer.values.rows.Reshaped;
import xfer.values.rows.Scatter;
import xfer.values.rows.Scratch;
import xfer.values.rows.Spill;
import xfer.values.text.Lists;

/** Finds the files that hold certain keys. It reads only their keys, and not even those where a file's ranges rule them out. */
public final class KeySearch {
    /** No column has this name. */
    private static final Column FILE = new Column("\0file", Type.of(Kind.INT), "");

    private final Scratch scratch;
    private final ZoneId zone;
    private final List<Column> key;
    private final List<Column> withFile;
    private final HashMerge join;

    public KeySearch(Scratch scratch, List<Column> key, ZoneId zone) {

        this.scratch = scratch;
        this.zone = zone;
        this.key = key;
        this.withFile = Lists.concat(key, List.of(FILE));
        this.join = new HashMerge(withFile, IntStream.range(0, key.size()).toArray(), scratch, HashMerge.MEMORY);
    }

    /** The paths of the older files that have a key of the newer ones. */
    public Set<String> holding(FileScan older, FileScan newer) throws IOException, SQLException {
        FileScan candidates = older.only(inRange(older.files(), keys(newer)));
        BitSet found = new BitSet();
        if (!candidates.files().isEmpty()) {
            join.among(keys(candidates), keys(newer)).read(List.of(batch -> note(batch, found)));
        }
        return paths(candidates, found);
    }

    /**
     * The keys that have gone from a source.
     *
     * @param paths of the files that hold them
     * @param rows how many rows have them
     */
    record Gone(Spill keys, List<Column> columns, Set<String> paths, long rows) implements Closeable {
        @Override
        public void close() throws IOException {
            keys.close();
        }
    }

    /** The keys of the older files that the source no longer has. */
    Gone gone(FileScan all, Folders.Keys known) throws IOException, SQLException {
        RowSource others = keys(known.rows());
        FileScan older = known.live() ? all : all.only(inRange(all.files(), others));
        RowSource going = known.live() ? join.notAmong(keys(older), others) : join.among(keys(older), others);
        BitSet found = new BitSet();
        AtomicLong rows = new AtomicLong();
        Spill spill = new Spill(scratch, withFile);
        try {
            Scatter one = new Scatter(withFile, new int[0], 0, 1, spill);
            if (!older.files().isEmpty()) {
                going.read(List.of(batch -> {
                    note(batch, found);
                    rows.addAndGet(batch.rows);
                    one.accept(batch);
                }));
            }
            one.finish();
        } catch (IOException | SQLException | RuntimeException e) {
            spill.close();
            throw e;
        }
        return new Gone(spill, withFile, paths(older, found), rows.get());
    }

    private void note(Batch batch, BitSet files) {
        long[] indexes = batch.vectors[key.size()].values;
        for (int row = 0; row < batch.rows; row++) {
            files.set((int) indexes[row]);
        }
    }

    private static Set<String> paths(FileScan scan, BitSet indexes) {
        return indexes.stream()
                .mapToObj(index -> scan.files().get(index).path())
                .collect(toSet());
    }

    /** Each row's key, and the index of its file. */
    private RowSource keys(FileScan scan) {
        FileScan only = scan.keeping(key.stream()
                .map(column -> scan.schema().names().indexOf(column.name()))
                .toList());
        Map<String, Integer> indexes = IntStream.range(0, scan.files().size())
                .boxed()
                .collect(toMap(i -> scan.files().get(i).path(), i -> i));
        RowSource rows = Reshaped.rows(only.rows(), only.schema().columns(), withFile, zone);
        return consumers -> rows.read(consumers.stream()
                .<BatchConsumer>map(next -> batch -> {
                    Vector file = batch.vectors[key.size()];
                    Arrays.fill(file.states, Vector.VALUE);
                    Arrays.fill(
                            file.values,
                            requireNonNull(indexes.get(((Chunk) requireNonNull(batch.origin))
                                    .file()
                                    .path())));
                    next.accept(batch);
                })
                .toList());
    }

    /** The paths of the files each of whose recorded ranges has a value of the keys in it. */
    private Set<String> inRange(List<SourceFile> files, RowSource keys) throws IOException, SQLException {
        Map<Integer, Set<KeyRange>> missed = new HashMap<>();
        for (int i = 0; i < key.size(); i++) {
            Column column = key.get(i);
            if (column.kind() == Kind.INT || column.kind() == Kind.LONG) {
                missed.put(
                        i,
                        files.stream()
                                .flatMap(file -> file.recorded().ranges().stream())
                                .filter(range -> range.column().equals(column.name()))
                                .collect(toCollection(HashSet::new)));
            }
        }
        missed.values().removeIf(Set::isEmpty);
        if (!missed.isEmpty()) {
            keys.read(List.of(batch -> missed.forEach((column, ranges) -> {
                long[] sorted = Arrays.copyOf(batch.vectors[column].values, batch.rows);
                Arrays.sort(sorted);
                ranges.removeIf(range -> {
                    int at = Arrays.binarySearch(sorted, range.min());
                    return at >= 0 || (-at <= sorted.length && sorted[-at - 1] <= range.max());
                });
            })));
        }
        return files.stream()
                .filter(file -> missed.values().stream()
                        .allMatch(ranges -> file.recorded().ranges().stream().noneMatch(ranges::contains)))
                .map(SourceFile::path)
                .collect(toSet());
    }
}
