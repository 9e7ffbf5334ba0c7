package xfer.databases.jdbc;

import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import xfer.api.XferException;
import xfer.api.data.BatchConsumer;
import xfer.api.database.Selected;
import xfer.api.database.Session;
import xfer.values.process.Threads;
import xfer.values.sql.Sql;

/** The steps and the failures that the logs of all databases have in common. */
public final class ChangeLogs {
    private ChangeLogs() {}

    /** For changes that can no longer be read. The cause is the start of a sentence. */
    public static XferException gap(String cause) {
        return XferException.failed(cause + ", so the changes since the last run cannot be read."
                + " Run the command once with --replace to load the tables anew; under --append, name another target.");
    }

    public static XferException otherHistory() {
        return gap("The target's position is from another server's history");
    }

    public static XferException damaged(RuntimeException cause) {
        return XferException.failed(
                "The server sent an event of its log that xfer cannot read. Nothing was committed.", cause);
    }

    /** For a run that has waited long enough for something. */
    public static XferException waited(String forWhat, long seconds) {
        return new XferException(
                XferException.Category.TRY_LATER,
                "The run has waited " + seconds + " s for " + forWhat + ". Run it again later, or raise --max-wait.",
                null);
    }

    /** Reads the rows whose values the log lacks, and fails unless there are as many as the log has. */
    public static void lookUp(
            Session session, String table, String sql, List<Selected> columns, int wanted, BatchConsumer out)
            throws SQLException, IOException {
        AtomicLong found = new AtomicLong();
        session.read(sql, Selected.columns(columns), rows -> {
            found.addAndGet(rows.rows);
            out.accept(rows);
        });
        if (found.get() != wanted) {
            throw XferException.failed(
                    "Of " + wanted + " rows of " + table + " whose values the log lacks, the table has " + found
                            + ". So a change was not logged. Run the command once with --replace to load the tables anew.");
        }
    }

    /** Tests the condition for so long at most, and returns whether it holds. */
    public static boolean await(long millis, Sql.Work<Boolean> condition) throws SQLException {
        long deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(millis);
        for (long pause = 1; !condition.run(); pause = Math.min(2 * pause, 100)) {
            if (System.nanoTime() - deadline >= 0) {
                return false;
            }
            Threads.sleep(pause);
        }
        return true;
    }
}
