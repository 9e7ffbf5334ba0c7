package xfer.files.commit;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import xfer.api.XferException;
import xfer.api.file.Manifest;
import xfer.api.file.Mark;
import xfer.api.file.Storage;
import xfer.api.pipeline.Checkpoint;
import xfer.values.text.Json;
import xfer.values.text.Secrets;

/** Reads the manifests of every format version. */
public final class Manifests {
    /** What every version has. */
    public record Versioned(int version) {}

    private Manifests() {}

    public static Optional<Manifest> read(Storage storage, String folder) throws IOException {
        String path = Storage.child(folder, Manifest.PATH);
        if (!storage.exists(path)) {
            return Optional.empty();
        }
        String json = storage.readText(path);
        try {
            int version = Json.read(Versioned.class, json).version();
            if (version > Manifest.VERSION) {
                throw XferException.failed(
                        path + " has format version " + version + ", which a newer xfer wrote. Upgrade xfer.");
            }
            Manifest manifest = Json.read(Manifest.class, json);
            Mark mark = manifest.mark();
            return Optional.of(manifest.with(List.of()).marked(mark == null ? null : Secrets.migrated(mark)));
        } catch (IOException | NullPointerException | IllegalArgumentException e) {
            throw XferException.failed(
                    path + " is damaged. Restore it, or delete it and describe the files with flags.", e);
        }
    }

    public static Checkpoint checkpoint(Storage storage, String folder) throws IOException {
        return new Checkpoint(read(storage, folder).map(Manifest::mark).orElse(null));
    }

    /** Whether the folder's manifest lists rows, but no mark. */
    public static boolean unmarked(Storage storage, String folder) throws IOException {
        return read(storage, folder)
                .filter(manifest -> manifest.mark() == null && manifest.rows() > 0)
                .isPresent();
    }
}
