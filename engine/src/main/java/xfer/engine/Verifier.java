package xfer.engine;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import xfer.core.Names;
import xfer.core.Run;
import xfer.core.XferException;
import xfer.core.data.Column;
import xfer.core.data.Kind;
import xfer.core.db.Database;
import xfer.core.db.Session;
import xfer.core.db.Snapshot;
import xfer.core.file.FileFormat;
import xfer.core.file.Layout;
import xfer.core.file.Storage;
import xfer.core.load.ReadOptions;
import xfer.core.load.Scan;
import xfer.core.load.SourceFile;
import xfer.core.plan.Backend;
import xfer.core.plan.Digester;
import xfer.core.plan.ImportTask;
import xfer.core.plan.Landing;
import xfer.core.plan.Plan;
import xfer.core.plan.Sink;

/** Compares a folder with its source. Both sides are summed up by the tasks of one plan, and further passes find keys and their values. */
final class Verifier {
    private static final int SEARCHED_BUCKETS = 3;
    private static final int SHOWN_KEYS = 5;

    private static final String DIFFERS = " differs";

    /** A pass that lists the keys of some buckets, and the cells of these. */
    @FunctionalInterface
    private interface Search {
        Digests showing(List<String> keys) throws SQLException, IOException;
    }

    private final Engine engine;
    private final ImportRequest request;

    private record Digests(Digester.Digest source, Digester.Digest folder, String backend) {}

    Verifier(Engine engine, ImportRequest request) {
        this.engine = engine;
        this.request = request;
    }

    VerifyReport run() throws SQLException, IOException {
        try (Session leader = engine.connect(Database.Access.READ);
                Run.Registration stop = engine.run().using(leader)) {
            Input named = Input.of(request.source(), leader, engine.run()).get(0);
            Sources sources =
                    new Sources(engine, "--target-dir", request.placement().path(named.name()), request.checks());
            Input input = Input.isOwnRows(sources.manifest()) ? named.ownRows(leader) : named;
            Planner planner = new Planner(engine, leader, request);
            try (Snapshot snapshot = planner.snapshot(List.of(input))) {
                Layout layout = layout(sources);
                Optional<List<Column>> own = sources.ownColumns();
                Projection projection = project(input, own, layout, leader);
                layout =
                        sources.recordedLayout().isPresent() || layout.sqoopTypes() ? layout : layout.in(leader.zone());
                List<Column> columns = projection.written();
                ReadOptions options = ReadOptions.of(request.layout().in(layout.zoneId()), request.checks());
                Scan scan = own.isEmpty()
                        ? sources.scan(columns, options, layout.zoneId())
                        : sources.scan(own.get(), options, layout.zoneId()).keeping(compared(own.get()));
                Plan.Transfer table = planner.transfer(
                        input,
                        projection,
                        new Landing.Shape(Landing.Shape.all(columns), columns, layout, Sink.Choice.FILE, "", 0),
                        sources.path(),
                        null);
                List<String> names = columns.stream().map(Column::name).toList();
                List<Integer> key = names.containsAll(input.primaryKey())
                        ? input.primaryKey().stream().map(names::indexOf).toList()
                        : List.of();
                Digests all = digest(planner, snapshot, table, scan, Digester.choice(key, List.of(), List.of()));
                List<Integer> buckets =
                        differing(all.source().buckets(), all.folder().buckets());
                List<String> keys = buckets.isEmpty()
                        ? List.of()
                        : differences(
                                names,
                                shown -> digest(
                                        planner,
                                        snapshot,
                                        table,
                                        scan,
                                        Digester.choice(
                                                key,
                                                buckets.stream()
                                                        .limit(SEARCHED_BUCKETS)
                                                        .toList(),
                                                shown)));
                snapshot.verify();
                return new VerifyReport(
                        all.backend(),
                        input.name(),
                        sources.path(),
                        buckets.isEmpty() && all.source().rows() == all.folder().rows(),
                        all.source().rows(),
                        all.folder().rows(),
                        differing(all.source().columns(), all.folder().columns()).stream()
                                .map(names::get)
                                .toList(),
                        keys,
                        null);
            }
        }
    }

    private Layout layout(Sources sources) throws IOException {
        Optional<List<Column>> own = sources.ownColumns();
        if (sources.recordedLayout().isPresent() || own.isEmpty()) {
            return sources.recordedLayout().orElse(request.layout());
        }
        return sources
                .scan(
                        own.get(),
                        ReadOptions.of(request.layout().withSqoopTypes(true), request.checks()),
                        ZoneId.systemDefault())
                .files()
                .stream()
                .map(SourceFile::layout)
                .findFirst()
                .orElse(request.layout());
    }

    /** The indexes of the folder's columns that --columns names, or of all. */
    private List<Integer> compared(List<Column> own) {
        List<String> chosen = request.source().columns();
        return IntStream.range(0, own.size())
                .filter(i -> chosen.isEmpty()
                        || Names.findHeader(own.get(i).name(), chosen, Names::unquoted)
                                .isPresent())
                .boxed()
                .toList();
    }

    /** The source's columns in the folder's order and types, as an import into it would write them. */
    private Projection project(Input input, Optional<List<Column>> stored, Layout layout, Session session)
            throws SQLException {
        FileFormat format = engine.plugins().format(layout.format());
        if (stored.isEmpty()) { // what Sqoop wrote, which never has invisible columns
            return Projection.of(input, request, format, false, session)
                    .without(
                            input.table() == null || !request.source().columns().isEmpty()
                                    ? List.of()
                                    : input.table().invisible());
        }
        List<Column> own =
                compared(stored.get()).stream().map(stored.get()::get).toList();
        List<String> all = input.columnNames(session);
        for (String name : request.source().columns()) {
            if (Names.findHeader(name, own, Column::name).isEmpty()) {
                Names.column("--columns", name, stored.get(), Column::name);
            }
        }
        List<String> names = own.stream()
                .map(column -> Names.findHeader(column.name(), all, Function.identity())
                        .orElseThrow(() -> XferException.failed("The folder has the column " + column.name()
                                + ", which " + input.name() + " does not.")))
                .toList();
        List<String> absent = (request.source().columns().isEmpty()
                        ? all
                        : request.source().columns())
                .stream()
                        .filter(name ->
                                Names.find(name, names, Function.identity()).isEmpty())
                        .toList();
        if (!absent.isEmpty()) {
            engine.run().note("Not compared, since the folder does not have them: " + String.join(", ", absent) + ".");
        }
        List<Column> natural = Projection.of(
                        input, request.reading(names, Map.of()), format, layout.sqoopTypes(), session)
                .written();
        Map<String, String> asText = IntStream.range(0, names.size())
                .filter(i -> own.get(i).kind() == Kind.STRING && natural.get(i).kind() != Kind.STRING)
                .boxed()
                .collect(Collectors.toMap(names::get, i -> "String"));
        return new Projection(
                Projection.of(input, request.reading(names, asText), format, layout.sqoopTypes(), session)
                        .selected(),
                IntStream.range(0, names.size())
                        .mapToObj(i -> natural.get(i).as(own.get(i).type()))
                        .toList());
    }

    private Digests digest(Planner planner, Snapshot snapshot, Plan.Transfer table, Scan scan, Sink.Choice sink)
            throws SQLException, IOException {
        List<Plan.Split> files = scan.files().stream()
                .map(file ->
                        new Plan.Split(Storage.name(file.path()), List.of(), null, null, scan.only(List.of(file)), 0))
                .toList();
        Plan plan = planner.plan(
                snapshot,
                List.of(table.into(sink)
                        .with(
                                Stream.concat(table.splits().stream(), files.stream())
                                        .toList(),
                                "")));
        Backend backend = engine.backends().forImport(plan, request.snapshot());
        engine.run().mirror(0, 2 * plan.estimatedRows());
        List<ImportTask.Result> results = backend.run(plan, snapshot, engine.run());
        int ofTable = table.splits().size();
        return new Digests(
                Digester.sum(table.written().size(), results.subList(0, ofTable)),
                Digester.sum(table.written().size(), results.subList(ofTable, results.size())),
                backend.name());
    }

    private static List<Integer> differing(List<Long> one, List<Long> other) {
        return IntStream.range(0, one.size())
                .filter(i -> !one.get(i).equals(other.get(i)))
                .boxed()
                .toList();
    }

    private static List<String> differences(List<String> columns, Search search) throws SQLException, IOException {
        Digests listed = search.showing(List.of());
        Map<String, Long> source = listed.source().keys();
        Map<String, Long> folder = listed.folder().keys();
        Map<String, String> findings = new LinkedHashMap<>();
        Stream.concat(source.keySet().stream(), folder.keySet().stream())
                .filter(key -> !Objects.equals(source.get(key), folder.get(key)))
                .distinct()
                .limit(SHOWN_KEYS)
                .forEach(key -> findings.put(
                        key,
                        !folder.containsKey(key)
                                ? " is not in the folder"
                                : !source.containsKey(key)
                                        ? " is only in the folder"
                                        : Objects.equals(folder.get(key), 2 * source.get(key))
                                                ? " is doubled"
                                                : DIFFERS));
        List<String> changed = findings.keySet().stream()
                .filter(key -> DIFFERS.equals(findings.get(key)))
                .toList();
        Digests shown = changed.isEmpty() ? listed : search.showing(changed);
        return findings.entrySet().stream()
                .map(finding -> finding.getKey()
                        + finding.getValue()
                        + values(
                                columns,
                                shown.source().cells().get(finding.getKey()),
                                shown.folder().cells().get(finding.getKey())))
                .toList();
    }

    private static String values(List<String> columns, @Nullable List<String> source, @Nullable List<String> folder) {
        return source == null || folder == null || source.equals(folder)
                ? ""
                : IntStream.range(0, columns.size())
                        .filter(i -> !source.get(i).equals(folder.get(i)))
                        .mapToObj(i -> columns.get(i) + " is " + source.get(i).split(" ", 2)[1] + " in the source and "
                                + folder.get(i).split(" ", 2)[1] + " in the folder")
                        .collect(joining("; ", ": ", ""));
    }
}
