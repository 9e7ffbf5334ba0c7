package xfer.backend.mapreduce;

import java.io.IOException;
import java.sql.SQLException;
import java.util.Optional;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Mapper;
import xfer.api.Run;
import xfer.api.database.Database;
import xfer.api.database.Session;
import xfer.api.database.Snapshot;
import xfer.api.pipeline.Plugins;
import xfer.engine.merge.MergeSplit;
import xfer.engine.pipeline.Backend;
import xfer.engine.pipeline.Engine;
import xfer.engine.pipeline.Plan;

/** The map task. It only connects, runs its share of the plan's tasks, and leaves a receipt. The job jar's subclass supplies the plugins. */
public abstract class MapTask extends Mapper<NullWritable, NullWritable, LongWritable, BytesWritable> {
    static final String RUN_FOLDER = "xfer.run.folder";
    static final String ASSIGNMENT = "assignment.json";
    static final Text ENDPOINTS = new Text("xfer.endpoints");
    static final Text PROPERTIES = new Text("xfer.properties");
    static final String COUNTERS = "xfer";
    static final String ROWS = "rows";

    /** The subclass, the jar that holds it, and that jar's hash. */
    public record Entry(Class<? extends MapTask> mapper, String jar, String hash) {}

    protected abstract Plugins plugins();

    /** What runs an attempt's share of the tasks on its threads. */
    protected abstract Backend threads(long attempt);

    @Override
    public final void run(Context context) throws IOException {
        Container container = Container.start(context, this);
        Optional<MergeSplit> merge = Assignment.merge(container.assignment().plan());
        container.supervise(context, () -> {
            if (merge.isPresent()) {
                Shuffle.map(container, merge.get(), context);
                return Optional.empty();
            }
            Plan plan = container.assignment().share(container.task());
            Optional<Receipt> earlier =
                    TableJob.committedBefore(plan, container.engine().storage(), container.folder());
            if (earlier.isPresent() || !plan.reads().hasDatabase()) {
                return earlier.isPresent() ? earlier : container.run(plan, Optional.empty());
            }
            Engine engine = container.engine();
            try (Session first = join(engine, plan);
                    Run.Registration stop = engine.watch(first, Database.Access.READ)) {
                return container.run(
                        plan, Optional.of(Snapshot.of(first, () -> join(engine, plan), Snapshot.ONE_MOMENT)));
            }
        });
    }

    private static Session join(Engine engine, Plan plan) throws SQLException {
        Session session = engine.connect(Database.Access.READ);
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
}
