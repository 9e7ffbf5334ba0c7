package xfer.files.partitions;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import xfer.api.XferException;
import xfer.api.data.Bytes;
import xfer.api.data.Column;
import xfer.api.data.Vector;
import xfer.values.KeyCodec;
import xfer.values.rows.KeyTable;

/** Numbers the distinct values that rows are partitioned by, and names each partition once. */
public final class PartitionNumbers {
    /** The most partitions of one task. */
    private static final int LIMIT = 100_000;

    /** Names a partition by its first row. */
    @FunctionalInterface
    public interface Namer {
        String name(Vector[] cells, int row);
    }

    private final KeyCodec codec;
    private final Namer namer;
    private final KeyTable known = new KeyTable();
    private final List<String> names = new ArrayList<>();
    private final Bytes key = new Bytes(64);

    public PartitionNumbers(List<Column> values, Namer namer) {
        this.codec = new KeyCodec(values);
        this.namer = namer;
    }

    /** The number of each row's partition. The cells are those of the values. */
    public int[] assign(Vector[] cells, int rows) {
        int[] partitions = new int[rows];
        for (int row = 0; row < rows; row++) {
            key.clear();
            codec.encode(cells, row, key);
            int found = known.find(key);
            partitions[row] = found >= 0 ? found : add(cells, row);
        }
        return partitions;
    }

    private int add(Vector[] cells, int row) {
        if (names.size() == LIMIT) {
            throw XferException.failed("The rows fall into more than " + LIMIT
                    + " partitions, which is the limit. Choose a coarser --partition-by, such as a month for a day.");
        }
        names.add(namer.name(cells, row));
        known.put(key, 0);
        return names.size() - 1;
    }

    public List<String> names() {
        return Collections.unmodifiableList(names);
    }
}
