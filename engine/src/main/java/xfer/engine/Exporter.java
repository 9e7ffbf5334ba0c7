package xfer.engine;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import xfer.core.Names;
import xfer.core.Plugins;
import xfer.core.Run;
import xfer.core.XferException;
import xfer.core.data.Column;
import xfer.core.data.Kind;
import xfer.core.db.Database;
import xfer.core.db.Endpoint;
import xfer.core.db.Session;
import xfer.core.db.Watchdog;
import xfer.core.file.Manifest;
import xfer.core.file.Storage;
import xfer.core.load.Counts;
import xfer.core.load.Load;
import xfer.core.load.Loader;
import xfer.core.load.ReadOptions;
import xfer.core.load.SourceFile;
import xfer.core.plan.Backend;
import xfer.core.plan.Backends;
import xfer.core.plan.ExportPlan;
import xfer.core.plan.Warehouse;

/** An export, step by step: find the files, match their fields to the columns, load, and commit once. */
final class Exporter {
    private final Engine engine;
    private final Plugins plugins;
    private final Storage storage;
    private final Backends backends;
    private final Endpoint endpoint;
    private final ExportRequest request;
    private final Run run;

    Exporter(Engine engine, ExportRequest request) {
        this.engine = engine;
        this.plugins = engine.plugins();
        this.storage = engine.storage();
        this.backends = engine.backends();
        this.endpoint = engine.endpoint();
        this.request = request;
        this.run = engine.run();
    }

    ExportReport run() throws SQLException, IOException {
        Warehouse.Order order = request.warehouse();
        Sources sources = order == null
                ? new Sources(engine, "--export-dir", request.path(), request.checks())
                : new Sources(
                        engine,
                        request.path(),
                        plugins.warehouse(order.warehouse())
                                .files(order, new Warehouse.Context(plugins, storage, run, request.checks(), false)));
        Destination destination = null;
        // Registered to the very end, so that a signal waits for the commit or for the clean-up.
        try (Run.Registration busy = run.onStop(() -> {});
                Backend cluster = backends.cluster()) {
            try (Session leader = plugins.connect(endpoint, Database.Access.LOAD);
                    Refused refused = new Refused(engine, request, sources.path())) {
                ExportPlan plan;
                ExportReport report;
                try (Run.Registration stop = run.using(leader)) {
                    destination = request.table() == null ? null : new Destination(leader, request, sources);
                    plan = plan(leader, sources, destination);
                    report = load(plan, leader, destination, refused);
                }
                run.check();
                commit(leader, plan, destination);
                return report;
            } catch (SQLException | IOException | RuntimeException e) {
                throw cleanUp(run.fail(e), destination);
            }
        }
    }

    private ExportReport load(ExportPlan plan, Session leader, @Nullable Destination destination, Refused refused)
            throws SQLException, IOException {
        Backend backend = backends.forExport(plan);
        boolean validating = request.validate() && destination != null;
        long before =
                validating && !request.replace() ? requireNonNull(destination).count() : 0;
        if (destination != null) {
            destination.beforeLoad(plan.load());
        }
        if (!plan.atomic()) {
            leader.commit();
        }
        run.expect(plan.files().stream().mapToLong(SourceFile::recordedRows).sum());
        Counts counts = backend.run(
                plan,
                leader,
                () -> plugins.connect(endpoint, Database.Access.LOAD),
                refused.rejects(plan.options()),
                run);
        if (destination != null) {
            destination.afterLoad(plan.load(), counts).forEach(run::note);
            long added = validating ? destination.count() - before : counts.inserted();
            if (added != counts.inserted()) {
                throw XferException.failed("Validation failed: " + counts.inserted() + " rows were inserted, but "
                        + request.table() + " grew by " + added + ".");
            }
        }
        return new ExportReport(
                backend.name(),
                requireNonNullElse(request.table(), String.valueOf(request.call())),
                plan.atomic() || (destination != null && destination.staged()),
                plan.files().size(),
                counts,
                refused.commit());
    }

    private ExportPlan plan(Session leader, Sources sources, @Nullable Destination destination)
            throws SQLException, IOException {
        Loader loader = leader.loader();
        Loader.Procedure procedure =
                destination == null ? loader.procedure(request.schema(), requireNonNull(request.call())) : null;
        List<Loader.TargetColumn> all = procedure != null
                ? procedure.parameters()
                : loader.columns(requireNonNull(destination).table());
        List<Loader.TargetColumn> targets = request.columns().isEmpty()
                ? all
                : request.columns().stream()
                        .map(name -> Names.column("--columns", name, all, Loader.TargetColumn::name))
                        .toList();
        if (Set.copyOf(targets).size() < targets.size()) {
            throw XferException.usage("--columns names a column twice.");
        }
        Targets wanted = new Targets(
                targets,
                !request.columns().isEmpty()
                        ? Targets.Choice.LISTED
                        : procedure != null ? Targets.Choice.PARAMETERS : Targets.Choice.ALL);
        boolean zoned = wanted.columns().stream()
                .anyMatch(column -> column.kind() == Kind.INSTANT || column.kind() == Kind.TIMESTAMP);
        FieldMapping mapping = FieldMapping.of(
                sources.probe(wanted, request.options(), zoned ? leader.zone() : ZoneId.systemDefault()),
                wanted,
                engine);
        if (procedure != null
                && !mapping.columns()
                        .equals(all.stream().map(Loader.TargetColumn::column).toList())) {
            throw XferException.failed("The records must hold all the parameters of " + request.call()
                    + ", and --columns must list them in order.");
        }
        List<String> keys = request.updateKeys().stream()
                .map(name -> Names.column("--update-key", name, mapping.columns(), Column::name)
                        .name())
                .toList();
        Load.Action action = procedure != null
                ? Load.Action.CALL
                : keys.isEmpty() ? Load.Action.INSERT : request.upsert() ? Load.Action.UPSERT : Load.Action.UPDATE;
        Load load = new Load(
                action,
                destination == null ? null : destination.loaded(),
                procedure == null ? null : procedure.sql(),
                mapping.columns(),
                keys,
                mapping.loaded().stream().map(Loader.TargetColumn::declaration).toList(),
                mapping.loaded().stream()
                        .filter(target -> action == Load.Action.UPSERT
                                && keys.contains(target.name())
                                && !target.is(Loader.Trait.COUNTER))
                        .map(Loader.TargetColumn::name)
                        .toList());
        boolean rollsBack = destination == null
                || (loader.rollsBack(destination.table()) && loader.rollsBack(destination.loaded()));
        if (request.atomic() && !rollsBack) {
            throw XferException.failed(
                    "Table " + request.table()
                            + " cannot roll back, so a failure would leave part of the rows in it. Pass --no-atomic to accept that, or change its engine to InnoDB.");
        }
        Manifest manifest = sources.manifest();
        boolean fromOwnKind = manifest != null
                && loader.storesMisfits()
                && manifest.source().startsWith(endpoint.url().replaceFirst("(?s)^(jdbc:\\w+:).*", "$1"));
        ReadOptions options = request.options()
                .with(new ReadOptions.Leniency(
                        request.options().leniency().round(),
                        fromOwnKind,
                        targets.stream().anyMatch(target -> target.is(Loader.Trait.NOT_NULL))));
        return new ExportPlan(
                endpoint.address(),
                load,
                mapping.files(),
                options,
                request.mappers(),
                request.atomic(),
                rollsBack,
                destination == null
                        || !(destination.created() || destination.staged() || request.replace() || request.validate()));
    }

    /** Only a stall aborts it. A signal lets it finish, so that its outcome is known. */
    private void commit(Session leader, ExportPlan plan, @Nullable Destination destination) throws SQLException {
        Run committing = new Run(line -> {});
        try (Run.Registration stop = committing.using(leader);
                Watchdog watchdog = new Watchdog(plugins, endpoint, committing)) {
            leader.connection().commit();
            if (destination != null && destination.created()) {
                leader.loader().publish(destination.table(), destination.name().name());
            }
        } catch (SQLException e) {
            if (committing.fail(e).category() != XferException.Category.LOST_CONNECTION) {
                throw e;
            }
            throw ExportPlan.outcomeUnknown(plan.load(), e);
        }
    }

    /** The transaction rolled back when its connection closed. */
    private XferException cleanUp(XferException failure, @Nullable Destination destination) {
        if (destination != null
                && destination.created()
                && failure.category() != XferException.Category.OUTCOME_UNKNOWN) {
            try (Session session = plugins.connect(endpoint, Database.Access.LOAD)) {
                session.loader().discard(destination.table());
            } catch (SQLException | XferException e) {
                failure.addSuppressed(e); // the next run drops it
            }
        }
        if (!request.atomic() && destination != null && !destination.staged()) {
            run.leaves("Under --no-atomic the rows before the failure stay in " + request.table() + ": " + run.rows()
                    + " or more.");
        }
        return failure;
    }
}
