package xfer.warehouses.iceberg.catalog;

import java.io.Closeable;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.BaseTransaction;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.jdbc.UncheckedSQLException;
import xfer.api.XferException;
import xfer.values.text.Names;

/** A catalog that a run is connected to. Safe on any thread. */
public final class OpenCatalog implements Closeable {
    /** The library's catalog, which also has namespaces, and what ends its connections. */
    public record Client(Catalog catalog, Closeable connections) {}

    private final Client client;
    private final Catalog catalog;
    private final Refusals refusals;
    private final Set<Namespace> known = new HashSet<>();

    OpenCatalog(Client client, Refusals refusals) {
        this.client = client;
        this.catalog = client.catalog();
        this.refusals = refusals;
    }

    public Refusals refusals() {
        return refusals;
    }

    public Optional<OpenTable> load(TableIdentifier id) {
        Table table;
        try {
            table = catalog.loadTable(id);
        } catch (NoSuchTableException | NoSuchNamespaceException none) {
            return Optional.empty();
        }
        if (table.getClass() != BaseTable.class) {
            throw OpenTable.unsupported(
                    id.toString(),
                    table instanceof BaseTable
                            ? "has its scans planned by its catalog"
                            : "is a view of another's metadata");
        }
        return Optional.of(checked(
                new OpenTable(id, ((BaseTable) table).operations(), Optional.empty()),
                () -> catalog.loadTable(id).io()));
    }

    /** Like {@link #load}, for a table that has to be there. */
    public OpenTable existing(TableIdentifier id) {
        return load(id).orElseThrow(() -> XferException.failed("The catalog at " + refusals.catalog() + " has no table "
                + id + "." + Names.suggestion(id.name(), tables(id.namespace()))));
    }

    /** Has the catalog agree to a table that it makes only with its first commit. It chooses the location unless one is named. */
    public OpenTable stage(
            TableIdentifier id, TableMetadata wish, Optional<String> named, Map<String, String> properties) {
        makeNamespace(id.namespace());
        Function<Optional<String>, BaseTransaction> staging =
                location -> (BaseTransaction) catalog.buildTable(id, wish.schema())
                        .withPartitionSpec(wish.spec())
                        .withLocation(location.orElse(null))
                        .withProperties(properties)
                        .createTransaction();
        BaseTransaction staged = staging.apply(named);
        TableMetadata metadata = staged.currentMetadata();
        return checked(
                new OpenTable(id, staged.underlyingOps(), Optional.of(metadata)),
                () -> catalog.tableExists(id)
                        ? catalog.loadTable(id).io()
                        : staging.apply(Optional.of(metadata.location()))
                                .underlyingOps()
                                .io());
    }

    private static OpenTable checked(OpenTable table, Supplier<FileIO> again) {
        OpenTable.requireKnown(table.metadata(), table.name());
        table.io()
                .access()
                .ofTable(List.of(table.metadata().location(), table.dataLocation(), table.metadataLocation()), () ->
                        (StorageIO) again.get());
        return table;
    }

    private synchronized void makeNamespace(Namespace namespace) {
        SupportsNamespaces namespaces = (SupportsNamespaces) catalog;
        if (namespace.isEmpty()
                || known.contains(namespace)
                || (namespaces.namespaceExists(namespace) && known.add(namespace))) {
            return;
        }
        makeNamespace(Namespace.of(Arrays.copyOf(namespace.levels(), namespace.length() - 1)));
        try {
            namespaces.createNamespace(namespace, new HashMap<>());
        } catch (AlreadyExistsException | UncheckedSQLException e) {
            if (!namespaces.namespaceExists(namespace)) { // or another run has just made it
                throw e;
            }
        }
        known.add(namespace);
    }

    public List<String> tables(Namespace namespace) {
        try {
            return catalog.listTables(namespace).stream()
                    .map(TableIdentifier::name)
                    .sorted()
                    .toList();
        } catch (NoSuchNamespaceException none) {
            return List.of();
        }
    }

    @Override
    public void close() throws IOException {
        client.connections().close();
    }
}
