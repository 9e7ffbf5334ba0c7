package xfer.engine.operations;

import java.io.PrintWriter;
import java.util.List;
import java.util.Optional;
import xfer.api.pipeline.WarehouseOptions;
import xfer.engine.changes.Following;
import xfer.engine.changes.Replica;
import xfer.engine.changes.Replication;
import xfer.engine.pipeline.Engine;

/** An import or a copy that follows its source's log. */
public record Replicate(TableReading load, Following following) implements Operation {
    @Override
    public Report run(Engine engine, PrintWriter out) {
        Replica.Opener replica = (attempt, source) -> load instanceof Copy copy
                ? new DatabaseReplica(attempt, copy, source)
                : new FileReplica(attempt, (Import) load, source);
        return new Report.Replicated(
                load instanceof Copy, new Replication(engine, following, load::open, replica).run());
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
