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
import xfer.api.XferException;
import xfer.api.database.Endpoint;
import xfer.api.file.Layout;
import xfer.api.file.Storage;
import xfer.api.pipeline.Attempt;
import xfer.api.pipeline.Context;
import xfer.api.pipeline.Published;
import xfer.api.pipeline.Sink;
import xfer.api.pipeline.SinkWriter;
import xfer.api.pipeline.Warehouse;
import xfer.api.pipeline.WarehouseOptions;
import xfer.api.pipeline.WriteMode;
import xfer.backend.mapreduce.HadoopStorage;
import xfer.backend.mapreduce.WarehouseJar;
import xfer.files.commit.Folder;
import xfer.files.commit.Target;
import xfer.values.text.Failures;
import xfer.values.text.Sets;
import xfer.warehouses.keyvalue.KeyValueSink;
import xfer.warehouses.keyvalue.KeyedCells;

/** Apache HBase, through its buffered mutator or by bulk load. */
public final class HBase implements Warehouse {
    static final String TABLE = "--hbase-table";
    static final String FAMILY = "--column-family";
    private static final String NULL_MODE = "--hbase-null-incremental-mode";

    private final Configuration shared;
    private final KeyValueSink.Group group = new KeyValueSink.Group();

    /** The jar's entry. */
    public static final class Jar implements WarehouseJar {
        @Override
        public List<Warehouse> warehouses(Configuration configuration, Endpoint endpoint) {
            return List.of(new HBase(configuration));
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
                                "HBase gave no delegation token for the tasks: " + Failures.reason(e)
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

    /** The configuration, with fewer retries. HBase's own defaults go on trying for twenty minutes. */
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

    /** Tasks write mutations or, if there is a staging folder, HFiles. */
    public record Cells(KeyedCells.Encoding encoding, String table, String family, String staging)
            implements KeyValueSink.Writes {
        @Override
        public SinkWriter open(Attempt attempt, int part) throws IOException {
            Configuration configuration = ((HBase) attempt.plugins().warehouse("hbase")).configuration();
            return staging.isEmpty()
                    ? new Mutations(configuration, this)
                    : new StoreFiles(configuration, this, attempt.path(this, part), attempt.memory());
        }
    }

    @Override
    public Sink<Published> sink(WarehouseOptions options, String source, Layout layout, Context context)
            throws IOException {
        WarehouseJar.addSite(shared, name());
        if (options.has("--hbase-bulkload")) {
            // HFile's writer has classes in Hadoop's own packages, so the two must share a class loader.
            shared.setBoolean(MRJobConfig.MAPREDUCE_JOB_USER_CLASSPATH_FIRST, true);
        }
        String nulls = options.get(NULL_MODE).orElse("delete");
        if (!nulls.matches("ignore|delete")) {
            throw XferException.usage(NULL_MODE + " takes ignore or delete.");
        }
        byte[] family = options.required(FAMILY).getBytes(UTF_8);
        boolean exists = administer(admin -> {
            TableName table = TableName.valueOf(options.required(TABLE));
            return admin.tableExists(table) && admin.getDescriptor(table).hasColumnFamily(family);
        });
        return new Loading(
                options,
                source,
                context,
                new KeyValueSink.Setup(
                        "HBase",
                        exists,
                        Sets.of(Map.of(
                                KeyedCells.Option.STORE_KEY,
                                shared.getBoolean("sqoop.hbase.add.row.key", false),
                                KeyedCells.Option.DELETE_NULLS,
                                nulls.equals("delete"))),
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

    private final class Loading extends KeyValueSink {
        private final Context context;
        private final TableName table;
        private final String family;
        private final @Nullable Target files;

        Loading(WarehouseOptions options, String source, Context context, Setup setup) throws IOException {
            super(options, context, setup);
            this.context = context;
            this.family = options.required(FAMILY);
            this.table = TableName.valueOf(options.required(TABLE));
            // Only the staging folder is used, and the lock on it.
            this.files = !options.has("--hbase-bulkload") || context.dryRun()
                    ? null
                    : Target.open(
                            context.in(Context.Mode.ONCE),
                            context.storage()
                                    .resolve(options.get("--target-dir")
                                            .orElse("hbase-" + table.getQualifierAsString() + "-"
                                                    + source.replaceAll("\\W", "_"))),
                            WriteMode.APPEND);
            if (files != null && context.storage().objectStore(files.path()).isPresent()) {
                files.close();
                throw XferException.usage("HBase loads its files from the cluster's own file system, and "
                        + files.path() + " is not there. Name another --target-dir.");
            }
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
        protected Writes writes(KeyedCells.Encoding encoding) {
            return new Cells(encoding, table.getNameAsString(), family, staging());
        }

        private String staging() {
            return files == null ? "" : files.staging();
        }

        @Override
        @SuppressWarnings("ArrayAsKeyOfSetOrMap") // this is HBase's signature, and HBase only walks the map
        protected void publish() throws IOException {
            List<org.apache.hadoop.fs.Path> written = new ArrayList<>();
            for (Storage.Entry task : files == null
                    ? List.<Storage.Entry>of()
                    : Folder.read(context.storage(), staging()).files()) {
                Folder.read(context.storage(), task.path())
                        .files()
                        .forEach(file -> written.add(HadoopStorage.path(file.path())));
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
