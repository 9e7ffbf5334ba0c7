package xfer.engine;

import java.io.IOException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import xfer.core.Names;
import xfer.core.XferException;
import xfer.core.data.Column;
import xfer.core.data.Kind;
import xfer.core.data.Type;
import xfer.core.file.Constant;
import xfer.core.file.FileFormat;
import xfer.core.file.Folder;
import xfer.core.file.FolderChecks;
import xfer.core.file.Layout;
import xfer.core.file.Manifest;
import xfer.core.file.Storage;
import xfer.core.file.Target;
import xfer.core.load.Loader;
import xfer.core.load.ReadOptions;
import xfer.core.load.Scan;
import xfer.core.load.SourceFile;

/** The files of a folder, each with what the folder's manifest says of it. */
final class Sources {
    private record Found(Storage.Entry file, @Nullable Manifest manifest, Manifest.@Nullable Part part) {}

    private final Engine engine;
    private final Storage storage;
    private final String path;
    private final List<Found> found = new ArrayList<>();
    private final List<SourceFile> described = new ArrayList<>();
    private List<Constant> inPath = List.of();

    private @Nullable Manifest manifest;
    private @Nullable Folder folder;

    /** The flag is the one that named the path, which may also be a single file. */
    Sources(Engine engine, String flag, String named, FolderChecks checks) throws IOException {
        this.engine = engine;
        this.storage = engine.storage();
        this.path = storage.resolve(named);
        Storage.Entry top = storage.find(path)
                .orElseThrow(() -> XferException.failed(path + " does not exist. Check " + flag + "."));
        Manifest beside = top.folder()
                ? null
                : Manifest.read(storage, Storage.parent(path)).orElse(null);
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
        Manifest own = whole.checked(checks).manifest();
        folder = whole;
        inPath = Constant.inPath(whole.path());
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
    Sources(Engine engine, String name, List<SourceFile> files) {
        this.engine = engine;
        this.storage = engine.storage();
        this.path = name;
        described.addAll(files);
    }

    String path() {
        return path;
    }

    List<Storage.Entry> files() {
        return found.stream().map(Found::file).toList();
    }

    /** The manifest that describes the files' columns, if one does. */
    @Nullable
    Manifest manifest() {
        return manifest;
    }

    /** Whether the folder shows that a run ended there with no rows, rather than that its rows have yet to come. */
    boolean finishedEmpty() throws IOException {
        return folder == null || (folder.manifest() != null ? folder.manifest().rows() == 0 : has(Target.SUCCESS));
    }

    /** Whether a Hadoop job is still writing the folder, or died while it did. */
    boolean unfinished() throws IOException {
        return has("_temporary") && !has(Target.SUCCESS);
    }

    private boolean has(String name) throws IOException {
        return folder != null && folder.path().equals(path) && storage.exists(Storage.child(path, name));
    }

    /** How xfer wrote the newest of the files, if it wrote any. */
    Optional<Layout> recordedLayout() {
        return found.stream()
                .flatMap(each -> Stream.ofNullable(each.part()))
                .map(Manifest.Part::layout)
                .reduce((older, newer) -> newer);
    }

    /** The columns and types that the files say they have. */
    Optional<List<Column>> ownColumns() throws IOException {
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

    /** With those that only the path has, as text. */
    Optional<List<Column>> allColumns() throws IOException {
        return ownColumns()
                .map(own -> Stream.concat(
                                own.stream(),
                                inPath.stream()
                                        .filter(constant -> Names.findHeader(constant.name(), own, Column::name)
                                                .isEmpty())
                                        .map(constant -> new Column(constant.name(), Type.STRING, "")))
                        .toList());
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
        return Folder.format(engine.plugins(), storage, each.file(), each.manifest());
    }

    /** The files as rows of these columns. The options count only for files that no manifest describes. */
    Scan scan(List<Column> columns, ReadOptions options, ZoneId zone) throws IOException {
        // A file may hold what its column no longer could.
        List<Column> unbounded = columns.stream()
                .map(column -> column.kind() == Kind.STRING ? column.as(Type.STRING) : column)
                .toList();
        Targets targets = new Targets(
                unbounded.stream()
                        .map(column -> new Loader.TargetColumn(column, "", Set.of()))
                        .toList(),
                Targets.Choice.ALL);
        List<SourceFile> files = new ArrayList<>();
        for (Found each : found) {
            probe(each, targets, List.of(), each.part() != null ? options.deferring() : options, zone)
                    .ifPresent(file -> files.add(FieldMapping.whole(file, targets, engine)));
        }
        return new Scan(
                files,
                unbounded,
                options.with(
                        new ReadOptions.Leniency(false, true, options.leniency().blanksAreNotRows())));
    }

    /** Looks into every file. Those with no records are left out. */
    List<SourceFile> probe(Targets targets, ReadOptions options, ZoneId connectionZone) throws IOException {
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
            Found each, Targets targets, List<Constant> constants, ReadOptions options, ZoneId connectionZone)
            throws IOException {
        Manifest.Part part = each.part();
        String zone = options.zone() != null
                ? options.zone()
                : part != null ? part.layout().zone() : connectionZone.getId();
        Targets rest = targets.without(constants);
        try {
            FileFormat format = format(each);
            // Where the user lists the columns, other formats than text take each of them for a field.
            Targets sought = targets.chosen() && !format.name().equals("text") ? rest : targets;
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
                            engine.run()));
            SourceFile.requireUnchanged(storage, each.file());
            return Optional.of(file.with(
                                    part == null
                                            ? SourceFile.Recorded.NOTHING
                                            : new SourceFile.Recorded(part.rows(), part.crc32c()))
                            .with(targets.lacking(file, constants)))
                    .filter(known -> known.fieldCount() > 0 || known.recordedRows() > 0);
        } catch (IOException e) {
            throw XferException.failed("Cannot read " + each.file().path() + ": " + XferException.reason(e), e);
        }
    }
}
