package xfer.engine.operations;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.PrintWriter;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import xfer.api.Run;
import xfer.api.Tagged;
import xfer.api.XferException;
import xfer.api.data.TableSchema;
import xfer.api.file.FolderChecks;
import xfer.api.file.ReadOptions;
import xfer.api.file.Storage;
import xfer.api.pipeline.Context;
import xfer.api.pipeline.FileSource;
import xfer.api.pipeline.Rejects;
import xfer.api.pipeline.Source;
import xfer.api.pipeline.Warehouse;
import xfer.api.pipeline.WarehouseOptions;
import xfer.engine.load.DatabaseLoad;
import xfer.engine.load.Feed;
import xfer.engine.load.LoadRequest;
import xfer.engine.load.Rejecting;
import xfer.engine.load.TargetDatabase;
import xfer.engine.pipeline.Engine;
import xfer.engine.pipeline.ReadTransaction;
import xfer.engine.pipeline.Retries;
import xfer.engine.schemas.Draft;
import xfer.engine.schemas.Drafting;
import xfer.engine.schemas.Inferred;
import xfer.engine.schemas.Placement;
import xfer.engine.schemas.TableFilter;
import xfer.engine.schemas.Targets;
import xfer.values.process.Closeables;

/**
 * The folders in a folder, or a warehouse's tables, into the tables that they are named for.
 *
 * @param rejecting null if the first bad record fails the run
 */
public record ExportAll(
        From from,
        TableFilter filter,
        ReadOptions options,
        FolderChecks checks,
        LoadRequest load,
        @Nullable Rejecting rejecting)
        implements Operation {
    /** Where the tables' rows are. */
    public sealed interface From extends Tagged {}

    public record FromFolders(String parent) implements From {}

    public record FromWarehouse(WarehouseOptions options) implements From {}

    /** Each folder is decoded on several threads already. */
    private static final int FOLDERS_AT_ONCE = 2;

    @Override
    public Report run(Engine engine, PrintWriter out) {
        return Retries.run(engine, load.commits(), this::attempt);
    }

    private Report attempt(Engine engine) throws SQLException, IOException {
        Map<String, FileSource> sources = from instanceof FromWarehouse warehouse
                ? tables(engine, warehouse.options())
                : folders(engine, ((FromFolders) from).parent());
        try (Run.Registration busy = engine.run().busy();
                Closeables<Rejects> rejects = new Closeables<>();
                TargetDatabase target = new TargetDatabase(engine)) {
            Targets targets =
                    Targets.of(target.leader(), load.schema(), null, load.mapping(), List.copyOf(sources.keySet()));
            DatabaseLoad tables = new DatabaseLoad(
                    engine,
                    target,
                    load,
                    Map.of(),
                    targets,
                    rejecting != null || !load.updateKeys().isEmpty()
                            ? Set.of(DatabaseLoad.Trait.ROW_BY_ROW)
                            : Set.of());
            Map<String, TableSchema> fresh = new LinkedHashMap<>();
            List<Feed> feeds = new ArrayList<>();
            for (Map.Entry<String, FileSource> source : sources.entrySet()) {
                String name = source.getKey();
                Source rows = source.getValue();
                if (targets.isNew(name)) {
                    rows = Inferred.of(source.getValue(), List.of(), engine.notes());
                    fresh.put(name, Drafting.required(rows));
                }
                Rejects aside = rejecting == null
                        ? Rejects.NONE
                        : Rejecting.lazily(
                                () -> source.getValue().rejects(rejecting.folder(name, true), rejecting.limit(), name));
                feeds.add(new Feed(name, rows, rejects.add(aside)));
            }
            Draft draft = tables.drafting().ofColumns(fresh, List.of(), load.updateKeys());
            if (load.has(LoadRequest.Option.DRY_RUN)) {
                return Report.Drafted.of(target.leader(), targets, draft);
            }
            ReadTransaction folders = ReadTransaction.ofFolders(Math.min(FOLDERS_AT_ONCE, load.writers()));
            return new Report.ExportedAll(tables.run(folders, draft, feeds, () -> {}));
        }
    }

    private Map<String, FileSource> tables(Engine engine, WarehouseOptions named) throws IOException {
        Warehouse warehouse = engine.warehouse(named);
        Context context = engine.context(checks);
        Map<String, FileSource> sources = new LinkedHashMap<>();
        for (String name : filter.of(warehouse.tables(named, context), engine.notes())) {
            sources.put(name, warehouse.source(named, name, options, context));
        }
        if (sources.isEmpty()) {
            throw XferException.failed("The namespace holds no table to load. Check its name, and the catalog.");
        }
        return sources;
    }

    private Map<String, FileSource> folders(Engine engine, String path) throws IOException {
        Storage storage = engine.storage();
        String parent = storage.resolve(path);
        Map<String, String> folders = Placement.tables(engine.context(FolderChecks.STRICT), parent, "--export-dir");
        if (rejecting != null
                && (storage.resolve(rejecting.folder()) + "/").startsWith(parent + "/")
                && !Storage.hidden(Storage.name(rejecting.folder()))) {
            throw XferException.usage("--reject-dir is the folder being exported, or inside it. Name another.");
        }
        Map<String, FileSource> sources = new LinkedHashMap<>();
        for (String name : filter.of(List.copyOf(folders.keySet()), engine.notes())) {
            String folder = requireNonNull(folders.get(name));
            sources.put(name, engine.folders().source(engine.context(checks), "--export-dir", folder, options));
        }
        if (sources.isEmpty()) {
            throw XferException.failed(
                    parent + " holds no table's folder to load. For a single folder, use xfer export.");
        }
        return sources;
    }

    @Override
    public List<String> paths() {
        return Stream.concat(
                        from instanceof FromFolders folders ? Stream.of(folders.parent()) : Stream.empty(),
                        Stream.ofNullable(rejecting).map(Rejecting::folder))
                .toList();
    }

    @Override
    public Optional<WarehouseOptions> warehouseOptions() {
        return from instanceof FromWarehouse warehouse ? Optional.of(warehouse.options()) : Optional.empty();
    }
}
