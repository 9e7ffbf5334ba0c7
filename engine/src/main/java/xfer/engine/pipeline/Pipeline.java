package xfer.engine.pipeline;

import static java.util.stream.Collectors.toMap;

import java.io.IOException;
import java.sql.SQLException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import xfer.api.Notes;
import xfer.api.XferException;
import xfer.api.pipeline.Checkpoint;
import xfer.api.pipeline.Fragment;
import xfer.api.pipeline.Ledger;
import xfer.api.pipeline.ResumableScan;
import xfer.api.pipeline.Scan;
import xfer.api.pipeline.Sink;
import xfer.api.pipeline.Source;
import xfer.api.pipeline.Split;
import xfer.api.pipeline.WritePlan;
import xfer.values.process.Threads;
import xfer.values.text.Failures;

/**
 * Joins sources to sinks: plans their splits, has a backend run a task for each, and commits.
 *
 * @param <R> what the sinks' commits report
 */
public final class Pipeline<R> {
    /** How many sinks in an object store are opened, committed or closed at a time. Each of those is a dozen calls in turn. */
    public static final int IN_STORE_AT_ONCE = 64;

    /** What one sink was given, and what its commit reported. */
    public record Committed<R>(long rows, List<Split.Summary> read, Checkpoint reached, R receipt) {}

    /** What all sinks did. The counts say how many values needed special treatment, by what was done to them. */
    public record Result<R>(String backend, List<Committed<R>> sinks, Map<String, Long> counts) {
        public Committed<R> single() {
            return sinks.get(0);
        }

        /** The sinks that were joined last. */
        public List<Committed<R>> last(int count) {
            return sinks.subList(sinks.size() - count, sinks.size());
        }

        /** Tells how many values were quoted, cut or treated specially in another way. */
        public void noteCounts(Notes notes) {
            counts.forEach((what, count) -> notes.add("Values " + what + ": " + count + "."));
        }
    }

    private record Route<R>(Scan scan, Sink<R> sink, Plan.Transfer transfer, Optional<Resumption> resumption) {}

    private final Engine engine;
    private final ReadTransaction reading;
    private final String title;
    private final String moment = Instant.now().truncatedTo(ChronoUnit.MILLIS).toString();
    private final List<Route<R>> routes = new ArrayList<>();

    public Pipeline(Engine engine, ReadTransaction reading, String title) {
        this.engine = engine;
        this.reading = reading;
        this.title = title;
    }

    /** The sink says what it needs, and the source matches its columns to that. */
    public Pipeline<R> join(Source source, Sink<R> sink) {
        return join(about(source.name(), () -> source.scan(sink.demand(source))), sink);
    }

    /** Joins a scan whose columns are settled already to a sink. */
    public Pipeline<R> join(Scan scan, Sink<R> sink) {
        String name = scan.schema().name();
        routes.add(about(name, () -> {
            WritePlan plan = sink.begin(scan);
            Optional<Ledger> ledger = sink.ledger(plan);
            if (ledger.isPresent() && scan instanceof ResumableScan resumable) {
                Resumption resumption = Resumption.of(engine, resumable, plan, ledger.get(), sink.name(), moment);
                return new Route<>(
                        scan,
                        sink,
                        new Plan.Transfer(name, resumption.splits(), plan, 0, resumption.recording()),
                        Optional.of(resumption));
            }
            return new Route<>(scan, sink, new Plan.Transfer(name, scan.splits(plan), plan, 0), Optional.empty());
        }));
        return this;
    }

    /** Runs a step. If the pipeline has many tables, a failure names the one that it is about. */
    public <T> T about(String table, Callable<T> step) {
        try {
            return step.call();
        } catch (Exception e) {
            XferException failure = Failures.of(e);
            throw reading.namesTables() && !engine.run().stopped() ? failure.about("Table " + table) : failure;
        }
    }

    public Plan plan() {
        return reading.plan(title, routes.stream().map(Route::transfer).toList());
    }

    public Backend backend(Plan plan) {
        return engine.retried(XferException.Retry.LOCALLY).isPresent()
                ? engine.backends().local()
                : engine.backends().pick(plan, reading.shareable());
    }

    /** No sink commits before every source has been read and checked. */
    public Result<R> run() {
        try {
            Plan plan = plan();
            Backend backend = backend(plan);
            engine.run().progress().set(0, plan.reads().rows());
            List<Task> tasks = plan.tasks();
            List<Task.Result> results = tasks.isEmpty()
                    ? List.of()
                    : backend.run(
                            engine,
                            plan,
                            reading.snapshot(),
                            routes.stream().map(Route::sink).toList());
            List<Callable<Committed<R>>> commits = new ArrayList<>();
            List<Map<String, Long>> counts = new ArrayList<>();
            int first = 0;
            for (Route<R> route : routes) {
                int next = first
                        + (int) route.transfer().splits().stream()
                                .filter(split -> !(split instanceof Plan.Skipped))
                                .count();
                List<Task.Result> own = results.subList(first, next);
                if (route.resumption().isPresent()) {
                    own = route.resumption().get().joined(tasks.subList(first, next), own);
                }
                own.forEach(result -> counts.add(result.counts()));
                commits.add(finish(route, own));
                first = next;
            }
            reading.verify();
            reading.release();
            engine.run().check();
            boolean parallel = routes.stream().allMatch(route -> route.sink().commitsInParallel());
            boolean inStore = plan.writes().paths().stream()
                    .anyMatch(path -> engine.storage().objectStore(path).isPresent());
            List<Committed<R>> committed = Threads.map(
                    "xfer-commit",
                    !parallel ? 1 : inStore ? IN_STORE_AT_ONCE : Threads.WAITING,
                    commits,
                    Callable::call);
            routes.forEach(route -> route.sink().conclude());
            routes.forEach(route -> counts.add(route.sink().counts()));
            return new Result<>(
                    backend.name(),
                    committed,
                    counts.stream()
                            .flatMap(each -> each.entrySet().stream())
                            .filter(count -> count.getValue() > 0)
                            .collect(toMap(Map.Entry::getKey, Map.Entry::getValue, Long::sum, TreeMap::new)));
        } catch (SQLException | IOException | RuntimeException e) {
            throw engine.run().fail(Failures.of(e)); // failing the run stops a sink's own threads before it is closed
        }
    }

    /** Has the source check what was read, and returns the commit. */
    private Callable<Committed<R>> finish(Route<R> route, List<Task.Result> results) throws IOException, SQLException {
        List<String> moments = route.resumption().map(Resumption::moments).orElse(List.of());
        long rows = results.stream().mapToLong(Task.Result::rows).sum();
        List<Split.Summary> read =
                results.stream().flatMap(result -> result.read().stream()).toList();
        List<Fragment> written =
                results.stream().flatMap(result -> result.written().stream()).toList();
        Checkpoint reached;
        try {
            reached = new Checkpoint(route.scan().finish(read, rows).mark(), moments);
        } catch (XferException e) {
            throw moments.isEmpty() || engine.run().stopped()
                    ? e
                    : Resumption.discarding(
                            route.sink().name(), "rows from several moments do not pass the validation", e);
        }
        return () -> new Committed<>(
                rows,
                read,
                reached,
                about(route.transfer().name(), () -> route.sink().commit(written, reached)));
    }
}
