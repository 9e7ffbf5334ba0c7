package xfer.warehouses.hive;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.hive.metastore.api.AlreadyExistsException;
import org.apache.hadoop.hive.metastore.api.ClientCapabilities;
import org.apache.hadoop.hive.metastore.api.ClientCapability;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.GetTableRequest;
import org.apache.hadoop.hive.metastore.api.NoSuchObjectException;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.SerDeInfo;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.thrift.TConfiguration;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.transport.TSocket;
import org.apache.thrift.transport.TTransport;
import org.apache.thrift.transport.TTransportException;
import xfer.api.XferException;
import xfer.api.data.Column;
import xfer.backend.mapreduce.WarehouseJar;
import xfer.values.text.Failures;

/** The metastore's Thrift interface. Each call has a connection of its own, since an import may outlast an idle one. */
record Metastore(List<URI> servers, MetastoreLogin login) implements Catalog {
    private static final int CONNECT_MILLIS = 10_000;

    private static final String ACCURATE = "COLUMN_STATS_ACCURATE";

    @FunctionalInterface
    interface Call<T> {
        T on(ThriftHiveMetastore.Client client) throws TException;
    }

    @FunctionalInterface
    private interface Change {
        void on(ThriftHiveMetastore.Client client) throws TException;
    }

    /** Returns false if what was to be made exists, or what was to be changed does not. */
    private boolean change(Change change) throws IOException {
        return call(client -> {
                    change.on(client);
                    return true;
                })
                .isPresent();
    }

    /** Empty if what the call names does not exist, or if what it would make exists already. */
    <T> Optional<T> call(Call<T> call) throws IOException {
        Exception down = null;
        for (URI server : servers) {
            TTransport transport;
            try {
                transport = open(server);
            } catch (TTransportException e) {
                down = e;
                continue;
            }
            try (transport) {
                ThriftHiveMetastore.Client client = new ThriftHiveMetastore.Client(new TBinaryProtocol(transport));
                if (!login.needed()) {
                    client.set_ugi(user(), List.of());
                }
                return Optional.of(call.on(client));
            } catch (NoSuchObjectException | AlreadyExistsException e) {
                return Optional.empty();
            } catch (TException e) {
                throw XferException.failed("Hive's metastore refused: " + Failures.reason(e), e);
            }
        }
        throw XferException.failed(
                "Cannot connect to Hive's metastore at " + servers + ": " + Failures.reason(requireNonNull(down)),
                down);
    }

    static String user() {
        try {
            return UserGroupInformation.getCurrentUser().getShortUserName();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private TTransport open(URI server) throws IOException, TTransportException {
        TSocket socket = new TSocket(
                new TConfiguration(),
                server.getHost(),
                server.getPort() < 0 ? 9083 : server.getPort(),
                WarehouseJar.stallMillis(login.configuration()),
                CONNECT_MILLIS);
        socket.open();
        return login.needed() ? login.over(socket, server) : socket;
    }

    @Override
    public String database(String name) throws IOException {
        Optional<String> folder = call(client -> client.get_database(name).getLocationUri());
        if (folder.isPresent()) {
            return folder.get();
        }
        org.apache.hadoop.hive.metastore.api.Database made = new org.apache.hadoop.hive.metastore.api.Database();
        made.setName(name);
        change(client -> client.create_database(made));
        return call(client -> client.get_database(name).getLocationUri()).orElseThrow();
    }

    /**
     * Describes a table. It claims to support transactional tables, but only so that it is told of one and can refuse it by
     * name.
     */
    static Table get(ThriftHiveMetastore.Client client, String database, String name) throws TException {
        GetTableRequest request = new GetTableRequest(database, name);
        request.setCapabilities(new ClientCapabilities(List.of(ClientCapability.INSERT_ONLY_TABLES)));
        return client.get_table_req(request).getTable();
    }

    /** A table whose files outlast it. How they are stored is yet to be set. */
    static Table external(String database, String name, String location, Map<String, String> parameters) {
        Table table = new Table();
        table.setDbName(database);
        table.setTableName(name);
        table.setOwner(user());
        table.setTableType("EXTERNAL_TABLE");
        table.setSd(new StorageDescriptor());
        table.getSd().setLocation(location);
        table.setPartitionKeys(new ArrayList<>());
        table.setParameters(new HashMap<>(parameters));
        table.putToParameters("EXTERNAL", "TRUE");
        return table;
    }

    @Override
    public Optional<HiveTable> table(String database, String name) throws IOException {
        return call(client -> get(client, database, name))
                .map(table -> describe(
                        database, name, table.getSd(), columns(table.getPartitionKeys()), table.getParameters()));
    }

    private static HiveTable describe(
            String database,
            String name,
            StorageDescriptor storage,
            List<Column> keys,
            Map<String, String> parameters) {
        Map<String, String> properties = new HashMap<>(storage.getSerdeInfo().getParameters());
        properties.putAll(parameters);
        return new HiveTable(
                database,
                name,
                columns(storage.getCols()),
                keys,
                String.valueOf(storage.getLocation()),
                String.valueOf(storage.getSerdeInfo().getSerializationLib()),
                String.valueOf(storage.getInputFormat()),
                properties,
                storage.getNumBuckets() > 0);
    }

    private static List<Column> columns(List<FieldSchema> fields) {
        return fields.stream()
                .map(field -> HiveTable.existing(field.getName(), field.getType()))
                .toList();
    }

    private static List<FieldSchema> fields(List<Column> columns) {
        return columns.stream()
                .map(column -> new FieldSchema(column.name(), column.sqlType(), null))
                .toList();
    }

    @Override
    public List<List<String>> partitions(HiveTable table) throws IOException {
        return call(client -> client.get_partition_names(table.database(), table.name(), (short) -1))
                .orElse(List.of())
                .stream()
                .map(Catalog::values)
                .toList();
    }

    @Override
    public Optional<HiveTable> partition(HiveTable table, List<String> values) throws IOException {
        return call(client -> client.get_partition(table.database(), table.name(), values))
                .map(partition -> describe(
                        table.database(), table.name(), partition.getSd(), table.partitionKeys(), table.properties()));
    }

    @Override
    public void create(HiveTable table) throws IOException {
        Table made = external(table.database(), table.name(), table.location(), table.properties());
        StorageDescriptor storage = made.getSd();
        storage.setCols(fields(table.columns()));
        storage.setInputFormat(table.inputFormat());
        storage.setOutputFormat(table.storing().output);
        storage.setNumBuckets(-1);
        storage.setSerdeInfo(new SerDeInfo(table.name(), table.serde(), new HashMap<>(table.properties())));
        made.setPartitionKeys(fields(table.partitionKeys()));
        if (!change(client -> client.create_table(made))) {
            throw XferException.failed("Another program made " + table.title() + " meanwhile. Run the command again.");
        }
    }

    /** Drops the table but keeps its files, which may already be those of the new table. */
    @Override
    public void drop(HiveTable table) throws IOException {
        change(client -> client.drop_table(table.database(), table.name(), false));
    }

    @Override
    public void addPartition(HiveTable table, List<String> values, String location) throws IOException {
        call(client -> {
            StorageDescriptor storage =
                    get(client, table.database(), table.name()).getSd();
            storage.setLocation(location);
            return client.add_partition(
                    new Partition(values, table.database(), table.name(), 0, 0, storage, new HashMap<>()));
        });
    }

    @Override
    public void outdate(HiveTable table, List<String> values) throws IOException {
        change(client -> {
            if (values.isEmpty()) {
                Table stored = get(client, table.database(), table.name());
                if (stored.getParameters().remove(ACCURATE) != null) {
                    client.alter_table(table.database(), table.name(), stored);
                }
            } else {
                Partition stored = client.get_partition(table.database(), table.name(), values);
                if (stored.getParameters().remove(ACCURATE) != null) {
                    client.alter_partition(table.database(), table.name(), stored);
                }
            }
        });
    }

    @Override
    public void close() {}
}
