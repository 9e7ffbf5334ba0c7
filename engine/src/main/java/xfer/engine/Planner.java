package xfer.engine;

import java.io.IOException;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import xfer.core.XferException;
import xfer.core.db.Database;
import xfer.core.db.Selection;
import xfer.core.db.Session;
import xfer.core.db.Snapshot;
import xfer.core.file.Layout;
import xfer.core.file.Target;
import xfer.core.plan.Backend;
import xfer.core.plan.Landing;
import xfer.core.plan.Plan;
import xfer.core.plan.Sink;

/** Turns inputs into a plan, inside one snapshot. */
final class Planner {
    /** The most files among which one statement's rows are dealt. */
    private static final int MAX_OPEN_FILES = 64;

    private final Engine engine;
    private final Session leader;
    private final ImportRequest request;
    private boolean clockBound;
    private boolean oneMoment;
    private int readers;
    private UnaryOperator<Selection> pin = UnaryOperator.identity();

    Planner(Engine engine, Session leader, ImportRequest request) {
        this.engine = engine;
        this.leader = leader;
        this.request = request;
    }

    private boolean sharesSnapshot() {
        return request.snapshot() && (!engine.backends().forced() || leader.exportsSnapshots());
    }

    Snapshot snapshot(List<Input> inputs) throws SQLException {
        int mappers = request.splitting().mappers();
        readers = mappers > Backend.FEW_CONNECTIONS && !request.dryRun() ? leader.connections(mappers) : mappers;
        if (!sharesSnapshot() || inputs.isEmpty()) {
            return Snapshot.of(
                    leader, () -> engine.connect(Database.Access.READ), "no shared snapshot: each split is its own");
        }
        Snapshot snapshot =
                leader.snapshot(inputs.stream().map(Input::selection).toList(), request.dryRun() ? 1 : readers);
        if (engine.backends().forced() && snapshot.token() == null) {
            snapshot.close();
            throw XferException.failed(
                    "Tasks on the cluster cannot share a snapshot of this source. Use --backend local, or pass --no-snapshot.");
        }
        pin = snapshot::pin;
        oneMoment = snapshot.consistency().equals(Snapshot.ONE_MOMENT);
        readers = snapshot.readers(readers);
        snapshot.notes().forEach(engine.run()::note);
        return snapshot;
    }

    Plan.Transfer transfer(Input input, Landing landing, @Nullable Increment increment)
            throws SQLException, IOException {
        Layout asked = landing.layout();
        Projection projection = Projection.of(
                        input, request, engine.plugins().format(asked.format()), asked.sqoopTypes(), leader)
                .without(unwanted(input, landing));
        ZoneId zone = projection.zoned() && !asked.sqoopTypes() ? leader.zone() : ZoneId.systemDefault();
        Landing.Shape shape = landing.shape(new Landing.Source(
                input.name(),
                projection.written(),
                input.primaryKey(),
                request.splitting().column(),
                zone,
                new SourceDatabase(leader, input, projection, zone)));
        return transfer(input, projection.picked(shape), shape, landing.name(), increment);
    }

    /** Rows that are there already without a table's invisible columns keep their shape. */
    private List<String> unwanted(Input input, Landing landing) throws IOException {
        List<String> lacking = new ArrayList<>();
        for (String name : input.table() == null || !request.source().columns().isEmpty()
                ? List.<String>of()
                : input.table().invisible()) {
            if (landing.lacks(name) || landing.holdsUnnamedRows()) {
                lacking.add(name);
            }
        }
        if (!lacking.isEmpty()) {
            engine.run()
                    .note("Invisible columns were left out, since " + landing.name() + " does not have them: "
                            + String.join(", ", lacking) + ".");
        }
        return lacking;
    }

    Plan.Transfer transfer(
            Input source, Projection projection, Landing.Shape shape, String target, @Nullable Increment increment)
            throws SQLException, IOException {
        Input input = new Input(source.name(), pin.apply(source.selection()), source.table(), source.template());
        Increment.Reading reading = increment == null
                ? new Increment.Reading(input, projection.selectList(), null, null)
                : increment.reading(input, projection, shape.layout(), oneMoment);
        Splitter.Splits splits = new Splitter(
                        leader,
                        reading.fresh(),
                        source.written(request.splitting().column()),
                        request.splitting(),
                        sharesSnapshot(),
                        engine.run())
                .split(projection.selectList());
        clockBound |= splits.estimate().clockBound();
        String suffix = engine.plugins().format(shape.layout().format()).suffix(shape.layout());
        IntFunction<String> file = i -> Target.partName(shape.firstPart() + i) + suffix;
        int parts = splits.parts().size();
        int sharers = splits.dealt()
                        && shape.sink().equals(Sink.Choice.FILE)
                        && (request.dryRun() || !shape.staging().isEmpty())
                ? Math.min(splits.files(), MAX_OPEN_FILES) - 1
                : 0;
        List<Plan.Split> files = IntStream.range(0, splits.files())
                .filter(i -> i == 0 || i > sharers)
                .mapToObj(i -> new Plan.Split(
                        file.apply(i),
                        i == 0
                                ? IntStream.rangeClosed(1, sharers)
                                        .mapToObj(file)
                                        .toList()
                                : List.of(),
                        i < parts ? splits.parts().get(i).select(reading.columns()) : null,
                        i == 0 ? reading.late() : null,
                        null,
                        i < parts ? splits.estimate().rows() / parts : 0))
                .toList();
        return new Plan.Transfer(
                input.name(),
                splits.whole(),
                projection.read(),
                shape.written(),
                files,
                shape.layout(),
                target,
                shape.staging(),
                shape.sink(),
                reading.recent());
    }

    Plan plan(Snapshot snapshot, List<Plan.Transfer> transfers) {
        boolean oneClock = sharesSnapshot() && clockBound;
        if (oneClock && request.splitting().mappers() > 1) {
            engine.run()
                    .note(
                            "One connection read all the splits, since the SQL may read the clock, which differs between connections.");
        } else if (readers < request.splitting().mappers()) {
            engine.run()
                    .note(
                            "No more than " + readers
                                    + " of the splits were read at once, to leave the server connections and locks for others.");
        }
        return new Plan(
                engine.endpoint().address(),
                snapshot.token(),
                snapshot.consistency(),
                oneClock ? 1 : readers,
                transfers);
    }
}
