package xfer.cli.command;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;
import xfer.api.file.FolderChecks;
import xfer.api.file.Layout;
import xfer.api.pipeline.WarehouseOptions;
import xfer.cli.args.Escapes;
import xfer.engine.operations.Import;
import xfer.engine.operations.TableFlags;
import xfer.engine.read.ReadOption;
import xfer.engine.schemas.ReadRequest;
import xfer.engine.splits.Splitting;

@Command(
        name = "create-hive-table",
        header = "Make an empty Hive table with a database table's columns.",
        description = {
            "",
            "  xfer create-hive-table --connect mysql://me@host/shop -P --table orders --hive-table shop.orders",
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

    @Spec
    CommandSpec spec;

    @Override
    public void run(Invocation invocation) throws SQLException, IOException {
        WarehouseFlags flags = new WarehouseFlags(spec);
        WarehouseOptions order = flags.order(
                Map.of(
                        "--hive-import",
                        "true",
                        "schema-only",
                        "true",
                        "--fields-terminated-by",
                        Escapes.expand(separator)),
                invocation.run());
        Import empty = new Import(
                new ReadRequest(
                        connection.schema,
                        new ReadRequest.OneTable(table),
                        List.of(),
                        "1 = 0",
                        ReadRequest.Typing.USUAL),
                Splitting.NONE,
                new Import.IntoWarehouse(requireNonNull(order)),
                Layout.of("text", null, "UTC", false),
                null,
                FolderChecks.STRICT,
                Set.of(ReadOption.NO_SNAPSHOT),
                TableFlags.NONE);
        invocation.perform(flags.withSecrets(connection.request(empty)), false);
    }
}
