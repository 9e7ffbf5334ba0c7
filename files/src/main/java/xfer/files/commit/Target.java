package xfer.files.commit;

import java.io.Closeable;
import java.io.IOException;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import xfer.api.Run;
import xfer.api.XferException;
import xfer.api.file.Manifest;
import xfer.api.file.ObjectStore;
import xfer.api.file.Storage;
import xfer.api.pipeline.Context;
import xfer.api.pipeline.Ledger;
import xfer.api.pipeline.WriteMode;
import xfer.api.pipeline.WritePlan;
import xfer.files.storage.Inventory;
import xfer.values.text.Failures;
import xfer.values.text.Json;

/** A locked output folder, which changes all at once or not at all. Files are written to a hidden staging folder, and then committed. */
public abstract sealed class Target implements Closeable permits RenamingTarget, ObjectTarget {
    public static final String SUCCESS = "_SUCCESS";

    /** Within a work folder, what a resumable run leaves for the next: its staging folder, and its ledger. */
    static final String KEPT = "kept";

    private static final Pattern PART = Pattern.compile("part-[mr]-(\\d{5,9})(\\b|_).*");

    /** Above this many files a manifest is not indented, which would double its size. */
    private static final int READABLE_FILES = 1000;

    final Storage storage;
    final String path;
    final WriteMode mode;
    final Run run;
    final boolean resumable;
    final String id = UUID.randomUUID().toString();

    /** How far a resumable run, or one that it goes on from, has got. */
    enum Stage {
        UNPUBLISHED,
        /** The folder has its rows, but other folders of the run may not. The ledger stays, so that a later run passes this one over. */
        PUBLISHED,
        DONE
    }

    Stage stage = Stage.UNPUBLISHED;

    Target(Context context, String path, WriteMode mode) {
        this.storage = context.storage();
        this.path = path;
        this.mode = mode;
        this.run = context.run();
        this.resumable = context.mode() == Context.Mode.RESUMABLE;
    }

    /** Locks the folder, which must be a resolved path, and clears up after a killed run. */
    public static Target open(Context context, String path, WriteMode mode) throws IOException {
        Optional<ObjectStore> store = context.storage().objectStore(path);
        Target target = store.isPresent()
                ? new ObjectTarget(context, store.get(), path, mode)
                : new RenamingTarget(context, path, mode);
        try {
            target.prepare();
            return target;
        } catch (IOException | RuntimeException e) {
            target.close();
            throw e;
        }
    }

    abstract void prepare() throws IOException;

    /** Looks whether the folder's manifest was made from the work in this kept folder. If not, a folder that is to be new must not exist. */
    final void checkAgainst(@Nullable String kept) throws IOException {
        String note = kept == null ? null : Storage.child(kept, FolderLedger.COMMITTING);
        if (note != null
                && view().exists(note)
                && Manifests.read(view(), path).map(Manifest::run).equals(Optional.of(storage.readText(note)))) {
            stage = Stage.PUBLISHED;
        } else {
            checkAbsence(view(), path, mode);
        }
    }

    /** Whether the kept folder is of use to a later run. */
    final boolean worthKeeping(Storage now, String kept) throws IOException {
        return stage != Stage.DONE && FolderLedger.holdsWork(now, kept);
    }

    /** Fails if the mode cannot be applied to the folder as it is now. */
    public static void check(Storage storage, String path, WriteMode mode) throws IOException {
        checkPath(storage, path, mode);
        checkAbsence(storage, path, mode);
    }

    static void checkPath(Storage storage, String path, WriteMode mode) throws IOException {
        Optional<ObjectStore> store = storage.objectStore(path);
        if ((store.isPresent() ? store.get().object(path) : storage.find(path))
                .filter(existing -> !existing.folder())
                .isPresent()) {
            throw XferException.failed(path + " is a file. Name a folder with --target-dir.");
        }
        if (mode == WriteMode.REPLACE && precious(storage, path)) {
            throw XferException.failed("Refusing to replace " + path
                    + ", which is or holds a root, home or current folder. Name another with --target-dir.");
        }
    }

    static void checkAbsence(Storage storage, String path, WriteMode mode) throws IOException {
        if (mode == WriteMode.CREATE && exists(storage, path)) {
            throw XferException.failed("Output directory " + path
                    + " already exists. Pass --delete-target-dir to replace it, or --append to add to it.");
        }
    }

    /** In an object store a folder exists once it holds a manifest, or any file that is not a run's unpublished work. */
    public static boolean exists(Storage storage, String path) throws IOException {
        if (storage.objectStore(path).isEmpty()) {
            return storage.exists(path);
        }
        Inventory listed = Inventory.of(storage, path);
        Manifests.Latest latest = Manifests.latest(listed, path);
        if (latest.text() != null) {
            return true;
        }
        Set<String> surplus = Journal.surplus(listed, path, null);
        return listed.objects(path).keySet().stream().anyMatch(name -> !isOwn(name) && !surplus.contains(name));
    }

    /** Whether a path from a folder on leads into xfer's own hidden folder. */
    static boolean isOwn(String name) {
        return name.startsWith(Manifest.FOLDER + "/");
    }

    static boolean precious(Storage storage, String path) throws IOException {
        return storage.precious(path).stream()
                .anyMatch(folder -> Storage.child(folder, "").startsWith(Storage.child(path, "")));
    }

    /** The number after the highest part file's, those that have gone missing included. */
    public static int nextPart(Folder folder) {
        return nextPart(Stream.concat(
                folder.files().stream().map(Storage.Entry::name),
                Stream.ofNullable(folder.manifest())
                        .flatMap(manifest -> manifest.files().stream())
                        .map(Manifest.Part::name)));
    }

    public static int nextPart(Stream<String> names) {
        return names.map(Storage::name)
                .map(PART::matcher)
                .filter(Matcher::matches)
                .mapToInt(part -> Integer.parseInt(part.group(1)) + 1)
                .max()
                .orElse(0);
    }

    static String json(Manifest manifest) {
        return (manifest.files().size() > READABLE_FILES ? Json.line(manifest) : Json.pretty(manifest)) + "\n";
    }

    static XferException busy(String path, String holder) {
        return XferException.failed(path + " is being written by " + holder + ". Wait for that run to end.");
    }

    final XferException takenOver() {
        return XferException.failed(
                "Another run took over " + path + ", or it was removed, while this one ran. Nothing was committed.");
    }

    final XferException intruded(String name) {
        return XferException.failed(
                "Another program wrote " + name + " into " + path + " meanwhile. Run the command again.");
    }

    final void noteDiscarded() {
        run.notes()
                .add("The work that an interrupted run left for " + path
                        + " was discarded. Only --resume goes on with such work.");
    }

    public final String path() {
        return path;
    }

    /** The storage through which to look at what the folder holds before the commit. */
    public abstract Storage view();

    public abstract String staging();

    /** A new file's name, changed if need be so that it can stand beside an older file of that name until the commit. */
    public String renewed(String name) {
        return name;
    }

    /** The ledger of a resumable run, for the files that the plan stages. The text describes the settings that decide those. */
    public final Optional<Ledger> ledger(WritePlan plan, String output) throws IOException {
        if (!resumable) {
            return Optional.empty();
        }
        Storage before = view();
        String held = exists(before, path)
                ? Folder.walk(before, path, partition -> {}) + " "
                        + Manifests.latest(before, path).text()
                : "";
        FolderLedger.Owner owner = new FolderLedger.Owner() {
            @Override
            public boolean published() {
                return stage == Stage.PUBLISHED;
            }

            @Override
            public void startAgain() throws IOException {
                checkAbsence(storage, path, mode);
                stage = Stage.UNPUBLISHED;
            }
        };
        return Optional.of(new FolderLedger(
                owner, storage, run.notes(), Storage.parent(staging()), plan.staging(), mode + " " + output, held));
    }

    /** Publishes the staged files that the manifest lists, and the hidden ones, as the mode says. */
    public final void commit(Manifest manifest) throws IOException {
        if (mode == WriteMode.APPEND) {
            append(manifest);
        } else {
            replace(manifest);
        }
    }

    /** Commits, unless an earlier run has published these very rows and then failed at another folder. It is for rows that no mark keeps from being doubled. */
    public final void commitOnce(Manifest manifest) throws IOException {
        if (!resumable) {
            commit(manifest);
        } else if (stage == Stage.UNPUBLISHED) {
            storage.writeText(Storage.child(Storage.parent(staging()), FolderLedger.COMMITTING), id);
            commit(manifest.madeBy(id));
            stage = Stage.PUBLISHED;
        }
    }

    /** All folders of the run are committed. */
    public final void conclude() {
        stage = Stage.DONE;
    }

    /** Makes the folder or, if the mode allows, replaces all that it holds. */
    abstract void replace(Manifest manifest) throws IOException;

    /** Adds the staged files to the folder, whichever mode it was opened in. */
    public abstract void append(Manifest manifest) throws IOException;

    /** Puts the staged files in the place of these. All else in the folder stays. */
    public final void rewrite(Manifest manifest, Set<String> files) throws IOException {
        Set<String> leaving = new HashSet<>(files);
        // Hadoop keeps a file's checksum in a hidden file beside it.
        files.forEach(name -> leaving.add(name.replaceFirst("[^/]*$", ".$0.crc")));
        leaving.add(SUCCESS);
        exchange(manifest, leaving);
    }

    /** The older hidden files that have the names of staged ones leave too. */
    abstract void exchange(Manifest manifest, Set<String> leaving) throws IOException;

    /** Whether the commit happened is settled by now. So a failure to clean up is only noted, and the next run tries again. */
    @Override
    public abstract void close();

    final void attempt(Closeable step) {
        try {
            step.close();
        } catch (IOException | XferException e) {
            run.notes().add("Could not clean up after writing " + path + ": " + Failures.reason(e));
        }
    }
}
