package xfer.warehouses.iceberg.read;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.roaringbitmap.RoaringBitmap;
import xfer.api.XferException;
import xfer.api.data.Batch;
import xfer.api.data.BatchConsumer;
import xfer.api.data.RowSource;
import xfer.api.pipeline.Context;
import xfer.formats.parquet.TableField;
import xfer.values.process.Threads;
import xfer.values.text.Failures;
import xfer.values.text.Lists;

/**
 * The live rows of some files, for this process to read. Each consumer takes whole files. A {@link LiveRows#POSITION} has the file's number in its upper half.
 *
 * @param numbers of the files to read, in the list
 * @param further positions that are left out too, by the files' numbers
 */
public record TableRows(
        Context context,
        List<StoredFile> files,
        List<Integer> numbers,
        List<TableField> fields,
        Map<Integer, RoaringBitmap> further)
        implements RowSource {
    public static TableRows of(Context context, List<StoredFile> files, List<TableField> fields) {
        return new TableRows(context, files, Lists.indexes(files.size()), fields, Map.of());
    }

    @Override
    public void read(List<BatchConsumer> consumers) throws IOException {
        Queue<Integer> queue = new ConcurrentLinkedQueue<>(numbers);
        if (consumers.size() == 1) {
            drain(queue, consumers.get(0));
        } else {
            Threads.each("xfer-scan", consumers.size(), consumers, consumer -> drain(queue, consumer));
        }
    }

    private void drain(Queue<Integer> queue, BatchConsumer consumer) throws IOException {
        DeletedRows deletes = new DeletedRows(context.storage());
        int position = fields.indexOf(LiveRows.POSITION);
        for (Integer next = queue.poll(); next != null; next = queue.poll()) {
            try (LiveRows rows = new LiveRows(
                    context.storage(),
                    files.get(next),
                    fields,
                    field -> true,
                    deletes,
                    further.getOrDefault(next, new RoaringBitmap()))) {
                for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
                    for (int row = 0; position >= 0 && row < batch.rows; row++) {
                        batch.vectors[position].values[row] |= (long) next << Integer.SIZE;
                    }
                    consumer.accept(batch);
                    context.run().check();
                }
            } catch (IOException e) {
                queue.clear();
                throw XferException.failed(
                        "Cannot go through " + files.get(next).entry().path() + ": " + Failures.reason(e), e);
            }
        }
    }
}
