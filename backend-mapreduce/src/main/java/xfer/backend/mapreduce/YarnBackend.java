package xfer.backend.mapreduce;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;
import xfer.core.Run;
import xfer.core.XferException;
import xfer.core.db.Session;
import xfer.core.db.Snapshot;
import xfer.core.file.Manifest;
import xfer.core.file.Storage;
import xfer.core.load.Counts;
import xfer.core.load.Loader;
import xfer.core.load.Rejects;
import xfer.core.load.SourceFile;
import xfer.core.load.Stage;
import xfer.core.merge.HashMerge;
import xfer.core.merge.MergePlan;
import xfer.core.plan.Backend;
import xfer.core.plan.Backends;
import xfer.core.plan.ExportPlan;
import xfer.core.plan.ImportTask;
import xfer.core.plan.Plan;

/** Runs a plan as a MapReduce job. Tasks publish nothing: this driver picks one finished attempt of each. */
final class YarnBackend implements Backends.Cluster {
    private static final long SMALL_ROWS = 500_000;
    private static final long SMALL_BYTES = 32 << 20;

    private final Jobs jobs;
    private final Configuration configuration;
    private final Backend local;
    private String name = "yarn";
    private @Nullable ClusterRun export;

    YarnBackend(Jobs jobs, Configuration configuration, Backend local) {
        this.jobs = jobs;
        this.configuration = configuration;
        this.local = local;
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public boolean reaches(String path) {
        return !HadoopStorage.isLocal(path);
    }

    @Override
    public boolean worthwhile(long rows, long bytes) {
        return rows >= configuration.getLong("xfer.auto.rows", 20_000_000)
                || bytes >= configuration.getLongBytes("xfer.auto.bytes", 4L << 30);
    }

    @Override
    public List<ImportTask.Result> run(Plan plan, Snapshot snapshot, Run run) throws IOException {
        List<ImportTask> tasks = plan.tasks();
        boolean small =
                plan.estimatedRows() > 0 && plan.estimatedRows() < configuration.getLong("xfer.uber.rows", SMALL_ROWS);
        long withRows = tasks.stream().filter(task -> task.split().hasRows()).count();
        Map<Integer, ImportTask.Result> results = new TreeMap<>();
        try (ClusterRun cluster = new ClusterRun(jobs, null)) {
            cluster.removeAbandoned();
            // A second container on a node would add nothing but the start of another JVM: threads share the first.
            int maps =
                    small ? 1 : (int) Math.max(1, Math.min(Math.min(plan.readers(), withRows), cluster.containers()));
            Assignment assignment = new Assignment(
                    plan,
                    null,
                    null,
                    null,
                    Assignment.deal(
                            tasks.stream()
                                    .map(task -> task.split().estimatedRows())
                                    .toList(),
                            maps));
            String title = "import "
                    + (plan.transfers().size() == 1
                            ? plan.transfers().get(0).name()
                            : plan.transfers().size() + " tables");
            for (Assignment.Receipt receipt : cluster.execute(assignment, title, small, plan.paths(), run)) {
                List<Integer> indexes = assignment.shares().get(receipt.task()).indexes();
                List<ImportTask> drafts =
                        assignment.drafted(receipt.task(), receipt.attempt()).tasks();
                for (int i = 0; i < indexes.size(); i++) {
                    List<String> from = drafts.get(i).transfer().staging().isEmpty()
                            ? List.of()
                            : drafts.get(i).paths();
                    for (int file = 0; file < from.size(); file++) {
                        if (jobs.storage().exists(from.get(file))) {
                            jobs.storage()
                                    .rename(
                                            from.get(file),
                                            tasks.get(indexes.get(i)).paths().get(file));
                        }
                    }
                    results.put(indexes.get(i), receipt.parts().get(i));
                }
            }
        }
        return List.copyOf(results.values());
    }

    @Override
    public Counts run(ExportPlan plan, Session leader, Supplier<Session> others, Rejects rejects, Run run)
            throws SQLException, IOException {
        if (plan.files().isEmpty()) {
            return Counts.NONE;
        }
        Session keeper = others.get();
        ClusterRun cluster = new ClusterRun(jobs, keeper);
        export = cluster;
        cluster.removeAbandoned();
        Stage stage = stage(plan, keeper, cluster);
        if (stage == null && !(plan.alone() && plan.rollsBack() && rejects.equals(Rejects.NONE))) {
            return locally(
                    "This user may not create a staging table, which these flags need on a cluster",
                    plan,
                    leader,
                    others,
                    rejects,
                    run);
        }
        List<Long> sizes = plan.files().stream().map(SourceFile::size).toList();
        boolean small = sizes.stream().mapToLong(Long::longValue).sum()
                < configuration.getLongBytes("xfer.uber.bytes", SMALL_BYTES);
        ExportPlan tasks = new ExportPlan(
                plan.destination(),
                stage == null ? plan.load() : stage.load(),
                plan.files(),
                plan.options(),
                2,
                true,
                true,
                true);
        Assignment assignment = new Assignment(
                null,
                tasks,
                stage,
                null,
                Assignment.deal(
                        sizes,
                        small || stage == null
                                ? 1
                                : Math.min(Math.min(plan.mappers(), sizes.size()), cluster.containers())));
        List<Assignment.Receipt> receipts;
        try {
            receipts = cluster.execute(
                    assignment,
                    "export " + plan.load().name(),
                    small,
                    List.of(plan.files().get(0).path()),
                    run);
        } catch (XferException e) {
            if (stage == null && Tasks.committing(jobs.storage(), cluster.folder())) {
                throw ExportPlan.outcomeUnknown(plan.load(), e);
            }
            if (e.category() != XferException.Category.BAD_RECORD || rejects.equals(Rejects.NONE)) {
                throw e;
            }
            return locally("Some records have to be set aside", plan, leader, others, rejects, run);
        }
        Counts staged = receipts.stream().map(Assignment.Receipt::counts).reduce(Counts.NONE, Counts::plus);
        if (stage == null) {
            run.note("One task loaded all the files, since "
                    + (plan.load().table() == null
                            ? "calls cannot be staged."
                            : "this user may not create a staging table."));
            return staged;
        }
        Savepoint savepoint = Loader.savepoint(leader.connection());
        try {
            return stage.publish(
                            leader,
                            receipts.stream().map(Assignment.Receipt::attempt).toList(),
                            staged.inserted())
                    .after(staged);
        } catch (SQLException e) {
            if (XferException.lostConnection(e) || !plan.rollsBack()) {
                throw e;
            }
            leader.loader().undo(leader.connection(), savepoint);
            return locally("The table refused the staged rows", plan, leader, others, rejects, run);
        }
    }

    @Override
    public MergePlan.Result run(MergePlan plan, Run run) throws IOException {
        List<SourceFile> files = Shuffle.files(plan);
        boolean small = plan.parts() == 1 && plan.bytes() < configuration.getLongBytes("xfer.uber.bytes", SMALL_BYTES);
        List<Manifest.Part> parts = new ArrayList<>();
        HashMerge.Tally tally = HashMerge.Tally.NONE;
        try (ClusterRun cluster = new ClusterRun(jobs, null)) {
            cluster.removeAbandoned();
            Assignment assignment = new Assignment(
                    null,
                    null,
                    null,
                    plan,
                    Assignment.deal(
                            files.stream().map(SourceFile::size).toList(),
                            small ? 1 : Math.max(1, Math.min(files.size(), cluster.containers()))));
            List<String> paths = Stream.concat(
                            Stream.of(plan.staging()), files.stream().map(file -> Storage.parent(file.path())))
                    .distinct()
                    .toList();
            for (Assignment.Receipt receipt : cluster.execute(assignment, "merge", small, paths, run)) {
                MergePlan.Result merged = requireNonNull(receipt.merged());
                for (Manifest.Part part : merged.files()) {
                    jobs.storage()
                            .rename(
                                    Storage.child(Shuffle.drafts(plan, receipt.attempt()), part.name()),
                                    Storage.child(plan.staging(), part.name()));
                    parts.add(part);
                }
                tally = tally.plus(merged.tally());
            }
        }
        return new MergePlan.Result(parts, tally);
    }

    /** Null if there can be none. */
    private static @Nullable Stage stage(ExportPlan plan, Session keeper, ClusterRun cluster)
            throws IOException, SQLException {
        if (plan.load().table() == null) {
            return null;
        }
        Stage stage = Stage.of(keeper, plan.load(), cluster.id());
        cluster.remember(stage.table().sql());
        try {
            stage.create(keeper);
            return stage;
        } catch (SQLException e) {
            if (XferException.lostConnection(e)) {
                throw e;
            }
            cluster.forget();
            return null;
        }
    }

    /** Only a loader that has the files can say which record is at fault, and set it aside. */
    private Counts locally(
            String reason, ExportPlan plan, Session leader, Supplier<Session> others, Rejects rejects, Run run)
            throws SQLException, IOException {
        run.announce(reason + ", so the files are loaded from this machine.");
        run.advance(-run.rows());
        name = local.name();
        return local.run(plan, leader, others, rejects, run);
    }

    /** The staging table can go only once the leader's transaction has ended. */
    @Override
    public void close() throws IOException {
        try (ClusterRun ended = export) {
            export = null;
        }
    }
}
