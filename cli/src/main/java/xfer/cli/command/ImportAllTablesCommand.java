package xfer.cli.command;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import xfer.engine.operations.Import;
import xfer.engine.schemas.ReadRequest;

@Command(
        name = "import-all-tables",
        header = "Copy every table, from one snapshot, to a folder or an Iceberg table each.",
        description = {
            "",
            "  xfer import-all-tables --connect mysql://me@host/shop -P --warehouse-dir shop",
            "  xfer import-all-tables --connect @shop --warehouse-dir lake --iceberg-namespace shop",
            "  xfer import-all-tables --connect @shop --warehouse-dir lake --incremental changes",
            ""
        })
public final class ImportAllTablesCommand implements Tool {
    @Mixin
    ConnectionOptions connection;

    @Mixin
    TableOptions tables;

    @Mixin
    TablesFileOption file;

    @Mixin
    ImportOptions options;

    @Override
    public void run(Invocation invocation) throws SQLException, IOException {
        Import all = file.parse(
                this,
                ImportAllTablesCommand.class,
                (command, rows) -> command.operation(invocation, this, rows),
                Import::with);
        options.run(invocation, connection, all);
    }

    private Import operation(Invocation invocation, ImportAllTablesCommand typed, @Nullable SourceOptions rows)
            throws IOException {
        ReadRequest all = new ReadRequest(
                connection.schema,
                new ReadRequest.Many(tables.filter(), true),
                List.of(),
                null,
                options.typing(connection));
        // The command line's types are for those tables that have such columns, but a table's own must all be there.
        boolean ownTypes = !Objects.equals(options.transfer.javaTypes, typed.options.transfer.javaTypes);
        return options.operation(
                invocation,
                rows == null ? all : rows.narrowed(ownTypes ? all.of(requireNonNull(rows.table)) : all),
                requireNonNullElse(rows, new SourceOptions())
                        .splitting(options.transfer.tasks.mappers(), options.oneIfKeyless),
                null,
                options.target() != null ? options.target() : options.warehouse);
    }
}
