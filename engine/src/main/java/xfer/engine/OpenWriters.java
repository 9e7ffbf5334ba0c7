package xfer.engine;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import xfer.core.Run;
import xfer.core.Threads;
import xfer.core.db.Selection;
import xfer.core.db.Session;
import xfer.core.db.Tracker;

/** Waits for the transactions that are open now and could still commit rows of a source. It blocks none of them. */
final class OpenWriters {
    private static final long POLL_MILLIS = 200;

    private OpenWriters() {}

    /** Returns those that outlast the wait. The session holds no snapshot afterwards. */
    static List<Tracker.Transaction> await(Session session, Selection source, boolean stamping, long seconds, Run run)
            throws SQLException {
        long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(seconds);
        List<Tracker.Transaction> open = session.tracker().writers(source, stamping);
        Set<String> awaited = open.stream().map(Tracker.Transaction::id).collect(toSet());
        session.rollback();
        for (int poll = 0; !open.isEmpty() && System.nanoTime() - deadline < 0; poll++) {
            if (poll == 5) {
                run.announce("Waiting up to " + seconds + " s for the open transaction of " + names(open) + ".");
            }
            Threads.sleep(POLL_MILLIS);
            run.check();
            open = session.tracker().writers(source, stamping).stream()
                    .filter(transaction -> awaited.contains(transaction.id()))
                    .toList();
            session.rollback();
        }
        return open;
    }

    static String names(List<Tracker.Transaction> transactions) {
        return transactions.stream()
                .map(Tracker.Transaction::description)
                .sorted()
                .collect(joining(", "));
    }
}
