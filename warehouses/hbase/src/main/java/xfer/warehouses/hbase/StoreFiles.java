package xfer.warehouses.hbase;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.CellComparator;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.io.hfile.CacheConfig;
import org.apache.hadoop.hbase.io.hfile.HFileContextBuilder;
import org.apache.hadoop.hbase.regionserver.BloomType;
import org.apache.hadoop.hbase.regionserver.StoreFileWriter;
import xfer.api.data.Batch;
import xfer.api.file.Storage;
import xfer.api.pipeline.Fragment;
import xfer.api.pipeline.SinkWriter;
import xfer.backend.mapreduce.HadoopStorage;
import xfer.values.text.Names;
import xfer.warehouses.keyvalue.KeyedCells;

/** Sorts as many cells as fit in memory into one HFile after another. The bulk load cuts them at the regions' ends. */
final class StoreFiles implements SinkWriter {
    private final Configuration configuration;
    private final String folder;
    private final long memory;
    private final KeyedCells cells;
    private final byte[] family;
    private final long now = System.currentTimeMillis();
    private final List<KeyValue> held = new ArrayList<>();
    private long bytes;

    StoreFiles(Configuration configuration, HBase.Cells plan, String folder, long memory) {
        this.configuration = configuration;
        this.folder = folder;
        this.memory = memory;
        this.cells = new KeyedCells(plan.encoding());
        this.family = plan.family().getBytes(UTF_8);
    }

    @Override
    public void accept(Batch batch) throws IOException {
        for (int row = 0; row < batch.rows; row++) {
            byte[] key = cells.key(batch, row);
            cells.cells(batch, row, (column, value) -> {
                held.add(new KeyValue(
                        key,
                        family,
                        column,
                        now,
                        value != null ? KeyValue.Type.Put : KeyValue.Type.DeleteColumn,
                        value));
                bytes += held.get(held.size() - 1).heapSize();
            });
        }
        if (bytes >= 2 * memory) {
            flush();
        }
    }

    @Override
    public List<Fragment> finish() throws IOException {
        flush();
        return List.of();
    }

    private void flush() throws IOException {
        if (held.isEmpty()) {
            return;
        }
        held.sort(CellComparator.getInstance());
        // The server gathers all tasks' files in one folder.
        Path file = HadoopStorage.path(Storage.child(folder, Names.randomId()));
        StoreFileWriter writer = new StoreFileWriter.Builder(
                        configuration, CacheConfig.DISABLED, file.getFileSystem(configuration))
                .withFilePath(file)
                .withBloomType(BloomType.ROW)
                .withMaxKeyCount(held.size())
                .withFileContext(
                        new HFileContextBuilder().withColumnFamily(family).build())
                .build();
        try {
            for (KeyValue cell : held) {
                writer.append(cell);
            }
            writer.appendTrackedTimestampsToMetadata();
        } finally {
            writer.close();
        }
        held.clear();
        bytes = 0;
    }
}
