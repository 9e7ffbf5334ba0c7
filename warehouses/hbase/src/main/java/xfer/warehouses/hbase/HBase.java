package xfer.warehouses.hbase;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.security.User;
import org.apache.hadoop.hbase.security.token.ClientTokenUtil;
import org.apache.hadoop.hbase.tool.BulkLoadHFiles;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.jspecify.annotations.Nullable;
import xfer.backend.mapreduce.WarehouseJar;
import xfer.core.XferException;
import xfer.core.db.Endpoint;
import xfer.core.file.BatchWriter;
import xfer.core.file.Folder;
import xfer.core.file.Layout;
import xfer.core.file.Storage;
import xfer.core.file.Target;
import xfer.core.plan.Landing;
import xfer.core.plan.StoreLanding;
import xfer.core.plan.Warehouse;

/** Apache HBase, through its buffered mutator or by bulk load. */
public final class HBase implements Warehouse {
    static final String TABLE = "--hbase-table";
    static final String FAMILY = "--column-family";
    private static final String NULL_MODE = "--hbase-null-incremental-mode";

    private final Configuration shared;
    private final StoreLanding.Group group = new StoreLanding.Group();

    /** The jar's entry. */
    public static final class Jar implements WarehouseJar {
        @Override
        public Warehouse warehouse(Configuration configuration, Endpoint endpoint) {
            return new HBase(configuration);
        }

        @Override
        public void obtainTokens(Configuration configuration) throws IOException {
            User user = User.getCurrent();
            if (User.isHBaseSecurityEnabled(configuration) && user.getUGI().hasKerberosCredentials()) {
                new HBase(configuration).administer(admin -> {
                    try {
                        ClientTokenUtil.obtainAndCacheToken(admin.getConnection(), user);
                    } catch (IOException e) {
                        throw XferException.failed(
                                "HBase gave no delegation token for the tasks: " + XferException.reason(e)
                                        + " Add its TokenProvider coprocessor, or pass --backend local.",
                                e);
                    }
                    return true;
                });
            }
        }
    }

    private HBase(Configuration shared) {
        this.shared = shared;
    }

    @Override
    public String name() {
        return "hbase";
    }

    /** HBase's own defaults go on trying for twenty minutes. */
    private Configuration configuration() {
        Configuration own = HBaseConfiguration.create();
        Map.of(
                        "hbase.client.retries.number",
                        "10",
                        "hbase.client.operation.timeout",
                        Integer.toString(WarehouseJar.stallMillis(shared)),
                        "hbase.client.write.buffer",
                        Integer.toString(4 << 20),
                        "hbase.mapreduce.bulkload.max.hfiles.perRegion.perFamily",
                        "100000")
                .forEach(own::set);
        HBaseConfiguration.merge(own, shared);
        return own;
    }

    @Override
    public BatchWriter open(Task task) throws IOException {
        return task.transfer().staging().isEmpty()
                ? new Mutations(configuration(), task.transfer())
                : new StoreFiles(configuration(), task);
    }

    @Override
    public Landing land(Order order, String source, Layout layout, Context context) throws IOException {
        WarehouseJar.addSite(shared, name());
        if (order.has("--hbase-bulkload")) {
            // HFile's writer has classes in Hadoop's own packages, so the two must share a class loader.
            shared.setBoolean(MRJobConfig.MAPREDUCE_JOB_USER_CLASSPATH_FIRST, true);
        }
        String nulls = order.get(NULL_MODE).orElse("delete");
        if (!nulls.matches("ignore|delete")) {
            throw XferException.usage(NULL_MODE + " takes ignore or delete.");
        }
        byte[] family = order.required(FAMILY).getBytes(UTF_8);
        boolean exists = administer(admin -> {
            TableName table = TableName.valueOf(order.required(TABLE));
            return admin.tableExists(table) && admin.getDescriptor(table).hasColumnFamily(family);
        });
        return new Loading(
                order,
                source,
                context,
                new StoreLanding.Setup(
                        "HBase",
                        exists,
                        shared.getBoolean("sqoop.hbase.add.row.key", false),
                        nulls.equals("delete"),
                        group));
    }

    private <T> T administer(Errand<T> errand) {
        return WarehouseJar.bounded(shared, "HBase at " + configuration().get("hbase.zookeeper.quorum"), () -> {
            try (Connection connection = ConnectionFactory.createConnection(configuration());
                    Admin admin = connection.getAdmin()) {
                return errand.run(admin);
            }
        });
    }

    private final class Loading extends StoreLanding {
        private final Context context;
        private final TableName table;
        private final String family;
        private final @Nullable Target files;

        Loading(Order order, String source, Context context, Setup setup) throws IOException {
            super(order, context, setup);
            this.context = context;
            this.family = order.required(FAMILY);
            this.table = TableName.valueOf(order.required(TABLE));
            // Only the staging folder is used, and the lock on it.
            this.files = !order.has("--hbase-bulkload") || context.dryRun()
                    ? null
                    : Target.open(
                            context.storage(),
                            context.storage()
                                    .resolve(order.get("--target-dir")
                                            .orElse("hbase-" + table.getQualifierAsString() + "-"
                                                    + source.replaceAll("\\W", "_"))),
                            Target.Mode.APPEND,
                            context.run());
        }

        @Override
        protected void create() {
            administer(admin -> {
                if (admin.tableExists(table)) {
                    admin.addColumnFamily(table, ColumnFamilyDescriptorBuilder.of(family));
                } else {
                    admin.createTable(TableDescriptorBuilder.newBuilder(table)
                            .setColumnFamily(ColumnFamilyDescriptorBuilder.of(family))
                            .build());
                }
                return true;
            });
        }

        @Override
        protected String staging() {
            return files == null ? "" : files.staging();
        }

        @Override
        @SuppressWarnings("ArrayAsKeyOfSetOrMap") // HBase's signature, and it only walks the map
        protected void publish() throws IOException {
            List<org.apache.hadoop.fs.Path> written = new ArrayList<>();
            for (Storage.Entry task : files == null
                    ? List.<Storage.Entry>of()
                    : Folder.read(context.storage(), staging()).files()) {
                Folder.read(context.storage(), task.path())
                        .files()
                        .forEach(file -> written.add(StoreFiles.path(file.path())));
            }
            if (!written.isEmpty()) {
                BulkLoadHFiles.create(configuration())
                        .bulkLoad(table, new HashMap<>(Map.of(family.getBytes(UTF_8), written)));
            }
        }

        @Override
        public void close() throws IOException {
            try (files) {
                super.close();
            }
        }
    }

    @FunctionalInterface
    private interface Errand<T> {
        T run(Admin admin) throws IOException, InterruptedException;
    }
}
