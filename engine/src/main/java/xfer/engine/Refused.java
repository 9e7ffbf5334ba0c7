package xfer.engine;

import static java.util.Objects.requireNonNullElse;

import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import xfer.core.Plugins;
import xfer.core.XferException;
import xfer.core.file.Folder;
import xfer.core.file.Manifest;
import xfer.core.file.Storage;
import xfer.core.file.Target;
import xfer.core.load.ReadOptions;
import xfer.core.load.RejectFolder;
import xfer.core.load.Rejects;

/** The folder of an export's refused records. Each run appends its own, all at once. */
final class Refused implements Closeable {
    private final Plugins plugins;
    private final Storage storage;
    private final ExportRequest request;
    private final @Nullable String path;
    private final @Nullable Target target;
    private @Nullable RejectFolder folder;

    Refused(Engine engine, ExportRequest request, String source) throws IOException {
        this.plugins = engine.plugins();
        this.storage = engine.storage();
        this.request = request;
        this.path = request.rejecting().folder() == null
                ? null
                : storage.resolve(request.rejecting().folder());
        if (path != null
                && (path.equals(source)
                        || (Storage.parent(path).equals(source) && !Storage.hidden(Storage.name(path))))) {
            throw XferException.usage("--reject-dir is the folder being exported, or inside it. Name another.");
        }
        this.target = path == null ? null : Target.open(storage, path, Target.Mode.APPEND, engine.run());
    }

    Rejects rejects(ReadOptions options) throws IOException {
        if (target == null || path == null) {
            return Rejects.NONE;
        }
        folder = new RejectFolder(
                plugins,
                storage,
                target.staging(),
                Target.nextPart(Folder.read(storage, path)),
                request.rejecting().limit(),
                options);
        return folder;
    }

    /** Comes before the database's commit, so that no record is ever in neither place. Returns the path if anything was set aside. */
    @Nullable
    String commit() throws IOException {
        List<Manifest.Part> parts = folder == null ? List.of() : folder.finish();
        if (parts.isEmpty() || target == null || path == null) {
            return null;
        }
        target.commit(new Manifest(
                        Manifest.VERSION,
                        "records refused by " + requireNonNullElse(request.table(), request.call()),
                        List.of(),
                        List.of(),
                        parts,
                        null)
                .with(Folder.read(storage, path).parts()));
        return path;
    }

    @Override
    public void close() throws IOException {
        try (target) {
            if (folder != null) {
                folder.close();
            }
        }
    }
}
