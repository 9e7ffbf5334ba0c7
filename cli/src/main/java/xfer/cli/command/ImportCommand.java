package xfer.cli.command;

import java.io.IOException;
import java.sql.SQLException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import xfer.api.XferException;

@Command(
        name = "import",
        header = "Copy a table or a query's rows to files, Iceberg, Hive, HBase or Accumulo.",
        description = {
            "",
            "  xfer import --connect postgres://me@host/shop -P --table orders",
            "  xfer import --connect @shop --table orders --as-parquetfile --target-dir s3://lake/orders",
            "  xfer import --connect @shop --table orders --incremental append --check-column id",
            ""
        })
public final class ImportCommand implements Tool {
    @Mixin
    ConnectionOptions connection;

    @Mixin
    SourceOptions source;

    @Mixin
    ImportOptions options;

    @Override
    public void run(Invocation invocation) throws SQLException, IOException {
        if (source.query != null && options.iceberg.given() && options.iceberg.table == null) {
            throw XferException.usage("A query has no name to give its table. Name one with --iceberg-table.");
        }
        options.run(
                invocation,
                connection,
                options.operation(
                        invocation,
                        source.request(
                                connection,
                                options.target() != null ? options.target() : options.order(invocation.run()),
                                options.typing(connection)),
                        source.splitting(options.transfer.tasks.mappers(), options.oneIfKeyless),
                        options.target(),
                        options.warehouse));
    }
}
