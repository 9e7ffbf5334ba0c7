package xfer.engine.operations;

import java.io.IOException;
import java.io.PrintWriter;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import xfer.api.Run;
import xfer.api.file.FolderChecks;
import xfer.api.file.ReadOptions;
import xfer.api.pipeline.Context;
import xfer.api.pipeline.FileSource;
import xfer.api.pipeline.Rejects;
import xfer.api.pipeline.WarehouseOptions;
import xfer.engine.load.LoadRequest;
import xfer.engine.load.TableSink;
import xfer.engine.pipeline.Engine;
import xfer.engine.pipeline.Pipeline;
import xfer.engine.pipeline.ReadTransaction;
import xfer.engine.pipeline.Retries;

/**
 * A folder, a file or a warehouse's table, into a table or a procedure.
 *
 * @param path or the name of the warehouse's table
 * @param rejecting null if the first bad record fails the run
 */
public record Export(
        String path,
        @Nullable WarehouseOptions warehouse,
        ReadOptions options,
        FolderChecks checks,
        LoadRequest load,
        @Nullable Rejecting rejecting)
        implements Operation {
    /** Where bad records are set aside, and how many at most. */
    public record Rejecting(String folder, long limit) {}

    @Override
    public Report run(Engine engine, PrintWriter out) {
        return Retries.run(engine, load.commits(), this::attempt);
    }

    private Report attempt(Engine engine) throws SQLException, IOException {
        Context context = engine.context(checks);
        FileSource source = warehouse == null
                ? engine.plugins().folders().source(context, "--export-dir", path, options)
                : engine.plugins().warehouse(warehouse.warehouse()).source(warehouse, path, options, context);
        try (Run.Registration busy = engine.run().busy();
                Rejects rejects = rejecting == null
                        ? Rejects.NONE
                        : source.rejects(
                                rejecting.folder(),
                                rejecting.limit(),
                                load.target().name());
                TableSink sink = new TableSink(engine, load, rejects)) {
            Pipeline<TableSink.Receipt> pipeline = new Pipeline<TableSink.Receipt>(
                            engine, ReadTransaction.NONE, "export " + sink.name())
                    .join(source, sink);
            Pipeline.Result<TableSink.Receipt> result = pipeline.run();
            return new Report.Exported(
                    result.backend(),
                    pipeline.plan().reads().paths().size(),
                    result.single().receipt());
        }
    }

    @Override
    public List<String> paths() {
        return rejecting == null ? List.of(path) : List.of(path, rejecting.folder());
    }

    @Override
    public Optional<WarehouseOptions> warehouseOptions() {
        return Optional.ofNullable(warehouse);
    }
}
