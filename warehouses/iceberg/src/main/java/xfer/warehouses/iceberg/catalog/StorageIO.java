package xfer.warehouses.iceberg.catalog;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.StorageCredential;
import org.apache.iceberg.io.SupportsStorageCredentials;
import xfer.api.XferException;
import xfer.api.file.Storage;
import xfer.files.s3.S3Storage;
import xfer.files.storage.LocalStorage;
import xfer.files.storage.ObjectStorage;
import xfer.files.storage.Trees;
import xfer.values.text.Failures;

/** xfer's storage, as Iceberg's library reads and writes its files. */
@SuppressWarnings("serial") // the interface is serializable for engines that send it to their tasks
public final class StorageIO implements FileIO, SupportsStorageCredentials {
    private final Storage storage;
    private final Map<String, String> properties;
    private final StoreAccess access;
    private final List<String> written = new CopyOnWriteArrayList<>();
    private List<StorageCredential> credentials = List.of();

    /** A failure of the storage. It is of this class since the library tries again for over a minute after any other, which the storage has done already. */
    public static final class Failed extends NotFoundException {
        Failed(Exception cause) {
            super(Failures.of(cause), "%s", Failures.reason(cause));
        }
    }

    StorageIO(Storage storage, Map<String, String> properties, StoreAccess access) {
        this.storage = storage;
        this.properties = properties;
        this.access = access;
    }

    StoreAccess access() {
        return access;
    }

    /** The path of a location that a table names. From then on the storage reaches it as the catalog has said. */
    public String path(String location) throws IOException {
        String path;
        try {
            path = storage.resolve(location);
        } catch (XferException e) {
            boolean foreign = !S3Storage.holds(location)
                    && LocalStorage.scheme(location)
                            .filter(scheme -> !scheme.equals("file"))
                            .isPresent();
            throw foreign ? e.retrying(XferException.Retry.WITH_CLUSTER_FILES) : e;
        }
        if (S3Storage.holds(path)) {
            // Other programs take a doubled slash for a part of the key, which resolving has removed.
            path = S3Storage.holds(location) ? location : path;
            access.grant(this, path);
        }
        return path;
    }

    /** The locations of all that was written through it. */
    public List<String> written() {
        return written;
    }

    static <T> T call(Callable<T> work) {
        try {
            return work.call();
        } catch (Exception e) {
            throw new Failed(e);
        }
    }

    @Override
    public InputFile newInputFile(String location) {
        return new MetadataInput(this, storage, location, OptionalLong.empty());
    }

    @Override
    public InputFile newInputFile(String location, long length) {
        return new MetadataInput(this, storage, location, OptionalLong.of(length));
    }

    @Override
    public OutputFile newOutputFile(String location) {
        return new MetadataOutput(this, storage, location);
    }

    @Override
    public void deleteFile(String location) {
        call(() -> {
            Trees.delete(storage, List.of(ObjectStorage.named(path(location))));
            return true;
        });
    }

    @Override
    public Map<String, String> properties() {
        return properties;
    }

    @Override
    public void setCredentials(List<StorageCredential> vended) {
        credentials = vended;
    }

    @Override
    public List<StorageCredential> credentials() {
        return credentials;
    }
}
