package xfer.warehouses.accumulo;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.ToLongBiFunction;
import org.apache.accumulo.core.client.AccumuloClient;
import org.apache.accumulo.core.client.BatchWriterConfig;
import org.apache.accumulo.core.client.MutationsRejectedException;
import org.apache.accumulo.core.client.TableNotFoundException;
import org.apache.accumulo.core.data.Mutation;
import org.apache.accumulo.core.security.ColumnVisibility;
import org.apache.hadoop.conf.Configuration;
import xfer.api.XferException;
import xfer.api.data.Batch;
import xfer.api.database.Endpoint;
import xfer.api.file.Layout;
import xfer.api.pipeline.Attempt;
import xfer.api.pipeline.Context;
import xfer.api.pipeline.Fragment;
import xfer.api.pipeline.Published;
import xfer.api.pipeline.Sink;
import xfer.api.pipeline.SinkWriter;
import xfer.api.pipeline.Warehouse;
import xfer.api.pipeline.WarehouseOptions;
import xfer.backend.mapreduce.WarehouseJar;
import xfer.values.text.Failures;
import xfer.values.text.Sets;
import xfer.warehouses.keyvalue.KeyValueSink;
import xfer.warehouses.keyvalue.KeyedCells;

/** Apache Accumulo, through its batch writer. */
public record Accumulo(Configuration configuration, Endpoint endpoint, KeyValueSink.Group group) implements Warehouse {
    private static final String TABLE = "--accumulo-table";
    private static final String FAMILY = "--accumulo-column-family";
    private static final String VISIBILITY = "--accumulo-visibility";

    /** The jar's entry. */
    public static final class Jar implements WarehouseJar {
        @Override
        public List<Warehouse> warehouses(Configuration configuration, Endpoint endpoint) {
            return List.of(new Accumulo(configuration, endpoint, new KeyValueSink.Group()));
        }
    }

    @Override
    public String name() {
        return "accumulo";
    }

    private AccumuloClient client(WarehouseOptions options) {
        return org.apache.accumulo.core.client.Accumulo.newClient()
                .to(options.required("--accumulo-instance"), options.required("--accumulo-zookeepers"))
                .as(
                        options.required("--accumulo-user"),
                        endpoint.setting("--accumulo-password").orElse(""))
                .build();
    }

    private static ColumnVisibility visibility(WarehouseOptions options) {
        try {
            return new ColumnVisibility(options.get(VISIBILITY).orElse(""));
        } catch (IllegalArgumentException e) {
            throw XferException.usage(VISIBILITY + " takes an expression such as hr&(eu|us).");
        }
    }

    private BatchWriterConfig writing(WarehouseOptions options) {
        ToLongBiFunction<String, String> number =
                (flag, usual) -> Long.parseLong(Optional.of(options.get(flag).orElse(usual))
                        .filter(text -> text.matches("\\d{1,15}"))
                        .orElseThrow(() -> XferException.usage(flag + " takes a number.")));
        return new BatchWriterConfig()
                .setMaxMemory(number.applyAsLong("--accumulo-batch-size", "10240000"))
                .setMaxLatency(number.applyAsLong("--accumulo-max-latency", "5000"), TimeUnit.MILLISECONDS)
                .setTimeout(WarehouseJar.stallMillis(configuration), TimeUnit.MILLISECONDS);
    }

    @Override
    public Sink<Published> sink(WarehouseOptions options, String source, Layout layout, Context context) {
        String table = options.required(TABLE);
        String server = "Accumulo at " + options.required("--accumulo-zookeepers");
        options.required(FAMILY);
        visibility(options);
        writing(options);
        boolean exists = WarehouseJar.bounded(configuration, server, () -> {
            try (AccumuloClient client = client(options)) {
                client.securityOperations()
                        .getUserAuthorizations(client.whoami()); // ZooKeeper alone would answer what follows
                return client.tableOperations().exists(table);
            }
        });
        Set<KeyedCells.Option> cells = Sets.of(Map.of(
                KeyedCells.Option.STORE_KEY,
                configuration.getBoolean("sqoop.accumulo.add.row.key", false),
                KeyedCells.Option.DELETE_NULLS,
                true));
        return new KeyValueSink(options, context, new KeyValueSink.Setup("Accumulo", exists, cells, group)) {
            @Override
            protected Writes writes(KeyedCells.Encoding encoding) {
                return new Mutations(encoding, options);
            }

            @Override
            protected void create() {
                WarehouseJar.bounded(configuration, server, () -> {
                    try (AccumuloClient client = client(options)) {
                        client.tableOperations().create(table);
                        return true;
                    }
                });
            }
        };
    }

    /** Tasks write each row as one mutation. */
    public record Mutations(KeyedCells.Encoding encoding, WarehouseOptions options) implements KeyValueSink.Writes {
        @Override
        public SinkWriter open(Attempt attempt, int part) {
            return ((Accumulo) attempt.plugins().warehouse(options.warehouse())).writer(encoding, options);
        }
    }

    private SinkWriter writer(KeyedCells.Encoding encoding, WarehouseOptions options) {
        AccumuloClient client = client(options);
        try {
            return new Writer(
                    client,
                    client.createBatchWriter(options.required(TABLE), writing(options)),
                    new KeyedCells(encoding),
                    options.required(FAMILY).getBytes(UTF_8),
                    visibility(options));
        } catch (TableNotFoundException e) {
            client.close();
            throw refused(e);
        }
    }

    private static XferException refused(Exception cause) {
        return XferException.failed("Accumulo refused: " + Failures.reason(cause), cause);
    }

    private record Writer(
            AccumuloClient client,
            org.apache.accumulo.core.client.BatchWriter writer,
            KeyedCells cells,
            byte[] family,
            ColumnVisibility visibility)
            implements SinkWriter {
        @Override
        public void accept(Batch batch) throws IOException {
            try {
                for (int row = 0; row < batch.rows; row++) {
                    Mutation mutation = new Mutation(cells.key(batch, row));
                    cells.cells(batch, row, (column, value) -> {
                        if (value != null) {
                            mutation.put(family, column, visibility, value);
                        } else {
                            mutation.putDelete(family, column, visibility);
                        }
                    });
                    writer.addMutation(mutation);
                }
            } catch (MutationsRejectedException e) {
                throw refused(e);
            }
        }

        @Override
        public List<Fragment> finish() {
            try {
                writer.close();
                return List.of();
            } catch (MutationsRejectedException e) {
                throw refused(e);
            }
        }

        @Override
        public void close() {
            client.close();
        }
    }
}
