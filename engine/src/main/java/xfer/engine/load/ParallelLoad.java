package xfer.engine.load;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import java.sql.SQLException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import xfer.api.database.HiddenTables;
import xfer.api.database.Session;
import xfer.api.pipeline.Footprint;
import xfer.api.pipeline.Rejects;
import xfer.api.pipeline.Sink;
import xfer.api.pipeline.Source;
import xfer.api.schema.Blueprint;
import xfer.engine.pipeline.Engine;
import xfer.engine.pipeline.Pipeline;
import xfer.engine.pipeline.Plan;
import xfer.engine.pipeline.ReadTransaction;
import xfer.values.process.Threads;

/** Fills hidden tables through several sessions at once, and then builds their indexes in the same way. */
record ParallelLoad(Engine engine, TargetDatabase database, HiddenTables hidden, Helpers helpers, Blueprint blueprint) {
    /** A source, and the request for its table. */
    record Route(Source source, LoadRequest request) {}

    /** Only whole tables can travel packed, since an increment has to see the values of its rows. */
    Pipeline.Result<TableSink.Receipt> run(ReadTransaction reading, List<Route> routes, boolean wholeTables)
            throws SQLException {
        Map<String, List<String>> packed = blueprint.tables().stream()
                .filter(table -> wholeTables && !table.packed().isEmpty())
                .collect(toMap(Blueprint.NewTable::name, Blueprint.NewTable::packed));
        Pipeline<TableSink.Receipt> pipeline = new Pipeline<>(engine, reading, "load");
        Plan plan = helpers.commit(planner -> {
            database.anticipate(
                    planner,
                    routes.stream()
                            .map(Route::request)
                            .filter(request -> !travelsPacked(request, packed))
                            .map(request -> request.target().name())
                            .toList());
            routes.forEach(route -> pipeline.join(route.source(), sink(planner, route.request(), packed)));
            return pipeline.plan();
        });
        int wanted = Math.min(
                routes.get(0).request().writers(),
                plan.transfers().stream()
                        .mapToInt(transfer -> transfer.splits().size())
                        .sum());
        int writers = helpers.connect(Engine.connections(database.leader(), wanted));
        Pipeline.Result<TableSink.Receipt> result = pipeline.run();
        index(
                writers,
                result.sinks().stream().collect(toMap(table -> table.receipt().target(), Pipeline.Committed::rows)));
        return result;
    }

    private static boolean travelsPacked(LoadRequest request, Map<String, List<String>> packed) {
        return packed.containsKey(request.target().name()) && !request.has(LoadRequest.Option.VALIDATE);
    }

    private Sink<TableSink.Receipt> sink(Session planner, LoadRequest request, Map<String, List<String>> packed) {
        String name = request.target().name();
        Filling filling = new Filling(name, hidden, helpers, database.kept(), planner);
        return travelsPacked(request, packed)
                ? new PackedSink(
                        name,
                        requireNonNull(packed.get(name)),
                        filling,
                        Footprint.ofDatabase(engine.endpoints().target().address(), 0))
                : new HiddenTableSink(
                        new TableSink(engine, database, planner, request, Rejects.NONE),
                        filling,
                        request.has(LoadRequest.Option.VALIDATE));
    }

    /** The largest tables come first, so that the last to end is a small one. */
    private void index(int atOnce, Map<String, Long> rows) {
        List<Blueprint.NewTable> largestFirst = blueprint.tables().stream()
                .filter(table -> !table.indexes().isEmpty())
                .sorted(Comparator.comparingLong(table -> -rows.getOrDefault(table.name(), 0L)))
                .toList();
        Threads.each(
                "xfer-index",
                atOnce,
                largestFirst,
                table -> helpers.commit(helper -> {
                    hidden.enter(helper);
                    database.alter(helper, table, KeptTables.Step.INDEXES);
                    return table;
                }));
    }
}
