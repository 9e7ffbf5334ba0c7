package xfer.engine;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import xfer.core.Closeables;
import xfer.core.Run;
import xfer.core.Threads;
import xfer.core.XferException;
import xfer.core.db.Database;
import xfer.core.db.Session;
import xfer.core.db.Snapshot;
import xfer.core.db.Sql;
import xfer.core.file.Manifest;
import xfer.core.plan.Backend;
import xfer.core.plan.ImportTask;
import xfer.core.plan.Landing;
import xfer.core.plan.Plan;
import xfer.core.plan.Warehouse;

/** An import, step by step: lock the targets, fix a snapshot, plan, run, check, commit. */
final class Importer {
    private static final int ATTEMPTS = 3;

    /** A folder's commit is mostly waiting for the disk, which syncs several files as quickly as one. */
    private static final int FOLDERS_AT_ONCE = 16;

    private final Engine engine;
    private final ImportRequest request;
    private final Run run;

    /** Unwinds the snapshot and the locks, for a fresh start. */
    private static final class Restart extends RuntimeException {
        private static final long serialVersionUID = 1;

        Restart(XferException cause) {
            super(cause);
        }
    }

    /** One table on its way. */
    private record Route(
            Input input, Landing landing, @Nullable Increment increment) {}

    Importer(Engine engine, ImportRequest request) {
        this.engine = engine;
        this.request = request;
        this.run = engine.run();
    }

    ImportReport run() throws SQLException, IOException {
        engine.plugins().format(request.layout().format()).suffix(request.layout());
        for (int attempt = 1; ; attempt++) {
            try {
                return attempt();
            } catch (Restart restart) {
                if (attempt == ATTEMPTS) {
                    throw XferException.from(requireNonNull(restart.getCause()));
                }
                run.announce("A table changed before all tasks had joined the snapshot. Starting again.");
                run.advance(-run.rows());
            }
        }
    }

    private ImportReport attempt() throws SQLException, IOException {
        try (Session leader = engine.connect(Database.Access.READ);
                Run.Registration busy = run.onStop(() -> {});
                Run.Registration stop = run.using(leader);
                Closeables<Landing> landings = new Closeables<>()) {
            List<Route> routes = new ArrayList<>();
            for (Input input : Input.of(request.source(), leader, run)) {
                routes.add(about(input, () -> {
                    Landing landing = landings.add(land(input));
                    return new Route(
                            input,
                            landing,
                            request.incremental() == null
                                    ? null
                                    : new Increment(engine, leader, input, request, landing));
                }));
            }
            List<ImportReport.Folder> folders = new ArrayList<>();
            for (Route route : List.copyOf(routes)) {
                Increment increment = route.increment();
                Optional<String> obstacle =
                        increment == null ? Optional.empty() : about(route.input(), increment::settle);
                if (increment != null && obstacle.isPresent()) {
                    routes.remove(route);
                    folders.add(new ImportReport.Folder(
                            route.input().name(),
                            route.landing().name(),
                            0,
                            0,
                            0,
                            increment.earlier(),
                            obstacle.get()));
                }
            }
            return transfer(routes, leader, stop, folders);
        }
    }

    /** Among all tables, a failure says which it is about. */
    private <T> T about(Input input, Callable<T> step) {
        try {
            return step.call();
        } catch (Exception e) {
            XferException failure = XferException.from(e);
            throw request.source().all() && !run.stopped() ? failure.about("Table " + input.name()) : failure;
        }
    }

    private Landing land(Input input) throws IOException, SQLException {
        Warehouse.Order order = request.placement().warehouse();
        return order == null
                ? new FolderLanding(engine, request, input.name())
                : engine.plugins()
                        .warehouse(order.warehouse())
                        .land(
                                order,
                                input.name(),
                                request.layout(),
                                new Warehouse.Context(
                                        engine.plugins(), engine.storage(), run, request.checks(), request.dryRun()));
    }

    private ImportReport transfer(
            List<Route> routes, Session leader, Run.Registration inUse, List<ImportReport.Folder> folders)
            throws SQLException, IOException {
        Planner planner = new Planner(engine, leader, request);
        List<Manifest> manifests = new ArrayList<>();
        List<List<String>> summaries = new ArrayList<>();
        Plan plan;
        Backend backend;
        try (Snapshot snapshot =
                planner.snapshot(routes.stream().map(Route::input).toList())) {
            List<Plan.Transfer> transfers = new ArrayList<>();
            for (Route route : routes) {
                transfers.add(about(
                        route.input(), () -> planner.transfer(route.input(), route.landing(), route.increment())));
            }
            plan = planner.plan(snapshot, transfers);
            backend = engine.backends().forImport(plan, request.snapshot());
            if (request.dryRun()) {
                return new ImportReport(backend.name(), plan.consistency(), List.of(), plan);
            }
            run.expect(plan.estimatedRows());
            Iterator<ImportTask.Result> results =
                    execute(backend, plan, snapshot).iterator();
            for (int i = 0; i < routes.size(); i++) {
                List<ImportTask.Result> own = transfers.get(i).splits().stream()
                        .map(split -> results.next())
                        .toList();
                manifests.add(manifest(routes.get(i), transfers.get(i), own, leader));
                summaries.add(own.stream().map(ImportTask.Result::summary).toList());
            }
            snapshot.verify();
        }
        inUse.close();
        leader.close(); // a merge or a warehouse's commit may take long, and the database need not wait for it
        run.check();
        folders.addAll(Threads.all(
                "xfer-commit",
                request.placement().warehouse() == null
                                && request.placement().mergeKey().isEmpty()
                        ? FOLDERS_AT_ONCE
                        : 1,
                IntStream.range(0, routes.size())
                        .<Callable<ImportReport.Folder>>mapToObj(i -> () -> about(
                                routes.get(i).input(), () -> commit(routes.get(i), manifests.get(i), summaries.get(i))))
                        .toList()));
        return new ImportReport(backend.name(), plan.consistency(), folders, null);
    }

    private static ImportReport.Folder commit(Route route, Manifest written, List<String> summaries)
            throws SQLException, IOException {
        List<Manifest.Part> added = route.landing().commit(written, summaries);
        return new ImportReport.Folder(
                route.input().name(),
                route.landing().name(),
                written.rows(),
                added.stream().mapToLong(Manifest.Part::size).sum(),
                added.size(),
                written.mark(),
                null);
    }

    private List<ImportTask.Result> execute(Backend backend, Plan plan, Snapshot snapshot)
            throws SQLException, IOException {
        try {
            List<ImportTask.Result> results = plan.transfers().isEmpty() ? List.of() : backend.run(plan, snapshot, run);
            Map<String, Long> counts = new TreeMap<>();
            results.forEach(result -> result.counts().forEach((what, count) -> counts.merge(what, count, Long::sum)));
            counts.values().removeIf(count -> count == 0);
            counts.forEach((what, count) -> run.note("Values " + what + ": " + count + "."));
            return results;
        } catch (XferException e) {
            throw e.category() == XferException.Category.RESTART ? new Restart(e) : e;
        }
    }

    /** Describes what was written, and compares row counts if asked to. */
    private Manifest manifest(Route route, Plan.Transfer transfer, List<ImportTask.Result> results, Session leader)
            throws SQLException {
        Input input = route.input();
        Manifest manifest = new Manifest(
                Manifest.VERSION,
                input.source(engine.endpoint()),
                transfer.written(),
                input.primaryKey(),
                results.stream().flatMap(result -> result.parts().stream()).toList(),
                route.increment() == null ? null : route.increment().mark(results));
        long late = results.stream().mapToLong(ImportTask.Result::late).sum();
        if (late > 0) {
            run.note("Rows that were committed late, below the last value: " + late + ".");
        }
        long read = manifest.rows() - late;
        long expected = request.validate()
                ? Sql.number(leader.connection(), transfer.selection().select("COUNT(*)"))
                : read;
        if (expected != read) {
            throw XferException.failed("Validation failed: " + transfer.name() + " has " + expected + " rows, but "
                    + read + " were read. Nothing was committed.");
        }
        return manifest;
    }
}
