package xfer.engine.operations;

import static java.util.stream.Collectors.toSet;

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
import xfer.api.data.Kind;
import xfer.api.data.TableSchema;
import xfer.api.data.Type;
import xfer.api.database.Database;
import xfer.api.database.Selected;
import xfer.api.database.Session;
import xfer.api.database.SessionPool;
import xfer.api.database.Table;
import xfer.api.file.Arrangement;
import xfer.api.file.FolderChecks;
import xfer.api.file.Layout;
import xfer.api.file.Manifest;
import xfer.api.file.ReadOptions;
import xfer.api.file.SourceFile;
import xfer.api.file.Storage;
import xfer.api.pipeline.Checkpoint;
import xfer.api.pipeline.Context;
import xfer.api.pipeline.FileScan;
import xfer.api.pipeline.FileSource;
import xfer.api.pipeline.Folders;
import xfer.api.pipeline.Published;
import xfer.api.pipeline.Sink;
import xfer.api.pipeline.WriteMode;
import xfer.engine.merge.HashMerge;
import xfer.engine.merge.KeySearch;
import xfer.engine.merge.MergeScan;
import xfer.engine.pipeline.Engine;
import xfer.engine.pipeline.Pipeline;
import xfer.engine.pipeline.ReadTransaction;
import xfer.engine.pipeline.Retries;
import xfer.engine.schemas.RecordClass;
import xfer.values.rows.Scratch;
import xfer.values.sql.TableName;
import xfer.values.text.Names;

/**
 * Two folders, into a third in which the newer rows win.
 *
 * @param naming null if the files have to name their own columns
 */
public record Merge(
        List<String> onto,
        List<String> newData,
        String target,
        WriteMode mode,
        Arrangement arrangement,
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
        Folders folders = engine.folders();
        Context context = engine.context(checks);
        try (Run.Registration busy = engine.run().busy();
                Folders.Rewrite rewrite = folders.rewrite(context, target, mode)) {
            FileSource older = folders.source(context, "--onto", onto, options);
            Inputs inputs = inputs(engine, older, folders.source(context, "--new-data", newData, options));
            Arrangement files = arrangement.partitions().isEmpty() ? arrangement.by(older.partitions()) : arrangement;
            FileScan touched = inputs.older();
            boolean inPlace = inPlace(older, rewrite.path(), inputs)
                    && !files.mergesWhole(
                            inputs.layout(), touched.whole().footprint().bytes());
            if (inPlace) {
                touched = touched.only(new KeySearch(
                                Scratch.in(engine.storage(), rewrite.scratch()),
                                inputs.key(),
                                inputs.layout().zoneId())
                        .holding(touched, inputs.newer()));
            }
            Sink<Published> sink = inPlace
                    ? rewrite.replacing(
                            touched.files().stream().map(SourceFile::path).collect(toSet()), files)
                    : rewrite.whole(files);
            MergeScan scan = new MergeScan(
                    inputs.schema(),
                    touched.whole(),
                    inputs.newer(),
                    Column.names(inputs.key()),
                    inputs.layout(),
                    mappers,
                    inputs.reached());
            Pipeline.Result<Published> result = new Pipeline<Published>(engine, ReadTransaction.NONE, "merge")
                    .join(scan, sink)
                    .run();
            HashMerge.Tally tally = MergeScan.tally(result.single().read());
            long untouched = inputs.older().whole().footprint().rows()
                    - touched.whole().footprint().rows();
            return new Report.Merged(
                    result.backend(),
                    sink.name(),
                    untouched + result.single().rows(),
                    tally.matched(),
                    tally.keys() - tally.matched());
        }
    }

    /** Both sides, in the same columns. */
    private record Inputs(
            TableSchema schema, FileScan older, FileScan newer, List<Column> key, Layout layout, Checkpoint reached) {}

    /** Whether the older folder is the target, and would get its files back as they are but for those that hold a newer key. */
    private boolean inPlace(FileSource older, String path, Inputs inputs) {
        return older.name().equals(path)
                && arrangement.partitions().isEmpty()
                && inputs.older().files().stream()
                        .allMatch(file -> file.recorded().crc32c() != null)
                && inputs.newer().files().stream().noneMatch(file -> file.path().startsWith(Storage.child(path, "")))
                && older.manifest()
                        .filter(own -> own.columns()
                                .toString()
                                .equals(inputs.schema().columns().toString()))
                        .isPresent();
    }

    /** A list is not spelled as its database's text, so the two must not mix in one column. */
    private static void requireAlike(List<Column> older, List<Column> newer) {
        for (Column column : newer) {
            Column other = Names.findHeader(column.name(), older, Column::name).orElse(column);
            if (other.kind() == Kind.STRING
                    && column.kind() == Kind.STRING
                    && (other.type().element() == null) != (column.type().element() == null)) {
                throw XferException.failed(
                        "Column " + column.name() + " is " + other.type() + " in --onto, but " + column.type()
                                + " in --new-data. Import the side that has lists again, with --map-column-java "
                                + column.name() + "=String.");
            }
        }
    }

    private Inputs inputs(Engine engine, FileSource older, FileSource newer) throws IOException, SQLException {
        ZoneId zone = ZoneId.systemDefault();
        Optional<List<Column>> olderColumns = older.ownColumns();
        Optional<List<Column>> newerColumns = newer.ownColumns();
        Optional<List<Column>> own = newerColumns.or(() -> olderColumns);
        requireAlike(olderColumns.orElse(List.of()), newerColumns.orElse(List.of()));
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
        List<Column> all = columns;
        return new Inputs(
                new TableSchema(
                        target,
                        known.map(Manifest::source).orElse("a merge"),
                        columns,
                        known.map(Manifest::primaryKey).orElse(List.of())),
                olderRows,
                newerRows,
                key.stream()
                        .map(name -> Names.findHeader(name, all, Column::name)
                                .orElseGet(() -> Names.column("--merge-key", name, all, Column::name)))
                        .toList(),
                layout,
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
            Table table = session.table(named.table().schema(), named.table().name());
            return Selected.columns(session.describe("SELECT * FROM " + table.sql()));
        }
    }

    @Override
    public List<String> paths() {
        return Stream.of(List.of(target), onto, newData).flatMap(List::stream).toList();
    }
}
