package xfer.files.write;

import java.io.IOException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import xfer.api.data.Batch;
import xfer.api.data.Column;
import xfer.api.file.PartitionField;
import xfer.api.pipeline.Attempt;
import xfer.api.pipeline.SinkWriter;
import xfer.files.partitions.Partitioner;
import xfer.values.rows.Buckets;

/**
 * Writes one part's rows to the folders of their partitions, with one file open however many those are. A partition whose rows come
 * in a long run is written as they come. The other rows wait in buckets until the end.
 */
final class PartitionWriter implements SinkWriter {
    /** Fewer rows in a row do not show that a run has begun. */
    private static final int RUN = 64;

    private static final long LEAST_MEMORY = 4 << 20;
    private static final int NONE = -1;

    private final Partitioner partitioner;
    private final int[] stored;
    private final Buckets waiting;
    private final FileSeries files;

    /** The partitions that have had their run. A second one waits too, or rows that alternate would make many small files. */
    private final BitSet streamed = new BitSet();

    private int open = NONE;

    PartitionWriter(PartFiles plan, Attempt attempt, int part) {
        List<Column> data = PartitionField.without(plan.arrangement().partitions(), plan.columns());
        this.partitioner = new Partitioner(plan.arrangement().partitions(), plan.columns());
        this.stored = data.stream().mapToInt(plan.columns()::indexOf).toArray();
        this.waiting = new Buckets(
                data, attempt.storage(), Attempt.drafts(plan.staging()), Math.max(LEAST_MEMORY, attempt.memory() / 4));
        this.files = new FileSeries(plan, attempt, part, data);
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
            write(open);
        }
        int ofOpen = 0;
        for (int row = 0; row < partitions.length; row++) {
            if (partitions[row] == open) {
                ofOpen++;
            } else {
                waiting.add(partitions[row], data.vectors, row);
            }
        }
        if (ofOpen > 0) {
            if (ofOpen < data.rows) {
                data.retain(row -> partitions[row] == open);
            }
            files.accept(data);
        }
    }

    private boolean startsRun(int[] partitions) {
        int first = partitions[0];
        return !streamed.get(first)
                && !waiting.spilled(first)
                && Arrays.stream(partitions).allMatch(other -> other == first);
    }

    private void write(int partition) throws IOException {
        files.moveTo(partitioner.folder(partition));
        waiting.drain(partition, files);
    }

    @Override
    public List<PartFile.Written> finish() throws IOException {
        for (int partition = 0; partition < partitioner.size(); partition++) {
            write(partition);
        }
        return files.finish();
    }

    @Override
    public Map<String, Long> counts() {
        return files.counts();
    }

    @Override
    public void close() throws IOException {
        try (waiting) {
            files.close();
        }
    }
}
