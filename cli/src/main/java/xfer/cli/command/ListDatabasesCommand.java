package xfer.cli.command;

import java.io.IOException;
import java.sql.SQLException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import xfer.engine.operations.Listing;

@Command(
        name = "list-databases",
        header = "Print the names of a server's databases.",
        description = {"", "  xfer list-databases --connect jdbc:mysql://host/ --username me -P", ""})
public final class ListDatabasesCommand implements Tool {
    @Mixin
    ConnectionOptions connection;

    @Override
    public void run(Invocation invocation) throws SQLException, IOException {
        if (connection.schema != null) {
            invocation.run().notes().add("No effect on a list of databases: --schema.");
        }
        invocation.perform(connection.request(new Listing(Listing.Subject.DATABASES, null)), false);
    }
}
