package xfer.engine.increments;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import xfer.api.Run;
import xfer.api.database.Selection;
import xfer.api.database.Session;
import xfer.api.database.Watermarks;
import xfer.values.process.Threads;

/** Waits for the transactions that are open now and could still commit rows of a source. It blocks none of them. */
final class OpenWriters {
    private static final long POLL_MILLIS = 200;

    private OpenWriters() {}

    /** Returns those that outlast the wait. The session holds no snapshot afterwards. */
    static List<Watermarks.Transaction> await(
            Session session, Selection source, boolean stamping, long seconds, Run run) throws SQLException {
        long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(seconds);
        List<Watermarks.Transaction> open = session.watermarks().writers(source, stamping);
        Set<String> awaited = open.stream().map(Watermarks.Transaction::id).collect(toSet());
        session.rollback();
        for (int poll = 0; !open.isEmpty() && System.nanoTime() - deadline < 0; poll++) {
            if (poll == 5) {
                run.notes()
                        .announce("Waiting up to " + seconds + " s for the open transaction of " + names(open) + ".");
            }
            Threads.sleep(POLL_MILLIS);
            run.check();
            open = session.watermarks().writers(source, stamping).stream()
                    .filter(transaction -> awaited.contains(transaction.id()))
                    .toList();
            session.rollback();
        }
        return open;
    }

    static String names(List<Watermarks.Transaction> transactions) {
        return transactions.stream()
                .map(Watermarks.Transaction::description)
                .sorted()
                .collect(joining(", "));
    }
}
