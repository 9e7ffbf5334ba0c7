package xfer.warehouses.iceberg;

import static java.util.stream.Collectors.joining;

import java.io.Closeable;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.catalog.TableIdentifier;
import xfer.api.database.Database;
import xfer.api.file.Layout;
import xfer.api.file.ReadOptions;
import xfer.api.file.Storage;
import xfer.api.pipeline.Context;
import xfer.api.pipeline.FileSource;
import xfer.api.pipeline.Published;
import xfer.api.pipeline.Sink;
import xfer.api.pipeline.Warehouse;
import xfer.api.pipeline.WarehouseOptions;
import xfer.values.process.Threads;
import xfer.values.text.JdbcUrls;
import xfer.warehouses.iceberg.catalog.Catalogs;
import xfer.warehouses.iceberg.catalog.IcebergOptions;
import xfer.warehouses.iceberg.catalog.OpenCatalog;
import xfer.warehouses.iceberg.write.Partitioning;

/** Apache Iceberg. The sinks and sources of one run share their connection to a catalog. */
public final class Iceberg implements Warehouse {

    private final Catalogs catalogs;
    private final Map<List<Object>, Shared> open = new HashMap<>();

    private static final class Shared {
        final OpenCatalog catalog;
        int loans;

        Shared(OpenCatalog catalog) {
            this.catalog = catalog;
        }
    }

    /** A catalog, until it is closed. */
    record Loan(OpenCatalog catalog, Closeable back) implements Closeable {
        @Override
        public void close() throws IOException {
            back.close();
        }
    }

    /** Without Hive's metastore. */
    public Iceberg() {
        this(new Catalogs(Optional.empty()));
    }

    public Iceberg(Catalogs catalogs) {
        this.catalogs = catalogs;
    }

    @Override
    public String name() {
        return IcebergOptions.NAME;
    }

    @Override
    public String place(WarehouseOptions given, Storage storage) throws IOException {
        Optional<String> catalog = given.get("--iceberg-catalog");
        return (catalog.isPresent()
                        ? JdbcUrls.withoutSecrets(catalog.get())
                        : storage.resolve(given.get("--warehouse-dir").orElse(".")))
                + Stream.of("--iceberg-namespace", "--iceberg-table")
                        .flatMap(flag -> given.get(flag).stream())
                        .collect(joining(".", " ", ""));
    }

    @Override
    public int sinksAtOnce() {
        return Threads.WAITING;
    }

    private synchronized Loan borrow(IcebergOptions options, Context context, Database.Access access)
            throws IOException {
        List<Object> key = options.catalog();
        Shared shared = open.containsKey(key) ? open.get(key) : new Shared(catalogs.open(options, context, access));
        open.put(key, shared);
        shared.loans++;
        return new Loan(shared.catalog, () -> giveBack(key, shared));
    }

    private synchronized void giveBack(List<Object> key, Shared shared) throws IOException {
        if (--shared.loans == 0) {
            open.remove(key);
            shared.catalog.close();
        }
    }

    @Override
    public Sink<Published> sink(WarehouseOptions given, String table, Layout layout, Context context)
            throws IOException {
        IcebergOptions options = new IcebergOptions(given);
        TableIdentifier id = options.table(table);
        given.get("--partition-by").ifPresent(Partitioning::parse); // fails before anything is made
        return new IcebergSink(
                context,
                borrow(options, context, context.dryRun() ? Database.Access.READ : Database.Access.LOAD),
                options,
                id,
                layout.codec());
    }

    /** The catalog stays connected, since it renews the keys to the table's files for as long as those are read. */
    private OpenCatalog reading(IcebergOptions options, Context context) throws IOException {
        return borrow(options, context, Database.Access.READ).catalog();
    }

    @Override
    public FileSource source(WarehouseOptions given, String table, ReadOptions reading, Context context)
            throws IOException {
        return view(given, table, context, view -> view.source(reading));
    }

    @Override
    public void inspect(WarehouseOptions given, Context context, int records, PrintWriter out) throws IOException {
        view(given, "", context, view -> {
            view.inspect(records, out);
            return true;
        });
    }

    /** Work on a table that is read. */
    @FunctionalInterface
    private interface Viewer<T> {
        T on(TableView view) throws IOException;
    }

    private <T> T view(WarehouseOptions given, String table, Context context, Viewer<T> viewer) throws IOException {
        IcebergOptions options = new IcebergOptions(given);
        TableIdentifier id = options.table(table);
        OpenCatalog catalog = reading(options, context);
        return catalog.refusals()
                .around(() -> viewer.on(TableView.of(context, catalog.existing(id), given.get("--iceberg-snapshot"))));
    }

    @Override
    public List<String> tables(WarehouseOptions given, Context context) throws IOException {
        IcebergOptions options = new IcebergOptions(given);
        OpenCatalog catalog = reading(options, context);
        return catalog.refusals().around(() -> catalog.tables(options.namespace()));
    }
}
