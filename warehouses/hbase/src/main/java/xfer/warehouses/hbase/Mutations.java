package xfer.warehouses.hbase;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.BufferedMutator;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Mutation;
import org.apache.hadoop.hbase.client.Put;
import xfer.api.XferException;
import xfer.api.data.Batch;
import xfer.api.pipeline.Fragment;
import xfer.api.pipeline.SinkWriter;
import xfer.values.text.Failures;
import xfer.warehouses.keyvalue.KeyedCells;

/** Writes each row as a put, and its NULLs as a delete if the table may have older values. */
final class Mutations implements SinkWriter {
    private final KeyedCells cells;
    private final byte[] family;
    private final Connection connection;
    private final BufferedMutator mutator;

    Mutations(Configuration configuration, HBase.Cells plan) throws IOException {
        this.cells = new KeyedCells(plan.encoding());
        this.family = plan.family().getBytes(UTF_8);
        this.connection = ConnectionFactory.createConnection(configuration);
        this.mutator = connection.getBufferedMutator(TableName.valueOf(plan.table()));
    }

    @Override
    public void accept(Batch batch) throws IOException {
        List<Mutation> mutations = new ArrayList<>(batch.rows);
        try {
            for (int row = 0; row < batch.rows; row++) {
                byte[] key = cells.key(batch, row);
                Put put = new Put(key, true);
                Delete delete = new Delete(key);
                cells.cells(batch, row, (column, value) -> {
                    if (value != null) {
                        put.addColumn(family, column, value);
                    } else {
                        delete.addColumns(family, column);
                    }
                });
                mutations.add(put);
                if (!delete.isEmpty()) {
                    mutations.add(delete);
                }
            }
            mutator.mutate(mutations);
        } catch (IllegalArgumentException tooLarge) {
            throw XferException.failed("HBase refused a row: " + Failures.reason(tooLarge), tooLarge);
        }
    }

    @Override
    public List<Fragment> finish() throws IOException {
        mutator.close();
        return List.of();
    }

    @Override
    public void close() throws IOException {
        connection.close();
    }
}
