package xfer.engine.operations;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.PrintWriter;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import xfer.api.Run;
import xfer.api.XferException;
import xfer.api.database.Session;
import xfer.api.database.Table;
import xfer.api.file.FolderChecks;
import xfer.api.pipeline.Contents;
import xfer.api.pipeline.Rejects;
import xfer.api.pipeline.Source;
import xfer.engine.increments.Increment;
import xfer.engine.increments.IncrementBounds;
import xfer.engine.increments.Incremental;
import xfer.engine.load.DatabaseLoad;
import xfer.engine.load.Feed;
import xfer.engine.load.LoadOrder;
import xfer.engine.load.LoadRequest;
import xfer.engine.load.Rejecting;
import xfer.engine.load.TargetDatabase;
import xfer.engine.pipeline.Engine;
import xfer.engine.pipeline.Resumption;
import xfer.engine.pipeline.Retries;
import xfer.engine.read.ReadOption;
import xfer.engine.read.SourceDatabase;
import xfer.engine.schemas.Draft;
import xfer.engine.schemas.Drafting;
import xfer.engine.schemas.ReadRequest;
import xfer.engine.schemas.Relation;
import xfer.engine.schemas.Targets;
import xfer.engine.splits.Splitting;
import xfer.values.process.Closeables;
import xfer.values.text.Sets;

/**
 * Tables or a query, into another database.
 *
 * @param rejecting null if the first bad row fails the run
 */
public record Copy(
        ReadRequest read,
        Splitting splitting,
        Set<ReadOption> options,
        @Nullable Incremental incremental,
        LoadRequest load,
        @Nullable Rejecting rejecting,
        TableFlags flags)
        implements TableReading {
    @Override
    public Report run(Engine engine, PrintWriter out) {
        // Tasks on a cluster fill a staging table, which does not outlast its run.
        boolean here = options.contains(ReadOption.RESUME) && !engine.backends().forced();
        return Retries.run(here ? engine.locally() : engine, load.commits(), this::attempt);
    }

    private Report attempt(Engine engine) throws SQLException, IOException {
        try (SourceDatabase source = open(engine);
                Run.Registration busy = engine.run().busy();
                Closeables<Rejects> rejects = new Closeables<>();
                TargetDatabase target = new TargetDatabase(engine)) {
            Map<String, TableFlags.Own<Copy>> own = own(source);
            List<Relation> relations =
                    own.values().stream().map(TableFlags.Own::relation).toList();
            List<Table> tables = tables(own);
            Targets targets = targets(target.leader(), own.keySet());
            targets.requireApart(source.session(), target.leader(), tables);
            Map<String, LoadRequest> requests = new HashMap<>();
            own.forEach((name, table) -> requests.put(name, table.asked().loadOf(table.relation(), source, targets)));
            DatabaseLoad loading = new DatabaseLoad(
                    engine,
                    target,
                    load,
                    requests,
                    targets,
                    traits(
                            source,
                            tables.isEmpty(),
                            own.values().stream().anyMatch(table -> table.asked().incremental != null)));
            Map<String, IncrementBounds> increments = settle(source, own, loading);
            if (loading.hasOneWriter()) {
                source.feedOneWriter();
            }
            source.freeze(relations);
            List<Feed> feeds = new ArrayList<>();
            own.forEach((name, table) -> {
                Source rows = table.source().within(Optional.ofNullable(increments.get(name)));
                feeds.add(new Feed(name, rows, rejects.add(rejects(engine, targets.name(name)))));
            });
            Drafting drafting = loading.drafting();
            Draft draft = loading.completed(draft(drafting, source, own), drafting.site());
            if (load.has(LoadRequest.Option.DRY_RUN)) {
                return Report.Drafted.of(target.leader(), targets, draft);
            }
            DatabaseLoad.Outcome outcome = loading.run(source, draft, feeds, () -> {});
            return new Report.Copied(
                    Resumption.consistency(
                            source.consistency(), outcome.tables().stream().map(DatabaseLoad.Loaded::moments)),
                    outcome);
        }
    }

    /** Each relation with its own flags, by its name. */
    Map<String, TableFlags.Own<Copy>> own(SourceDatabase source) throws SQLException {
        Map<String, TableFlags.Own<Copy>> own = new LinkedHashMap<>();
        flags.of(source, source.someRelations(), this, Copy.class)
                .forEach(table -> own.put(table.relation().ownName(), table));
        return own;
    }

    /** Those that are neither views nor queries. */
    static List<Table> tables(Map<String, TableFlags.Own<Copy>> own) {
        return own.values().stream()
                .flatMap(each -> each.relation().table().stream())
                .filter(table -> !table.view())
                .toList();
    }

    Targets targets(Session target, Collection<String> sources) throws SQLException {
        return Targets.of(target, load.schema(), load.table(), load.mapping(), List.copyOf(sources));
    }

    /** The tables that the target lacks. */
    Draft draft(Drafting drafting, SourceDatabase source, Map<String, TableFlags.Own<Copy>> own)
            throws SQLException, IOException {
        List<Table> tables = tables(own);
        if (!tables.isEmpty()) {
            return drafting.ofTables(
                    source.session(),
                    tables,
                    read,
                    name -> requireNonNull(own.get(name)).asked().read);
        }
        TableFlags.Own<Copy> only = own.values().iterator().next();
        String name = only.relation().ownName();
        return drafting.ofColumns(
                drafting.lacks(name) ? Map.of(name, Drafting.required(only.source())) : Map.of(),
                List.of(),
                load.updateKeys());
    }

    /** The request for one relation. If later runs could not do --delete-missing, the first run fails already. */
    private LoadRequest loadOf(Relation relation, SourceDatabase source, Targets targets) {
        if (incremental == null) {
            return load;
        }
        boolean deletes = incremental.missing() == Incremental.Missing.DELETE;
        if (deletes && !source.sharesSnapshot()) {
            throw Incremental.outsideSnapshot();
        }
        if (deletes
                && targets.isNew(relation.ownName())
                && relation.primaryKey().isEmpty()
                && load.updateKeys().isEmpty()) {
            throw Incremental.keyless(relation.name());
        }
        return load.with(Sets.of(
                Map.of(LoadRequest.Option.MERGE, incremental.merges(), LoadRequest.Option.DELETE_MISSING, deletes)));
    }

    /** Two rows of a query may have the same key, of which the later has to win. */
    private Set<DatabaseLoad.Trait> traits(SourceDatabase source, boolean query, boolean increments) {
        return Sets.of(Map.of(
                DatabaseLoad.Trait.MARKED,
                increments,
                DatabaseLoad.Trait.RESUMABLE,
                options.contains(ReadOption.RESUME),
                DatabaseLoad.Trait.ROW_BY_ROW,
                rejecting != null || (query && !load.updateKeys().isEmpty()),
                DatabaseLoad.Trait.CONSISTENT,
                !increments && splitting.boundaryQuery() == null && source.sharesSnapshot()));
    }

    /** Children come first, so that each row within their bounds has its parent within the parent's. */
    private Map<String, IncrementBounds> settle(
            SourceDatabase source, Map<String, TableFlags.Own<Copy>> own, DatabaseLoad loading)
            throws SQLException, IOException {
        Map<String, Table> tables = new LinkedHashMap<>();
        List<TableFlags.Own<Copy>> incrementals = own.values().stream()
                .filter(table -> table.asked().incremental != null)
                .toList();
        if (incrementals.isEmpty()) {
            return Map.of();
        }
        own.forEach((name, each) -> each.relation().table().ifPresent(table -> tables.put(name, table)));
        List<String> order = LoadOrder.of(source.session(), tables).stream()
                .flatMap(List::stream)
                .toList();
        Map<String, IncrementBounds> increments = new HashMap<>();
        for (TableFlags.Own<Copy> table : incrementals.stream()
                .sorted(Comparator.comparingInt(
                        each -> -order.indexOf(each.relation().ownName())))
                .toList()) {
            Relation relation = table.relation();
            Incremental asked = requireNonNull(table.asked().incremental);
            try {
                Contents contents = loading.contents(table.source(), asked.merges());
                Increment.Settled settled = table.source().settle(asked, contents);
                if (settled instanceof Increment.Blocked blocked) {
                    throw Increment.Blocked.failure(List.of(blocked.reason()));
                }
                increments.put(relation.ownName(), (IncrementBounds) settled);
            } catch (XferException e) {
                throw read.all() ? e.about("Table " + relation.name()) : e;
            }
        }
        return increments;
    }

    private Rejects rejects(Engine engine, String table) {
        return rejecting == null
                ? Rejects.NONE
                : Rejecting.lazily(() -> engine.folders()
                        .rejects(
                                engine.context(FolderChecks.STRICT),
                                rejecting.folder(table, read.all()),
                                rejecting.limit(),
                                table));
    }

    @Override
    public Copy withIncrements(UnaryOperator<Incremental> change) {
        return new Copy(
                read,
                splitting,
                options,
                incremental == null ? null : change.apply(incremental),
                load,
                rejecting,
                flags.withIncrements(change));
    }

    public Copy with(TableFlags others) {
        return new Copy(read, splitting, options, incremental, load, rejecting, others);
    }

    @Override
    public List<String> paths() {
        return rejecting == null ? List.of() : List.of(rejecting.folder());
    }
}
