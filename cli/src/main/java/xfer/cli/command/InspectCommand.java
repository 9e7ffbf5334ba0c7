package xfer.cli.command;

import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import xfer.api.XferException;
import xfer.api.pipeline.WarehouseOptions;
import xfer.engine.operations.Inspect;
import xfer.engine.operations.Request;
import xfer.engine.pipeline.ClusterOptions;

@Command(
        name = "inspect",
        header = "Print a folder's or an Iceberg table's columns, rows, size, mark and first records.",
        description = {"", "  xfer inspect orders", ""})
public final class InspectCommand implements Tool {
    @Parameters(paramLabel = "PATH", arity = "0..*", description = "Folders, files or globs.")
    List<String> paths = new ArrayList<>();

    @Option(names = "--records", paramLabel = "N", description = "How many records to show. Default: 5.")
    int records = 5;

    @Mixin
    FolderOptions folder;

    @Mixin
    HadoopOptions hadoop;

    @Mixin
    IcebergFlags.Reading iceberg;

    @Option(
            names = "--warehouse-dir",
            paramLabel = "DIR",
            description = "The folder whose catalog has the Iceberg table.")
    @Nullable
    String warehouse;

    @Override
    public void run(Invocation invocation) throws SQLException, IOException {
        if (records < 0 || records > 10_000) {
            throw XferException.usage("--records takes a number from 0 to 10000.");
        }
        WarehouseOptions order = iceberg.order(warehouse, false);
        if (order == null ? paths.isEmpty() : !paths.isEmpty() || iceberg.names.table == null) {
            throw XferException.usage("Give either a PATH or --iceberg-table.");
        }
        invocation.perform(
                Request.of(
                        new Inspect(paths, order, records, folder.checks()),
                        hadoop.options(ClusterOptions.Choice.LOCAL, null, null)),
                false);
    }
}
