package xfer.files.commit;

import static java.util.stream.Collectors.toCollection;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import xfer.api.Run;
import xfer.api.XferException;
import xfer.api.file.Manifest;
import xfer.api.file.Storage;
import xfer.api.pipeline.Attempt;
import xfer.api.pipeline.WriteMode;
import xfer.files.storage.Trees;
import xfer.values.text.Failures;
import xfer.values.text.Json;

/**
 * A locked output folder, and the protocol that changes it all at once or not at all. Files are written to a hidden staging folder,
 * which has the target's access rules. A commit that was cut short is undone by whoever takes the lock next.
 *
 * <p>There are two locks. The one beside the folder covers the times at which it does not exist, and the one inside it covers users who
 * cannot write its parent.
 */
public final class Target implements Closeable {

    public static final String SUCCESS = "_SUCCESS";
    private static final Pattern PART = Pattern.compile("part-[mr]-(\\d{5,9})(\\b|_).*");

    /** Above this many files a manifest is not indented, which would double its size. */
    private static final int READABLE_FILES = 1000;

    private final Storage storage;
    private final String path;
    private final WriteMode mode;
    private final Run run;
    private final WorkFolder beside;
    private final WorkFolder inside;
    private final Map<WorkFolder, Storage.Lock> locks = new LinkedHashMap<>();
    private WorkFolder work;

    /** Whether the staging folder can take the target's place and keep its owner and permissions. */
    private boolean swappable;

    private Target(Storage storage, String path, WriteMode mode, Run run) {
        this.storage = storage;
        this.path = path;
        this.mode = mode;
        this.run = run;
        this.beside = WorkFolder.beside(storage, path);
        this.inside = WorkFolder.inside(storage, path);
        this.work = beside;
    }

    /** Locks the folder, which must be a resolved path, and undoes what a killed run left. */
    public static Target open(Storage storage, String path, WriteMode mode, Run run) throws IOException {
        check(storage, path, mode == WriteMode.CREATE ? WriteMode.APPEND : mode);
        Target target = new Target(storage, path, mode, run);
        try {
            target.prepare();
            return target;
        } catch (IOException | RuntimeException e) {
            target.close();
            throw e;
        }
    }

    private void prepare() throws IOException {
        try {
            locks.put(beside, beside.lock());
        } catch (IOException parentIsNotWritable) {
            if (!storage.exists(path)) {
                throw parentIsNotWritable;
            }
        }
        if (locks.containsKey(beside)) {
            recover(beside);
        }
        check(storage, path, mode);
        if (!storage.exists(path)) {
            storage.makeFolders(work.staged(Manifest.FOLDER));
            return;
        }
        lockInside();
        work = inside;
        boolean alike = storage.makeFolderLike(inside.staging(), path);
        storage.makeFolderLike(inside.staged(Manifest.FOLDER), path);
        // Beside the folder, not even a reader that walks hidden folders finds the files before their commit.
        if (locks.containsKey(beside) && moved(inside.staging(), beside.staging())) {
            work = beside;
            swappable = alike && !precious(storage, path);
        }
        storage.makeFolderLike(Attempt.drafts(staging()), path);
    }

    private void lockInside() throws IOException {
        for (String folder : List.of(Storage.parent(inside.path()), inside.path())) {
            try {
                if (!storage.exists(folder)) {
                    storage.makeFolderLike(folder, path);
                }
            } catch (FileAlreadyExistsException | NoSuchFileException anotherRunComesOrGoes) {
                // taking the lock reports any real problem
            }
        }
        locks.put(inside, inside.lock());
        recover(inside);
    }

    private void recover(WorkFolder folder) throws IOException {
        folder.undo();
        folder.clear(run);
    }

    /** Tries a rename, which fails out of a mount point or an encryption zone. */
    private boolean moved(String from, String to) {
        try {
            storage.rename(from, to);
            return true;
        } catch (IOException e) {
            return false;
        }
    }

    /** Fails if the mode cannot be applied to the folder as it is now. */
    public static void check(Storage storage, String path, WriteMode mode) throws IOException {
        Optional<Storage.Entry> existing = storage.find(path);
        if (existing.isPresent() && !existing.get().folder()) {
            throw XferException.failed(path + " is a file. Name a folder with --target-dir.");
        }
        if (existing.isPresent() && mode == WriteMode.CREATE) {
            throw XferException.failed("Output directory " + path
                    + " already exists. Pass --delete-target-dir to replace it, or --append to add to it.");
        }
        if (mode == WriteMode.REPLACE && precious(storage, path)) {
            throw XferException.failed("Refusing to replace " + path
                    + ", which is or holds a root, home or current folder. Name another with --target-dir.");
        }
    }

    private static boolean precious(Storage storage, String path) throws IOException {
        return storage.precious(path).stream()
                .anyMatch(folder -> Storage.child(folder, "").startsWith(Storage.child(path, "")));
    }

    /** Whether the folder holds a mixture of old and new files, so that it must not be read. */
    static boolean committing(Storage storage, String path) throws IOException {
        return WorkFolder.inside(storage, path).exchanging();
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

    public static String partName(int number) {
        String digits = Integer.toString(number);
        return "part-m-" + "0".repeat(Math.max(0, 5 - digits.length())) + digits;
    }

    public String path() {
        return path;
    }

    public String staging() {
        return work.staging();
    }

    /** Publishes the staged files that the manifest lists, and the hidden ones, as the mode says. */
    public void commit(Manifest manifest) throws IOException {
        if (mode == WriteMode.APPEND) {
            append(manifest);
        } else {
            commitReplacing(manifest, name -> mode == WriteMode.REPLACE, List.of());
        }
    }

    /** Adds the staged files to the folder, whichever mode it was opened in. */
    public void append(Manifest manifest) throws IOException {
        stage(manifest);
        if (storage.exists(path)) {
            exchange(manifest, name -> false, List.of());
        } else {
            moveIn();
        }
    }

    /** Puts the staged files in the place of these. All else in the folder stays. */
    public void rewrite(Manifest manifest, Set<String> files) throws IOException {
        Set<String> renewed = new HashSet<>(files);
        // Hadoop keeps a file's checksum in a hidden file beside it.
        files.forEach(name -> renewed.add(name.replaceFirst("[^/]*$", ".$0.crc")));
        List<String> inPartitions = new ArrayList<>();
        for (String name : renewed) {
            if (name.contains("/") && storage.exists(Storage.child(path, name))) {
                inPartitions.add(name);
            }
        }
        renewed.add(SUCCESS);
        storage.list(staging()).stream().filter(Storage.Entry::hidden).forEach(file -> renewed.add(file.name()));
        commitReplacing(manifest, renewed::contains, inPartitions);
        for (String partition : Trees.parents(inPartitions)) {
            attempt(() -> storage.deleteIfEmpty(Storage.child(path, partition)));
        }
    }

    /** The test picks which of the folder's own entries leave, and the list has the files that leave its partitions. */
    private void commitReplacing(Manifest manifest, Predicate<String> leaves, List<String> inPartitions)
            throws IOException {
        stage(manifest);
        storage.writeText(work.staged(SUCCESS), "");
        if (!storage.exists(path) || mode == WriteMode.CREATE) {
            moveIn();
        } else if (!swapped(leaves)) {
            exchange(manifest, leaves, inPartitions);
        }
    }

    private void stage(Manifest manifest) throws IOException {
        for (Storage.Lock lock : locks.values()) {
            if (!lock.held()) {
                throw XferException.failed("Another run took over " + path
                        + ", or it was removed, while this one ran. Nothing was committed.");
            }
        }
        List<String> inPartitions = new ArrayList<>();
        for (Manifest.Part part : manifest.files()) {
            if (part.name().contains("/") && storage.exists(work.staged(part.name()))) {
                inPartitions.add(part.name());
            }
        }
        if (!inPartitions.isEmpty()) {
            Trees.sync(storage, staging(), inPartitions);
        }
        storage.writeText(
                work.staged(Manifest.PATH),
                (manifest.files().size() > READABLE_FILES ? Json.line(manifest) : Json.pretty(manifest)) + "\n");
    }

    private void moveIn() throws IOException {
        storage.sync(staging());
        storage.rename(staging(), path);
        storage.sync(Storage.parent(path));
    }

    /**
     * Replaces the folder by swapping it with the staging folder, so that a reader finds all old files, no folder, or all new
     * ones. That is possible only if none of the old content is to stay.
     */
    private boolean swapped(Predicate<String> leaves) throws IOException {
        if (!swappable || !names(path).stream().allMatch(leaves) || !moved(path, work.retired())) {
            return false;
        }
        if (!names(work.retired()).stream().allMatch(leaves)) { // another program has added a file since the check
            storage.rename(work.retired(), path);
            return false;
        }
        moveIn();
        return true;
    }

    private void exchange(Manifest manifest, Predicate<String> leaves, List<String> inPartitions) throws IOException {
        if (!locks.containsKey(inside)) {
            lockInside();
        }
        Set<String> listed = manifest.files().stream().map(Manifest.Part::name).collect(toCollection(HashSet::new));
        listed.addAll(Trees.parents(listed));
        // _SUCCESS is the first file to leave and the last to come, so that it never marks a mixture.
        List<String> leaving = Stream.concat(names(path).stream().filter(leaves), inPartitions.stream())
                .sorted(Comparator.comparing(name -> !name.equals(SUCCESS)))
                .toList();
        List<String> coming = coming("", listed, Set.copyOf(leaving));
        coming.sort(Comparator.comparing(SUCCESS::equals));
        // The record of the commit goes inside, where every user of the folder finds it.
        if (!work.equals(inside)) {
            storage.rename(staging(), inside.staging());
        }
        inside.exchange(leaving, coming);
    }

    /** What has to be moved in from a staged subfolder. A partition that is new comes as a whole. */
    private List<String> coming(String subfolder, Set<String> listed, Set<String> leaving) throws IOException {
        List<String> coming = new ArrayList<>();
        for (Storage.Entry staged : storage.list(work.staged(subfolder))) {
            String name = subfolder + staged.name();
            boolean taken = !leaving.contains(name) && storage.exists(Storage.child(path, name));
            if (listed.contains(name) && taken) {
                if (!staged.folder()) {
                    throw XferException.failed(
                            "Another program wrote " + name + " into " + path + " meanwhile. Run the command again.");
                }
                coming.addAll(coming(name + "/", listed, leaving));
            } else if (listed.contains(name) || (staged.hidden() && !taken && !name.equals(Manifest.FOLDER))) {
                coming.add(name);
            }
        }
        return coming;
    }

    /** All that a folder holds, but for xfer's own hidden folder. */
    private List<String> names(String folder) throws IOException {
        return storage.list(folder).stream()
                .map(Storage.Entry::name)
                .filter(name -> !name.equals(Manifest.FOLDER))
                .toList();
    }

    /** Whether the commit happened is settled by now. So a failure to clean up is only noted, and the next run tries again. */
    @Override
    public void close() {
        for (WorkFolder folder : List.of(beside, inside)) {
            attempt(() -> {
                if (locks.containsKey(folder) && locks.get(folder).held()) {
                    recover(folder);
                }
            });
        }
        if (locks.containsKey(inside)) {
            attempt(locks.get(inside));
            attempt(() -> storage.deleteIfEmpty(Storage.parent(inside.path())));
        }
        if (locks.containsKey(beside)) {
            attempt(locks.get(beside));
        }
        locks.clear();
    }

    private void attempt(Closeable step) {
        try {
            step.close();
        } catch (IOException | XferException e) {
            run.notes().add("Could not clean up after writing " + path + ": " + Failures.reason(e));
        }
    }
}
