package xfer.cli.command;

import java.io.IOException;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import xfer.engine.operations.Slots;

@Command(
        name = "slots",
        header = "List what --incremental changes has made on a server, or remove it.",
        description = {"", "  xfer slots --connect postgres://me@host/shop", ""})
public final class SlotsCommand implements Tool {
    @Mixin
    ConnectionOptions connection;

    @Option(
            names = "--drop",
            paramLabel = "NAME",
            description = "Remove this slot and its publication. Its target then needs a full load.")
    @Nullable
    String drop;

    @Option(names = "--json", description = "Print the report as JSON.")
    boolean json;

    @Override
    public void run(Invocation invocation) throws SQLException, IOException {
        invocation.perform(connection.request(new Slots(drop)), json);
    }
}
