package xfer.cli.command;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import xfer.api.XferException;
import xfer.api.database.Endpoint;
import xfer.cli.args.UserFiles;
import xfer.engine.load.LoadRequest;
import xfer.engine.operations.Copy;
import xfer.engine.operations.Request;
import xfer.engine.pipeline.Connections;
import xfer.engine.pipeline.Endpoints;
import xfer.engine.read.ReadOption;
import xfer.engine.schemas.ReadRequest;
import xfer.values.sql.TableName;
import xfer.values.text.JdbcUrls;
import xfer.values.text.Sets;

@Command(
        name = "copy",
        header = "Copy a table, or a query's rows, to another database: all the rows, or none.",
        description = {
            "",
            "  xfer copy --connect jdbc:mysql://host/shop --username me -P --table orders --to jdbc:postgresql://host/shop --to-username me",
            ""
        })
public final class CopyCommand implements Tool {
    @Mixin
    ConnectionOptions connection;

    @Mixin
    SourceOptions source;

    @Option(names = "--to", paramLabel = "URL", required = true, description = "JDBC URL of the target.")
    String url = "";

    @Option(names = "--to-username", paramLabel = "USER", description = "The target's user.")
    @Nullable
    String user;

    @Option(
            names = "--to-password-file",
            paramLabel = "FILE",
            description = "Read the target's password from a local file. Default: XFER_TO_PASSWORD.")
    @Nullable
    String passwordFile;

    @Option(names = "--to-schema", paramLabel = "NAME", description = "Schema of the target's table.")
    @Nullable
    String schema;

    @Option(
            names = "--to-table",
            paramLabel = "NAME",
            description = "The target's table. Default: named as the source's.")
    @Nullable
    String table;

    @Option(names = "--append", description = "If the table exists, add the rows to it.")
    boolean append;

    @Option(names = "--replace", description = "If the table exists, swap its rows for the source's.")
    boolean replace;

    @Option(names = "--round", description = "Round values that have more digits than their columns, and count them.")
    boolean round;

    @Option(names = "--no-snapshot", description = "Let each reader see its own moment.")
    boolean noSnapshot;

    @Mixin
    TransferOptions transfer;

    @Mixin
    EncodingOption encoding;

    @Mixin
    CommonOptions common;

    @Override
    public void run(Invocation invocation) throws SQLException, IOException {
        if (append && replace) {
            throw XferException.usage("--append and --replace exclude each other. Keep one.");
        }
        if (source.query != null && table == null) {
            throw XferException.usage("A query has no name to give its table. Name one with --to-table.");
        }
        ReadRequest read = source.request(connection, url, new ReadRequest.Typing(transfer.javaTypes(), false));
        String name = table != null
                ? table
                : TableName.of(connection.schema, requireNonNull(source.table)).name();
        Set<LoadRequest.Option> options = Sets.of(Map.of(
                LoadRequest.Option.CREATE,
                true,
                LoadRequest.Option.ONLY_NEW,
                !append && !replace,
                LoadRequest.Option.REPLACE,
                replace,
                LoadRequest.Option.VALIDATE,
                transfer.validate,
                LoadRequest.Option.ROUND,
                round));
        // One connection writes, and it builds the target's key fastest from rows in the order in which one reader
        // finds them.
        int readers = transfer.tasks.mappers(1);
        Copy copy = new Copy(
                read,
                source.splitting(readers, false),
                Sets.of(Map.of(ReadOption.NO_SNAPSHOT, noSnapshot, ReadOption.VALIDATE, transfer.validate)),
                new LoadRequest(schema, new LoadRequest.IntoTable(name, null), List.of(), List.of(), options, readers));
        Request request = encoding.applied(connection.request(copy, transfer.tasks), invocation.run());
        String password = passwordFile != null
                ? JdbcUrls.passwordIn(UserFiles.read("--to-password-file", passwordFile))
                : System.getenv("XFER_TO_PASSWORD");
        Endpoint target =
                JdbcUrls.endpoint(url.strip(), user, password, null, Map.of()).with(Map.of(Connections.SECOND, ""));
        invocation.perform(request.with(new Endpoints(request.endpoints().source(), target)), transfer.tasks.json);
    }
}
