package xfer.cli.command;

import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import xfer.api.XferException;
import xfer.api.pipeline.WriteMode;
import xfer.engine.operations.Merge;
import xfer.engine.operations.Request;
import xfer.values.sql.TableName;

@Command(
        name = "merge",
        header = "Combine two folders by key. The newer rows win.",
        description = {"", "  xfer merge --onto orders --new-data changes --merge-key id --target-dir merged", ""})
public final class MergeCommand implements Tool {
    @Option(
            names = "--onto",
            paramLabel = "PATH",
            required = true,
            description = "The older rows: folders, files or globs.")
    List<String> onto = new ArrayList<>();

    @Option(
            names = "--new-data",
            paramLabel = "PATH",
            required = true,
            description = "The newer rows, of which the later win.")
    List<String> newData = new ArrayList<>();

    @Option(
            names = "--merge-key",
            paramLabel = "COL,...",
            required = true,
            description = "Columns that identify a row.")
    String key = "";

    @Option(names = "--target-dir", paramLabel = "DIR", required = true, description = "Output folder.")
    String target = "";

    @Option(names = "--delete-target-dir", description = "Replace the output folder, which may be the older one.")
    boolean replace;

    @Option(
            names = "--table",
            paramLabel = "NAME",
            description = "With --connect, names the columns of text that has no manifest.")
    @Nullable
    String table;

    @Option(names = "--jar-file", paramLabel = "FILE", description = "Sqoop's record class, which names them too.")
    @Nullable
    String jar;

    @Option(names = "--class-name", paramLabel = "NAME", description = "The class in that jar.")
    @Nullable
    String className;

    @Mixin
    ArrangementOptions files;

    @Mixin
    TaskOptions tasks;

    @Mixin
    InputOptions input;

    @Mixin
    ConnectionOptions connection;

    @Override
    public void run(Invocation invocation) throws SQLException, IOException {
        if (TransferOptions.list(key).isEmpty()) {
            throw XferException.usage("--merge-key needs a column.");
        }
        if (tasks.rate != null) {
            invocation.run().notes().add("No effect in a merge, which reads no database: --max-rate.");
        }
        Merge merge = new Merge(
                onto,
                newData,
                target,
                replace ? WriteMode.REPLACE : WriteMode.CREATE,
                files.arrangement(),
                TransferOptions.list(key),
                input.options(),
                input.folder.checks(),
                tasks.mappers(),
                jar != null && className != null
                        ? new Merge.ByClass(jar, className)
                        : table == null ? null : new Merge.ByTable(new TableName(connection.schema, table)));
        invocation.perform(
                table != null ? connection.request(merge, tasks) : Request.of(merge, tasks.cluster(connection.hadoop)),
                tasks.json);
    }
}
