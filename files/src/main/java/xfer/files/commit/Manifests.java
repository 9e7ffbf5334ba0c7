package xfer.files.commit;

import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import xfer.api.XferException;
import xfer.api.file.Manifest;
import xfer.api.file.Mark;
import xfer.api.file.Storage;
import xfer.api.pipeline.Checkpoint;
import xfer.files.storage.ObjectStorage;
import xfer.values.text.Json;
import xfer.values.text.Secrets;

/** Reads the manifests of every format version. A file system has one in each folder. An object store numbers them, and the highest counts. */
public final class Manifests {
    /** The text of a numbered manifest that only uses its number up, in a folder that has no manifest. */
    static final String NONE = "{}";

    private static final Pattern NAME = Pattern.compile("manifest(?:-(\\d{10}))?\\.json");

    /** What every version has. */
    public record Versioned(int version) {}

    /** The manifest that counts. Its number is 0 if it has none, and its text is null if there is no manifest. */
    record Latest(long number, String path, @Nullable String text) {}

    private Manifests() {}

    public static Optional<Manifest> read(Storage storage, String folder) throws IOException {
        Latest latest = latest(storage, folder);
        if (latest.text() == null) {
            return Optional.empty();
        }
        Manifest manifest = parse(Manifest.class, latest.path(), latest.text(), Manifest.VERSION);
        try {
            Mark mark = manifest.mark();
            return Optional.of(manifest.with(List.of()).marked(mark == null ? null : Secrets.migrated(mark)));
        } catch (NullPointerException | IllegalArgumentException e) {
            throw damaged(latest.path(), e);
        }
    }

    /** Reads a stored record that has a version. */
    static <T> T parse(Class<T> type, String path, String json, int newest) {
        try {
            int version = Json.read(Versioned.class, json).version();
            if (version > newest) {
                throw XferException.failed(
                        path + " has format version " + version + ", which a newer xfer wrote. Upgrade xfer.");
            }
            return Json.read(type, json);
        } catch (IOException | NullPointerException | IllegalArgumentException e) {
            throw damaged(path, e);
        }
    }

    private static XferException damaged(String path, Exception cause) {
        return XferException.failed(
                path + " is damaged. Restore it, or delete it and describe the files with flags.", cause);
    }

    /** A folder that was copied into a store, or out of one, keeps the manifest that it came with. */
    static Latest latest(Storage storage, String folder) throws IOException {
        String plain = Storage.child(folder, Manifest.PATH);
        Optional<String> path = storage.objectStore(folder).isEmpty() && storage.exists(plain)
                ? Optional.of(plain)
                : all(storage, folder).stream()
                        .max(Comparator.comparingLong(Manifests::number))
                        .map(Storage.Entry::path);
        if (path.isEmpty()) {
            return new Latest(0, plain, null);
        }
        String text = storage.readText(path.get());
        long number = number(ObjectStorage.named(path.get()));
        return new Latest(number, path.get(), number > 0 && text.equals(NONE) ? null : text);
    }

    private static List<Storage.Entry> all(Storage storage, String folder) throws IOException {
        String hidden = Storage.child(folder, Manifest.FOLDER);
        return storage.objectStore(folder).isPresent() || storage.exists(hidden)
                ? storage.list(hidden).stream()
                        .filter(file -> NAME.matcher(file.name()).matches())
                        .toList()
                : List.of();
    }

    private static long number(Storage.Entry manifest) {
        String digits = manifest.name().replaceAll("\\D", "");
        return digits.isEmpty() ? 0 : Long.parseLong(digits);
    }

    /** The highest number of a folder's manifests. */
    static long number(Storage storage, String folder) throws IOException {
        return all(storage, folder).stream().mapToLong(Manifests::number).max().orElse(0);
    }

    /** The manifests up to a number, and the one with none. */
    static List<Storage.Entry> outdated(Storage storage, String folder, long number) throws IOException {
        return all(storage, folder).stream()
                .filter(file -> number(file) <= Math.max(0, number))
                .toList();
    }

    static String numbered(String folder, long number) {
        return Storage.child(folder, Manifest.FOLDER + String.format(Locale.ROOT, "/manifest-%010d.json", number));
    }

    public static Checkpoint checkpoint(Storage storage, String folder) throws IOException {
        return new Checkpoint(read(storage, folder).map(Manifest::mark).orElse(null));
    }

    public static boolean exists(Storage storage, String folder) throws IOException {
        return latest(storage, folder).text() != null;
    }

    /** Whether the folder's manifest lists rows, but no mark. */
    public static boolean unmarked(Storage storage, String folder) throws IOException {
        return read(storage, folder)
                .filter(manifest -> manifest.mark() == null && manifest.rows() > 0)
                .isPresent();
    }
}
