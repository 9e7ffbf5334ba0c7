package xfer.cli.command;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import xfer.api.XferException;
import xfer.api.file.Layout;
import xfer.api.pipeline.WriteMode;
import xfer.engine.operations.Request;
import xfer.engine.operations.TableFlags;
import xfer.engine.operations.Verify;
import xfer.engine.operations.VerifyCopy;
import xfer.engine.pipeline.ClusterOptions;
import xfer.engine.pipeline.Endpoints;
import xfer.engine.schemas.Mapping;
import xfer.engine.schemas.Placement;
import xfer.engine.schemas.ReadRequest;
import xfer.engine.splits.Splitting;

@Command(
        name = "verify",
        header = "Compare tables with their folders, Iceberg tables or copies, cell by cell. Exits 1 if they differ.",
        description = {
            "",
            "  xfer verify --connect postgres://me@host/shop -P --table orders --target-dir orders",
            "  xfer verify --connect mysql://me@old/shop --to postgres://me@new/shop",
            ""
        })
public final class VerifyCommand implements Tool {
    @Mixin
    ConnectionOptions connection;

    @Mixin
    SourceOptions source;

    @Mixin
    TableOptions tables;

    @Mixin
    TablesFileOption file;

    @Mixin
    TargetOptions copy;

    @Option(names = "--snake-case", description = "The copies are named like invoice_line.")
    boolean snakeCase;

    @Option(
            names = "--target-dir",
            paramLabel = "PATH",
            description = "Folders, files or globs; for all tables, their parent. Default: named for the table.")
    List<String> targets = new ArrayList<>();

    @Option(
            names = "--warehouse-dir",
            paramLabel = "DIR",
            description = "Parent of the folder that is named for the table, or the folder of an Iceberg catalog.")
    @Nullable
    String warehouse;

    @Mixin
    IcebergFlags.Reading iceberg;

    @Mixin
    TaskOptions tasks;

    @Mixin
    TextOptions text;

    @Mixin
    FolderOptions folder;

    @Mixin
    EncodingOption encoding;

    @Override
    public void run(Invocation invocation) throws SQLException, IOException {
        invocation.perform(
                encoding.applied(copy.url != null ? againstCopies() : againstFolders(), invocation.run()), tasks.json);
    }

    private Request againstFolders() throws IOException {
        if (copy.schema != null || copy.table != null || snakeCase) {
            throw XferException.usage(
                    "--to-schema, --to-table and --snake-case are for another database. Name it with --to.");
        }
        String target = targets.isEmpty() ? null : targets.get(0);
        if (target != null && iceberg.names.given()) {
            throw XferException.usage("Give either --target-dir or an Iceberg table.");
        }
        ReadRequest read = source.request(connection, tables, target != null ? target : iceberg.names.table, true);
        if (read.all() && targets.size() > 1) {
            throw XferException.usage("Several paths hold the rows of one table. Name it with --table.");
        }
        Verify verify = file.parse(
                this,
                VerifyCommand.class,
                (command, rows) -> command.ofFolders(rows == null ? read : rows.narrowed(read), target),
                Verify::with);
        return connection.request(verify, tasks);
    }

    private Verify ofFolders(ReadRequest read, @Nullable String target) {
        String parent = requireNonNullElse(warehouse, ".");
        Splitting splitting = source.splitting(tasks.mappers(), true);
        return new Verify(
                read,
                read.all() ? splitting.onlyIfLarge() : splitting,
                read.all()
                        ? new Placement(null, requireNonNullElse(target, parent), WriteMode.APPEND, List.of())
                        : new Placement(target, parent, WriteMode.APPEND, List.of()),
                targets.stream().skip(1).toList(),
                iceberg.order(warehouse, read.all()),
                Layout.of("text", text.dialect(null), ZoneId.systemDefault().getId(), false),
                folder.checks(),
                TableFlags.NONE);
    }

    private Request againstCopies() throws IOException {
        if (iceberg.order(warehouse, false) != null) {
            throw XferException.usage("Give either --to or an Iceberg table.");
        }
        if (!targets.isEmpty() || tasks.backend == ClusterOptions.Choice.YARN) {
            throw XferException.usage(
                    "Two databases are compared on this machine, with no folder. Drop --target-dir and --backend yarn, or drop --to.");
        }
        tasks.backend = ClusterOptions.Choice.LOCAL;
        ReadRequest read = source.request(connection, tables, copy, false);
        copy.requireFitting(read);
        Endpoints endpoints = new Endpoints(connection.endpoint(tasks), copy.endpoint());
        VerifyCopy verify = file.parse(
                this,
                VerifyCommand.class,
                (command, rows) -> new VerifyCopy(
                        rows == null ? read : rows.narrowed(read),
                        command.source.splitting(tasks.mappers(), true).onlyIfLarge(),
                        copy.schema(connection, endpoints),
                        copy.table,
                        new Mapping(snakeCase, Map.of()),
                        TableFlags.NONE),
                VerifyCopy::with);
        return connection.request(verify, endpoints, tasks);
    }
}
