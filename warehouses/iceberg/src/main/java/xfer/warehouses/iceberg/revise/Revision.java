package xfer.warehouses.iceberg.revise;

import java.util.List;
import java.util.Optional;
import xfer.api.XferException;
import xfer.warehouses.iceberg.read.StoredFile;
import xfer.warehouses.iceberg.write.TablePlan;

/**
 * What an increment does to a table's older rows. The files are the run's own.
 *
 * @param key the indexes of its columns in the plan
 * @param ownKey whether it holds the source's primary key, so that rows which share it are versions of one row
 * @param newer rows that take the place of those with their keys
 * @param liveKeys if present, only the older rows with these keys stay
 * @param outdatedKeys the older rows with these keys go
 * @param ifIncomplete thrown if the table would have fewer rows than there are live keys
 * @param added how many rows the increment has
 * @param backfill rows that take the place of those with their keys, and are otherwise dropped
 */
public record Revision(
        TablePlan plan,
        List<Integer> key,
        boolean ownKey,
        List<StoredFile> newer,
        Optional<List<StoredFile>> liveKeys,
        List<StoredFile> outdatedKeys,
        Optional<XferException> ifIncomplete,
        long added,
        List<StoredFile> backfill) {
    public boolean isEmpty() {
        return newer.isEmpty() && liveKeys.isEmpty() && outdatedKeys.isEmpty() && backfill.isEmpty();
    }
}
