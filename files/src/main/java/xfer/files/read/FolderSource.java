package xfer.files.read;

import java.io.IOException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import xfer.api.XferException;
import xfer.api.data.Column;
import xfer.api.data.Kind;
import xfer.api.data.TableSchema;
import xfer.api.data.Type;
import xfer.api.database.TargetColumn;
import xfer.api.file.Constant;
import xfer.api.file.FileFormat;
import xfer.api.file.Layout;
import xfer.api.file.Leniency;
import xfer.api.file.Manifest;
import xfer.api.file.ReadOptions;
import xfer.api.file.SourceFile;
import xfer.api.file.Storage;
import xfer.api.pipeline.Context;
import xfer.api.pipeline.Demand;
import xfer.api.pipeline.FileSource;
import xfer.api.pipeline.Rejects;
import xfer.files.commit.Folder;
import xfer.files.commit.Integrity;
import xfer.files.commit.Manifests;
import xfer.files.commit.Target;
import xfer.values.text.Failures;
import xfer.values.text.Names;

/** The files of a folder, each with what the folder's manifest says of it. */
public final class FolderSource implements FileSource {
    private record Found(Storage.Entry file, @Nullable Manifest manifest, Manifest.@Nullable Part part) {}

    private final Context context;
    private final ReadOptions usersOptions;
    private final Storage storage;
    private final String path;
    private final List<Found> found = new ArrayList<>();
    private final List<SourceFile> described = new ArrayList<>();
    private List<Constant> inPath = List.of();

    private @Nullable Manifest manifest;
    private @Nullable Folder folder;

    /** A folder or a single file. Messages name the path by the flag that gave it. */
    public FolderSource(Context context, String flag, String named, ReadOptions options) throws IOException {
        this.context = context;
        this.usersOptions = options;
        this.storage = context.storage();
        this.path = storage.resolve(named);
        Storage.Entry top = storage.find(path)
                .orElseThrow(() -> XferException.failed(path + " does not exist. Check " + flag + "."));
        Manifest beside = top.folder()
                ? null
                : Manifests.read(storage, Storage.parent(path)).orElse(null);
        Folder whole = top.folder()
                ? Folder.read(storage, path)
                : new Folder(
                        Storage.parent(path),
                        List.of(top),
                        beside == null
                                ? null
                                : beside.part(top.name())
                                        .map(part -> beside.listing(List.of(part)))
                                        .orElse(null));
        Manifest own = whole.checked(context.checks()).manifest();
        folder = whole;
        inPath = PartitionPaths.constants(whole.path());
        for (Storage.Entry file : whole.files()) {
            if (file.folder()) {
                throw XferException.failed(path + " holds the folder " + file.name()
                        + ", which Sqoop would not read either. Name each folder by itself, or move it away.");
            }
            Manifest.Part part = own == null ? null : own.part(file.name()).orElse(null);
            found.add(new Found(file, part == null ? null : own, part));
        }
        manifest = own != null
                        && !own.columns().isEmpty()
                        && (found.isEmpty() || !own.files().isEmpty())
                ? own
                : null;
    }

    /** The files of a warehouse's table, which describes them itself. */
    public FolderSource(Context context, String name, List<SourceFile> files, ReadOptions options) {
        this.context = context;
        this.usersOptions = options;
        this.storage = context.storage();
        this.path = name;
        described.addAll(files);
    }

    @Override
    public String name() {
        return path;
    }

    @Override
    public String origin() {
        return manifest == null ? "" : manifest.source();
    }

    List<Storage.Entry> files() {
        return found.stream().map(Found::file).toList();
    }

    @Override
    public Optional<Manifest> manifest() {
        return Optional.ofNullable(manifest);
    }

    /** Only a manifest or a mark of success shows that a run ended there with no rows. */
    @Override
    public boolean emptyForGood() throws IOException {
        return folder == null || (folder.manifest() != null ? folder.manifest().rows() == 0 : has(Target.SUCCESS));
    }

    /** A Hadoop job is still writing the folder, or died while it did. */
    @Override
    public boolean unfinished() throws IOException {
        return has("_temporary") && !has(Target.SUCCESS);
    }

    private boolean has(String name) throws IOException {
        return folder != null && folder.path().equals(path) && storage.exists(Storage.child(path, name));
    }

    @Override
    public Optional<Layout> recordedLayout() {
        return found.stream()
                .flatMap(each -> Stream.ofNullable(each.part()))
                .map(Manifest.Part::layout)
                .reduce((older, newer) -> newer);
    }

    @Override
    public Optional<List<Column>> ownColumns() throws IOException {
        if (manifest != null) {
            return Optional.of(manifest.columns());
        }
        for (Found each : found) {
            FileFormat.Schema schema = format(each).schema(storage, each.file());
            if (schema != null) {
                return Optional.of(schema.columns());
            }
        }
        return described.stream().findFirst().map(file -> file.widened().fields());
    }

    private TableSchema schema(List<Column> columns) {
        return new TableSchema(path, origin(), columns, manifest == null ? List.of() : manifest.primaryKey());
    }

    /** With the columns that only the path has, as text. */
    @Override
    public Optional<TableSchema> schema() throws IOException {
        return ownColumns()
                .map(own -> Stream.concat(
                                own.stream(),
                                inPath.stream()
                                        .filter(constant -> Names.findHeader(constant.name(), own, Column::name)
                                                .isEmpty())
                                        .map(constant -> new Column(constant.name(), Type.STRING, "")))
                        .toList())
                .map(this::schema);
    }

    /** What the first file that has any content seems to call its fields. */
    List<String> fieldNames(ReadOptions options) throws IOException {
        Optional<Found> first =
                found.stream().filter(each -> each.file().size() > 0).findFirst();
        return first.isEmpty()
                ? List.of()
                : format(first.get()).fieldNames(storage, first.get().file(), options);
    }

    private FileFormat format(Found each) throws IOException {
        return Folder.format(context.plugins(), storage, each.file(), each.manifest());
    }

    @Override
    public Rejects rejects(String named, long limit, String table) throws IOException {
        String rejects = storage.resolve(named);
        if (rejects.equals(path) || (Storage.parent(rejects).equals(path) && !Storage.hidden(Storage.name(rejects)))) {
            throw XferException.usage("--reject-dir is the folder being exported, or inside it. Name another.");
        }
        return new RejectFolder(context, rejects, limit, usersOptions, table);
    }

    @Override
    public FolderScan scan(Demand demand) throws IOException {
        if (!(demand instanceof Demand.Columns wanted)) {
            return scan(
                    ownColumns().orElseThrow(() -> XferException.failed(path + " does not name its columns.")),
                    usersOptions,
                    ZoneId.systemDefault());
        }
        TargetFields targets = new TargetFields(wanted.targets(), wanted.choice());
        FieldMapping mapping = FieldMapping.of(probe(targets, usersOptions, wanted.zone()), targets, context);
        return new FolderScan(
                schema(mapping.columns()),
                new FileSplit(mapping.files(), mapping.columns(), usersOptions.with(wanted.leniency())),
                context);
    }

    @Override
    public FolderScan scan(List<Column> columns, ReadOptions options, ZoneId zone) throws IOException {
        // Declared lengths are dropped, since a file may hold values from before its column was narrowed.
        List<Column> unbounded = columns.stream()
                .map(column -> column.kind() == Kind.STRING ? column.as(Type.STRING) : column)
                .toList();
        TargetFields targets = new TargetFields(
                unbounded.stream()
                        .map(column -> new TargetColumn(column, "", Set.of()))
                        .toList(),
                Demand.Choice.ALL);
        List<SourceFile> files = new ArrayList<>();
        for (Found each : found) {
            probe(each, targets, List.of(), each.part() != null ? options.deferring() : options, zone)
                    .ifPresent(file -> files.add(FieldMapping.whole(file, targets, context)));
        }
        Set<Leniency> leniency = options.allows(Leniency.SKIP_BLANK_RECORDS)
                ? Set.of(Leniency.KEEP_MISFITS, Leniency.SKIP_BLANK_RECORDS)
                : Set.of(Leniency.KEEP_MISFITS);
        return new FolderScan(schema(unbounded), new FileSplit(files, unbounded, options.with(leniency)), context);
    }

    /** Looks into every file. Those with no records are left out. */
    private List<SourceFile> probe(TargetFields targets, ReadOptions options, ZoneId connectionZone)
            throws IOException {
        List<SourceFile> files = new ArrayList<>(described);
        for (Found each : found) {
            List<Constant> recorded = each.part() == null ? null : each.part().constants();
            probe(
                            each,
                            targets,
                            targets.forColumns(recorded != null ? recorded : inPath, path),
                            options,
                            connectionZone)
                    .ifPresent(files::add);
        }
        return files;
    }

    private Optional<SourceFile> probe(
            Found each, TargetFields targets, List<Constant> constants, ReadOptions options, ZoneId connectionZone)
            throws IOException {
        Manifest.Part part = each.part();
        String zone = options.zone() != null
                ? options.zone()
                : part != null ? part.layout().zone() : connectionZone.getId();
        TargetFields rest = targets.without(constants);
        try {
            FileFormat format = format(each);
            // Where the user lists the columns, other formats than text take each of them for a field.
            TargetFields sought = targets.chosen() && !format.name().equals("text") ? rest : targets;
            SourceFile file = format.probe(
                    storage,
                    each.file(),
                    new FileFormat.Probe(
                            options,
                            part == null ? null : part.layout(),
                            each.manifest() == null
                                    ? List.of()
                                    : each.manifest().columns(),
                            zone,
                            sought.columns(),
                            Stream.concat(sought.widths().stream(), rest.widths().stream())
                                    .toList(),
                            targets.chosen(),
                            context.run().notes()));
            Integrity.requireUnchanged(storage, each.file());
            return Optional.of(file.with(
                                    part == null
                                            ? SourceFile.Recorded.NOTHING
                                            : new SourceFile.Recorded(part.rows(), part.crc32c()))
                            .with(targets.lacking(file, constants)))
                    .filter(known -> known.fieldCount() > 0 || known.recordedRows() > 0);
        } catch (IOException e) {
            throw XferException.failed("Cannot read " + each.file().path() + ": " + Failures.reason(e), e);
        }
    }
}
