package xfer.engine.operations;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import xfer.api.XferException;
import xfer.api.database.Database;
import xfer.api.database.Definitions;
import xfer.api.database.Session;
import xfer.api.database.SessionPool;
import xfer.api.database.Table;
import xfer.api.pipeline.Checkpoint;
import xfer.api.pipeline.Rejects;
import xfer.api.schema.ColumnDefinition;
import xfer.api.schema.TableDefinition;
import xfer.engine.changes.Delivery;
import xfer.engine.changes.Replica;
import xfer.engine.load.DatabaseLoad;
import xfer.engine.load.Feed;
import xfer.engine.load.LoadRequest;
import xfer.engine.load.TableMarks;
import xfer.engine.load.TargetDatabase;
import xfer.engine.pipeline.Engine;
import xfer.engine.pipeline.ReadTransaction;
import xfer.engine.read.ReadOption;
import xfer.engine.read.SourceDatabase;
import xfer.engine.read.TableSource;
import xfer.engine.schemas.Draft;
import xfer.engine.schemas.Drafting;
import xfer.engine.schemas.Targets;
import xfer.values.text.Names;

/** A database's tables that follow a log. A round's rows are one transaction there, on a connection of its own. */
final class DatabaseReplica implements Replica {
    private final Engine engine;
    private final Copy request;
    private final SourceDatabase source;
    private final Map<String, TableFlags.Own<Copy>> own;

    /** The target's tables, as they were found at the start. */
    private @Nullable Targets found;

    DatabaseReplica(Engine engine, Copy request, SourceDatabase source) throws SQLException {
        this.engine = engine;
        this.request = request;
        this.source = source;
        this.own = request.own(source);
    }

    @Override
    public List<TableSource> tables() {
        return own.values().stream().map(TableFlags.Own::source).toList();
    }

    @Override
    public String place() {
        return Stream.of(
                        engine.endpoints().target().address(),
                        request.load().schema(),
                        request.load().table())
                .filter(Objects::nonNull)
                .collect(joining(" "));
    }

    private List<Table> definitions() {
        return Copy.tables(own);
    }

    @Override
    public List<Held> held(Engine through) throws SQLException, IOException {
        try (SessionPool.Loan target = through.open(Database.Access.LOAD)) {
            if (target.session().loader().pruner().isEmpty()) {
                throw XferException.usage(
                        "--incremental changes needs a target in PostgreSQL, MySQL, MariaDB or SQLite.");
            }
            Targets targets = request.targets(target.session(), own.keySet());
            if (through.equals(engine)) {
                targets.requireApart(source.session(), target.session(), definitions());
            }
            if (!request.load().has(LoadRequest.Option.DRY_RUN)) {
                targets.lock(target.session()); // a killed run's commit may still be under way
            }
            found = targets;
            TableMarks marks = new TableMarks(target.session(), targets);
            List<Held> held = new ArrayList<>();
            for (String name : own.keySet()) {
                held.add(Held.in(marks.contents(name)));
            }
            return held;
        }
    }

    /** Tables that refer to each other in the source will do so in the target, whose user must be able to switch that check off. */
    @Override
    public List<String> missing() throws SQLException {
        try (SessionPool.Loan target = engine.open(Database.Access.LOAD)) {
            Optional<String> grant = target.session().loader().replicate();
            for (Table table : grant.isPresent() ? definitions() : List.<Table>of()) {
                if (source.session().catalog().parents(table).stream().anyMatch(own::containsKey)) {
                    return List.of(grant.orElseThrow() + " -- in the target");
                }
            }
            return List.of();
        }
    }

    @Override
    public List<Committed> apply(ReadTransaction reading, List<Delivery> deliveries, ReadTransaction.Step committing)
            throws SQLException, IOException {
        List<Delivery> busy =
                deliveries.stream().filter(delivery -> !delivery.quiet()).toList();
        Iterator<Committed> loaded =
                (busy.isEmpty() ? List.<Committed>of() : load(reading, busy, committing)).iterator();
        if (busy.size() < deliveries.size()) {
            Targets targets = requireNonNull(found);
            try (SessionPool.Loan target = engine.open(Database.Access.LOAD)) {
                targets.lock(target.session());
                new TableMarks(target.session(), targets)
                        .advance(deliveries.stream().filter(Delivery::quiet).toList());
            }
        }
        return deliveries.stream()
                .map(delivery -> delivery.quiet() ? new Committed(0, new Checkpoint(delivery.next())) : loaded.next())
                .toList();
    }

    private List<Committed> load(ReadTransaction reading, List<Delivery> deliveries, ReadTransaction.Step committing)
            throws SQLException, IOException {
        // A new table's foreign keys may refer to any other.
        boolean replaces = deliveries.stream().anyMatch(delivery -> delivery.effect() == Delivery.Effect.REPLACE);
        List<Feed> feeds = deliveries.stream()
                .map(delivery -> new Feed(delivery.table().relation().ownName(), delivery, Rejects.NONE))
                .toList();
        try (TargetDatabase target = new TargetDatabase(engine)) {
            Targets targets = request.targets(
                    target.leader(),
                    replaces ? own.keySet() : feeds.stream().map(Feed::name).toList());
            Set<DatabaseLoad.Trait> traits =
                    EnumSet.of(DatabaseLoad.Trait.MARKED, DatabaseLoad.Trait.REPLICATED, DatabaseLoad.Trait.CONSISTENT);
            if (request.options().contains(ReadOption.RESUME)
                    && targets.existing().isEmpty()) {
                traits.add(DatabaseLoad.Trait.RESUMABLE);
            }
            DatabaseLoad loading = new DatabaseLoad(engine, target, request.load(), Map.of(), targets, traits);
            for (Delivery delivery : deliveries) {
                delivery.requireBase(loading.follow(delivery.table()));
            }
            Drafting drafting = loading.drafting();
            Draft draft =
                    loading.completed(replaces ? request.draft(drafting, source, own) : Draft.NONE, drafting.site());
            DatabaseLoad.Outcome outcome = loading.run(reading, draft, feeds, committing);
            draft.omissions().forEach(omission -> engine.notes().add("Not carried over: " + omission + "."));
            return outcome.tables().stream()
                    .map(table -> new Committed(
                            table.receipt().counts().written(), new Checkpoint(table.mark(), table.moments())))
                    .toList();
        }
    }

    /** A counter may be past every row that is left, so the target's are set from the source's own. */
    @Override
    public void finish() throws SQLException {
        List<Table> counted = definitions();
        if (counted.isEmpty()) {
            return;
        }
        Definitions definitions = source.session().definitions();
        try (SessionPool.Loan loan = engine.open(Database.Access.LOAD)) {
            Session target = loan.session();
            Targets targets = request.targets(target, own.keySet());
            for (TableDefinition definition : definitions.portable(counted)) {
                Table table = targets.existing().get(definition.name());
                for (ColumnDefinition column : definition.columns()) {
                    Optional<String> name =
                            Names.findHeader(column.name(), table == null ? List.of() : table.columns());
                    if (table != null
                            && name.isPresent()
                            && column.fill() instanceof ColumnDefinition.Identity counter) {
                        target.loader()
                                .advanceCounter(table, name.get(), counter.next())
                                .forEach(engine.notes()::add);
                    }
                }
            }
            if (request.read().all()) {
                target.loader()
                        .advanceSequences(
                                targets.schema(),
                                definitions.sequences(counted.get(0).schema()));
            }
            target.commit();
        }
    }
}
