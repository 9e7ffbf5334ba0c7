package xfer.backend.mapreduce;

import java.io.Closeable;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;
import xfer.api.database.Database;
import xfer.api.database.SessionPool;
import xfer.api.database.Snapshot;
import xfer.api.file.Storage;
import xfer.api.pipeline.Attempt;
import xfer.api.pipeline.Footprint;
import xfer.api.pipeline.Sink;
import xfer.api.pipeline.Split;
import xfer.engine.load.TableSink;
import xfer.engine.merge.MergeSplit;
import xfer.engine.pipeline.Backends;
import xfer.engine.pipeline.Engine;
import xfer.engine.pipeline.Plan;
import xfer.engine.pipeline.Task;
import xfer.files.storage.Trees;
import xfer.values.process.Closeables;

/** Runs a plan as a MapReduce job. Tasks publish nothing: this driver picks one finished attempt of each. */
final class YarnBackend implements Backends.Cluster {
    private static final long SMALL_ROWS = 500_000;
    private static final long SMALL_BYTES = 32 << 20;

    private final Jobs jobs;
    private final Configuration configuration;

    /** The jobs of loads, and their pool. They are closed last, since a staging table can be dropped only after the leader's transaction has ended. */
    private final Closeables<Closeable> loads = new Closeables<>();

    private @Nullable SessionPool pool;

    YarnBackend(Jobs jobs) {
        this.jobs = jobs;
        this.configuration = jobs.configuration();
    }

    @Override
    public String name() {
        return "yarn";
    }

    @Override
    public boolean reaches(String path) {
        return !HadoopStorage.isLocal(path);
    }

    @Override
    public boolean worthwhile(Footprint read) {
        return read.hasDatabase()
                ? read.rows() >= configuration.getLong("xfer.auto.rows", 20_000_000)
                : read.bytes() >= configuration.getLongBytes("xfer.auto.bytes", 4L << 30);
    }

    private boolean small(Plan plan) {
        Footprint read = plan.reads();
        return read.hasDatabase()
                ? read.rows() > 0 && read.rows() < configuration.getLong("xfer.uber.rows", SMALL_ROWS)
                : read.bytes() < configuration.getLongBytes("xfer.uber.bytes", SMALL_BYTES)
                        && plan.tasks().get(0).split().parts() == 1;
    }

    @Override
    public List<Task.Result> run(Engine engine, Plan plan, Optional<Snapshot> snapshot, List<? extends Sink<?>> sinks)
            throws SQLException, IOException {
        if (sinks.get(0) instanceof TableSink table) {
            if (pool == null) {
                pool = engine.pool(Database.Access.LOAD, 1);
                loads.add(pool::close);
            }
            ClusterRun load = loads.add(new ClusterRun(jobs, pool));
            load.removeAbandoned();
            return new TableJob(engine, load, pool, table).run(plan, small(plan));
        }
        try (ClusterRun cluster = new ClusterRun(jobs, null)) {
            cluster.removeAbandoned();
            Optional<MergeSplit> merge = Assignment.merge(plan);
            List<Split> splits = merge.map(Shuffle::files)
                    .orElse(plan.tasks().stream().map(Task::split).toList());
            Assignment assignment = cluster.assign(
                    plan,
                    splits,
                    small(plan) ? 1 : merge.isPresent() ? splits.size() : plan.parallelism(),
                    engine.limits());
            Map<Integer, Task.Result> results = new TreeMap<>();
            for (Receipt.Done receipt : cluster.execute(assignment, small(plan), engine.run())) {
                adopt(merge.isPresent() ? plan : assignment.share(receipt.task()), receipt.attempt());
                for (int i = 0; i < receipt.results().size(); i++) {
                    results.merge(
                            merge.isPresent()
                                    ? 0
                                    : assignment
                                            .shares()
                                            .get(receipt.task())
                                            .indexes()
                                            .get(i),
                            receipt.results().get(i),
                            Task.Result::plus);
                }
            }
            return List.copyOf(results.values());
        }
    }

    /** Moves what an attempt wrote to where its sinks expect it. */
    private void adopt(Plan share, long attempt) throws IOException {
        Storage storage = jobs.storage();
        for (String staging : share.transfers().stream()
                .map(transfer -> transfer.sink().staging())
                .distinct()
                .toList()) {
            String folder = Attempt.folder(staging, attempt);
            if (!staging.isEmpty() && storage.exists(folder)) {
                Trees.moveInto(storage, folder, staging);
            }
        }
    }

    @Override
    public void close() throws IOException {
        pool = null;
        loads.close();
    }
}
