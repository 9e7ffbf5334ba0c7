package xfer.cli.command;

import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import xfer.engine.schemas.ReadRequest;
import xfer.engine.splits.Splitting;

@Command(
        name = "import-all-tables",
        header = "Copy every table, from one snapshot, to a folder each.",
        description = {
            "",
            "  xfer import-all-tables --connect jdbc:mysql://host/shop --username me -P --warehouse-dir shop",
            ""
        })
public final class ImportAllTablesCommand implements Tool {
    @Mixin
    ConnectionOptions connection;

    @Option(names = "--exclude-tables", paramLabel = "NAME,...", description = "Tables to leave out.")
    @Nullable
    String excluded;

    @Mixin
    ImportOptions options;

    @Mixin
    CommonOptions common;

    @Override
    public void run(Invocation invocation) throws SQLException, IOException {
        options.run(
                invocation,
                connection,
                new ReadRequest(
                        connection.schema,
                        new ReadRequest.AllExcept(TransferOptions.list(excluded)),
                        List.of(),
                        null,
                        options.typing(connection)),
                new Splitting(options.transfer.tasks.mappers(), null, null, 0, options.oneIfKeyless),
                null,
                options.target() != null ? options.target() : options.warehouse);
    }
}
