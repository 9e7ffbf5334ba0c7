package xfer.core.plan;

import java.io.Closeable;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Supplier;
import xfer.core.Run;
import xfer.core.db.Session;
import xfer.core.db.Snapshot;
import xfer.core.load.Counts;
import xfer.core.load.Rejects;
import xfer.core.merge.MergePlan;

/** Decides where a plan's tasks run, and nothing else. */
public interface Backend extends Closeable {
    /** So few connections are no burden to a server, which is therefore not asked whether it has room. */
    int FEW_CONNECTIONS = 8;

    String name();

    /** Called after an export's transaction has ended. */
    @Override
    default void close() throws IOException {}

    /** Returns once every task has ended, with results in the order of {@link Plan#tasks}. */
    List<ImportTask.Result> run(Plan plan, Snapshot snapshot, Run run) throws SQLException, IOException;

    /** Loads the files. If the plan is atomic, all rows are in the leader's transaction afterwards, and it is still open. */
    Counts run(ExportPlan plan, Session leader, Supplier<Session> others, Rejects rejects, Run run)
            throws SQLException, IOException;

    /** Leaves the merged files in the plan's staging folder. */
    MergePlan.Result run(MergePlan plan, Run run) throws IOException;
}
