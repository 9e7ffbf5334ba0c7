package xfer.files.write;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import xfer.api.data.Batch;
import xfer.api.data.Column;
import xfer.api.file.Storage;
import xfer.api.pipeline.Attempt;
import xfer.api.pipeline.Fragment;
import xfer.api.pipeline.SinkWriter;
import xfer.files.partitions.Partitions;
import xfer.values.rows.Buckets;
import xfer.values.rows.Scratch;

/**
 * Writes one part's rows to the files of their partitions, with one file open however many those are. A partition whose rows come
 * in a long run is written as they come. The other rows wait in buckets until the end, or until the commit, which joins those of all parts.
 */
final class PartitionWriter implements SinkWriter {
    /** Fewer rows in a row do not show that a run has begun. */
    private static final int RUN = 64;

    private static final long LEAST_MEMORY = 4 << 20;
    private static final int NONE = -1;

    /** Takes the rows that are left when the part ends, and returns any files that it makes of them. */
    @FunctionalInterface
    interface Rest {
        List<Fragment.File> take(WaitingRows rows, ConcurrentMap<String, Long> counts) throws IOException;
    }

    private final Filing plan;
    private final Attempt attempt;
    private final int part;
    private final Rest rest;
    private final Partitions partitioner;
    private final int[] stored;
    private final Buckets waiting;
    private final FileSeries files;

    /** The partitions that have had their run. A second one waits too, or rows that alternate would make many small files. */
    private final BitSet streamed = new BitSet();

    private final ConcurrentMap<String, Long> counts = new ConcurrentHashMap<>();
    private int open = NONE;

    PartitionWriter(Filing plan, Partitions partitioner, Attempt attempt, int part, Rest rest) {
        List<Column> data = plan.fileColumns();
        this.plan = plan;
        this.attempt = attempt;
        this.part = part;
        this.rest = rest;
        this.partitioner = partitioner;
        this.stored = data.stream().mapToInt(plan.columns()::indexOf).toArray();
        this.waiting = new Buckets(
                data, Scratch.in(attempt.storage(), plan.scratch()), Math.max(LEAST_MEMORY, attempt.memory() / 4));
        this.files = new FileSeries(plan, attempt, attempt.memory(), counts);
    }

    @Override
    public void accept(Batch batch) throws IOException {
        int[] partitions = partitioner.assign(batch);
        Batch data = new Batch(stored.length, 0, batch.heap);
        data.rows = batch.rows;
        Arrays.setAll(data.vectors, column -> batch.vectors[stored[column]]);
        if (batch.rows >= RUN && startsRun(partitions)) {
            open = partitions[0];
            streamed.set(open);
            files.moveTo(partitioner.names().get(open), part, 0);
            waiting.drain(open, files);
        }
        int[] others = open == NONE
                ? partitions
                : Arrays.stream(partitions).filter(other -> other != open).toArray();
        if (others.length == 0) {
            files.accept(data);
            return;
        }
        if (others.length < data.rows) {
            Batch ofOpen = data.slice(0, data.rows);
            ofOpen.retain(row -> partitions[row] == open);
            files.accept(ofOpen);
            data.retain(row -> partitions[row] != open);
        }
        waiting.add(data, others);
    }

    private boolean startsRun(int[] partitions) {
        int first = partitions[0];
        return !streamed.get(first)
                && !waiting.spilled(first)
                && Arrays.stream(partitions).allMatch(other -> other == first);
    }

    @Override
    public List<Fragment.File> finish() throws IOException {
        List<Fragment.File> written = new ArrayList<>(files.finish());
        Map<String, Long> serials =
                written.stream().collect(groupingBy(file -> Storage.parent(file.path()) + "/", counting()));
        written.addAll(
                rest.take(new WaitingRows(plan, attempt, part, partitioner.names(), serials, waiting.seal()), counts));
        return written;
    }

    @Override
    public Map<String, Long> counts() {
        return counts;
    }

    @Override
    public void close() throws IOException {
        try (waiting) {
            files.close();
        }
    }
}
