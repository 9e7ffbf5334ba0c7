package xfer.files.write;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import xfer.api.data.Batch;
import xfer.api.data.Column;
import xfer.api.pipeline.Attempt;
import xfer.api.pipeline.Fragment;
import xfer.api.pipeline.SinkWriter;

/**
 * One part's files, written in turn. Each ends before it would outgrow the limit. Formats buffer and compress, so what is still to come
 * of a file is reckoned from the rows' size in memory, and from how the earlier rows came out.
 */
final class FileSeries implements SinkWriter {
    /** No step of writing takes more than this share of the limit. */
    private static final int STEPS = 16;

    /** Until a file shows better, rows are thought to grow by half, as numbers do in text. */
    private static final double FIRST_RATIO = 1.5;

    private final Filing plan;
    private final Attempt attempt;
    private final long memory;
    private final List<Column> columns;
    private final long limit;

    private final List<Fragment.File> written = new ArrayList<>();
    private final Map<String, Long> counts;
    private String partition = "";
    private int part;
    private int serial;
    private Filing.@Nullable OpenFile file;

    /** The bytes in a file for each byte in memory: of the last full file, and of what has left the open one's buffers. */
    private double lastRatio;

    private double ratio = FIRST_RATIO;

    /** The size in memory of the open file's rows, and of those that it had before it last grew. */
    private long taken;

    private long flushed;

    /** It adds to the counts, which several series may share. */
    FileSeries(Filing plan, Attempt attempt, long memory, Map<String, Long> counts) {
        this.counts = counts;
        this.plan = plan;
        this.attempt = attempt;
        this.columns = plan.fileColumns();
        this.limit = plan.maxFileBytes();
        this.memory = Math.min(memory, limit);
    }

    /** Further rows go to a part's files in this partition, of which so many exist. */
    void moveTo(String nextPartition, int nextPart, int existing) throws IOException {
        end();
        partition = nextPartition;
        part = nextPart;
        serial = existing;
    }

    @Override
    public void accept(Batch batch) throws IOException {
        if (batch.rows == 0) {
            return;
        }
        long rowBytes = (long) Long.BYTES * columns.size() + batch.heap.length / batch.rows;
        int step = (int) Math.max(1, Math.min(batch.rows, limit / STEPS / rowBytes));
        for (int from = 0; from < batch.rows; from += step) {
            Batch rows = step == batch.rows ? batch : batch.slice(from, Math.min(batch.rows, from + step));
            counts.merge(CUT, rows.takeRounded(), Long::sum); // a slice takes its batch's count along
            long bytes = rowBytes * rows.rows;
            if (file != null
                    && Math.max(file.size() + ratio * (taken - flushed + bytes), lastRatio * (taken + bytes))
                            > limit - limit / STEPS) {
                end();
            }
            Filing.OpenFile current = file != null ? file : start();
            long before = current.size();
            current.accept(rows);
            // A header or a magic number says nothing about the rows.
            if (current.size() - before > Math.min(limit, 1 << 20) / STEPS) {
                flushed = taken;
                ratio = (double) current.size() / (taken + bytes);
            }
            taken += bytes;
        }
    }

    private Filing.OpenFile start() throws IOException {
        file = plan.create(attempt, partition, part, serial++, memory);
        return file;
    }

    private void end() throws IOException {
        if (file != null) {
            written.addAll(file.finish());
            file.counts().forEach((what, count) -> counts.merge(what, count, Long::sum));
            // The footer of a file that is far from full would be taken for rows.
            if (taken > limit / STEPS) {
                lastRatio = (double) file.size() / taken;
                ratio = lastRatio;
            }
        }
        file = null;
        taken = 0;
        flushed = 0;
    }

    @Override
    public List<Fragment.File> finish() throws IOException {
        if (serial == 0 && plan.keepsEmptyParts()) {
            start();
        }
        end();
        return written;
    }

    @Override
    public Map<String, Long> counts() {
        return counts;
    }

    @Override
    public void close() throws IOException {
        if (file != null) {
            file.close();
        }
    }
}
