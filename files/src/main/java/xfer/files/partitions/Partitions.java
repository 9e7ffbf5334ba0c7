package xfer.files.partitions;

import java.util.List;
import xfer.api.data.Batch;

/** Numbers the partitions that rows fall into, in the order in which it meets them. Serves one thread. */
public interface Partitions {
    /** The number of each row's partition. */
    int[] assign(Batch batch);

    /** What tells the partitions apart for all tasks, by their numbers. */
    List<String> names();
}
