package xfer.engine.operations;

import java.io.PrintWriter;
import java.util.List;
import java.util.Optional;
import xfer.api.pipeline.WarehouseOptions;
import xfer.engine.changes.Following;
import xfer.engine.changes.Replication;
import xfer.engine.pipeline.Engine;

/** An import or a copy that follows its source's log. */
public record Replicate(Operation load, Following following) implements Operation {
    @Override
    public Report run(Engine engine, PrintWriter out) {
        return new Report.Replicated(
                load instanceof Copy,
                new Replication(
                                engine,
                                following,
                                attempt -> load instanceof Copy copy
                                        ? DatabaseReplica.open(attempt, copy)
                                        : FileReplica.open(attempt, (Import) load))
                        .run());
    }

    @Override
    public List<String> paths() {
        return load.paths();
    }

    @Override
    public Optional<WarehouseOptions> warehouseOptions() {
        return load.warehouseOptions();
    }

    @Override
    public boolean hasUsersSql() {
        return load.hasUsersSql();
    }
}
