package xfer.files.commit;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import xfer.api.XferException;
import xfer.api.file.Manifest;
import xfer.api.file.ObjectStore;
import xfer.api.file.Storage;
import xfer.api.pipeline.Context;
import xfer.api.pipeline.Ledger;
import xfer.api.pipeline.WriteMode;
import xfer.files.partitions.PartitionPaths;
import xfer.files.storage.FolderLock;
import xfer.files.storage.Inventory;
import xfer.files.storage.ObjectStorage;
import xfer.values.process.Threads;
import xfer.values.text.Json;

/**
 * A target in an object store. Its new files appear one by one, beside the old ones. The commit is the making of the next numbered
 * manifest, which the store grants to one run only. The lock keeps a second run from working in vain, and from removing the first one's files as a dead run's.
 */
final class ObjectTarget extends Target {

    /** Older manifests are kept so that their numbers stay taken. Only a run that stalled for this many commits could claim a number again. */
    private static final int MANIFESTS_KEPT = 10;

    private static final Pattern TAG = Pattern.compile("(?:-[a-f]\\p{XDigit}{7})?(\\.[^/]*)?$");

    private final ObjectStore store;

    private final String staging;
    private Inventory listed;
    private Storage.@Nullable Lock lock;

    /** Whether closing leaves the work folder as it is: it is not this run's yet, it is cleared already, or a commit is not settled. */
    private boolean handsOff = true;

    ObjectTarget(Context context, ObjectStore store, String path, WriteMode mode) {
        super(context, path, mode);
        this.store = store;
        this.staging = ObjectStorage.WORK + "/" + (resumable ? KEPT : id) + "/" + ObjectStorage.STAGING;
        this.listed = new Inventory(store);
    }

    private String at(String name) {
        return Storage.child(path, name);
    }

    @Override
    void prepare() throws IOException {
        checkPath(store, path, mode);
        lock = store.lock(at(ObjectStorage.WORK), holder -> busy(path, holder));
        listed = Inventory.of(store, path);
        List<Journal> journals = Journal.all(listed, path);
        if (!resumable && FolderLedger.holdsWork(listed, at(ObjectStorage.WORK + "/" + KEPT))) {
            noteDiscarded();
        }
        for (Journal journal : journals) {
            settle(journal, outcome(journal), listed);
        }
        store.deleteAll(work(listed, name -> !resumable || !name.startsWith(KEPT + "/")));
        if (!journals.isEmpty()) {
            listed = Inventory.of(store, path);
        }
        handsOff = false;
        checkAgainst(resumable ? Storage.parent(staging()) : null);
    }

    /** Those objects of the work folder whose paths from there on pass the test, apart from the lock. */
    private List<Storage.Entry> work(Inventory inventory, Predicate<String> test) {
        return inventory.objects(at(ObjectStorage.WORK)).entrySet().stream()
                .filter(object -> !object.getKey().equals(FolderLock.FILE) && test.test(object.getKey()))
                .map(Map.Entry::getValue)
                .toList();
    }

    /**
     * The folder's manifest, once the journal's commit has happened or never can. Its run may only be asleep, or its last call still on
     * the way. So a number that is still free is taken, with a copy of the manifest before it.
     */
    private @Nullable Manifest outcome(Journal journal) throws IOException {
        Manifests.Latest latest = Manifests.latest(store, path);
        if (latest.number() < journal.number()) {
            store.claim(Manifests.numbered(path, journal.number()), requireNonNullElse(latest.text(), Manifests.NONE));
        }
        return Manifests.read(store, path).orElse(null);
    }

    /** Finishes a commit or undoes it, as the manifest says. The inventory has the files that its run staged. */
    private void settle(Journal journal, @Nullable Manifest latest, Inventory inventory) throws IOException {
        boolean committed = journal.committed(latest);
        Map<String, Storage.Entry> staged = inventory.objects(at(journal.staging()));
        if (!committed && !resumable) { // first, so that no upload can still be completed
            store.deleteAll(List.copyOf(staged.values()));
        }
        store.deleteAll(journal.surplus(latest).stream()
                .map(name -> ObjectStorage.named(at(name)))
                .toList());
        if (committed) {
            publish(journal.hidden().stream().filter(staged::containsKey).toList(), staged);
        }
        if (committed ? journal.succeeds() : journal.leaving().contains(SUCCESS)) {
            store.writeText(at(SUCCESS), "");
        }
        store.deleteAll(List.of(ObjectStorage.named(journal.path(path))));
    }

    private void publish(List<String> names, Map<String, Storage.Entry> staged) {
        Threads.each(
                "xfer-publish",
                Threads.WAITING,
                names,
                name -> store.publish(requireNonNull(staged.get(name)), at(name)));
    }

    @Override
    public Storage view() {
        return listed;
    }

    @Override
    public String staging() {
        return at(staging);
    }

    /** No object is overwritten before the commit, so a name that may be in use gets a tag. */
    @Override
    public String renewed(String name) {
        boolean free = listed.objects(path).keySet().stream().allMatch(Target::isOwn);
        return free
                ? name
                : TAG.matcher(name)
                        .replaceFirst("-" + (char) ('a' + Math.floorMod(id.hashCode(), 6)) + id.substring(0, 7) + "$1");
    }

    @Override
    void replace(Manifest manifest) throws IOException {
        commit(manifest, name -> mode == WriteMode.REPLACE, true);
    }

    @Override
    public void append(Manifest manifest) throws IOException {
        commit(manifest, name -> false, false);
    }

    @Override
    void exchange(Manifest manifest, Set<String> leaving) throws IOException {
        commit(manifest, leaving::contains, true);
    }

    private void commit(Manifest unsigned, Predicate<String> leaves, boolean succeeds) throws IOException {
        Manifest manifest = unsigned.madeBy(id);
        store.sync(staging());
        Inventory now = Inventory.of(store, path);
        Map<String, Storage.Entry> staged = now.objects(staging());
        Journal journal = journal(manifest, now, staged.keySet(), leaves, succeeds);
        try {
            // A run that takes the lock over either finds this journal, or has been noticed by the check after it.
            store.writeText(journal.path(path), Json.line(journal));
            if (!requireNonNull(lock).held()) {
                throw takenOver();
            }
        } catch (IOException | RuntimeException e) {
            attempt(() -> store.deleteAll(List.of(ObjectStorage.named(journal.path(path)))));
            throw e;
        }
        try {
            if (journal.leaving().contains(SUCCESS)) { // so that it never marks a mixture
                store.deleteAll(List.of(ObjectStorage.named(at(SUCCESS))));
            }
            publish(journal.coming(), staged);
            claim(journal, manifest);
        } catch (IOException | RuntimeException e) {
            if (!handsOff) {
                attempt(() -> settle(journal, Manifests.read(store, path).orElse(null), now));
            }
            throw e;
        }
        stage = Stage.DONE;
        handsOff = true;
        attempt(() -> {
            settle(journal, manifest, now);
            handsOff = !resumable; // a ledger stays until the run is closed
            store.deleteAll(Stream.concat(
                            work(now, name -> !resumable && name.startsWith(runFolder())).stream(),
                            Manifests.outdated(now, path, journal.number() - MANIFESTS_KEPT).stream())
                    .toList());
        });
    }

    /** Plans the commit, and fails if the folder has changed in a way that forbids it. */
    private Journal journal(
            Manifest manifest, Inventory now, Set<String> staged, Predicate<String> leaves, boolean succeeds)
            throws IOException {
        long number = Manifests.number(now, path);
        if (number != Manifests.number(listed, path)) {
            throw takenOver();
        }
        checkAbsence(now, path, mode);
        Set<String> present = now.objects(path).keySet();
        List<String> coming = new ArrayList<>();
        for (Manifest.Part part : manifest.files()) {
            if (staged.contains(part.name())) {
                if (present.contains(part.name())) {
                    throw intruded(part.name());
                }
                coming.add(part.name());
            } else if (!present.contains(part.name()) || leaves.test(part.name())) {
                throw takenOver();
            }
        }
        List<String> hidden = staged.stream()
                .filter(name -> Storage.hidden(name)
                        && !PartitionPaths.isPartition(name.split("/")[0])
                        && (succeeds || !present.contains(name)))
                .toList();
        List<String> leaving = present.stream()
                .filter(name -> !isOwn(name) && leaves.test(name) && !hidden.contains(name))
                .toList();
        return new Journal(Journal.VERSION, id, number + 1, staging, coming, leaving, hidden, succeeds);
    }

    /** The commit. If the store's answer is lost, it is asked what happened. */
    private void claim(Journal journal, Manifest manifest) throws IOException {
        try {
            if (!store.claim(Manifests.numbered(path, journal.number()), json(manifest))) {
                throw takenOver();
            }
        } catch (IOException unanswered) {
            Manifest latest;
            try {
                latest = outcome(journal);
            } catch (IOException | XferException stillAway) {
                handsOff = true;
                throw new XferException(
                        XferException.Category.OUTCOME_UNKNOWN,
                        "The store stopped answering during the commit, so " + path
                                + " has either all of the rows or none. See which with xfer inspect before you run the command again.",
                        unanswered);
            }
            if (!journal.committed(latest)) {
                throw unanswered;
            }
        }
    }

    private String runFolder() {
        return (resumable ? KEPT : id) + "/";
    }

    @Override
    public void close() {
        Storage.Lock own = lock;
        lock = null;
        if (own == null) {
            return;
        }
        if (!handsOff) {
            attempt(() -> {
                Inventory now = Inventory.of(store, path);
                if (resumable && worthKeeping(now, Storage.parent(staging()))) {
                    run.notes().leaves(Ledger.KEPT);
                } else if (!resumable || own.held()) {
                    store.deleteAll(work(now, name -> name.startsWith(runFolder())));
                }
            });
        }
        attempt(own);
    }
}
