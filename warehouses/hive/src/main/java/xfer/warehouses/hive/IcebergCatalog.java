package xfer.warehouses.hive;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.BaseMetastoreCatalog;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.io.FileIO;
import xfer.api.XferException;
import xfer.api.file.Storage;

/** Hive's metastore as a catalog of Iceberg tables. Iceberg's own needs all of Hive's libraries, where this needs the few calls that xfer makes anyway. */
final class IcebergCatalog extends BaseMetastoreCatalog implements SupportsNamespaces {
    private final Metastore metastore;
    private final Map<String, String> properties;
    private final FileIO io;

    IcebergCatalog(Metastore metastore, Map<String, String> properties, FileIO io) {
        this.metastore = metastore;
        this.properties = properties;
        this.io = io;
    }

    static <T> Optional<T> call(Metastore metastore, Metastore.Call<T> call) {
        try {
            return metastore.call(call);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String database(Namespace namespace) {
        if (namespace.length() != 1) {
            throw XferException.usage(
                    "In Hive's metastore a namespace is one database, and cannot be " + namespace + ".");
        }
        return namespace.level(0);
    }

    @Override
    public String name() {
        return "hive";
    }

    @Override
    protected Map<String, String> properties() {
        return properties;
    }

    @Override
    protected TableOperations newTableOps(TableIdentifier table) {
        return new IcebergPointer(metastore, database(table.namespace()), table.name(), io);
    }

    @Override
    protected String defaultWarehouseLocation(TableIdentifier table) {
        return Storage.child(
                call(
                                metastore,
                                client -> client.get_database(database(table.namespace()))
                                        .getLocationUri())
                        .orElseThrow(),
                table.name().toLowerCase(Locale.ROOT));
    }

    @Override
    public List<TableIdentifier> listTables(Namespace namespace) {
        String database = database(namespace);
        return call(metastore, client -> {
                    List<TableIdentifier> tables = new ArrayList<>();
                    for (String name : client.get_all_tables(database)) {
                        if (IcebergPointer.isIceberg(Metastore.get(client, database, name))) {
                            tables.add(TableIdentifier.of(namespace, name));
                        }
                    }
                    return tables;
                })
                .orElse(List.of());
    }

    @Override
    public boolean namespaceExists(Namespace namespace) {
        return call(metastore, client -> client.get_database(database(namespace)))
                .isPresent();
    }

    @Override
    public void createNamespace(Namespace namespace, Map<String, String> metadata) {
        try {
            metastore.database(database(namespace));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static UnsupportedOperationException unused() {
        return new UnsupportedOperationException("xfer only makes, reads and loads tables");
    }

    @Override
    public boolean dropTable(TableIdentifier table, boolean purge) {
        throw unused();
    }

    @Override
    public void renameTable(TableIdentifier from, TableIdentifier to) {
        throw unused();
    }

    @Override
    public List<Namespace> listNamespaces(Namespace namespace) {
        throw unused();
    }

    @Override
    public Map<String, String> loadNamespaceMetadata(Namespace namespace) {
        throw unused();
    }

    @Override
    public boolean dropNamespace(Namespace namespace) {
        throw unused();
    }

    @Override
    public boolean setProperties(Namespace namespace, Map<String, String> changed) {
        throw unused();
    }

    @Override
    public boolean removeProperties(Namespace namespace, Set<String> names) {
        throw unused();
    }
}
