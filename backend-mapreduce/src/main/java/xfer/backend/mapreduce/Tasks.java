package xfer.backend.mapreduce;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Mapper;
import org.jspecify.annotations.Nullable;
import xfer.core.Json;
import xfer.core.Plugins;
import xfer.core.Run;
import xfer.core.db.Database;
import xfer.core.db.Session;
import xfer.core.db.Snapshot;
import xfer.core.file.Storage;
import xfer.core.load.Counts;
import xfer.core.load.ExportTask;
import xfer.core.load.Rejects;
import xfer.core.load.Stage;
import xfer.core.plan.Backend;
import xfer.core.plan.ExportPlan;
import xfer.core.plan.ImportTask;
import xfer.core.plan.Plan;

/** The map task. It only connects, runs core's tasks, and leaves a receipt. The job jar's subclass supplies the plugins. */
public abstract class Tasks extends Mapper<NullWritable, NullWritable, LongWritable, BytesWritable> {
    static final String RUN_FOLDER = "xfer.run.folder";
    static final String ASSIGNMENT = "assignment.json";
    static final String RECEIPT = ".receipt";
    static final Text ENDPOINT = new Text("xfer.endpoint");
    static final Text PROPERTIES = new Text("xfer.properties");
    static final String COUNTERS = "xfer";
    static final String ROWS = "rows";
    private static final String COMMITTING = "committing";

    /** The subclass, the jar that holds it, and that jar's hash. */
    public record Entry(Class<? extends Tasks> mapper, String jar, String hash) {}

    protected abstract Plugins plugins();

    /** What runs a task's share of the splits on its threads. */
    protected abstract Backend threads(Plugins plugins, Storage storage);

    @Override
    public final void run(Context context) throws IOException {
        Attempt attempt = Attempt.start(context, this);
        Assignment assignment = attempt.assignment();
        attempt.supervise(context, () -> {
            if (assignment.merging() != null) {
                Shuffle.map(attempt, assignment.merging(), context);
                return Optional.empty();
            }
            return assignment.importing() != null
                    ? attempt.done(read(attempt), Counts.NONE, null)
                    : attempt.done(
                            List.of(),
                            write(attempt, requireNonNull(assignment.exporting()), assignment.stage()),
                            null);
        });
    }

    static List<Assignment.Receipt> receipts(Storage storage, String folder, Set<String> seen) throws IOException {
        List<Assignment.Receipt> receipts = new ArrayList<>();
        for (Storage.Entry file : storage.list(folder)) {
            if (file.name().endsWith(RECEIPT) && seen.add(file.name())) {
                receipts.add(Json.read(Assignment.Receipt.class, storage.readText(file.path())));
            }
        }
        return receipts;
    }

    /** Whether the one task of an unstaged export got as far as its commit. */
    static boolean committing(Storage storage, String folder) throws IOException {
        return storage.exists(Storage.child(folder, COMMITTING));
    }

    private List<ImportTask.Result> read(Attempt attempt) throws SQLException, IOException {
        Plan plan = attempt.assignment().drafted(attempt.task(), attempt.id());
        try (Session first = join(attempt, plan);
                Run.Registration stop = attempt.run().using(first)) {
            return threads(attempt.plugins(), attempt.storage())
                    .run(plan, Snapshot.of(first, () -> join(attempt, plan), plan.consistency()), attempt.run());
        }
    }

    private static Session join(Attempt attempt, Plan plan) throws SQLException {
        Session session = attempt.plugins().connect(attempt.endpoint(), Database.Access.READ);
        try {
            if (plan.snapshot() != null) {
                session.join(plan.snapshot(), plan.selections());
            }
            return session;
        } catch (SQLException | RuntimeException e) {
            session.close();
            throw e;
        }
    }

    private static Counts write(Attempt attempt, ExportPlan plan, @Nullable Stage stage)
            throws SQLException, IOException {
        HadoopStorage storage = attempt.storage();
        String folder = attempt.folder();
        if (stage == null && committing(storage, folder)) {
            return receipts(storage, folder, new HashSet<>()).stream()
                    .filter(receipt -> receipt.failure() == null)
                    .findFirst()
                    .orElseThrow(() -> ExportPlan.outcomeUnknown(plan.load(), null))
                    .counts();
        }
        try (Session session = attempt.plugins().connect(attempt.endpoint(), Database.Access.LOAD);
                Run.Registration stop = attempt.run().using(session);
                ExportTask export = new ExportTask(
                        plan,
                        attempt.share().stream().map(plan.files()::get).toList(),
                        session.loader(),
                        attempt.plugins(),
                        storage,
                        Rejects.NONE,
                        attempt.run())) {
            Counts counts =
                    export.drain(session, stage == null ? piece -> {} : stage.tagger(attempt.id(), plan.files()));
            if (stage == null) {
                // Only one attempt can make this file, so only one ever commits.
                storage.system(folder)
                        .create(new org.apache.hadoop.fs.Path(folder, COMMITTING), false)
                        .close();
            }
            session.connection().commit();
            return counts;
        }
    }
}
