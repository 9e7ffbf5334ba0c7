package xfer.cli.command;

import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;
import xfer.cli.Invocation;
import xfer.cli.Tool;
import xfer.cli.args.Escapes;
import xfer.core.file.FolderChecks;
import xfer.core.file.Layout;
import xfer.core.file.Target;
import xfer.core.plan.Warehouse;
import xfer.engine.ImportRequest;
import xfer.engine.Work;

@Command(
        name = "create-hive-table",
        header = "Make an empty Hive table with a database table's columns.",
        description = {
            "",
            "  xfer create-hive-table --connect jdbc:mysql://host/shop --username me -P --table orders --hive-table shop.orders",
            ""
        })
public final class CreateHiveTableCommand implements Tool {
    @Mixin
    ConnectionOptions connection;

    @Option(
            names = "--table",
            paramLabel = "NAME",
            required = true,
            description = "Table or view to copy the columns of.")
    String table = "";

    @Option(
            names = "--fields-terminated-by",
            paramLabel = "CHAR",
            description = "The table's field separator. Default: '\\001'.")
    String separator = "\u0001";

    @Mixin
    CommonOptions common;

    @Spec
    CommandSpec spec;

    @Override
    public void run(Invocation invocation) throws SQLException, IOException {
        WarehouseFlags flags = new WarehouseFlags(spec);
        Warehouse.Order order = flags.order(
                Map.of(
                        "--hive-import",
                        "true",
                        "schema-only",
                        "true",
                        "--fields-terminated-by",
                        Escapes.expand(separator)),
                invocation.run());
        ImportRequest request = new ImportRequest(
                new ImportRequest.Source(connection.schema, table, null, List.of(), List.of(), "1 = 0"),
                new ImportRequest.Splitting(1, null, null, 0, true),
                new ImportRequest.Placement(null, ".", Target.Mode.APPEND, List.of(), order),
                Layout.of("text", null, "UTC", false),
                ImportRequest.Typing.USUAL,
                null,
                FolderChecks.STRICT,
                false,
                false,
                false);
        invocation.perform(flags.withSecrets(connection.request(Work.of(Work.Tool.IMPORT, request))), false);
    }
}
