package xfer.files.commit;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import xfer.api.file.Manifest;
import xfer.api.file.Storage;
import xfer.api.pipeline.Attempt;
import xfer.api.pipeline.Context;
import xfer.api.pipeline.Ledger;
import xfer.api.pipeline.WriteMode;
import xfer.files.partitions.PartitionPaths;
import xfer.files.storage.ObjectStorage;
import xfer.files.storage.Trees;

/**
 * A target on a file system, which is committed by renames. Its staging folder
 * has the target's access rules. A commit that was cut short is undone by whoever takes the lock next.
 *
 * <p>There are two locks. The one beside the folder covers the times at which it does not exist, and the one inside it covers users who
 * cannot write its parent.
 */
final class RenamingTarget extends Target {
    private final WorkFolder beside;
    private final WorkFolder inside;
    private final Map<WorkFolder, Storage.Lock> locks = new LinkedHashMap<>();
    private WorkFolder work;

    /** Whether the staging folder can take the target's place and keep its owner and permissions. */
    private boolean swappable;

    /** Where a resumable run's files wait until its commit. Null in any other run. */
    private @Nullable String kept;

    RenamingTarget(Context context, String path, WriteMode mode) {
        super(context, path, mode);
        this.beside = WorkFolder.beside(storage, path);
        this.inside = WorkFolder.inside(storage, path);
        this.work = beside;
    }

    @Override
    void prepare() throws IOException {
        checkPath(storage, path, mode);
        lock();
        if (resumable && kept == null) {
            kept = work.kept();
            for (String folder : List.of(kept, staging(), Attempt.drafts(staging()))) {
                if (storage.exists(path)) {
                    storage.makeFolderLike(folder, path);
                } else {
                    storage.makeFolders(folder);
                }
            }
        }
    }

    private void lock() throws IOException {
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
        checkAgainst(kept);
        if (!storage.exists(path)) {
            storage.makeFolders(work.staged(Manifest.FOLDER));
            return;
        }
        lockInside();
        checkAgainst(kept);
        work = inside;
        boolean alike = storage.makeFolderLike(inside.staging(), path);
        storage.makeFolderLike(inside.staged(Manifest.FOLDER), path);
        // Beside the folder, not even a reader that walks hidden folders finds the files before their commit.
        if (locks.containsKey(beside) && moved(inside.staging(), beside.staging())) {
            work = beside;
            swappable = alike && !precious(storage, path);
        }
        storage.makeFolderLike(Attempt.drafts(work.staging()), path);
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
        if (kept == null && worthKeeping(storage, folder.kept())) {
            if (resumable) {
                kept = folder.kept();
            } else {
                noteDiscarded();
            }
        }
        if (kept != null && storage.exists(folder.staging())) { // a commit that failed gives its files back
            storage.delete(folder.staged(Manifest.FOLDER));
            Trees.moveInto(storage, folder.staging(), staging());
        }
        folder.clear(run, folder.kept().equals(kept) ? Set.of(KEPT) : Set.of());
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

    @Override
    public Storage view() {
        return storage;
    }

    @Override
    public String staging() {
        return kept == null ? work.staging() : Storage.child(kept, ObjectStorage.STAGING);
    }

    @Override
    void replace(Manifest manifest) throws IOException {
        commitReplacing(manifest, name -> mode == WriteMode.REPLACE, List.of());
    }

    @Override
    public void append(Manifest manifest) throws IOException {
        stage(manifest);
        if (storage.exists(path)) {
            exchange(manifest, name -> false, List.of());
        } else {
            moveIn();
        }
        stage = Stage.DONE;
    }

    @Override
    void exchange(Manifest manifest, Set<String> leaving) throws IOException {
        List<String> inPartitions = new ArrayList<>();
        for (String name : leaving) {
            if (name.contains("/") && storage.exists(Storage.child(path, name))) {
                inPartitions.add(name);
            }
        }
        Set<String> renewed = new HashSet<>(leaving);
        renewed.addAll(hiddenStaged());
        commitReplacing(manifest, renewed::contains, inPartitions);
        for (String partition : Trees.parents(inPartitions)) {
            attempt(() -> storage.deleteIfEmpty(Storage.child(path, partition)));
        }
    }

    /** The hidden files and folders that are to be published. A partition is none, though its name may start with "_". */
    private List<String> hiddenStaged() throws IOException {
        return names(staging()).stream()
                .filter(name -> Storage.hidden(name) && !PartitionPaths.isPartition(name))
                .toList();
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
        stage = Stage.DONE;
    }

    private void stage(Manifest manifest) throws IOException {
        for (Storage.Lock lock : locks.values()) {
            if (!lock.held()) {
                throw takenOver();
            }
        }
        if (kept != null) {
            for (String name : Stream.concat(
                            manifest.files().stream().map(Manifest.Part::name), hiddenStaged().stream())
                    .toList()) {
                if (storage.exists(Storage.child(staging(), name))) {
                    Trees.move(storage, Storage.child(staging(), name), work.staged(name));
                }
            }
        }
        List<String> inPartitions = new ArrayList<>();
        for (Manifest.Part part : manifest.files()) {
            if (part.name().contains("/") && storage.exists(work.staged(part.name()))) {
                inPartitions.add(part.name());
            }
        }
        if (!inPartitions.isEmpty()) {
            Trees.sync(storage, work.staging(), inPartitions);
        }
        storage.writeText(work.staged(Manifest.PATH), json(manifest));
    }

    private void moveIn() throws IOException {
        storage.sync(work.staging());
        storage.rename(work.staging(), path);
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
        Set<String> listed = new HashSet<>(Manifest.Part.names(manifest.files()));
        listed.addAll(Trees.parents(listed));
        // _SUCCESS is the first file to leave and the last to come, so that it never marks a mixture.
        List<String> leaving = Stream.concat(names(path).stream().filter(leaves), inPartitions.stream())
                .sorted(Comparator.comparing(name -> !name.equals(SUCCESS)))
                .toList();
        List<String> coming = coming("", listed, Set.copyOf(leaving));
        coming.sort(Comparator.comparing(SUCCESS::equals));
        // The record of the commit goes inside, where every user of the folder finds it.
        if (!work.equals(inside)) {
            storage.rename(work.staging(), inside.staging());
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
                    throw intruded(name);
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

    @Override
    public void close() {
        attempt(() -> {
            if (kept != null && !worthKeeping(storage, kept)) {
                kept = null;
            }
            if (kept != null) {
                run.notes().leaves(Ledger.KEPT);
            }
        });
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
}
