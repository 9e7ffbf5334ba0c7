package xfer.engine.pipeline;

import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import xfer.api.database.Snapshot;

/** The moment in which a pipeline's sources are read. The defaults are for files, which need none. */
public interface ReadTransaction {
    ReadTransaction NONE = new ReadTransaction() {};

    /** For files, of which so many folders are read at once. */
    static ReadTransaction ofFolders(int atOnce) {
        return new ReadTransaction() {
            @Override
            public Plan plan(String title, List<Plan.Transfer> transfers) {
                return new Plan(title, null, List.of(), atOnce, transfers);
            }
        };
    }

    default Optional<Snapshot> snapshot() {
        return Optional.empty();
    }

    default Plan plan(String title, List<Plan.Transfer> transfers) {
        return new Plan(title, null, List.of(), 1, transfers);
    }

    /** Whether tasks in other processes would see all that local ones are promised. */
    default boolean shareable() {
        return true;
    }

    /** Whether it covers many tables, so that a failure has to say which it is about. */
    default boolean namesTables() {
        return false;
    }

    /** Fails if the sources changed in a way that the snapshot did not hide. Called after the last row was read. */
    default void verify() throws SQLException {}

    /** Lets the source go, which need not wait for a commit that may take long. */
    default void release() throws SQLException {}

    /** This transaction, for one of several pipelines. Whoever runs those verifies and releases it, once. */
    default ReadTransaction continued() {
        return continued(() -> {}, () -> {});
    }

    /** Work on the source. */
    @FunctionalInterface
    interface Step {
        void run() throws SQLException;
    }

    /** This transaction, with other ways to verify and to release it. */
    default ReadTransaction continued(Step verifying, Step releasing) {
        ReadTransaction whole = this;
        return new ReadTransaction() {
            @Override
            public Optional<Snapshot> snapshot() {
                return whole.snapshot();
            }

            @Override
            public Plan plan(String title, List<Plan.Transfer> transfers) {
                return whole.plan(title, transfers);
            }

            @Override
            public boolean shareable() {
                return whole.shareable();
            }

            @Override
            public boolean namesTables() {
                return whole.namesTables();
            }

            @Override
            public void verify() throws SQLException {
                verifying.run();
            }

            @Override
            public void release() throws SQLException {
                releasing.run();
            }
        };
    }
}
