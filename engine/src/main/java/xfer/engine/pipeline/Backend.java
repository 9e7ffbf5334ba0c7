package xfer.engine.pipeline;

import java.io.Closeable;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import xfer.api.database.Snapshot;
import xfer.api.pipeline.Sink;

/** Decides where a plan's tasks run, and nothing else. */
public interface Backend extends Closeable {
    String name();

    /**
     * Returns once every task has ended, with results in the order of {@link Plan#tasks}.
     *
     * @param snapshot the source's, if that is a database
     * @param sinks one for each transfer, or none in a process that commits nothing
     */
    List<Task.Result> run(Engine engine, Plan plan, Optional<Snapshot> snapshot, List<? extends Sink<?>> sinks)
            throws SQLException, IOException;

    /** Called after each attempt, once its sinks are closed. */
    @Override
    default void close() throws IOException {}
}
