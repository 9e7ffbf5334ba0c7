package xfer.engine.load;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import xfer.api.XferException;
import xfer.api.database.HiddenTables;
import xfer.api.database.Loader;
import xfer.api.database.Session;
import xfer.api.database.Site;
import xfer.api.database.Table;
import xfer.api.file.Mark;
import xfer.api.pipeline.Contents;
import xfer.api.schema.Blueprint;
import xfer.engine.pipeline.ClusterOptions;
import xfer.engine.pipeline.Engine;
import xfer.engine.pipeline.Pipeline;
import xfer.engine.pipeline.ReadTransaction;
import xfer.engine.schemas.Draft;
import xfer.engine.schemas.Relation;
import xfer.engine.schemas.Targets;
import xfer.values.text.Names;

/**
 * Loads several sources into a table each, all or none. If the tables are all new, they are filled first and get their
 * indexes and foreign keys afterwards. Otherwise they are loaded in the order of those keys, and each row is checked.
 */
public final class DatabaseLoad {
    /** What became of one source. The mark is that of an increment. */
    public record Loaded(
            String source,
            boolean created,
            TableSink.Receipt receipt,
            @Nullable Mark mark) {}

    /**
     * What became of all.
     *
     * @param rejects the folders in which records were set aside
     * @param omissions what the source has, and the new tables lack
     */
    public record Outcome(String backend, List<Loaded> tables, List<String> rejects, List<String> omissions) {}

    /** What sets a load apart. */
    public enum Trait {
        /** Its sources are increments, whose marks are stored. */
        MARKED,
        /** Rows replace those with the same key, even if the user named none. */
        MERGING,
        /** Rows are checked one by one in new tables too, so that those at fault can be set aside, or replaced by later ones. */
        ROW_BY_ROW,
        /** The sources are read whole and at one moment, so they obey whatever their own database enforces. */
        CONSISTENT
    }

    private final Engine engine;
    private final TargetDatabase database;
    private final Session leader;
    private final LoadRequest request;
    private final Targets targets;
    private final Set<Trait> traits;
    private final TableMarks marks;
    private final Map<String, Loaded> loaded = new HashMap<>();
    private final Set<String> backends = new TreeSet<>();

    public DatabaseLoad(Engine engine, TargetDatabase database, LoadRequest request, Targets targets, Set<Trait> traits)
            throws SQLException {
        this.engine = engine;
        this.database = database;
        this.leader = database.leader();
        this.request = request;
        this.targets = targets;
        this.traits = traits;
        List<String> existing =
                targets.existing().values().stream().map(Table::name).toList();
        if (!existing.isEmpty() && request.has(LoadRequest.Option.ONLY_NEW)) {
            throw XferException.failed(
                    (existing.size() == 1
                                    ? "Table " + existing.get(0) + " already exists"
                                    : "Table " + existing.get(0) + " and " + (existing.size() - 1)
                                            + " more already exist")
                            + " in the target. Pass --replace to swap the rows, --append to add to them, or --update-key to update them.");
        }
        if (!request.has(LoadRequest.Option.DRY_RUN)) {
            leader.loader().enforceReferences(!inBulk());
            if (mayUseCluster()) {
                leader.loader().seeLaterCommits();
            }
            leader.ddl()
                    .lock(
                            targets.schema(),
                            traits.contains(Trait.MARKED)
                                    ? List.copyOf(targets.names().values())
                                    : targets.missing());
        }
        this.marks = new TableMarks(leader, targets);
    }

    private boolean inBulk() {
        return targets.existing().isEmpty() && !traits.contains(Trait.ROW_BY_ROW);
    }

    /** A cluster's tasks may run twice, so they fill staging tables, from which one session loads. */
    private boolean mayUseCluster() {
        return engine.backends().cluster() != null && engine.backends().choice() != ClusterOptions.Choice.LOCAL;
    }

    private boolean inParallel() {
        return inBulk() && request.writers() > 1 && leader.catalog().writesInParallel() && !mayUseCluster();
    }

    public boolean hasOneWriter() {
        return !inParallel() && !mayUseCluster();
    }

    public Contents contents(String source) throws SQLException, IOException {
        return marks.contents(source);
    }

    /** The draft, with the table of marks if that is needed and missing. */
    public Draft completed(Draft draft, Site site) throws SQLException {
        return new Draft(
                draft.blueprint().and(traits.contains(Trait.MARKED) ? marks.draft(site) : List.of()),
                draft.omissions(),
                draft.replica());
    }

    public Outcome run(ReadTransaction reading, Draft draft, List<Feed> feeds) throws SQLException, IOException {
        if (inBulk()) {
            fillThenIndex(reading, draft, feeds);
        } else {
            database.createWhole(targets.schema(), draft.blueprint());
            loadInOrder(reading.continued(), feeds);
            finishReading(reading);
        }
        database.step(leader, Blueprint.NewTable::last);
        List<Loaded> tables = feeds.stream()
                .map(feed -> requireNonNull(loaded.get(feed.name())))
                .toList();
        marks.write(database, tables);
        List<String> rejects = database.commit(
                feeds.size() == 1 ? targets.name(feeds.get(0).name()) : "the target",
                feeds.stream().map(Feed::rejects).toList());
        return new Outcome(String.join(" and ", backends), tables, rejects, draft.omissions());
    }

    private static void finishReading(ReadTransaction reading) throws SQLException {
        reading.verify();
        reading.release();
    }

    private void fillThenIndex(ReadTransaction reading, Draft draft, List<Feed> feeds)
            throws SQLException, IOException {
        // A replica of consistent rows breaks only those keys that the source breaks itself.
        List<String> checked = draft.replica() && traits.contains(Trait.CONSISTENT) ? List.of() : targets.missing();
        try (Helpers helpers = new Helpers(engine, request.writers())) {
            HiddenTables hidden = inParallel() && helpers.connect(1) > 0
                    ? helpers.commit(
                            helper -> database.create(targets.schema(), draft.blueprint(), Optional.of(helper)))
                    : database.create(targets.schema(), draft.blueprint(), Optional.empty());
            if (hidden.shared()) {
                Pipeline.Result<TableSink.Receipt> result = new ParallelLoad(
                                engine, database, hidden, helpers, draft.blueprint())
                        .run(
                                reading,
                                feeds.stream()
                                        .map(feed -> new ParallelLoad.Route(
                                                feed.source(), requestFor(feed, List.of(), true)))
                                        .toList(),
                                !traits.contains(Trait.MARKED));
                IntStream.range(0, feeds.size())
                        .forEach(i -> note(
                                feeds.get(i), result.backend(), result.sinks().get(i)));
                hidden.catchUp(leader);
            } else {
                for (Feed feed : feeds) {
                    load(reading.continued(), feed, true);
                }
                finishReading(reading);
                database.step(leader, Blueprint.NewTable::indexes);
            }
            database.step(leader, Blueprint.NewTable::foreignKeys);
            checked.forEach(table -> database.checkReferences(leader, table));
        }
    }

    private void loadInOrder(ReadTransaction reading, List<Feed> feeds) throws SQLException, IOException {
        Map<String, Feed> byName = feeds.stream().collect(toMap(Feed::name, feed -> feed));
        Map<String, Table> tables = new LinkedHashMap<>();
        for (Feed feed : feeds) {
            Table table = database.table(leader, targets.schema(), targets.name(feed.name()));
            tables.put(feed.name(), Relation.isOwnRows(feed.source().origin()) ? leader.ownRows(table) : table);
        }
        Function<List<String>, List<Table>> tablesOf = names ->
                names.stream().map(name -> requireNonNull(tables.get(name))).toList();
        List<List<String>> groups = LoadOrder.of(leader, tables);
        if (request.has(LoadRequest.Option.REPLACE)) {
            empty(tablesOf.apply(groups.stream()
                    .flatMap(List::stream)
                    .filter(name -> !targets.isNew(name))
                    .toList()));
        }
        for (List<String> group : groups) {
            Loader.Suspension suspension =
                    group.size() > 1 ? leader.loader().suspendReferences(tablesOf.apply(group)) : () -> {};
            for (String name : group) {
                load(reading, requireNonNull(byName.get(name)), group.size() > 1);
            }
            database.about(group.stream().map(targets::name).collect(joining(" or ")), suspension::end);
        }
    }

    private void empty(List<Table> parentsFirst) throws SQLException {
        List<Table> tables = new ArrayList<>(parentsFirst);
        Collections.reverse(tables);
        Set<String> names = Set.copyOf(targets.names().values());
        for (Table table : tables) {
            TargetTable.requireNoCascade(leader, table, names, "--replace");
            if (!leader.catalog().rollsBack(table)) {
                throw Destination.cannotRollBack(table.name());
            }
            leader.loader().lockForReplacing(table);
        }
        if (tables.size() == 1) {
            leader.loader().deleteAll(tables.get(0));
        } else if (!tables.isEmpty()) {
            leader.loader().deleteTogether(tables);
        }
    }

    private void load(ReadTransaction reading, Feed feed, boolean suspended) throws SQLException, IOException {
        LoadRequest own = requestFor(feed, inBulk() ? List.of() : keys(feed), suspended);
        try (TableSink sink = new TableSink(engine, database, leader, own, feed.rejects())) {
            Pipeline.Result<TableSink.Receipt> result = new Pipeline<TableSink.Receipt>(
                            engine, reading, "load " + sink.name())
                    .join(feed.source(), sink)
                    .run();
            note(feed, result.backend(), result.single());
        }
    }

    /** The columns by which rows are found. One of several tables that lacks those that the user named has its primary key instead. */
    private List<String> keys(Feed feed) throws SQLException {
        if (request.updateKeys().isEmpty() && !traits.contains(Trait.MERGING)) {
            return List.of();
        }
        Table table = database.table(leader, targets.schema(), targets.name(feed.name()));
        List<String> named = request.updateKeys().stream()
                .map(key -> Names.findHeader(key, table.columns(), Function.identity())
                        .orElse(key))
                .toList();
        if (!named.isEmpty() && (targets.names().size() == 1 || table.columns().containsAll(named))) {
            return named;
        }
        if (table.primaryKey().isEmpty() && !targets.isNew(feed.name())) {
            throw XferException.failed("Table " + table.name()
                    + " has no primary key by which to find its rows. Name columns that it has with --update-key.");
        }
        return table.primaryKey();
    }

    private LoadRequest requestFor(Feed feed, List<String> keys, boolean suspended) {
        Set<LoadRequest.Option> options = EnumSet.of(LoadRequest.Option.SHARED);
        options.addAll(request.options());
        if (suspended) {
            options.add(LoadRequest.Option.REFERENCES_SUSPENDED);
        }
        if (targets.isNew(feed.name())) {
            options.add(LoadRequest.Option.UPSERT);
            options.remove(LoadRequest.Option.REPLACE);
        }
        return new LoadRequest(
                targets.schema(),
                new LoadRequest.IntoTable(targets.name(feed.name()), null),
                List.of(),
                keys,
                options,
                request.writers(),
                request.mapping());
    }

    private void note(Feed feed, String backend, Pipeline.Committed<TableSink.Receipt> result) {
        backends.add(backend);
        loaded.put(
                feed.name(),
                new Loaded(
                        feed.name(),
                        targets.isNew(feed.name()),
                        result.receipt(),
                        result.reached().mark()));
    }
}
