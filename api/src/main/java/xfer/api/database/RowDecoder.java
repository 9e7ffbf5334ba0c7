package xfer.api.database;

import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import xfer.api.data.Batch;
import xfer.api.data.BatchConsumer;

/**
 * Turns the rows of a log into the very cells that a query of their table would give. They come as the first column of a batch,
 * and leave in the same order, in one batch or several. Serves one thread.
 */
public interface RowDecoder {
    /** A value that the log lacks is NULL. */
    void decode(Session session, Batch logged, BatchConsumer out) throws SQLException, IOException;

    /** Reads the rows that have these rows' keys from the table, in the session's snapshot. */
    void lookUp(Session session, Batch logged, BatchConsumer out) throws SQLException, IOException;

    /** The names of the columns whose values the log lacks in one row. */
    List<String> lacking(Batch logged, int row);
}
