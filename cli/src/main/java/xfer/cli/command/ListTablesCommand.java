package xfer.cli.command;

import java.io.IOException;
import java.sql.SQLException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import xfer.engine.operations.Listing;

@Command(
        name = "list-tables",
        header = "Print the names of a database's tables.",
        description = {"", "  xfer list-tables --connect jdbc:postgresql://host/shop --username me -P", ""})
public final class ListTablesCommand implements Tool {
    @Mixin
    ConnectionOptions connection;

    @Override
    public void run(Invocation invocation) throws SQLException, IOException {
        invocation.perform(connection.request(new Listing(Listing.Subject.TABLES, connection.schema)), false);
    }
}
