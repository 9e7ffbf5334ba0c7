package xfer.warehouses.iceberg.catalog;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.apache.iceberg.util.PropertyUtil;
import org.jspecify.annotations.Nullable;
import xfer.api.XferException;
import xfer.api.file.Storage;
import xfer.files.storage.ObjectStorage;

/** How a table's files on S3 are reached: by the catalog's and the user's s3 properties, or with the keys that the catalog vends for that table. */
final class StoreAccess {
    private static final String KEY = "s3.access-key-id";
    private static final String EXPIRY = "s3.session-token-expires-at-ms";

    /** Vended keys are renewed this long before they expire, or after this long if the catalog does not say when they do. */
    private static final long MARGIN_MILLIS = 300_000;

    /** Iceberg's properties, and the settings of xfer's storage that they stand for. */
    private static final Map<String, String> SETTINGS = Map.of(
            KEY,
            "access.key",
            "s3.secret-access-key",
            "secret.key",
            "s3.session-token",
            "session.token",
            "s3.endpoint",
            "endpoint",
            "s3.path-style-access",
            "path.style.access",
            "s3.region",
            "endpoint.region",
            "client.region",
            "endpoint.region",
            "s3.sse.key",
            "encryption.key",
            "s3.write.storage-class",
            "create.storage.class");

    private static final Map<String, String> ENCRYPTION =
            Map.of("s3", "AES256", "kms", "SSE-KMS", "dsse-kms", "DSSE-KMS", "custom", "SSE-C");

    private final Storage storage;
    private final Map<String, String> usersProperties;

    /** One supplier for equal settings, so that the tables of a catalog share a client. */
    private final Map<Map<String, String>, Supplier<Map<String, String>>> shared;

    private final Set<String> granted = ConcurrentHashMap.newKeySet();
    private List<String> folders = List.of();
    private @Nullable Supplier<StorageIO> reload;

    StoreAccess(
            Storage storage,
            Map<String, String> usersProperties,
            Map<Map<String, String>, Supplier<Map<String, String>>> shared) {
        this.storage = storage;
        this.usersProperties = usersProperties;
        this.shared = shared;
    }

    /** Names the folders that the table's keys are for, and the way to get new keys. */
    void ofTable(List<String> own, Supplier<StorageIO> again) {
        folders = own;
        reload = again;
    }

    synchronized void grant(StorageIO io, String path) {
        Map<String, String> properties = properties(io, path);
        boolean vended = properties.containsKey(KEY) && !Objects.equals(properties.get(KEY), usersProperties.get(KEY));
        String folder = !vended
                ? ObjectStorage.root(path)
                : folders.stream()
                        .filter(own -> within(path, Storage.child(own, "")))
                        .findFirst()
                        .orElse(Storage.parent(path));
        if (!properties.containsKey(KEY) && Boolean.parseBoolean(properties.get("s3.remote-signing-enabled"))) {
            throw XferException.failed(
                    "The catalog wants to sign each call to S3, which xfer does not ask it to. Have it vend credentials, or give keys with --iceberg-property.");
        }
        if (granted.add(folder)) {
            Map<String, String> settings = settings(properties);
            if (!settings.isEmpty()) {
                storage.grant(
                        folder,
                        vended ? new Renewing(properties, path) : shared.computeIfAbsent(settings, same -> () -> same));
            }
        }
    }

    /** The properties of the FileIO, overridden by those of the vended credential that has the longest prefix of the path. */
    private static Map<String, String> properties(StorageIO io, String path) {
        Map<String, String> all = new HashMap<>(io.properties());
        io.credentials().stream()
                .filter(vended -> within(path, vended.prefix()))
                .max(Comparator.comparingInt(vended -> vended.prefix().length()))
                .ifPresent(vended -> all.putAll(vended.config()));
        return all;
    }

    private static boolean within(String path, String prefix) {
        return Storage.child(path, "").replaceFirst("^s3[an]", "s3").startsWith(prefix.replaceFirst("^s3[an]", "s3"));
    }

    private static Map<String, String> settings(Map<String, String> properties) {
        Map<String, String> settings = new HashMap<>();
        SETTINGS.forEach((property, setting) ->
                Optional.ofNullable(properties.get(property)).ifPresent(value -> settings.put(setting, value)));
        Optional.ofNullable(properties.get("s3.sse.type"))
                .filter(type -> !type.equalsIgnoreCase("none"))
                .ifPresent(type -> settings.put(
                        "encryption.algorithm", ENCRYPTION.getOrDefault(type.toLowerCase(Locale.ROOT), type)));
        if (settings.containsKey("access.key") != settings.containsKey("secret.key")) {
            throw XferException.usage("s3.access-key-id and s3.secret-access-key go together.");
        }
        return settings;
    }

    /** Vended keys. They last about an hour, which a run may outlast. */
    private final class Renewing implements Supplier<Map<String, String>> {
        private final String path;
        private Map<String, String> settings = Map.of();
        private long due;

        Renewing(Map<String, String> properties, String path) {
            this.path = path;
            take(properties);
        }

        private void take(Map<String, String> properties) {
            long now = System.currentTimeMillis();
            long left = PropertyUtil.propertyAsLong(properties, EXPIRY, now + 2 * MARGIN_MILLIS) - now;
            settings = settings(properties);
            due = now + Math.max(1000, Math.max(left - MARGIN_MILLIS, left / 2));
        }

        @Override
        public synchronized Map<String, String> get() {
            if (System.currentTimeMillis() >= due && reload != null) {
                try {
                    take(properties(reload.get(), path));
                } catch (RuntimeException catalogIsAway) {
                    due = System.currentTimeMillis() + MARGIN_MILLIS / 10; // the old keys may do until then
                }
            }
            return settings;
        }
    }
}
