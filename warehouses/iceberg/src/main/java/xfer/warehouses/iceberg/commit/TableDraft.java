package xfer.warehouses.iceberg.commit;

import java.util.Map;
import java.util.function.Consumer;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.LocationProviders;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.io.LocationProvider;
import xfer.api.file.Storage;
import xfer.warehouses.iceberg.catalog.OpenTable;
import xfer.warehouses.iceberg.catalog.StorageIO;

/**
 * A table's next metadata. The library's updates commit to this and not to the catalog, so it never tries a commit again or cleans up after one:
 * neither is safe until xfer has looked at the outcome.
 */
public final class TableDraft implements TableOperations {
    private final OpenTable table;
    private final RunFiles files;
    private final TableMetadata base;
    private TableMetadata metadata;

    TableDraft(OpenTable table, TableMetadata base, RunFiles files) {
        this.table = table;
        this.base = base;
        this.metadata = base;
        this.files = files;
    }

    /** The metadata after a change, which must not write files. */
    public static TableMetadata changed(OpenTable table, TableMetadata base, Consumer<Table> change) {
        TableDraft draft = new TableDraft(table, base, new RunFiles(table, ""));
        change.accept(draft.table());
        return draft.metadata;
    }

    /** Takes back all changes so far. */
    public void reset() {
        metadata = base;
    }

    public Table table() {
        return new BaseTable(this, table.name());
    }

    @Override
    public TableMetadata current() {
        return metadata;
    }

    @Override
    public TableMetadata refresh() {
        return metadata;
    }

    @Override
    public void commit(TableMetadata previous, TableMetadata next) {
        metadata = next;
    }

    @Override
    public StorageIO io() {
        return table.io();
    }

    @Override
    public String metadataFileLocation(String name) {
        return Storage.child(table.metadataLocation(), files.prefix() + name);
    }

    @Override
    public LocationProvider locationProvider() {
        return LocationProviders.locationsFor(
                metadata.location(), Map.of(TableProperties.WRITE_DATA_LOCATION, files.dataLocation()));
    }
}
