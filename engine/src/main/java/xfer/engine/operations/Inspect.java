package xfer.engine.operations;

import java.io.IOException;
import java.io.PrintWriter;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import xfer.api.file.FolderChecks;
import xfer.api.pipeline.WarehouseOptions;
import xfer.engine.pipeline.Engine;

/** Prints what a folder holds, or else a warehouse's table, and so many of its records. */
public record Inspect(List<String> paths, @Nullable WarehouseOptions table, int records, FolderChecks checks)
        implements Operation {
    @Override
    public Optional<WarehouseOptions> warehouseOptions() {
        return Optional.ofNullable(table);
    }

    @Override
    public Report run(Engine engine, PrintWriter out) throws IOException {
        if (table != null) {
            engine.warehouse(table).inspect(table, engine.context(checks), records, out);
        } else {
            engine.folders().inspect(engine.context(checks), paths, records, out);
        }
        return new Report.Printed();
    }
}
