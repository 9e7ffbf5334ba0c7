package xfer.engine.operations;

import java.io.IOException;
import java.io.PrintWriter;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import xfer.api.Run;
import xfer.api.XferException;
import xfer.api.database.Session;
import xfer.api.database.Table;
import xfer.api.file.FolderChecks;
import xfer.api.pipeline.Rejects;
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
        @Nullable Rejecting rejecting)
        implements Operation {
    @Override
    public Report run(Engine engine, PrintWriter out) {
        return Retries.run(engine, load.commits(), this::attempt);
    }

    private Report attempt(Engine engine) throws SQLException, IOException {
        try (SourceDatabase source = new SourceDatabase(engine, read, splitting, options);
                Run.Registration busy = engine.run().busy();
                Closeables<Rejects> rejects = new Closeables<>();
                TargetDatabase target = new TargetDatabase(engine)) {
            List<Relation> relations = source.someRelations();
            List<Table> tables = relations.stream()
                    .flatMap(relation -> relation.table().stream())
                    .filter(table -> !table.view())
                    .toList();
            Targets targets = Targets.of(
                    target.leader(),
                    load.schema(),
                    load.table(),
                    load.mapping(),
                    relations.stream().map(Relation::ownName).toList());
            targets.requireApart(source.session(), target.leader(), tables);
            DatabaseLoad loading = new DatabaseLoad(engine, target, load, targets, traits(source, tables.isEmpty()));
            Map<String, IncrementBounds> increments =
                    incremental == null ? Map.of() : settle(engine, source.session(), relations, incremental, loading);
            if (loading.hasOneWriter()) {
                source.feedOneWriter();
            }
            source.freeze(relations);
            List<Feed> feeds = relations.stream()
                    .map(relation -> new Feed(
                            relation.ownName(),
                            source.source(relation, Optional.ofNullable(increments.get(relation.ownName()))),
                            rejects.add(rejects(engine, targets.name(relation.ownName())))))
                    .toList();
            boolean dryRun = load.has(LoadRequest.Option.DRY_RUN);
            Drafting drafting = new Drafting(target.leader(), targets, load.mapping(), dryRun);
            Feed first = feeds.get(0);
            Draft draft = loading.completed(
                    tables.isEmpty()
                            ? drafting.ofColumns(
                                    targets.isNew(first.name())
                                            ? Map.of(first.name(), Drafting.required(first.source()))
                                            : Map.of(),
                                    List.of(),
                                    load.updateKeys())
                            : drafting.ofTables(source.session(), tables, read),
                    drafting.site());
            return dryRun
                    ? Report.Drafted.of(target.leader(), targets, draft)
                    : new Report.Copied(source.consistency(), loading.run(source, draft, feeds));
        }
    }

    /** Two rows of a query may have the same key, of which the later has to win. */
    private Set<DatabaseLoad.Trait> traits(SourceDatabase source, boolean query) {
        return Sets.of(Map.of(
                DatabaseLoad.Trait.MARKED,
                incremental != null,
                DatabaseLoad.Trait.MERGING,
                incremental != null && incremental.merges(),
                DatabaseLoad.Trait.ROW_BY_ROW,
                rejecting != null || (query && !load.updateKeys().isEmpty()),
                DatabaseLoad.Trait.CONSISTENT,
                incremental == null && splitting.boundaryQuery() == null && source.sharesSnapshot()));
    }

    /** Children come first, so that each row within their bounds has its parent within the parent's. */
    private Map<String, IncrementBounds> settle(
            Engine engine, Session session, List<Relation> relations, Incremental asked, DatabaseLoad loading)
            throws SQLException, IOException {
        Map<String, Table> tables = new LinkedHashMap<>();
        relations.forEach(relation -> relation.table().ifPresent(table -> tables.put(table.name(), table)));
        List<String> order =
                LoadOrder.of(session, tables).stream().flatMap(List::stream).toList();
        Map<String, IncrementBounds> increments = new HashMap<>();
        for (Relation relation : relations.stream()
                .sorted(Comparator.comparingInt(each -> -order.indexOf(each.ownName())))
                .toList()) {
            try {
                Increment.Settled settled = Increment.of(
                                engine, session, relation, read.where(), asked, loading.contents(relation.ownName()))
                        .settle();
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
                : Rejecting.lazily(() -> engine.plugins()
                        .folders()
                        .rejects(
                                engine.context(FolderChecks.STRICT),
                                rejecting.folder(table, read.all()),
                                rejecting.limit(),
                                table));
    }

    public Copy with(Incremental other) {
        return new Copy(read, splitting, options, other, load, rejecting);
    }

    @Override
    public List<String> paths() {
        return rejecting == null ? List.of() : List.of(rejecting.folder());
    }

    @Override
    public boolean hasUsersSql() {
        return read.hasUsersSql(splitting.boundaryQuery());
    }
}
