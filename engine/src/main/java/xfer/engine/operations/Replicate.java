package xfer.engine.operations;

import java.io.PrintWriter;
import java.util.List;
import java.util.Optional;
import xfer.api.pipeline.WarehouseOptions;
import xfer.engine.changes.Following;
import xfer.engine.changes.Replication;
import xfer.engine.pipeline.Engine;
import xfer.engine.read.SourceDatabase;

/** An import or a copy that follows its source's log. */
public record Replicate(Operation load, Following following) implements Operation {
    @Override
    public Report run(Engine engine, PrintWriter out) {
        if (load instanceof Copy copy) {
            return new Report.Replicated(
                    true,
                    new Replication(
                                    engine,
                                    following,
                                    attempt ->
                                            new SourceDatabase(attempt, copy.read(), copy.splitting(), copy.options()),
                                    (attempt, source) -> new DatabaseReplica(attempt, copy, source))
                            .run());
        }
        Import files = (Import) load;
        return new Report.Replicated(
                false,
                new Replication(
                                engine,
                                following,
                                attempt ->
                                        new SourceDatabase(attempt, files.read(), files.splitting(), files.options()),
                                (attempt, source) -> new FileReplica(attempt, files, source))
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
