package xfer.files.read;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import xfer.api.XferException;
import xfer.api.file.FolderChecks;
import xfer.api.file.Manifest;
import xfer.api.file.Storage;
import xfer.api.pipeline.Context;
import xfer.files.commit.Folder;
import xfer.files.commit.Target;
import xfer.files.partitions.PartitionPaths;
import xfer.files.storage.Inventory;

/**
 * The files that some paths and globs stand for, each once, with what the nearest manifest says of it.
 *
 * @param base the deepest folder that holds all that was named. Partitions below it are columns of the source
 * @param folders those that were named, and can have a mark of success
 * @param manifests each narrowed to the files that were asked for
 */
record Listing(String base, List<String> folders, List<Found> files, List<Manifest> manifests) {
    /** A file, with its folder's manifest if that lists it. */
    record Found(Storage.Entry file, @Nullable Manifest manifest, Manifest.@Nullable Part part) {}

    private static final int MAX_LISTINGS = 10;

    static final Listing NONE = new Listing("", List.of(), List.of(), List.of());

    /** A commit to an object store may overlap a listing. So one that differs from its manifests is taken again, until it stays the same. */
    static Listing of(Context context, String flag, List<String> named) throws IOException {
        Lister lister = list(context.storage(), flag, named);
        List<Folder> folders = lister.folders();
        for (int listings = 1; listings < MAX_LISTINGS && !settled(context.storage(), folders); listings++) {
            List<Folder> before = folders;
            lister = list(context.storage(), flag, named);
            folders = lister.folders();
            if (folders.equals(before)) {
                break;
            }
        }
        return lister.describe(folders, context.checks());
    }

    private static boolean settled(Storage storage, List<Folder> folders) {
        return folders.stream()
                .allMatch(folder -> storage.objectStore(folder.path()).isEmpty() || folder.asListed());
    }

    private static Lister list(Storage storage, String flag, List<String> named) throws IOException {
        Lister lister = new Lister(storage);

        for (String each : named) {
            String path = storage.resolve(each);
            Optional<Storage.Entry> exact = storage.find(path);
            boolean glob = exact.isEmpty() && !Globs.base(path).equals(path);
            List<Storage.Entry> tops =
                    glob ? Globs.matches(storage, path) : exact.stream().toList();
            // In an object store the work of a run that has not committed makes no folder.
            if (tops.isEmpty() || (!glob && tops.get(0).folder() && !Target.exists(lister.storage.take(path), path))) {
                throw XferException.failed(
                        path + (glob ? " matches nothing" : " does not exist") + ". Check " + flag + ".");
            }
            for (Storage.Entry top : tops) {
                lister.add(top);
            }
            String own = glob ? Globs.base(path) : tops.get(0).folder() ? path : Storage.parent(path);
            lister.base = lister.base == null ? own : common(lister.base, own);
        }
        return lister;
    }

    private static String common(String one, String other) {
        String folder = one;
        while (!Storage.child(other, "").startsWith(Storage.child(folder, ""))
                && !Storage.parent(folder).equals(folder)) {
            folder = Storage.parent(folder);
        }
        return folder;
    }

    /** The manifest that describes the files' columns: the only one, or the first of several that agree, which has no mark for all. */
    Optional<Manifest> manifest() {
        List<Manifest> telling = manifests.stream()
                .filter(own -> !own.columns().isEmpty()
                        && (files.isEmpty() || !own.files().isEmpty()))
                .toList();
        return telling.stream()
                .findFirst()
                .filter(first ->
                        telling.stream().allMatch(other -> other.columns().equals(first.columns())))
                .map(first -> manifests.size() == 1 ? first : first.marked(null));
    }

    Listing only(Set<String> paths) {
        return new Listing(
                base,
                folders,
                files.stream()
                        .filter(each -> paths.contains(each.file().path()))
                        .toList(),
                manifests);
    }

    /** Lists all files before it reads any manifest, so that a commit in between is noticed. */
    private static final class Lister {
        private final Inventory storage;
        private final Map<String, Storage.Entry> files = new LinkedHashMap<>();
        private final Set<String> named = new LinkedHashSet<>();

        /** The folders that are read whole, so that a file that is missing from one is an error. */
        private final Set<String> whole = new LinkedHashSet<>();

        private final Map<String, String> roots = new HashMap<>();

        private @Nullable String base;

        Lister(Storage storage) {
            this.storage = new Inventory(storage);
        }

        void add(Storage.Entry top) throws IOException {
            if (top.folder()) {
                storage.take(top.path());
                named.add(top.path());
                whole.add(top.path());
            }
            for (Storage.Entry file : top.folder() ? Folder.walk(storage, top.path(), whole::add) : List.of(top)) {
                if (file.folder()) {
                    throw XferException.failed(Storage.parent(file.path()) + " holds the folder " + file.name()
                            + ", which is no partition. Name each folder by itself or by a glob, or move it away.");
                }
                files.putIfAbsent(file.path(), file);
            }
        }

        /** The folder whose manifest would list this one's files: itself, or the table that it is a partition of. */
        private String root(String folder) throws IOException {
            String root = roots.get(folder);
            if (root == null) {
                boolean top = !PartitionPaths.isPartition(Storage.name(folder))
                        || storage.exists(Storage.child(folder, Manifest.FOLDER));
                root = top ? folder : root(Storage.parent(folder));
                roots.put(folder, root);
            }
            return root;
        }

        /** The files by the folders whose manifests would list them. */
        List<Folder> folders() throws IOException {
            Map<String, List<Storage.Entry>> byRoot = new LinkedHashMap<>();
            for (String folder : whole) {
                byRoot.putIfAbsent(root(folder), new ArrayList<>());
            }
            for (Storage.Entry file : files.values()) {
                byRoot.computeIfAbsent(root(Storage.parent(file.path())), first -> new ArrayList<>())
                        .add(file);
            }
            List<Folder> folders = new ArrayList<>();
            for (Map.Entry<String, List<Storage.Entry>> root : byRoot.entrySet()) {
                folders.add(narrowed(Folder.of(storage, root.getKey(), root.getValue())));
            }
            return folders;
        }

        Listing describe(List<Folder> folders, FolderChecks checks) {
            Map<String, Found> found = new HashMap<>();
            List<Manifest> manifests = new ArrayList<>();
            for (Folder folder : folders) {
                folder.files().forEach(file -> found.put(file.path(), new Found(file, null, null)));
                Manifest manifest = folder.checked(checks).manifest();
                if (manifest != null) {
                    manifests.add(manifest);
                    for (Manifest.Part part : manifest.files()) {
                        String path = Storage.child(folder.path(), part.name());
                        found.put(path, new Found(requireNonNull(files.get(path)), manifest, part));
                    }
                }
            }
            return new Listing(
                    requireNonNull(base),
                    List.copyOf(named),
                    files.keySet().stream()
                            .flatMap(path -> Stream.ofNullable(found.get(path)))
                            .toList(),
                    manifests);
        }

        /** Leaves out of the manifest what was not asked for. A mark holds only for all of a folder. */
        private Folder narrowed(Folder folder) {
            Manifest manifest = folder.manifest();
            if (manifest == null || whole.contains(folder.path())) {
                return folder;
            }
            List<Manifest.Part> asked = manifest.files().stream()
                    .filter(part -> asked(Storage.child(folder.path(), part.name()), folder.path()))
                    .toList();
            return new Folder(
                    folder.path(),
                    folder.files(),
                    asked.isEmpty() ? null : manifest.listing(asked).marked(null));
        }

        private boolean asked(String path, String root) {
            return files.containsKey(path)
                    || whole.contains(path)
                    || (path.length() > root.length() && asked(Storage.parent(path), root));
        }
    }
}
