package xfer.cli.command;

import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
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

    @Mixin
    TableOptions tables;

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
                        new ReadRequest.Many(tables.filter(), true),
                        List.of(),
                        null,
                        options.typing(connection)),
                new Splitting(options.transfer.tasks.mappers(), null, null, 0, options.oneIfKeyless, 0),
                null,
                options.target() != null ? options.target() : options.warehouse);
    }
}
