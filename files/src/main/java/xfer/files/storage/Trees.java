package xfer.files.storage;

import java.io.IOException;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import xfer.api.file.Storage;
import xfer.values.process.Threads;

/** Work on whole trees of folders. */
public final class Trees {
    private static final int SYNCS_AT_ONCE = 16;

    private Trees() {}

    /** Moves all that one folder holds into another. Subfolders that both have are joined. */
    public static void moveInto(Storage storage, String from, String to) throws IOException {
        for (Storage.Entry entry : storage.list(from)) {
            String target = Storage.child(to, entry.name());
            if (entry.folder() && storage.exists(target)) {
                moveInto(storage, entry.path(), target);
            } else {
                storage.rename(entry.path(), target);
            }
        }
    }

    /** The subfolders that lead to some relative paths, each before those that hold it. */
    public static List<String> parents(Collection<String> names) {
        Set<String> parents = new TreeSet<>(Comparator.reverseOrder());
        for (String name : names) {
            for (int slash = name.indexOf('/'); slash > 0; slash = name.indexOf('/', slash + 1)) {
                parents.add(name.substring(0, slash));
            }
        }
        return List.copyOf(parents);
    }

    /** Puts on disk the lists of names of a folder, and of the subfolders that lead to some paths in it. */
    public static void sync(Storage storage, String folder, Collection<String> names) throws IOException {
        Threads.all(
                "xfer-sync",
                SYNCS_AT_ONCE,
                parents(names).stream()
                        .<Callable<Boolean>>map(parent -> () -> {
                            storage.sync(Storage.child(folder, parent));
                            return true;
                        })
                        .toList());
        storage.sync(folder);
    }
}
