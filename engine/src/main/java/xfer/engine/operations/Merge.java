package xfer.engine.operations;

import java.io.IOException;
import java.io.PrintWriter;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import xfer.api.Run;
import xfer.api.Tagged;
import xfer.api.XferException;
import xfer.api.data.Column;
import xfer.api.data.TableSchema;
import xfer.api.data.Type;
import xfer.api.database.Database;
import xfer.api.database.Selected;
import xfer.api.database.Session;
import xfer.api.database.SessionPool;
import xfer.api.file.FolderChecks;
import xfer.api.file.Layout;
import xfer.api.file.Manifest;
import xfer.api.file.ReadOptions;
import xfer.api.pipeline.Checkpoint;
import xfer.api.pipeline.Context;
import xfer.api.pipeline.FileScan;
import xfer.api.pipeline.FileSource;
import xfer.api.pipeline.Folders;
import xfer.api.pipeline.Published;
import xfer.api.pipeline.Sink;
import xfer.api.pipeline.WriteMode;
import xfer.engine.merge.HashMerge;
import xfer.engine.merge.MergeScan;
import xfer.engine.pipeline.Engine;
import xfer.engine.pipeline.Pipeline;
import xfer.engine.pipeline.ReadTransaction;
import xfer.engine.pipeline.Retries;
import xfer.engine.schemas.RecordClass;
import xfer.values.sql.TableName;

/**
 * Two folders, into a third in which the newer rows win.
 *
 * @param naming null if the files have to name their own columns
 */
public record Merge(
        String onto,
        String newData,
        String target,
        WriteMode mode,
        List<String> key,
        ReadOptions options,
        FolderChecks checks,
        int mappers,
        @Nullable Naming naming)
        implements Operation {
    /** What names the columns of files that do not. */
    public sealed interface Naming extends Tagged {}

    public record ByTable(TableName table) implements Naming {}

    public record ByClass(String jar, String className) implements Naming {}

    @Override
    public Report run(Engine engine, PrintWriter out) {
        return Retries.run(engine, Retries.Commits.AT_THE_END, this::attempt);
    }

    private Report attempt(Engine engine) throws SQLException, IOException {
        Folders folders = engine.plugins().folders();
        Context context = engine.context(checks);
        try (Run.Registration busy = engine.run().busy();
                Sink<Published> sink = folders.rewrite(context, target, mode)) {
            MergeScan scan = scan(
                    engine,
                    folders.source(context, "--onto", onto, options),
                    folders.source(context, "--new-data", newData, options));
            Pipeline.Result<Published> result = new Pipeline<Published>(engine, ReadTransaction.NONE, "merge")
                    .join(scan, sink)
                    .run();
            HashMerge.Tally tally = MergeScan.tally(result.single().read());
            return new Report.Merged(
                    result.backend(),
                    sink.name(),
                    result.single().rows(),
                    tally.matched(),
                    tally.keys() - tally.matched());
        }
    }

    private MergeScan scan(Engine engine, FileSource older, FileSource newer) throws IOException, SQLException {
        ZoneId zone = ZoneId.systemDefault();
        Optional<List<Column>> olderColumns = older.ownColumns();
        Optional<List<Column>> newerColumns = newer.ownColumns();
        Optional<List<Column>> own = newerColumns.or(() -> olderColumns);
        RecordClass record = naming instanceof ByClass named && (olderColumns.isEmpty() || newerColumns.isEmpty())
                ? RecordClass.read(named.jar(), named.className())
                : null;
        ReadOptions reading = record == null ? options : options.over(record.dialect());
        List<Column> columns = own.isPresent() ? own.get() : record != null ? record.columns() : describe(engine);
        // Text that nothing types is carried as text, which changes no spelling.
        if (own.isEmpty()
                && newer.scan(columns, reading, zone).layouts().stream().allMatch(layout -> layout.dialect() != null)) {
            columns = columns.stream().map(column -> column.as(Type.STRING)).toList();
        }
        FileScan olderRows = older.scan(columns, reading, zone);
        FileScan newerRows = newer.scan(columns, reading, zone);
        Layout layout = older.recordedLayout()
                .or(newer::recordedLayout)
                .or(() -> Stream.concat(olderRows.layouts().stream(), newerRows.layouts().stream())
                        .findFirst())
                .orElseThrow(() -> XferException.failed("Neither --onto nor --new-data has any records."));
        Optional<Manifest> known = newer.manifest().or(older::manifest);
        return new MergeScan(
                new TableSchema(
                        target,
                        known.map(Manifest::source).orElse("a merge"),
                        columns,
                        known.map(Manifest::primaryKey).orElse(List.of())),
                olderRows,
                newerRows,
                key,
                layout,
                mappers,
                new Checkpoint(newer.manifest().map(Manifest::mark).orElse(null)));
    }

    private List<Column> describe(Engine engine) throws SQLException {
        if (!(naming instanceof ByTable named)) {
            throw XferException.usage(
                    "The files do not name their columns. Pass --connect and --table, or Sqoop's --jar-file and --class-name.");
        }
        try (SessionPool pool = engine.pool(Database.Access.READ, 1);
                SessionPool.Loan loan = pool.borrow()) {
            Session session = loan.session();
            return session
                    .describe("SELECT * FROM "
                            + session.table(
                                            named.table().schema(),
                                            named.table().name())
                                    .sql())
                    .stream()
                    .map(Selected::column)
                    .toList();
        }
    }

    @Override
    public List<String> paths() {
        return List.of(target, onto, newData);
    }
}
