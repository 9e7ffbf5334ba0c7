package xfer.cli.command;

import java.io.IOException;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import xfer.cli.Invocation;
import xfer.cli.Tool;
import xfer.core.file.Layout;
import xfer.core.file.Target;
import xfer.engine.ImportRequest;
import xfer.engine.Work;

@Command(
        name = "verify",
        header = "Compare a folder with its table, cell by cell. Exits 1 if they differ.",
        description = {
            "",
            "  xfer verify --connect jdbc:postgresql://host/shop --username me -P --table orders --target-dir orders",
            ""
        })
public final class VerifyCommand implements Tool {
    @Mixin
    ConnectionOptions connection;

    @Mixin
    SourceOptions source;

    @Option(names = "--target-dir", paramLabel = "DIR", description = "The folder. Default: named for the table.")
    @Nullable
    String target;

    @Option(
            names = "--warehouse-dir",
            paramLabel = "DIR",
            description = "Parent of the folder that is named for the table.")
    String warehouse = ".";

    @Mixin
    TaskOptions tasks;

    @Mixin
    TextOptions text;

    @Mixin
    FolderOptions folder;

    @Mixin
    EncodingOption encoding;

    @Mixin
    CommonOptions common;

    @Override
    public void run(Invocation invocation) throws SQLException, IOException {
        ImportRequest request = new ImportRequest(
                source.source(connection, target),
                source.splitting(tasks.mappers(), true),
                new ImportRequest.Placement(target, warehouse, Target.Mode.APPEND, List.of(), null),
                Layout.of(
                        "text",
                        text.flags().complete(text.sqoopText, text.header, null),
                        ZoneId.systemDefault().getId(),
                        false),
                ImportRequest.Typing.USUAL,
                null,
                folder.checks(),
                true,
                false,
                false);
        invocation.perform(
                encoding.applied(connection.request(Work.of(Work.Tool.VERIFY, request), tasks), invocation.run()),
                tasks.json);
    }
}
