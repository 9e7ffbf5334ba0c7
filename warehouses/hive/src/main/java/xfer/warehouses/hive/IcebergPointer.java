package xfer.warehouses.hive;

import static java.util.stream.Collectors.joining;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.hive.metastore.api.CheckLockRequest;
import org.apache.hadoop.hive.metastore.api.EnvironmentContext;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.LockComponent;
import org.apache.hadoop.hive.metastore.api.LockLevel;
import org.apache.hadoop.hive.metastore.api.LockRequest;
import org.apache.hadoop.hive.metastore.api.LockResponse;
import org.apache.hadoop.hive.metastore.api.LockState;
import org.apache.hadoop.hive.metastore.api.LockType;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.SerDeInfo;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore;
import org.apache.hadoop.hive.metastore.api.UnlockRequest;
import org.apache.iceberg.BaseMetastoreTableOperations;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.exceptions.BadRequestException;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.types.Type;
import org.apache.thrift.TException;
import org.apache.thrift.transport.TTransportException;
import org.jspecify.annotations.Nullable;
import xfer.api.XferException;
import xfer.values.process.Threads;

/**
 * The metastore's pointer to an Iceberg table's metadata. Iceberg's writers move it in one of two ways: under the metastore's lock or, if the table or the site says
 * that there are no locks, by a conditional change. All writers of a table have to go the same way.
 */
final class IcebergPointer extends BaseMetastoreTableOperations {
    private static final long LOCK_WAIT_MILLIS = 20_000;
    private static final long LOCK_POLL_MILLIS = 100;

    private final Metastore metastore;
    private final String database;
    private final String name;
    private final FileIO io;

    IcebergPointer(Metastore metastore, String database, String name, FileIO io) {
        this.metastore = metastore;
        this.database = database;
        this.name = name;
        this.io = io;
    }

    static boolean isIceberg(Table table) {
        return ICEBERG_TABLE_TYPE_VALUE.equalsIgnoreCase(table.getParameters().get(TABLE_TYPE_PROP));
    }

    @Override
    protected String tableName() {
        return database + "." + name;
    }

    @Override
    public FileIO io() {
        return io;
    }

    @Override
    protected void doRefresh() {
        Optional<Table> table = IcebergCatalog.call(metastore, client -> Metastore.get(client, database, name));
        if (table.isEmpty() && currentMetadataLocation() != null) {
            throw new NoSuchTableException("%s has been dropped", tableName());
        }
        if (table.isPresent() && !isIceberg(table.get())) {
            throw XferException.failed(tableName()
                    + " is a Hive table, and not Iceberg's. Use --hive-import or --hcatalog-table, or another name.");
        }
        refreshFromMetadataLocation(table.map(found -> found.getParameters().get(METADATA_LOCATION_PROP))
                .orElse(null));
    }

    @Override
    protected void doCommit(@Nullable TableMetadata base, TableMetadata metadata) {
        String location = writeNewMetadataIfRequired(base == null, metadata);
        boolean done;
        try {
            done = IcebergCatalog.call(metastore, client -> {
                        if (base == null) {
                            client.create_table(pointing(made(metadata), metadata, location));
                            return true;
                        }
                        return locks(base)
                                ? moveUnderLock(client, base, metadata, location)
                                : move(
                                        client,
                                        base,
                                        metadata,
                                        location,
                                        Map.of(
                                                "expected_parameter_key",
                                                METADATA_LOCATION_PROP,
                                                "expected_parameter_value",
                                                base.metadataFileLocation()));
                    })
                    .orElse(false);
        } catch (XferException e) {
            // Once the metastore has answered, the change can no longer land.
            throw e.getCause() instanceof TTransportException ? e : new BadRequestException(e, "%s", e.getMessage());
        }
        if (!done) {
            throw new CommitFailedException("%s has changed", tableName());
        }
    }

    private boolean locks(TableMetadata table) {
        return table.propertyAsBoolean(
                TableProperties.HIVE_LOCK_ENABLED,
                metastore.login().configuration().getBoolean("iceberg.engine.hive.lock-enabled", true));
    }

    /** The lock is held for two calls, and so needs no heartbeat. */
    private boolean moveUnderLock(
            ThriftHiveMetastore.Client client, TableMetadata base, TableMetadata metadata, String location)
            throws TException {
        LockComponent table = new LockComponent(LockType.EXCLUSIVE, LockLevel.TABLE, database);
        table.setTablename(name);
        LockResponse lock = client.lock(new LockRequest(List.of(table), Metastore.user(), "xfer"));
        long id = lock.getLockid();
        try {
            for (long waited = 0;
                    lock.getState() == LockState.WAITING && waited < LOCK_WAIT_MILLIS;
                    waited += LOCK_POLL_MILLIS) {
                Threads.sleep(LOCK_POLL_MILLIS);
                lock = client.check_lock(new CheckLockRequest(id));
            }
            return lock.getState() == LockState.ACQUIRED && move(client, base, metadata, location, Map.of());
        } finally {
            client.unlock(new UnlockRequest(id));
        }
    }

    /** Returns false if the pointer is no longer at the base. */
    private boolean move(
            ThriftHiveMetastore.Client client,
            TableMetadata base,
            TableMetadata metadata,
            String location,
            Map<String, String> condition)
            throws TException {
        Table table = Metastore.get(client, database, name);
        if (!base.metadataFileLocation().equals(table.getParameters().get(METADATA_LOCATION_PROP))) {
            return false;
        }
        table.putToParameters(PREVIOUS_METADATA_LOCATION_PROP, base.metadataFileLocation());
        EnvironmentContext settings = new EnvironmentContext(new HashMap<>(condition));
        settings.putToProperties("DO_NOT_UPDATE_STATS", "true");
        try {
            client.alter_table_with_environment_context(database, name, pointing(table, metadata, location), settings);
            return true;
        } catch (MetaException e) {
            if (String.valueOf(e.getMessage()).contains("has been modified")) {
                return false;
            }
            throw e;
        }
    }

    /** To a Hive that does not know Iceberg it is a table of no readable format. */
    private Table made(TableMetadata metadata) {
        Map<String, String> parameters =
                Map.of("DO_NOT_UPDATE_STATS", "true", TABLE_TYPE_PROP, "ICEBERG", "uuid", metadata.uuid());
        Table table = Metastore.external(database, name, metadata.location(), parameters);
        StorageDescriptor storage = table.getSd();
        storage.setInputFormat("org.apache.hadoop.mapred.FileInputFormat");
        storage.setOutputFormat("org.apache.hadoop.mapred.FileOutputFormat");
        storage.setSerdeInfo(
                new SerDeInfo(name, "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe", new HashMap<>()));
        return table;
    }

    /** What other writers have copied from the metadata is removed, since it is stale now. */
    private static Table pointing(Table table, TableMetadata metadata, String location) {
        table.getSd()
                .setCols(metadata.schema().columns().stream()
                        .map(column -> new FieldSchema(column.name(), hiveType(column.type()), column.doc()))
                        .toList());
        table.getParameters()
                .keySet()
                .removeIf(key ->
                        key.matches("current-s.*|snapshot-count|numRows|numFiles|totalSize|COLUMN_STATS_ACCURATE|"
                                + METADATA_HASH_PROP));
        table.putToParameters(METADATA_LOCATION_PROP, location);
        return table;
    }

    /** Only for catalogs that show the columns. Readers take them from the metadata. */
    private static String hiveType(Type type) {
        return switch (type.typeId()) {
            case BOOLEAN, INTEGER, FLOAT, DOUBLE, DATE, DECIMAL ->
                type.toString().replace(" ", "");
            case LONG -> "bigint";
            case TIMESTAMP, TIMESTAMP_NANO -> "timestamp";
            case BINARY, FIXED -> "binary";
            case LIST -> "array<" + hiveType(type.asListType().elementType()) + ">";
            case MAP ->
                "map<" + hiveType(type.asMapType().keyType()) + ","
                        + hiveType(type.asMapType().valueType()) + ">";
            case STRUCT ->
                type.asStructType().fields().stream()
                        .map(field -> field.name() + ":" + hiveType(field.type()))
                        .collect(joining(",", "struct<", ">"));
            default -> "string";
        };
    }
}
