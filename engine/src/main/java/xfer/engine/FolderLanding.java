package xfer.engine;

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
import xfer.core.Json;
import xfer.core.Names;
import xfer.core.XferException;
import xfer.core.data.Column;
import xfer.core.data.RowSource;
import xfer.core.file.Folder;
import xfer.core.file.Layout;
import xfer.core.file.Manifest;
import xfer.core.file.Storage;
import xfer.core.file.Target;
import xfer.core.load.Piece;
import xfer.core.load.ReadOptions;
import xfer.core.load.Scan;
import xfer.core.plan.Landing;
import xfer.core.plan.Sink;

/** A folder of part files, which is made, replaced, appended to, or merged into. A dry run only looks at it. */
final class FolderLanding implements Landing {
    /** The names that Hadoop, Hive and Sqoop's Parquet writer give their data. */
    private static final Pattern DATA = Pattern.compile("part-.*|\\d{6}_\\d+.*|[-\\p{XDigit}]{36}\\.parquet");

    private final Engine engine;
    private final Storage storage;
    private final ImportRequest request;
    private final String path;
    private final List<String> mergeKey;
    private final @Nullable Target target;
    private final Folder existing;
    private final Optional<List<Column>> columns;

    /** The files that a merge rewrites. */
    private final Set<String> merged;

    FolderLanding(Engine engine, ImportRequest request, String table) throws IOException {
        this.engine = engine;
        this.storage = engine.storage();
        this.request = request;
        this.path = storage.resolve(request.placement().path(table));
        this.mergeKey = request.placement().mergeKey();
        Target.Mode mode = request.placement().mode();
        if (request.incremental() != null && mode == Target.Mode.CREATE && storage.exists(path)) {
            throw XferException.failed("Output directory " + path
                    + " already exists. Pass --merge-key to replace its changed rows, or --append to add them.");
        }
        if (request.dryRun()) {
            Target.check(storage, path, mode);
        }
        this.target = request.dryRun() ? null : Target.open(storage, path, mode, engine.run());
        try {
            this.existing = mode == Target.Mode.APPEND
                    ? Folder.read(storage, path).checked(request.checks())
                    : Folder.empty(path);
            this.columns = existing.columns(engine.plugins(), storage);
            this.merged = mergeKey.isEmpty() ? Set.of() : dataFiles();
        } catch (IOException | RuntimeException e) {
            close();
            throw e;
        }
    }

    /** A merge removes the files that it has read, so it reads none that somebody else may have put there. */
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
    public String folder() {
        return path;
    }

    @Override
    public Layout layout() throws IOException {
        Layout asked = request.layout();
        boolean typed = engine.plugins().format(asked.format()).typed();
        boolean inherited = typed && !asked.sqoopTypes() && hasSqoopTypes();
        if (inherited) {
            engine.run()
                    .note(
                            path
                                    + " has Sqoop's types, so they were kept: decimals as strings, dates and times as milliseconds.");
        }
        return asked.withSqoopTypes(typed && (asked.sqoopTypes() || inherited));
    }

    /** Tables are defined over a folder, so one that has Sqoop's types keeps them. Damage is no reason not to replace it. */
    private boolean hasSqoopTypes() throws IOException {
        try {
            return Folder.read(storage, path).hasSqoopTypes(engine.plugins(), storage);
        } catch (XferException damaged) {
            return false;
        }
    }

    @Override
    public Shape shape(Source source) throws IOException, SQLException {
        Layout layout = layout().in(source.zone())
                .named(
                        request.source().query() != null
                                ? "QueryResult"
                                : source.name().replace('.', '_'));
        mergeKey.forEach(name -> Names.column("--merge-key", name, source.columns(), Column::name));
        new Appending(engine, existing, source).check(engine.plugins().format(layout.format()));
        if (request.incremental() != null
                && existing.parts().isEmpty()
                && existing.firstData().isPresent()) {
            checkRecords(source.columns(), layout);
        }
        String staging = target == null ? "" : merges() ? changes(target) : target.staging();
        if (target != null && merges()) {
            storage.makeFolders(Storage.child(staging, Manifest.FOLDER));
        }
        if (target != null) {
            for (Map.Entry<String, String> companion : engine.plugins()
                    .format(layout.format())
                    .companions(source.columns(), layout)
                    .entrySet()) {
                String file = Storage.child(target.staging(), companion.getKey());
                storage.makeFolders(Storage.parent(file));
                storage.writeText(file, companion.getValue());
            }
        }
        return new Shape(
                Shape.all(source.columns()),
                source.columns(),
                layout,
                Sink.Choice.FILE,
                staging,
                Target.nextPart(existing));
    }

    /** Sqoop's text and SequenceFiles show their columns only in their records. Some are broken, so one that fits will do. */
    private void checkRecords(List<Column> columns, Layout layout) throws IOException {
        List<Piece> head = scan(path, columns, layout).head(engine.plugins(), storage, 1);
        if (!head.isEmpty()
                && head.get(0).batch().rows == 0
                && !head.get(0).bad().isEmpty()) {
            Piece.Bad bad = head.get(0).bad().get(0);
            throw XferException.failed("The columns or the delimiters differ from those in "
                    + head.get(0).place(bad.record()) + ": " + bad.reason());
        }
    }

    @Override
    public @Nullable RowSource kept(List<Column> columns, Layout layout) throws IOException {
        return merges() || existing.firstData().isEmpty()
                ? null
                : scan(path, columns, layout).rows(engine.plugins(), storage, engine.run());
    }

    private Scan scan(String folder, List<Column> columns, Layout layout) throws IOException {
        return new Sources(engine, "--target-dir", folder, request.checks())
                .scan(columns, ReadOptions.of(layout, request.checks()), layout.zoneId());
    }

    private boolean merges() {
        return !mergeKey.isEmpty() && existing.firstData().isPresent();
    }

    private static String changes(Target target) {
        return Storage.child(Target.drafts(target.staging()), "changes");
    }

    @Override
    public List<Manifest.Part> commit(Manifest written, List<String> summaries) throws IOException {
        Target locked = requireNonNull(target);
        if (written.mark() != null && written.rows() == 0 && storage.exists(path)) {
            Manifest present = existing.manifest();
            // The columns stay those of the files that are there.
            locked.append(existing.appended(
                    present != null && !existing.parts().isEmpty()
                            ? present.listing(List.of()).marked(written.mark())
                            : written.listing(List.of())));
            return List.of();
        }
        if (mergeKey.isEmpty()) {
            locked.commit(existing.appended(written));
            return written.files();
        }
        if (!merges()) {
            locked.rewrite(written, merged);
            return written.files();
        }
        Layout layout = written.files().get(0).layout();
        storage.writeText(Storage.child(changes(locked), Manifest.PATH), Json.line(written));
        Merger.Merged result = new Merger(engine)
                .merge(
                        scan(path, written.columns(), layout),
                        scan(changes(locked), written.columns(), layout),
                        new Merger.Keys(mergeKey, written.primaryKey()),
                        layout,
                        locked,
                        request.splitting().mappers());
        engine.run()
                .note("Merged into " + path + ": " + result.report().replaced() + " rows replaced, "
                        + result.report().added() + " added.");
        locked.rewrite(written.listing(result.files()), merged);
        return result.files();
    }

    @Override
    public void close() throws IOException {
        if (target != null) {
            target.close();
        }
    }
}
