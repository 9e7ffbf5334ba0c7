package xfer.files.commit;

import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import xfer.api.Run;
import xfer.api.XferException;
import xfer.api.file.Manifest;
import xfer.api.file.Storage;
import xfer.files.storage.FolderLock;
import xfer.files.storage.ObjectStorage;
import xfer.files.storage.Trees;
import xfer.values.text.Failures;
import xfer.values.text.Lists;

/** A hidden folder, beside a target or inside it, that holds a run's lock, its staged files, and what it takes to undo its commit. */
record WorkFolder(Storage storage, String path, String target) {
    private static final String LEFTOVER = "leftover-";

    static WorkFolder beside(Storage storage, String target) {
        return new WorkFolder(
                storage, Storage.child(Storage.parent(target), "." + Storage.name(target) + ".xfer"), target);
    }

    static WorkFolder inside(Storage storage, String target) {
        return new WorkFolder(storage, Storage.child(target, ObjectStorage.WORK), target);
    }

    Storage.Lock lock() throws IOException {
        return storage.lock(path, holder -> Target.busy(target, holder));
    }

    String staging() {
        return Storage.child(path, ObjectStorage.STAGING);
    }

    String kept() {
        return Storage.child(path, Target.KEPT);
    }

    String staged(String name) {
        return Storage.child(staging(), name);
    }

    /** Where the whole of the old target waits between the two renames of a swap. */
    String retired() {
        return Storage.child(path, "old");
    }

    /** Where old files wait while new ones take their place. */
    private String replaced() {
        return Storage.child(path, "replaced");
    }

    /** Lists the files that are being moved in. */
    private String journal() {
        return Storage.child(path, "appending");
    }

    /** Whether the target's files are being exchanged, or were when their run died. */
    boolean exchanging() throws IOException {
        return storage.exists(staged(Manifest.PATH)) && (storage.exists(journal()) || storage.exists(replaced()));
    }

    /** Moves files out of the target and staged ones in, in the order given. The manifest's rename is the commit point. */
    void exchange(List<String> leaving, List<String> coming) throws IOException {
        if (!leaving.isEmpty()) {
            storage.makeFolderLike(replaced(), target);
            for (String partition : Trees.parents(leaving)) {
                storage.makeFolders(Storage.child(replaced(), partition));
            }
            for (String name : leaving) {
                storage.rename(Storage.child(target, name), Storage.child(replaced(), name));
            }
            Trees.sync(storage, replaced(), leaving);
        }
        storage.writeText(journal() + "-draft", String.join("\n", coming));
        storage.rename(journal() + "-draft", journal());
        storage.sync(path);
        for (String name : coming) {
            storage.rename(staged(name), Storage.child(target, name));
        }
        Trees.sync(storage, target, Lists.concat(leaving, coming));
        storage.rename(staged(Manifest.PATH), Storage.child(target, Manifest.PATH));
        storage.sync(Storage.child(target, Manifest.FOLDER));
    }

    /** Takes back a commit that was cut short. Each step leaves a state from which the same steps are right again. */
    void undo() throws IOException {
        if (storage.exists(retired()) && storage.exists(staging())) {
            if (storage.exists(target) && !storage.list(target).isEmpty() && storage.exists(staged(Manifest.PATH))) {
                throw XferException.failed("A run was killed while it replaced " + target + ", whose files are in "
                        + retired() + ", and the folder has been made again since. Remove one of the two.");
            }
            if (storage.exists(staged(Manifest.PATH))) {
                storage.rename(retired(), target);
            }
        }
        if (!exchanging()) {
            return;
        }
        for (String name :
                storage.exists(journal()) ? storage.readText(journal()).lines().toList() : List.<String>of()) {
            if (name.matches("([^/]+=[^/]*/)*[^/]*[^/.][^/]*") && !storage.exists(staged(name))) {
                storage.delete(Storage.child(target, name));
            }
        }
        storage.delete(journal());
        if (storage.exists(replaced())) {
            Trees.moveInto(storage, replaced(), target);
        }
    }

    /** Removes all but the lock and what is spared. What cannot be removed is put out of the next run's way, and named. */
    void clear(Run run, Set<String> spared) throws IOException {
        for (Storage.Entry entry : storage.list(path)) {
            if (entry.name().startsWith(FolderLock.FILE) || spared.contains(entry.name())) {
                continue;
            }
            try {
                storage.delete(entry.path());
            } catch (IOException e) {
                if (!entry.name().startsWith(LEFTOVER)) {
                    storage.rename(entry.path(), Storage.child(path, LEFTOVER + UUID.randomUUID()));
                }
                run.notes().add("Some old files could not be removed from " + path + ": " + Failures.reason(e));
            }
        }
    }
}
