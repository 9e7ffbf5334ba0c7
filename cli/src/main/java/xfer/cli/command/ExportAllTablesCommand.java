package xfer.cli.command;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import xfer.api.XferException;
import xfer.api.pipeline.WarehouseOptions;
import xfer.engine.operations.ExportAll;

@Command(
        name = "export-all-tables",
        header = "Load each folder in a folder into the table of its name: all, or none.",
        description = {"", "  xfer export-all-tables --connect postgres://me@host/shop --export-dir shop", ""})
public final class ExportAllTablesCommand implements Tool {
    @Mixin
    ConnectionOptions connection;

    @Option(
            names = {"--warehouse-dir", "--export-dir"},
            paramLabel = "DIR",
            description = "Parent of the folders that are named for their tables, or the folder of an Iceberg catalog.")
    @Nullable
    String path;

    @Mixin
    IcebergFlags.Reading iceberg;

    @Mixin
    TableOptions tables;

    @Option(names = "--append", description = "Add the rows to tables that exist.")
    boolean append;

    @Mixin
    LoadOptions load;

    @Mixin
    TaskOptions tasks;

    @Mixin
    InputOptions input;

    @Override
    public void run(Invocation invocation) throws SQLException, IOException {
        WarehouseOptions order = iceberg.order(path, true);
        if (path == null && order == null) {
            throw XferException.usage(
                    "Name the parent of the folders with --export-dir, or Iceberg tables with --iceberg-namespace.");
        }
        if ("-".equals(path)) {
            throw XferException.usage("Standard input holds the rows of one table. Use xfer export.");
        }
        ExportAll export = new ExportAll(
                order != null ? new ExportAll.FromWarehouse(order) : new ExportAll.FromFolders(requireNonNull(path)),
                tables.filter(),
                input.options(),
                input.folder.checks(),
                load.request(connection.schema, null, append, tasks.mappers()),
                load.rejecting());
        invocation.perform(connection.request(export, tasks), tasks.json);
    }
}
