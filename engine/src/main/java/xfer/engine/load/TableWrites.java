package xfer.engine.load;

import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import xfer.api.XferException;
import xfer.api.data.Batch;
import xfer.api.data.Column;
import xfer.api.database.Counts;
import xfer.api.database.Load;
import xfer.api.database.SessionPool;
import xfer.api.file.Layout;
import xfer.api.file.Leniency;
import xfer.api.pipeline.Attempt;
import xfer.api.pipeline.Footprint;
import xfer.api.pipeline.Fragment;
import xfer.api.pipeline.Rejects;
import xfer.api.pipeline.RowKey;
import xfer.api.pipeline.SinkWriter;
import xfer.api.pipeline.WritePlan;

/** How tasks write to a table. A task in another process has a transaction of its own, which it commits as it ends. */
public record TableWrites(
        String database,
        Load load,
        Layout layout,
        Set<Leniency> leniency,
        Atomicity atomicity,
        int writers,
        Pace pace,
        RowKey rowKey)
        implements WritePlan {
    /** What a failure leaves. */
    public enum Atomicity {
        /** All rows go in one transaction. */
        ALL_OR_NOTHING,
        /** Writers commit as they go. */
        BY_SEGMENT,
        /** The table has no transactions at all. */
        NONE
    }

    /** How many rows go in a statement. */
    public enum Pace {
        /** As many as are quickest. */
        BULK,
        /** Each batch as it comes, so that a limited rate is even. */
        STEADY
    }

    /** What became of the records that a task wrote. */
    public record Loaded(Counts counts) implements Fragment {
        public static Counts sum(List<Fragment> written) {
            return Fragment.all(Loaded.class, written).stream()
                    .map(Loaded::counts)
                    .reduce(Counts.NONE, Counts::plus);
        }
    }

    /** Runs just before a task's commit. */
    @FunctionalInterface
    public interface Fence {
        void claim() throws IOException;
    }

    @Override
    public List<Column> columns() {
        return load.columns();
    }

    @Override
    public Footprint footprint() {
        return Footprint.ofDatabase(database, 0);
    }

    @Override
    public boolean transactional() {
        return true;
    }

    TableWrites of(Load other) {
        return new TableWrites(database, other, layout, leniency, atomicity, writers, pace, rowKey);
    }

    /** For tasks that each commit all of their rows at once. */
    public TableWrites inOneTransaction(Load other) {
        return new TableWrites(database, other, layout, leniency, Atomicity.ALL_OR_NOTHING, 1, pace, rowKey);
    }

    @Override
    public SinkWriter open(Attempt attempt, int part) throws SQLException {
        return open(attempt, UnaryOperator.identity(), () -> {});
    }

    /** Each batch is loaded as {@code shaping} returns it. */
    public SinkWriter open(Attempt attempt, UnaryOperator<Batch> shaping, Fence fence) throws SQLException {
        SessionPool.Loan loan = attempt.target().get();
        TableLoader loader;
        try {
            loader = new TableLoader(this, loan.session(), Rejects.NONE, attempt.run(), attempt.memory());
        } catch (SQLException | RuntimeException e) {
            loan.close();
            throw e;
        }
        return new SinkWriter() {
            @Override
            public void accept(Batch batch) {
                loader.accept(shaping.apply(batch));
            }

            @Override
            public List<Loaded> finish() throws IOException, SQLException {
                Counts counts = loader.await();
                fence.claim();
                loan.commit();
                return List.of(new Loaded(counts));
            }

            @Override
            public void close() {
                loader.stop();
                loan.close();
            }
        };
    }

    public static XferException outcomeUnknown(String subject, @Nullable Throwable cause) {
        return new XferException(
                XferException.Category.OUTCOME_UNKNOWN,
                "The connection was lost during the commit, so " + subject
                        + " has either all of the rows or none. Look for one of them there before you run the command again.",
                cause);
    }
}
