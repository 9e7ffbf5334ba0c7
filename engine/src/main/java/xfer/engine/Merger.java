package xfer.engine;

import java.io.IOException;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import xfer.core.Names;
import xfer.core.Run;
import xfer.core.XferException;
import xfer.core.data.Column;
import xfer.core.data.Type;
import xfer.core.db.Database;
import xfer.core.db.Selected;
import xfer.core.db.Session;
import xfer.core.file.Layout;
import xfer.core.file.Manifest;
import xfer.core.file.Storage;
import xfer.core.file.Target;
import xfer.core.load.ReadOptions;
import xfer.core.load.Scan;
import xfer.core.load.SourceFile;
import xfer.core.merge.HashMerge;
import xfer.core.merge.MergePlan;
import xfer.core.plan.Backend;

/** Replaces older rows by newer ones with the same key, for the merge tool and for --merge-key. */
record Merger(Engine engine) {
    /** A smaller merge writes one file, as Sqoop's does. */
    private static final long PART_BYTES = 64 << 20;

    /** The key to merge by, and the source's own, if it is known. */
    record Keys(List<String> merged, List<String> primary) {}

    record Merged(List<Manifest.Part> files, MergeReport report) {}

    MergeReport run(MergeRequest request) throws IOException, SQLException {
        Storage storage = engine.storage();
        try (Run.Registration busy = engine.run().onStop(() -> {});
                Target target = Target.open(storage, storage.resolve(request.target()), request.mode(), engine.run())) {
            Sources older = new Sources(engine, "--onto", request.onto(), request.checks());
            Sources newer = new Sources(engine, "--new-data", request.newData(), request.checks());
            Optional<List<Column>> olderColumns = older.ownColumns();
            Optional<List<Column>> newerColumns = newer.ownColumns();
            Optional<List<Column>> own = newerColumns.or(() -> olderColumns);
            RecordClass record = request.jar() == null
                            || request.className() == null
                            || (olderColumns.isPresent() && newerColumns.isPresent())
                    ? null
                    : RecordClass.read(request.jar(), request.className());
            ReadOptions options =
                    record == null ? request.options() : request.options().over(record.dialect());
            List<Column> columns = own.isPresent() ? own.get() : record != null ? record.columns() : describe(request);
            // Text that nothing types is carried as text, which changes no spelling.
            if (own.isEmpty()
                    && newer.scan(columns, options, ZoneId.systemDefault()).files().stream()
                            .allMatch(file -> file.layout().dialect() != null)) {
                columns = columns.stream().map(column -> column.as(Type.STRING)).toList();
            }
            Scan olderRows = older.scan(columns, options, ZoneId.systemDefault());
            Scan newerRows = newer.scan(columns, options, ZoneId.systemDefault());
            Layout layout = older.recordedLayout()
                    .or(newer::recordedLayout)
                    .or(() -> Stream.concat(olderRows.files().stream(), newerRows.files().stream())
                            .map(SourceFile::layout)
                            .findFirst())
                    .orElseThrow(() -> XferException.failed("Neither --onto nor --new-data has any records."));
            Manifest known = newer.manifest() != null ? newer.manifest() : older.manifest();
            List<String> primaryKey = known == null ? List.of() : known.primaryKey();
            Merged merged =
                    merge(olderRows, newerRows, new Keys(request.key(), primaryKey), layout, target, request.mappers());
            engine.run().check();
            target.commit(new Manifest(
                    Manifest.VERSION,
                    known == null ? "a merge" : known.source(),
                    columns,
                    primaryKey,
                    merged.files(),
                    newer.manifest() == null ? null : newer.manifest().mark()));
            return merged.report();
        }
    }

    private List<Column> describe(MergeRequest request) throws SQLException {
        if (request.table() == null) {
            throw XferException.usage(
                    "The files do not name their columns. Pass --connect and --table, or Sqoop's --jar-file and --class-name.");
        }
        try (Session session = engine.connect(Database.Access.READ)) {
            return session
                    .describe("SELECT * FROM "
                            + session.table(request.schema(), request.table()).sql())
                    .stream()
                    .map(Selected::column)
                    .toList();
        }
    }

    /** Leaves the merged files in the target's staging folder. */
    Merged merge(Scan older, Scan newer, Keys keys, Layout layout, Target target, int mappers) throws IOException {
        List<Column> columns = newer.columns();
        List<Column> key = keys.merged().stream()
                .map(name -> Names.findHeader(name, columns, Column::name)
                        .orElseGet(() -> Names.column("--merge-key", name, columns, Column::name)))
                .toList();
        int parts = (int) Math.max(1, Math.min(mappers, (older.bytes() + newer.bytes()) / PART_BYTES));
        MergePlan plan = new MergePlan(
                older, newer, key.stream().map(columns::indexOf).toList(), layout, target.staging(), parts);
        Backend backend = engine.backends().forMerge(plan);
        engine.run()
                .mirror(
                        0,
                        Stream.concat(older.files().stream(), newer.files().stream())
                                .mapToLong(SourceFile::recordedRows)
                                .sum());
        MergePlan.Result result = backend.run(plan, engine.run());
        HashMerge.Tally tally = result.tally();
        // Only the source's own key shows that rows which share a key are versions of one row.
        boolean versions = !keys.primary().isEmpty()
                && key.stream().map(Column::name).toList().containsAll(keys.primary());
        if (!versions && (tally.superseded() > 0 || tally.replaced() > tally.matched())) {
            throw XferException.failed(
                    "Several "
                            + (tally.repeated() != null
                                    ? "new rows have the key " + tally.repeated()
                                    : "older rows share the key of a new one")
                            + ", and a merge would keep only one of them. Add columns to --merge-key, as in --merge-key a,b. Nothing was committed.");
        }
        return new Merged(
                result.files(),
                new MergeReport(
                        backend.name(),
                        target.path(),
                        result.files().stream().mapToLong(Manifest.Part::rows).sum(),
                        tally.matched(),
                        tally.keys() - tally.matched()));
    }
}
