package xfer.cli.command;

import java.io.IOException;
import java.sql.SQLException;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;
import xfer.api.Run;
import xfer.api.XferException;
import xfer.api.file.Mark;
import xfer.engine.increments.Incremental;
import xfer.engine.load.LoadRequest;
import xfer.engine.operations.Copy;
import xfer.engine.operations.Request;
import xfer.engine.operations.TableFlags;
import xfer.engine.pipeline.Endpoints;
import xfer.engine.read.ReadOption;
import xfer.engine.schemas.ReadRequest;

@Command(
        name = "copy",
        header = "Copy a database's tables to another, with their keys and indexes: all, or none.",
        description = {
            "",
            "  xfer copy --connect mysql://me@old/shop --to postgres://me@new/shop",
            "  xfer copy --connect @old --to @new --tables 'order*' --replace",
            "  xfer copy --connect @old --to @new --incremental changes --follow",
            ""
        })
public final class CopyCommand implements Tool {
    @Mixin
    ConnectionOptions connection;

    @Mixin
    TargetOptions target;

    @Mixin
    TableOptions tables;

    @Mixin
    TablesFileOption file;

    @Mixin
    SourceOptions source;

    @Option(names = "--append", description = "Add the rows to tables that exist.")
    boolean append;

    @Mixin
    LoadOptions load;

    @Mixin
    SnapshotOptions snapshot;

    @Mixin
    IncrementOptions increment;

    @Mixin
    TaskOptions tasks;

    @Mixin
    EncodingOption encoding;

    @Spec
    CommandSpec spec;

    @Override
    public void run(Invocation invocation) throws SQLException, IOException {
        ReadRequest read = source.request(connection, tables, target, false);
        target.requireFitting(read);
        Endpoints endpoints = new Endpoints(connection.endpoint(tasks), target.endpoint());
        Copy copy = file.parse(
                this,
                CopyCommand.class,
                (command, rows) ->
                        command.operation(rows == null ? read : rows.narrowed(read), endpoints, invocation.run()),
                Copy::with);
        Request request = encoding.applied(connection.request(copy, endpoints, tasks), invocation.run());
        invocation.perform(new ChangeFlags(spec, increment).applied(request), tasks.json);
    }

    private Copy operation(ReadRequest read, Endpoints endpoints, Run run) {
        Incremental incremental = incremental(run);
        LoadRequest request = load.request(
                target.schema(connection, endpoints), target.table, append || incremental != null, tasks.mappers());
        return new Copy(
                read,
                source.splitting(tasks.mappers(), false).onlyIfLarge(),
                snapshot.with(Map.of(
                        ReadOption.VALIDATE,
                        load.validate,
                        ReadOption.DRY_RUN,
                        load.dryRun,
                        ReadOption.MATCH_WRITERS,
                        tasks.mappers == null)),
                incremental,
                increment.mode == Mark.Mode.CHANGES
                        ? request.without(LoadRequest.Option.ONLY_NEW, LoadRequest.Option.REPLACE)
                        : request,
                load.rejecting(),
                TableFlags.NONE);
    }

    /** Changed rows replace their older selves, unless --append asks for both. */
    private @Nullable Incremental incremental(Run run) {
        if (increment.mode != null && increment.mode != Mark.Mode.CHANGES && load.replace) {
            throw XferException.usage("--replace would remove the earlier increments. Drop it, or drop --incremental.");
        }
        if (increment.deleteMissing && source.boundaryQuery != null) {
            throw XferException.usage(
                    "--delete-missing cannot tell which rows --boundary-query leaves out. Choose the rows with --where.");
        }
        load.updateKeys = load.updateKeys != null ? load.updateKeys : increment.mergeKey;
        return increment.incremental(
                !load.keys().isEmpty() || (increment.mode == Mark.Mode.LASTMODIFIED && !append), run);
    }
}
