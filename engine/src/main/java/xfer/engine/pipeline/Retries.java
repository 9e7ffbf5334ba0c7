package xfer.engine.pipeline;

import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import xfer.api.Run;
import xfer.api.XferException;
import xfer.api.database.Database;
import xfer.values.process.Threads;
import xfer.values.text.Failures;

/** The one retry loop. It starts a transfer afresh, which doubles nothing, since nothing is committed before the end. */
public final class Retries {
    private static final int ATTEMPTS = 3;
    private static final int RESTART_SECONDS = 30;

    /** A migration of the source's schema is many statements in a row. */
    private static final int DEFINITIONS = 20;

    /** A whole transfer, from its logins to its commit. */
    @FunctionalInterface
    public interface Body<T> {
        T run(Engine engine) throws SQLException, IOException;
    }

    /** When a transfer commits. */
    public enum Commits {
        AT_THE_END,
        /** It commits in steps, and so cannot be repeated after a lost connection. */
        AS_IT_GOES
    }

    /** Work that commits in rounds, and goes on from the last. */
    @FunctionalInterface
    public interface Rounds {
        Rounds NONE = () -> 0;

        /** How many there have been. Each makes up for the failures before it. */
        long committed();

        /** The failure as one that may be tried again, if this work can. */
        default XferException judged(XferException failure) {
            return failure;
        }
    }

    private Retries() {}

    public static <T> T run(Engine engine, Commits commits, Body<T> body) {
        return run(engine, commits, Rounds.NONE, body);
    }

    public static <T> T run(Engine engine, Commits commits, Rounds rounds, Body<T> body) {
        Run whole = engine.run();
        List<XferException> failures = new ArrayList<>();
        while (true) {
            long before = rounds.committed();
            Engine attempt = engine.watched(whole.attempt(), List.copyOf(failures));
            try (Watchdog watchdog = attempt.watchdog();
                    Backend cluster = engine.backends().cluster()) {
                return body.run(attempt);
            } catch (SQLException | IOException | RuntimeException e) {
                XferException first = attempt.run().fail(Failures.of(e));
                // A request to start afresh wins over the attempt's first failure, since it was made in answer to that.
                XferException failure = Failures.of(e).retry() == XferException.Retry.AFRESH && !whole.stopped()
                        ? Failures.of(e)
                        : rounds.judged(first);
                if (rounds.committed() > before) {
                    failures.clear();
                }
                failures.add(failure);
                if (failures.stream()
                                .filter(other -> other.retry() == failure.retry())
                                .count()
                        >= attempts(failure, commits)) {
                    throw failure;
                }
                announcement(failure).ifPresent(whole.notes()::announce);
                if (failure.retry() == XferException.Retry.NEVER) {
                    awaitServers(engine, failure);
                }
                whole.progress().reset();
            }
        }
    }

    /** How many times a transfer may fail in this way. A failure that asks for another method gets a single further try. */
    private static int attempts(XferException failure, Commits commits) {
        return switch (failure.retry()) {
            case NEVER ->
                failure.category() == XferException.Category.LOST_CONNECTION && commits == Commits.AT_THE_END
                        ? ATTEMPTS
                        : 1;
            case IN_A_NEW_SNAPSHOT, AFRESH -> ATTEMPTS;
            case WITH_NEW_DEFINITIONS -> DEFINITIONS;
            case WITH_CLUSTER_FILES -> 1;
            case LOCALLY, DEFERRING_REFERENCES, CHECKING_REFERENCES, CHECKING_LISTS -> 2;
        };
    }

    /** What the user is told before the next attempt. */
    private static Optional<String> announcement(XferException failure) {
        return Optional.ofNullable(
                switch (failure.retry()) {
                    case NEVER -> "The connection to the database was lost. Starting again.";
                    case IN_A_NEW_SNAPSHOT ->
                        "A table changed before all tasks had joined the snapshot. Starting again.";
                    case CHECKING_LISTS ->
                        "An array does not fit in a list. Starting again, with a look at all of them.";
                    case WITH_NEW_DEFINITIONS -> "A table has changed. Reading the definitions again.";
                    case AFRESH -> failure.getMessage();
                    case LOCALLY, DEFERRING_REFERENCES, CHECKING_REFERENCES, WITH_CLUSTER_FILES -> null;
                });
    }

    private static void awaitServers(Engine engine, XferException loss) {
        for (long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(RESTART_SECONDS);
                System.nanoTime() - deadline < 0;
                Threads.sleep(250)) {
            engine.run().check();
            try {
                engine.connect(Database.Access.READ).close();
                if (!engine.endpoints().source().equals(engine.endpoints().target())) {
                    engine.connect(Database.Access.LOAD).close();
                }
                return;
            } catch (XferException stillDown) {
                if (stillDown.category() != XferException.Category.OUTAGE) {
                    throw stillDown;
                }
            }
        }
        throw loss;
    }
}
