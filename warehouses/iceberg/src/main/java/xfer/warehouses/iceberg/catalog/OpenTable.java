package xfer.warehouses.iceberg.catalog;

import java.util.Optional;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.util.LocationUtil;
import xfer.api.XferException;
import xfer.api.file.Storage;

/**
 * A table that a catalog has, or has agreed to make.
 *
 * @param staged its metadata, if it does not exist before its first commit
 */
public record OpenTable(TableIdentifier id, TableOperations operations, Optional<TableMetadata> staged) {
    private static final int NEWEST_FORMAT = 3;

    public String name() {
        return id.toString();
    }

    public StorageIO io() {
        return (StorageIO) operations.io();
    }

    /** As it was last read. */
    public TableMetadata metadata() {
        return staged.orElseGet(operations::current);
    }

    /** The library's view of it, which always plans scans itself. */
    public Table table() {
        return new BaseTable(operations, name());
    }

    /** The folder of new data files. */
    public String dataLocation() {
        TableMetadata metadata = metadata();
        return LocationUtil.stripTrailingSlash(
                metadata.property(TableProperties.WRITE_DATA_LOCATION, Storage.child(metadata.location(), "data")));
    }

    public String metadataLocation() {
        TableMetadata metadata = metadata();
        return LocationUtil.stripTrailingSlash(metadata.property(
                TableProperties.WRITE_METADATA_LOCATION, Storage.child(metadata.location(), "metadata")));
    }

    /** Fails if the table uses what xfer would misread. */
    public static void requireKnown(TableMetadata metadata, String name) {
        if (metadata.formatVersion() > NEWEST_FORMAT) {
            throw unsupported(name, "has format version " + metadata.formatVersion());
        }
        if (metadata.properties().containsKey(TableProperties.ENCRYPTION_TABLE_KEY)
                || !metadata.encryptionKeys().isEmpty()) {
            throw unsupported(name, "is encrypted by Iceberg");
        }
    }

    /** The feature completes a sentence that starts with the table. */
    public static XferException unsupported(String name, String feature) {
        return XferException.failed("Iceberg table " + name + " " + feature
                + ", which xfer does not support. Use an engine that does, or another table.");
    }
}
