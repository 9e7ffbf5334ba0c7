package xfer.databases.jdbc;

import java.sql.SQLException;
import java.util.concurrent.TimeUnit;
import xfer.api.XferException;
import xfer.values.process.Threads;

/** The failures that the logs of all databases have in common. */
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

    /** Fails unless a look-up has found each of its rows. */
    public static void requireFound(String table, long found, int wanted) {
        if (found != wanted) {
            throw XferException.failed(
                    "Of " + wanted + " rows of " + table + " whose values the log lacks, the table has " + found
                            + ". So a change was not logged. Run the command once with --replace to load the tables anew.");
        }
    }

    /** Something that another session may keep from being true. */
    @FunctionalInterface
    public interface Condition {
        boolean holds() throws SQLException;
    }

    /** Tests the condition for so long at most, and returns whether it holds. */
    public static boolean await(long millis, Condition condition) throws SQLException {
        long deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(millis);
        for (long pause = 1; !condition.holds(); pause = Math.min(2 * pause, 100)) {
            if (System.nanoTime() - deadline >= 0) {
                return false;
            }
            Threads.sleep(pause);
        }
        return true;
    }
}
