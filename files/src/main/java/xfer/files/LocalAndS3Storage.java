package xfer.files;

import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import xfer.api.file.Storage;
import xfer.files.s3.S3Storage;
import xfer.files.storage.LocalStorage;
import xfer.files.storage.RoutedStorage;

/** This machine's files and S3's buckets: all that xfer reaches without Hadoop. */
public final class LocalAndS3Storage extends RoutedStorage {
    private final Storage local;
    private final Storage s3;

    /** Relative paths start at the directory. The properties are Hadoop's. */
    public LocalAndS3Storage(Path directory, Map<String, String> properties) {
        this.local = new LocalStorage(directory);
        this.s3 = new S3Storage(name -> Optional.ofNullable(properties.get(name)));
    }

    @Override
    protected Storage of(String path) {
        return S3Storage.holds(path) ? s3 : local;
    }
}
