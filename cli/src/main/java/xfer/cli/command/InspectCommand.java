package xfer.cli.command;

import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import xfer.api.XferException;
import xfer.engine.operations.Inspect;
import xfer.engine.operations.Request;
import xfer.engine.pipeline.ClusterOptions;

@Command(
        name = "inspect",
        header = "Print a folder's columns, rows, size, mark and first records.",
        description = {"", "  xfer inspect orders", ""})
public final class InspectCommand implements Tool {
    @Parameters(paramLabel = "PATH", arity = "1..*", description = "Folders, files or globs.")
    List<String> paths = new ArrayList<>();

    @Option(names = "--records", paramLabel = "N", description = "How many records to show. Default: 5.")
    int records = 5;

    @Mixin
    FolderOptions folder;

    @Mixin
    HadoopOptions hadoop;

    @Override
    public void run(Invocation invocation) throws SQLException, IOException {
        if (records < 0 || records > 10_000) {
            throw XferException.usage("--records takes a number from 0 to 10000.");
        }
        invocation.perform(
                Request.of(
                        new Inspect(paths, records, folder.checks()),
                        hadoop.options(ClusterOptions.Choice.LOCAL, null, null)),
                false);
    }
}
