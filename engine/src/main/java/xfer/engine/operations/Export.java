package xfer.engine.operations;

import java.io.IOException;
import java.io.PrintWriter;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import xfer.api.Run;
import xfer.api.Tagged;
import xfer.api.database.Session;
import xfer.api.file.FolderChecks;
import xfer.api.file.Pipe;
import xfer.api.file.ReadOptions;
import xfer.api.pipeline.Context;
import xfer.api.pipeline.FileSource;
import xfer.api.pipeline.Rejects;
import xfer.api.pipeline.Source;
import xfer.api.pipeline.WarehouseOptions;
import xfer.engine.load.LoadRequest;
import xfer.engine.load.Rejecting;
import xfer.engine.load.TableSink;
import xfer.engine.load.TargetDatabase;
import xfer.engine.pipeline.Engine;
import xfer.engine.pipeline.Pipeline;
import xfer.engine.pipeline.ReadTransaction;
import xfer.engine.pipeline.Retries;
import xfer.engine.schemas.Draft;
import xfer.engine.schemas.Drafting;
import xfer.engine.schemas.Inferred;
import xfer.engine.schemas.Renamed;
import xfer.engine.schemas.Targets;

/**
 * Folders, files, a pipe or a warehouse's table, into a table or a procedure.
 *
 * @param renames the columns' names, by those of the fields that go to them
 * @param rejecting null if the first bad record fails the run
 */
public record Export(
        From from,
        ReadOptions options,
        FolderChecks checks,
        Map<String, String> renames,
        LoadRequest load,
        @Nullable Rejecting rejecting)
        implements Operation {
    /** Where the rows are. */
    public sealed interface From extends Tagged {}

    public record FromFiles(List<String> paths) implements From {}

    public record FromPipe(Pipe pipe) implements From {}

    public record FromWarehouse(WarehouseOptions options, String table) implements From {}

    @Override
    public Report run(Engine engine, PrintWriter out) {
        return Retries.run(engine, load.commits(), this::attempt);
    }

    private Report attempt(Engine engine) throws SQLException, IOException {
        FileSource files = source(engine);
        try (Run.Registration busy = engine.run().busy();
                Rejects rejects = rejecting == null
                        ? Rejects.NONE
                        : files.rejects(
                                rejecting.folder(),
                                rejecting.limit(),
                                load.target().name());
                TargetDatabase target = new TargetDatabase(engine)) {
            if (load.table() == null
                    || !(load.has(LoadRequest.Option.CREATE) || load.has(LoadRequest.Option.DRY_RUN))) {
                return load(engine, Renamed.of(files, renames), target, load, rejects, Draft.NONE);
            }
            Session leader = target.leader();
            boolean dryRun = load.has(LoadRequest.Option.DRY_RUN);
            if (!load.has(LoadRequest.Option.CREATE)) {
                leader.table(load.schema(), load.target().name()); // fails if it is missing
            }
            String name = load.target().name();
            Targets targets = Targets.of(leader, load.schema(), name, load.mapping(), List.of(name));
            if (targets.isNew(name) && !dryRun) {
                leader.ddl().lock(targets.schema(), targets.missing());
            }
            Source source = Renamed.of(
                    targets.isNew(name) ? Inferred.of(files, load.columns(), engine.notes()) : files, renames);
            Draft draft = new Drafting(leader, targets, load.mapping(), dryRun)
                    .ofColumns(
                            targets.isNew(name) ? Map.of(name, Drafting.required(source)) : Map.of(),
                            load.columns(),
                            load.updateKeys());
            if (dryRun) {
                return Report.Drafted.of(leader, targets, draft);
            }
            target.createWhole(targets.schema(), draft.blueprint());
            return load(
                    engine, source, target, targets.isNew(name) ? load.into(targets.name(name)) : load, rejects, draft);
        }
    }

    private FileSource source(Engine engine) throws IOException {
        Context context = engine.context(checks);
        if (from instanceof FromWarehouse table) {
            return engine.warehouse(table.options()).source(table.options(), table.table(), options, context);
        }
        List<String> paths =
                from instanceof FromPipe piped ? List.of(piped.pipe().name()) : ((FromFiles) from).paths();
        return engine.folders().source(context, "--export-dir", paths, options);
    }

    private static Report load(
            Engine engine, Source source, TargetDatabase target, LoadRequest load, Rejects rejects, Draft draft)
            throws IOException {
        try (TableSink sink = new TableSink(engine, target, target.leader(), load, rejects)) {
            Pipeline<TableSink.Receipt> pipeline = new Pipeline<TableSink.Receipt>(
                            engine, ReadTransaction.NONE, "export " + sink.name())
                    .join(source, sink);
            Pipeline.Result<TableSink.Receipt> result = pipeline.run();
            return new Report.Exported(
                    result.backend(),
                    pipeline.plan().reads().paths().size(),
                    result.single().receipt(),
                    target.commit(sink.name(), List.of(rejects)),
                    draft.omissions());
        }
    }

    @Override
    public List<String> paths() {
        return Stream.concat(
                        from instanceof FromFiles files ? files.paths().stream() : Stream.empty(),
                        Stream.ofNullable(rejecting).map(Rejecting::folder))
                .toList();
    }

    @Override
    public Optional<WarehouseOptions> warehouseOptions() {
        return from instanceof FromWarehouse warehouse ? Optional.of(warehouse.options()) : Optional.empty();
    }
}
