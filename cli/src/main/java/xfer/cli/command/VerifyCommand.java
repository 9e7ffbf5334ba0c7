package xfer.cli.command;

import java.io.IOException;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import xfer.api.file.Layout;
import xfer.api.pipeline.WriteMode;
import xfer.engine.operations.Verify;
import xfer.engine.schemas.Placement;
import xfer.engine.schemas.ReadRequest;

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
        Verify request = new Verify(
                source.request(connection, target, ReadRequest.Typing.USUAL),
                source.splitting(tasks.mappers(), true),
                new Placement(target, warehouse, WriteMode.APPEND, List.of()),
                Layout.of("text", text.dialect(null), ZoneId.systemDefault().getId(), false),
                folder.checks());
        invocation.perform(encoding.applied(connection.request(request, tasks), invocation.run()), tasks.json);
    }
}
