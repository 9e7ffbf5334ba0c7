package xfer.backend.local;

import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import xfer.core.Plugins;
import xfer.core.Run;
import xfer.core.Threads;
import xfer.core.XferException;
import xfer.core.db.Session;
import xfer.core.db.Snapshot;
import xfer.core.file.Storage;
import xfer.core.load.Counts;
import xfer.core.load.ExportTask;
import xfer.core.load.Rejects;
import xfer.core.merge.MergePlan;
import xfer.core.plan.Backend;
import xfer.core.plan.ExportPlan;
import xfer.core.plan.ImportTask;
import xfer.core.plan.Plan;

/** Runs a plan on threads. The snapshot's leader starts at once; other readers join in as their connections are ready. */
public final class LocalBackend implements Backend {
    /** A small import is over before this, and saves the further logins. */
    private static final long HEAD_START_MILLIS = 25;

    private static final long SURELY_LARGE_ROWS = 20_000;

    private final Plugins plugins;
    private final Storage storage;

    public LocalBackend(Plugins plugins, Storage storage) {
        this.plugins = plugins;
        this.storage = storage;
    }

    @Override
    public String name() {
        return "local";
    }

    @Override
    public List<ImportTask.Result> run(Plan plan, Snapshot snapshot, Run run) {
        TaskQueue queue = new TaskQueue(plan.tasks(), run);
        long headStart = plan.estimatedRows() >= SURELY_LARGE_ROWS ? 0 : HEAD_START_MILLIS;
        long withRows =
                plan.tasks().stream().filter(task -> task.split().hasRows()).count();
        for (int reader = 1; reader < Math.min(plan.readers(), withRows); reader++) {
            Threads.daemon("xfer-reader-" + reader, () -> help(plan, queue, snapshot, headStart, run))
                    .start();
        }
        return queue.lead(worker(plan, snapshot.leader(), run));
    }

    private TaskQueue.Worker worker(Plan plan, Session session, Run run) {
        return task -> {
            try {
                return task.run(session, plugins, storage, run);
            } catch (SQLException | IOException | RuntimeException e) {
                XferException failure = XferException.from(e);
                if (plan.transfers().size() == 1 || failure.category() == XferException.Category.LOST_CONNECTION) {
                    throw e;
                }
                throw failure.about("Table " + task.transfer().name());
            }
        };
    }

    /** A reader that cannot join costs only speed, and nobody waits for one that is still connecting. */
    private void help(Plan plan, TaskQueue queue, Snapshot snapshot, long headStart, Run run) {
        Threads.sleep(headStart);
        Optional<Session> reader;
        try {
            reader = queue.hasMore() ? snapshot.reader() : Optional.empty();
        } catch (SQLException | XferException e) {
            if (queue.hasMore()) {
                run.note("Fewer readers ran than -m allows, as one could not join: " + XferException.reason(e));
            }
            return;
        }
        reader.ifPresent(session -> {
            try (session;
                    Run.Registration stop = run.using(session)) {
                if (!queue.help(worker(plan, session, run))) {
                    run.note("A reader lost its connection, and another read its split again.");
                }
            }
        });
    }

    @Override
    public Counts run(ExportPlan plan, Session leader, Supplier<Session> others, Rejects rejects, Run run)
            throws SQLException, IOException {
        return plan.atomic()
                ? SelfReferences.load(
                        plan, leader, rejects, run, (attempt, refused) -> write(attempt, leader, others, refused, run))
                : write(plan, leader, others, rejects, run);
    }

    private Counts write(ExportPlan plan, Session leader, Supplier<Session> others, Rejects rejects, Run run)
            throws SQLException, IOException {
        // Updates keep to one writer, since the last record with a key must win.
        boolean parallel = !plan.atomic()
                && plan.load().keys().isEmpty()
                && leader.loader().writesInParallel();
        int wanted = parallel ? plan.mappers() : 1;
        int writers = wanted > FEW_CONNECTIONS ? leader.connections(wanted) : wanted;
        if (writers < wanted) {
            run.note(writers + " writers ran, since the server has no more connections to spare.");
        }
        try (ExportTask task = new ExportTask(plan, plan.files(), leader.loader(), plugins, storage, rejects, run)) {
            return new Writers(task, run).run(leader, others, writers);
        }
    }

    @Override
    public MergePlan.Result run(MergePlan plan, Run run) throws IOException {
        return plan.write(
                plan.older().rows(plugins, storage, run),
                plan.newer().rows(plugins, storage, run),
                IntStream.range(0, plan.parts()).boxed().toList(),
                plan.staging(),
                plugins,
                storage,
                run);
    }
}
