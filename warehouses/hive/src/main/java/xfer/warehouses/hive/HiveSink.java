package xfer.warehouses.hive;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import xfer.api.XferException;
import xfer.api.data.Column;
import xfer.api.data.TableSchema;
import xfer.api.file.Layout;
import xfer.api.file.Manifest;
import xfer.api.file.Storage;
import xfer.api.file.TextDialect;
import xfer.api.pipeline.Checkpoint;
import xfer.api.pipeline.Context;
import xfer.api.pipeline.Demand;
import xfer.api.pipeline.Fragment;
import xfer.api.pipeline.Ledger;
import xfer.api.pipeline.Published;
import xfer.api.pipeline.Scan;
import xfer.api.pipeline.Sink;
import xfer.api.pipeline.Source;
import xfer.api.pipeline.WriteMode;
import xfer.api.pipeline.WritePlan;
import xfer.files.commit.Folder;
import xfer.files.commit.Manifests;
import xfer.files.commit.Target;
import xfer.values.process.Closeables;
import xfer.values.text.Json;
import xfer.values.text.Lists;

/**
 * A load of one table. Files go into its folder, or its partitions' folders, by the same commit as any import's, and the catalog
 * learns of a new table or partition only afterwards.
 */
final class HiveSink implements Sink<Published> {
    /** The option with which create-hive-table makes the table and loads no rows. */
    static final String SCHEMA_ONLY = "schema-only";

    static final String ALL_TABLES = "all-tables";

    /**
     * A marker that is committed with new files, and removed once Hive knows of them. Only files that still have it are taken
     * for those of a killed run.
     */
    private static final String UNANNOUNCED = "_xfer-unannounced";

    private final Catalog catalog;
    private final HiveOptions options;
    private final Context context;
    private final Storage storage;
    private final Optional<HiveTable> existing;
    private final boolean creates;
    private final List<String> fixed;
    private final boolean dynamic;
    /** The table's or the partition's folder or, for dynamic partitions, a hidden one that keeps only the mark. */
    private final String path;

    private final Closeables<Target> targets = new Closeables<>();

    /** The locked {@link #path}, in whose staging folder the tasks write. Null if no rows are loaded. */
    private final @Nullable Target own;

    private HiveTable table;
    private @Nullable TableSchema schema;

    HiveSink(Catalog catalog, HiveOptions options, Context context) throws IOException {
        this.catalog = catalog;
        this.options = options;
        this.context = context;
        this.storage = context.storage();
        this.existing = catalog.table(options.database(), options.table());
        this.creates = existing.isEmpty() || options.recreates();
        if (existing.isPresent() && options.mustBeNew()) {
            throw XferException.failed(existing.get().title()
                    + " already exists. Drop the flag that creates it, or pass --hive-overwrite instead.");
        }
        if (existing.isEmpty() && options.hcatalog() && !options.mustBeNew() && !options.recreates()) {
            throw XferException.failed("Hive table " + options.database() + "." + options.table()
                    + " does not exist. Pass --create-hcatalog-table.");
        }
        this.table = creates ? options.fresh(List.of(), location()) : existing.get();
        if (existing.isPresent()) {
            existing.get().storing();
        }
        table.requireWritable();
        if (!creates
                && options.externalFolder().isPresent()
                && !holdsTable(options.externalFolder().get())) {
            context.notes()
                    .add("--external-table-dir has no effect, as " + table.title() + " exists, in " + table.location()
                            + ".");
        }
        if (table.bucketed()) {
            throw XferException.failed(table.title()
                    + " has buckets, which only Hive fills. Use another table, and INSERT ... SELECT between the two.");
        }
        this.fixed = options.staticValues(table);
        this.dynamic = fixed.size() < table.partitionKeys().size();
        this.path = dynamic
                ? storage.resolve(table.folder(fixed) + "/.xfer-"
                        + UUID.nameUUIDFromBytes(options.source().getBytes(UTF_8)))
                : folder(fixed);
        this.own = context.dryRun() || options.options().has(SCHEMA_ONLY)
                ? null
                : lock(context, path, options.overwrites() && !dynamic);
    }

    /** A table that is made anew takes the old one's folder, unless that is the user's own. */
    private String location() throws IOException {
        String folder = options.externalFolder().isPresent()
                ? storage.resolve(options.externalFolder().get())
                : existing.filter(HiveTable::ownsFiles).isPresent()
                        ? existing.get().location()
                        : context.dryRun()
                                ? "/" + options.table()
                                : catalog.database(options.database()) + "/" + options.table();
        return withScheme(folder);
    }

    /** Hive would look for a bare path on the cluster's default file system. */
    private static String withScheme(String folder) {
        return folder.startsWith("/") ? "file:" + folder : folder;
    }

    private Target lock(Context how, String folder, boolean replaces) throws IOException {
        return targets.add(Target.open(how, folder, replaces ? WriteMode.REPLACE : WriteMode.APPEND));
    }

    /** Whether the folder is the existing table's. */
    private boolean holdsTable(String folder) throws IOException {
        return existing.isPresent()
                && storage.resolve(existing.get().location()).equals(storage.resolve(folder));
    }

    /** An existing partition keeps its own folder, and must be stored as its table is. */
    private String folder(List<String> values) throws IOException {
        Optional<HiveTable> partition =
                creates || values.isEmpty() ? Optional.empty() : catalog.partition(table, values);
        if (partition.isPresent() && !partition.get().layout(null).equals(table.layout(null))) {
            throw XferException.failed("Partition " + values + " of " + table.title()
                    + " is stored in another way than the table. Drop it first.");
        }
        return storage.resolve(partition.map(HiveTable::location).orElse(table.folder(values)));
    }

    @Override
    public String name() {
        return table.title() + (fixed.isEmpty() ? "" : ", partition " + String.join("/", fixed));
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
    public boolean holdsRows() throws IOException {
        if (options.overwrites()) {
            return false;
        }
        return dynamic
                ? !creates
                        && catalog.partitions(table).stream()
                                .anyMatch(values ->
                                        values.subList(0, fixed.size()).equals(fixed))
                : Folder.read(storage, path).holdsRows();
    }

    @Override
    public boolean lacks(String column) {
        return !creates
                && Stream.concat(table.columns().stream(), table.partitionKeys().stream())
                        .noneMatch(held -> held.name().equals(HiveOptions.spelled(column)));
    }

    @Override
    public Demand demand(Source source) {
        return new Demand.Stored(layout(), this);
    }

    private Layout layout() {
        return table.layout(options.asked().codec());
    }

    @Override
    public WritePlan begin(Scan scan) throws IOException {
        TableSchema source = scan.schema();
        table = creates ? options.fresh(options.columns(source.columns()), table.location()) : table;
        List<Column> keys = table.partitionKeys();
        List<Column> written = Lists.concat(table.columns(), keys.subList(fixed.size(), keys.size()));
        List<Integer> picks = options.picks(source.columns(), written, table);
        if (own != null) {
            requireNoStrayFiles(Folder.read(storage, path));
        }
        schema = source.with(written);
        TextDialect asked = options.asked().dialect();
        return new HiveWriter.Writes(
                written,
                picks,
                table.columns().size(),
                layout(),
                own == null ? "" : own.staging(),
                asked == null ? null : asked.droppedDelimiters());
    }

    @Override
    public Optional<Ledger> ledger(WritePlan plan) throws IOException {
        HiveWriter.Writes writes = (HiveWriter.Writes) plan;
        String replacement = Json.line(Stream.ofNullable(writes.replacement()).toList());
        return own == null
                ? Optional.empty()
                : own.ledger(plan, name() + " " + writes.dataColumns() + " " + replacement);
    }

    /** Fails if the folder has files but no table. They are somebody's data, such as that of a dropped external table. */
    private void requireNoStrayFiles(Folder folder) throws IOException {
        if (holdsTable(table.location()) || options.externalFolder().isPresent()) {
            return;
        }
        Manifest manifest = folder.manifest();
        boolean accounted = options.overwrites() || (manifest != null && manifest.mark() != null);
        Set<String> known = accounted ? Manifest.Part.names(folder.parts()) : unannounced(folder.path());
        if (!folder.files().stream().map(Storage.Entry::name).allMatch(known::contains)) {
            throw XferException.failed(
                    folder.path()
                            + " holds files, which would become rows of the new table. Move them away, or name that folder with --external-table-dir.");
        }
    }

    private Set<String> unannounced(String folder) throws IOException {
        String list = Storage.child(folder, UNANNOUNCED);
        return storage.exists(list) ? storage.readText(list).lines().collect(toSet()) : Set.of();
    }

    @Override
    public Published commit(List<Fragment> fragments, Checkpoint reached) throws IOException {
        Manifest written =
                Manifest.of(requireNonNull(schema), List.of(), reached.mark()).readAt(reached.moments());
        Map<List<String>, List<HiveWriter.Written>> byPartition =
                new LinkedHashMap<>(dynamic || own == null ? Map.of() : Map.of(fixed, new ArrayList<>()));
        for (HiveWriter.Written file : Fragment.all(HiveWriter.Written.class, fragments)) {
            byPartition
                    .computeIfAbsent(Lists.concat(fixed, file.values()), values -> new ArrayList<>())
                    .add(file);
        }
        Map<List<String>, Target> locked = new LinkedHashMap<>();
        for (List<String> values : byPartition.keySet()) { // all are locked before any is changed
            Target target = dynamic
                    ? lock(context.in(Context.Mode.ONCE), folder(values), options.overwrites())
                    : requireNonNull(own);
            locked.put(values, target);
            if (dynamic) {
                requireNoStrayFiles(Folder.read(storage, target.path()));
            }
        }
        List<Manifest.Part> added = new ArrayList<>();
        for (Map.Entry<List<String>, List<HiveWriter.Written>> files : byPartition.entrySet()) {
            added.addAll(
                    publish(files.getKey(), requireNonNull(locked.get(files.getKey())), files.getValue(), written));
        }
        if (dynamic && written.mark() != null) {
            removeTaskFolders();
            requireNonNull(own).commit(written);
        }
        if (creates) {
            create(locked.values().stream().map(Target::path).toList());
        }
        for (Map.Entry<List<String>, Target> partition : locked.entrySet()) {
            if (!partition.getKey().isEmpty()) {
                catalog.addPartition(
                        table,
                        partition.getKey(),
                        withScheme(partition.getValue().path()));
            }
            storage.delete(Storage.child(partition.getValue().path(), UNANNOUNCED));
        }
        return Published.of(added);
    }

    private List<Manifest.Part> publish(
            List<String> values, Target target, List<HiveWriter.Written> files, Manifest written) throws IOException {
        boolean announced = !creates
                && (values.isEmpty() || catalog.partition(table, values).isPresent());
        // An increment keeps a killed run's files, and goes on from their mark. Any other load removes them, since it
        // brings their rows again.
        Set<String> orphans = announced || written.mark() != null ? Set.of() : unannounced(target.path());
        Folder present = options.overwrites() ? Folder.empty(target.path()) : Folder.read(storage, target.path());
        Folder kept = written.mark() != null ? present.checked(context.checks()) : present.without(orphans);
        String staging = requireNonNull(own).staging();
        List<Manifest.Part> parts = new ArrayList<>();
        for (HiveWriter.Written file : files) {
            Manifest.Part part = file.part();
            String name = target.renewed(WritePlan.numbered(Target.nextPart(kept) + parts.size())
                    + context.format(part.layout()).suffix(part.layout()));
            storage.rename(Storage.child(staging, file.path()), Storage.child(target.staging(), "_" + name));
            parts.add(part.named(name));
        }
        if (!dynamic) {
            removeTaskFolders();
        }
        for (Manifest.Part part : parts) {
            storage.rename(
                    Storage.child(target.staging(), "_" + part.name()), Storage.child(target.staging(), part.name()));
        }
        if (announced) {
            catalog.outdate(table, values);
        } else {
            storage.writeText(
                    Storage.child(target.staging(), UNANNOUNCED),
                    parts.stream().map(Manifest.Part::name).collect(joining("\n")));
        }
        TableSchema stored = new TableSchema(table.name(), written.source(), table.columns(), List.of());
        Manifest manifest = kept.appended(Manifest.of(stored, parts, dynamic ? null : written.mark())
                .readAt(requireNonNullElse(written.moments(), List.of())));
        if (orphans.isEmpty() || options.overwrites()) {
            target.commit(manifest);
        } else {
            target.rewrite(manifest, orphans);
        }
        return parts;
    }

    private void removeTaskFolders() throws IOException {
        for (Storage.Entry task :
                Folder.read(storage, requireNonNull(own).staging()).files()) {
            storage.delete(task.path());
        }
    }

    /**
     * Makes the table anew. The old partitions' files are removed too, or a later load of such a partition would bring their
     * rows back.
     */
    private void create(List<String> loaded) throws IOException {
        catalog.database(table.database());
        List<String> stale = new ArrayList<>();
        if (existing.isPresent()) {
            HiveTable old = existing.get();
            if (!old.partitionKeys().isEmpty() && holdsTable(table.location())) {
                for (List<String> values : catalog.partitions(old)) {
                    stale.add(storage.resolve(old.folder(values)));
                }
            }
            catalog.drop(old);
        }
        catalog.create(table);
        for (String folder : stale) {
            if (loaded.stream().noneMatch(path -> (path + "/").startsWith(folder + "/"))) {
                storage.delete(folder);
            }
        }
    }

    @Override
    public void conclude() {
        targets.all().forEach(Target::conclude);
    }

    @Override
    public void close() throws IOException {
        try (catalog) {
            targets.close();
        }
    }
}
