package xfer.files.s3;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import xfer.api.XferException;
import xfer.api.file.Storage;
import xfer.values.text.Json;

/** The folders that are reached with settings of their own, such as the keys that a catalog hands out for one table. */
final class Grants {
    /** The property in which they travel to another machine. */
    static final String PROPERTY = "xfer.s3.grants";

    /** The settings have their names after "fs.s3a.". */
    record Grant(String folder, Supplier<Map<String, String>> settings) {}

    private final Map<String, Grant> byFolder = new ConcurrentHashMap<>();

    /** Starts with those that another machine has sent, if any. */
    Grants(Optional<String> sent) {
        try {
            for (Map.Entry<String, Object> grant :
                    Json.readMap(sent.orElse("{}")).entrySet()) {
                Map<String, String> settings = new HashMap<>();
                ((Map<?, ?>) grant.getValue())
                        .forEach((name, value) -> settings.put(name.toString(), value.toString()));
                add(grant.getKey(), () -> settings);
            }
        } catch (IOException e) {
            throw XferException.usage(PROPERTY + " is for xfer's own use. Do not set it.");
        }
    }

    void add(String folder, Supplier<Map<String, String>> settings) {
        byFolder.put(key(folder), new Grant(folder, settings));
    }

    /** The grant of the nearest folder that holds the path. */
    Optional<Grant> of(String path) {
        String key = byFolder.isEmpty() ? "" : key(path);
        for (int slash = key.lastIndexOf('/'); slash > 0; slash = key.lastIndexOf('/', slash - 1)) {
            Grant grant = byFolder.get(key.substring(0, slash + 1));
            if (grant != null) {
                return Optional.of(grant);
            }
        }
        return Optional.empty();
    }

    /** The same for s3: and s3a:. */
    private static String key(String path) {
        return Storage.child(path.substring(path.indexOf("://") + "://".length()), "");
    }

    List<Grant> all() {
        return List.copyOf(byFolder.values());
    }
}
