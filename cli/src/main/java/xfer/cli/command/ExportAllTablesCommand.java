package xfer.cli.command;

import java.io.IOException;
import java.sql.SQLException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import xfer.api.XferException;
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
            required = true,
            description = "Parent of the folders that are named for their tables.")
    String path = "";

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
        if (path.equals("-")) {
            throw XferException.usage("Standard input holds the rows of one table. Use xfer export.");
        }
        ExportAll export = new ExportAll(
                path,
                tables.filter(),
                input.options(),
                input.folder.checks(),
                load.request(connection.schema, null, append, tasks.mappers()),
                load.rejecting());
        invocation.perform(connection.request(export, tasks), tasks.json);
    }
}
