package xfer.files.partitions;

import java.util.List;
import xfer.api.XferException;
import xfer.api.data.Batch;

/** Numbers the partitions that rows fall into, in the order in which it meets them. Serves one thread. */
public interface Partitions {
    /** The most partitions of one task. */
    int LIMIT = 100_000;

    /** The number of each row's partition. */
    int[] assign(Batch batch);

    /** What tells the partitions apart for all tasks, by their numbers. */
    List<String> names();

    /** Fails if there are so many partitions that no more may be added. */
    static void requireRoom(int partitions) {
        if (partitions == LIMIT) {
            throw XferException.failed("The rows fall into more than " + LIMIT
                    + " partitions, which is the limit. Choose a coarser --partition-by, such as a month for a day.");
        }
    }
}
