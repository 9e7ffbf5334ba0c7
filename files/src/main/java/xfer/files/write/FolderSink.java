package xfer.files.write;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import xfer.api.XferException;
import xfer.api.data.Column;
import xfer.api.data.Origin;
import xfer.api.data.RowSource;
import xfer.api.data.TableSchema;
import xfer.api.file.Chunk;
import xfer.api.file.FileFormat;
import xfer.api.file.Layout;
import xfer.api.file.Manifest;
import xfer.api.file.ReadOptions;
import xfer.api.file.Storage;
import xfer.api.pipeline.Attempt;
import xfer.api.pipeline.Checkpoint;
import xfer.api.pipeline.Context;
import xfer.api.pipeline.Demand;
import xfer.api.pipeline.Folders;
import xfer.api.pipeline.Fragment;
import xfer.api.pipeline.Published;
import xfer.api.pipeline.Scan;
import xfer.api.pipeline.Sink;
import xfer.api.pipeline.Source;
import xfer.api.pipeline.WriteMode;
import xfer.api.pipeline.WritePlan;
import xfer.files.commit.Folder;
import xfer.files.commit.Manifests;
import xfer.files.commit.Target;
import xfer.files.read.FolderScan;
import xfer.files.read.FolderSource;
import xfer.values.text.Json;
import xfer.values.text.Names;

/** A folder of part files, which is made, replaced, appended to, or merged into. A dry run only looks at it. */
public final class FolderSink implements Sink<Published> {
    /** The names that Hadoop, Hive and Sqoop's Parquet writer give their data. */
    private static final Pattern DATA = Pattern.compile("part-.*|\\d{6}_\\d+.*|[-\\p{XDigit}]{36}\\.parquet");

    private final Context context;
    private final Storage storage;
    private final Folders.Destination destination;
    private final String path;
    private final @Nullable Target target;
    private final Folder existing;
    private final Optional<List<Column>> columns;

    /** The files that a merge rewrites. */
    private final Set<String> merged;

    private @Nullable TableSchema schema;

    public FolderSink(Context context, Folders.Destination destination) throws IOException {
        this.context = context;
        this.storage = context.storage();
        this.destination = destination;
        this.path = storage.resolve(destination.path());
        WriteMode mode = destination.mode();
        if (destination.incremental() && mode == WriteMode.CREATE && storage.exists(path)) {
            throw XferException.failed("Output directory " + path
                    + " already exists. Pass --merge-key to replace its changed rows, or --append to add them.");
        }
        if (context.dryRun()) {
            Target.check(storage, path, mode);
        }
        this.target = context.dryRun() ? null : Target.open(storage, path, mode, context.run());
        try {
            this.existing = mode == WriteMode.APPEND
                    ? Folder.read(storage, path).checked(context.checks())
                    : Folder.empty(path);
            this.columns = existing.columns(context.plugins(), storage);
            this.merged = destination.merger().isEmpty() ? Set.of() : dataFiles();
        } catch (IOException | RuntimeException e) {
            close();
            throw e;
        }
    }

    /**
     * The files that a merge reads and then removes. It refuses any that another program may have put there, so that those are
     * never lost.
     */
    private Set<String> dataFiles() {
        Set<String> names =
                new HashSet<>(existing.parts().stream().map(Manifest.Part::name).toList());
        for (Storage.Entry file : existing.files()) {
            if (!file.folder() && DATA.matcher(file.name()).matches()) {
                names.add(file.name());
            } else if (!names.contains(file.name()) && (file.folder() || file.size() > 0)) {
                throw XferException.failed(
                        path + " holds " + (file.folder() ? "the folder " : "") + file.name()
                                + ", which is no part file, so a merge cannot rewrite it. Move it away, or name another folder.");
            }
        }
        return names;
    }

    @Override
    public boolean holdsRows() {
        return existing.holdsRows();
    }

    @Override
    public boolean holdsUnnamedRows() {
        return columns.isEmpty() && holdsRows();
    }

    @Override
    public boolean lacks(String column) {
        return columns.filter(
                        known -> Names.findHeader(column, known, Column::name).isEmpty())
                .isPresent();
    }

    @Override
    public String name() {
        return path;
    }

    @Override
    public Optional<Checkpoint> recover() throws IOException {
        return Optional.of(Manifests.checkpoint(storage, path));
    }

    @Override
    public boolean holdsUnmarkedRows() throws IOException {
        return Manifests.unmarked(storage, path);
    }

    @Override
    public boolean commitsInParallel() {
        return destination.merger().isEmpty();
    }

    @Override
    public Demand demand(Source source) throws IOException {
        return new Demand.Stored(layout(), this);
    }

    private Layout layout() throws IOException {
        Layout asked = destination.layout();
        boolean typed = context.plugins().format(asked.format()).typed();
        boolean inherited = typed && !asked.sqoopTypes() && hasSqoopTypes();
        if (inherited) {
            context.run()
                    .notes()
                    .add(
                            path
                                    + " has Sqoop's types, so they were kept: decimals as strings, dates and times as milliseconds.");
        }
        return asked.withSqoopTypes(typed && (asked.sqoopTypes() || inherited));
    }

    /**
     * Whether the folder has Sqoop's types, which it then keeps, since tables may be defined over it. A damaged file does not
     * stop a replacement.
     */
    private boolean hasSqoopTypes() throws IOException {
        try {
            return Folder.read(storage, path).hasSqoopTypes(context.plugins(), storage);
        } catch (XferException damaged) {
            return false;
        }
    }

    @Override
    public WritePlan begin(Scan scan) throws IOException, SQLException {
        schema = scan.schema();
        List<Column> written = schema.columns();
        Layout layout = layout().in(scan.zone());
        FileFormat format = context.plugins().format(layout.format());
        destination
                .merger()
                .ifPresent(merger ->
                        merger.key().forEach(name -> Names.column("--merge-key", name, written, Column::name)));
        new Appending(context, existing, scan).check(format);
        if (destination.incremental()
                && existing.parts().isEmpty()
                && existing.firstData().isPresent()) {
            checkRecords(written, layout);
        }
        String staging = target == null ? "" : stage(target, format.companions(written, layout));
        return new PartFiles(
                written, layout, path, staging, "part-m-", Target.nextPart(existing), format.suffix(layout));
    }

    /** Returns where tasks write. Rows that are yet to be merged wait apart from what is published. */
    private String stage(Target locked, Map<String, String> companions) throws IOException {
        for (Map.Entry<String, String> companion : companions.entrySet()) {
            String file = Storage.child(locked.staging(), companion.getKey());
            storage.makeFolders(Storage.parent(file));
            storage.writeText(file, companion.getValue());
        }
        if (!merges()) {
            return locked.staging();
        }
        storage.makeFolders(Storage.child(changes(locked), Manifest.FOLDER));
        return changes(locked);
    }

    /**
     * Checks the columns against the folder's records, since Sqoop's text and SequenceFiles have no schema. Sqoop wrote some
     * records broken, so one that fits is enough.
     */
    private void checkRecords(List<Column> columns, Layout layout) throws IOException {
        List<Chunk> head = scan(path, columns, layout).whole().head(context, 1);
        if (!head.isEmpty()
                && head.get(0).batch().rows == 0
                && !head.get(0).bad().isEmpty()) {
            Origin.Bad bad = head.get(0).bad().get(0);
            throw XferException.failed("The columns or the delimiters differ from those in "
                    + head.get(0).place(bad.record()) + ": " + bad.reason());
        }
    }

    @Override
    public Optional<RowSource> kept(WritePlan plan) throws IOException {
        return merges() || existing.firstData().isEmpty()
                ? Optional.empty()
                : Optional.of(scan(path, plan.columns(), plan.layout()).rows());
    }

    private FolderScan scan(String folder, List<Column> columns, Layout layout) throws IOException {
        ReadOptions options = ReadOptions.of(layout, context.checks());
        return new FolderSource(context, "--target-dir", folder, options).scan(columns, options, layout.zoneId());
    }

    private boolean merges() {
        return destination.merger().isPresent() && existing.firstData().isPresent();
    }

    private static String changes(Target target) {
        return Storage.child(Attempt.drafts(target.staging()), "changes");
    }

    @Override
    public Published commit(List<Fragment> fragments, Checkpoint reached) throws IOException, SQLException {
        Manifest written = Manifest.of(requireNonNull(schema), PartFile.parts(fragments), reached.mark());
        Target locked = requireNonNull(target);
        if (written.mark() != null && written.rows() == 0 && storage.exists(path)) {
            Manifest present = existing.manifest();
            // The columns stay those of the files that are there.
            locked.append(existing.appended(
                    present != null && !existing.parts().isEmpty()
                            ? present.listing(List.of()).marked(written.mark())
                            : written.listing(List.of())));
            return Published.of(List.of());
        }
        if (merges()) {
            return merge(locked, written);
        }
        if (destination.merger().isPresent()) {
            locked.rewrite(written, merged);
        } else {
            locked.commit(existing.appended(written));
        }
        return Published.of(written.files());
    }

    private Published merge(Target locked, Manifest written) throws IOException, SQLException {
        Layout layout = written.files().get(0).layout();
        storage.writeText(Storage.child(changes(locked), Manifest.PATH), Json.line(written));
        return destination
                .merger()
                .orElseThrow()
                .merge(
                        scan(path, written.columns(), layout),
                        scan(changes(locked), written.columns(), layout),
                        layout,
                        new RewriteSink(
                                context.plugins(),
                                locked,
                                result -> locked.rewrite(written.listing(result.files()), merged)));
    }

    @Override
    public void close() throws IOException {
        if (target != null) {
            target.close();
        }
    }
}
