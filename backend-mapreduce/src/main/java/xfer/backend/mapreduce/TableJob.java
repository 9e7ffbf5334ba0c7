package xfer.backend.mapreduce;

import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import xfer.api.XferException;
import xfer.api.data.Column;
import xfer.api.database.Counts;
import xfer.api.database.Load;
import xfer.api.database.SessionPool;
import xfer.api.file.Layout;
import xfer.api.file.Leniency;
import xfer.api.file.Storage;
import xfer.api.pipeline.Attempt;
import xfer.api.pipeline.Footprint;
import xfer.api.pipeline.RowKey;
import xfer.api.pipeline.SinkWriter;
import xfer.api.pipeline.Split;
import xfer.api.pipeline.WritePlan;
import xfer.engine.load.Stage;
import xfer.engine.load.TableSink;
import xfer.engine.load.TableWrites;
import xfer.engine.pipeline.Engine;
import xfer.engine.pipeline.Plan;
import xfer.engine.pipeline.Task;
import xfer.values.text.Failures;

/**
 * Loads a table from tasks on the cluster. They fill a staging table, and the sink's leader applies the rows of those that
 * finished. Where there can be none, a single task loads the table itself. All else starts again on this machine.
 */
record TableJob(Engine engine, ClusterRun cluster, SessionPool pool, TableSink sink) {
    private static final String COMMITTING = "committing";

    /**
     * How a task writes. It fills the staging table if there is one. Otherwise it loads the table itself, and makes a marker in
     * the run's folder before it commits.
     */
    public record Writes(TableWrites table, @Nullable Stage stage, String folder) implements WritePlan {
        @Override
        public List<Column> columns() {
            return table.columns();
        }

        @Override
        public Layout layout() {
            return table.layout();
        }

        @Override
        public Footprint footprint() {
            return table.footprint();
        }

        @Override
        public boolean transactional() {
            return true;
        }

        @Override
        public RowKey rowKey() {
            return table.rowKey();
        }

        @Override
        public Set<Leniency> leniency() {
            return table.leniency();
        }

        @Override
        public SinkWriter open(Attempt attempt, int part) throws SQLException {
            if (stage != null) {
                return table.inOneTransaction(stage.load()).open(attempt, stage.tagging(attempt.id(), part), () -> {});
            }
            // Only one attempt can make this file, so only one ever commits.
            return table.inOneTransaction(table.load())
                    .open(
                            attempt,
                            UnaryOperator.identity(),
                            () -> ((HadoopStorage) attempt.storage())
                                    .system(folder)
                                    .create(new org.apache.hadoop.fs.Path(folder, COMMITTING), false)
                                    .close());
        }
    }

    /** The receipt of an earlier attempt that got as far as committing to the table itself, if one did. */
    static Optional<Receipt> committedBefore(Plan plan, Storage storage, String folder) throws IOException {
        if (plan.transfers().isEmpty()
                || !(plan.transfers().get(0).sink() instanceof Writes writes)
                || !committing(storage, folder)) {
            return Optional.empty();
        }
        return Optional.of(Receipt.read(storage, folder, new HashSet<>()).stream()
                .filter(Receipt.Done.class::isInstance)
                .findFirst()
                .orElseThrow(
                        () -> TableWrites.outcomeUnknown(writes.table().load().name(), null)));
    }

    private static boolean committing(Storage storage, String folder) throws IOException {
        return storage.exists(Storage.child(folder, COMMITTING));
    }

    /** What became of the rows is in the first task's result. */
    List<Task.Result> run(Plan plan, boolean small) throws SQLException, IOException {
        Plan.Transfer transfer = plan.transfers().get(0);
        TableWrites table = (TableWrites) transfer.sink();
        List<Task.Result> results =
                new ArrayList<>(Collections.nCopies(transfer.splits().size(), Task.Result.NONE));
        if (plan.reads().equals(Footprint.NONE)) {
            return results;
        }
        Stage stage = stage(table.load());
        if (stage == null
                && !(sink.loadsAlone()
                        && table.atomicity() != TableWrites.Atomicity.NONE
                        && !sink.setsRecordsAside()
                        && transfer.splits().size() == 1)) {
            throw locally("This user may not create a staging table, which these flags need on a cluster", null);
        }
        int maps = small || stage == null ? 1 : Math.min(table.writers(), cluster.containers());
        List<Split> splits = transfer.splits().stream()
                .flatMap(split -> split.divide(maps).stream())
                .toList();
        Plan remote = plan.with(
                List.of(new Plan.Transfer(transfer.name(), splits, new Writes(table, stage, cluster.folder()), 0)),
                plan.parallelism());
        List<Receipt.Done> receipts;
        try {
            receipts = cluster.execute(cluster.assign(remote, splits, maps, engine.limits()), small, engine.run());
        } catch (XferException e) {
            if (stage == null && committing(engine.storage(), cluster.folder())) {
                throw TableWrites.outcomeUnknown(table.load().name(), e);
            }
            throw e.category() == XferException.Category.BAD_RECORD && sink.setsRecordsAside()
                    ? locally("Some records have to be set aside", e)
                    : e;
        }
        Task.Result all = receipts.stream()
                .flatMap(receipt -> receipt.results().stream())
                .reduce(Task.Result.NONE, Task.Result::plus);
        if (stage == null) {
            engine.notes()
                    .add("One task loaded all the rows, since "
                            + (table.load().recipient() instanceof Load.Call
                                    ? "calls cannot be staged."
                                    : "this user may not create a staging table."));
        }
        results.set(
                0,
                stage == null
                        ? all
                        : new Task.Result(
                                all.rows(),
                                all.read(),
                                List.of(new TableWrites.Loaded(
                                        publish(stage, table, receipts, TableWrites.Loaded.sum(all.written())))),
                                all.counts()));
        return results;
    }

    private Counts publish(Stage stage, TableWrites table, List<Receipt.Done> receipts, Counts staged)
            throws SQLException {
        try {
            return stage.publish(
                            sink.leader(),
                            receipts.stream().map(Receipt.Done::attempt).toList(),
                            staged.inserted())
                    .after(staged);
        } catch (SQLException e) {
            if (Failures.lostConnection(e) || table.atomicity() == TableWrites.Atomicity.NONE) {
                throw e;
            }
            throw locally("The table refused the staged rows", e);
        }
    }

    /** Makes a staging table. Returns null if the load cannot use one. */
    private @Nullable Stage stage(Load load) throws IOException, SQLException {
        if (load.recipient() instanceof Load.Call) {
            return null;
        }
        Stage stage = Stage.of(sink.leader(), load, cluster.id());
        cluster.remember(stage.table().sql());
        try (SessionPool.Loan loan = pool.borrow()) {
            stage.create(loan.session());
            return stage;
        } catch (SQLException e) {
            if (Failures.lostConnection(e)) {
                throw e;
            }
            cluster.forget();
            return null;
        }
    }

    /** Asks for the load to start again on this machine, where the record at fault can be found and set aside. */
    private XferException locally(String reason, @Nullable Throwable cause) {
        engine.notes().announce(reason + ", so the rows are loaded from this machine.");
        return new XferException(XferException.Category.FAILED, reason + ".", cause)
                .retrying(XferException.Retry.LOCALLY);
    }
}
