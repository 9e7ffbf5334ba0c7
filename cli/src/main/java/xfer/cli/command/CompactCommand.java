package xfer.cli.command;

import java.io.IOException;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import xfer.engine.operations.Compact;
import xfer.engine.operations.Request;

@Command(
        name = "compact",
        header = "Join a folder's small files. Its rows, their order and its mark stay.",
        description = {"", "  xfer compact orders", ""})
public final class CompactCommand implements Tool {
    @Parameters(paramLabel = "DIR", description = "A folder that xfer wrote.")
    String path = "";

    @Option(
            names = "--max-file-size",
            paramLabel = "SIZE",
            description = "The most that a joined file may have. Default: 512MB.")
    @Nullable
    String maxFile;

    @Mixin
    FolderOptions folder;

    @Mixin
    TaskOptions tasks;

    @Mixin
    HadoopOptions hadoop;

    @Override
    public void run(Invocation invocation) throws SQLException, IOException {
        invocation.perform(
                Request.of(
                        new Compact(path, ArrangementOptions.maxFileBytes(maxFile), folder.checks(), tasks.mappers()),
                        tasks.cluster(hadoop)),
                tasks.json);
    }
}
