package xfer.files.storage;

import static java.util.stream.Collectors.toMap;

import java.io.IOException;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import xfer.api.file.ObjectStore;
import xfer.api.file.Storage;

/** A storage that answers questions about some folders of an object store from one listing of each, as they were then. */
public final class Inventory extends RoutedStorage {
    private final Storage storage;
    private final Map<String, Map<String, Entry>> taken = new HashMap<>();
    private final Map<String, SortedMap<String, Entry>> children = new HashMap<>();
    private final Map<String, String> texts = new ConcurrentHashMap<>();

    public Inventory(Storage storage) {
        this.storage = storage;
    }

    /** A storage that has taken stock of the folder. */
    public static Inventory of(Storage storage, String folder) throws IOException {
        return storage instanceof Inventory own && own.covers(folder) ? own : new Inventory(storage).take(folder);
    }

    /** Lists the folder, at any depth. A file system is quick enough to be asked each time. */
    public Inventory take(String folder) throws IOException {
        Optional<ObjectStore> store = storage.objectStore(folder);
        if (store.isPresent() && !covers(folder)) {
            Map<String, Entry> objects = new TreeMap<>();
            taken.put(folder, objects);
            for (Entry object : store.get().objects(folder)) {
                objects.put(object.path().substring(Storage.child(folder, "").length()), object);
                Entry entry = object;
                while (entry.path().length() > folder.length()) {
                    String parent = Storage.parent(entry.path());
                    children.computeIfAbsent(parent, first -> new TreeMap<>())
                            .putIfAbsent(entry.name() + (entry.folder() ? "\0" : ""), entry);
                    entry = new Entry(parent, true, 0, 0);
                }
            }
        }
        return this;
    }

    /** The objects of a folder that was taken, or is in one that was, by their paths from there on. */
    public Map<String, Entry> objects(String folder) {
        Map<String, Entry> own = taken.get(folder);
        if (own != null) {
            return Collections.unmodifiableMap(own);
        }
        String prefix = Storage.name(folder) + "/";
        return objects(Storage.parent(folder)).entrySet().stream()
                .filter(object -> object.getKey().startsWith(prefix))
                .collect(toMap(object -> object.getKey().substring(prefix.length()), Map.Entry::getValue));
    }

    private boolean covers(String path) {
        return !taken.isEmpty()
                && (taken.containsKey(path)
                        || (Storage.parent(path).length() < path.length() && covers(Storage.parent(path))));
    }

    @Override
    protected Storage of(String path) {
        return storage;
    }

    @Override
    public Optional<Entry> find(String path) throws IOException {
        if (!covers(path)) {
            return storage.find(path);
        }
        return children.containsKey(path)
                ? Optional.of(new Entry(path, true, 0, 0))
                : Optional.ofNullable(children.get(Storage.parent(path)))
                        .map(siblings -> siblings.get(Storage.name(path)));
    }

    @Override
    public List<Entry> list(String folder) throws IOException {
        return covers(folder)
                ? List.copyOf(children.getOrDefault(folder, Collections.emptySortedMap())
                        .values())
                : storage.list(folder);
    }

    @Override
    public String readText(String path) throws IOException {
        String text = texts.get(path);
        if (text == null) {
            text = storage.readText(path);
            if (covers(path)) {
                texts.put(path, text);
            }
        }
        return text;
    }
}
