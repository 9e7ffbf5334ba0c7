package xfer.files.storage;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import xfer.api.file.ObjectStore;
import xfer.api.file.Storage;
import xfer.values.process.Threads;

/** Work on whole trees of folders. */
public final class Trees {

    private Trees() {}

    /** Moves all that one folder holds into another. Subfolders that both have are joined. */
    public static void moveInto(Storage storage, String from, String to) throws IOException {
        for (Storage.Entry entry : storage.list(from)) {
            String target = Storage.child(to, entry.name());
            if (entry.folder() && (storage.objectStore(to).isPresent() || storage.exists(target))) {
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
        Threads.each(
                "xfer-sync", Threads.WAITING, parents(names), parent -> storage.sync(Storage.child(folder, parent)));
        storage.sync(folder);
    }

    /** The files below a folder, at any depth. */
    public static List<Storage.Entry> files(Storage storage, String folder) throws IOException {
        Optional<ObjectStore> store = storage.objectStore(folder);
        if (store.isPresent()) {
            return store.get().objects(folder);
        }
        List<Storage.Entry> files = new ArrayList<>();
        for (Storage.Entry entry : storage.exists(folder) ? storage.list(folder) : List.<Storage.Entry>of()) {
            files.addAll(entry.folder() ? files(storage, entry.path()) : List.of(entry));
        }
        return files;
    }

    /** Renames a file or a folder, and makes the folder that it goes to. */
    public static void move(Storage storage, String from, String to) throws IOException {
        storage.makeFolders(Storage.parent(to));
        storage.rename(from, to);
    }

    /** Deletes files that are all on one file system, or in one store. */
    public static void delete(Storage storage, List<Storage.Entry> files) throws IOException {
        Optional<ObjectStore> store = files.stream().findFirst().flatMap(file -> storage.objectStore(file.path()));
        if (store.isPresent()) {
            store.get().deleteAll(files);
            return;
        }
        for (Storage.Entry file : files) {
            storage.delete(file.path());
        }
    }

    /** Deletes those of the files below a folder that pass the test. */
    public static void deleteIf(Storage storage, String folder, Predicate<Storage.Entry> test) throws IOException {
        delete(storage, files(storage, folder).stream().filter(test).toList());
    }
}
