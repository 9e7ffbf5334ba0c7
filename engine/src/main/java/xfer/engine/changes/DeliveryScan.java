package xfer.engine.changes;

import java.sql.SQLException;
import java.time.ZoneId;
import java.util.List;
import xfer.api.data.TableSchema;
import xfer.api.pipeline.Scan;
import xfer.engine.read.TableScan;

/** A delivery's rows, in the columns of a scan of its table. */
abstract class DeliveryScan implements Scan {
    final Delivery delivery;
    TableScan table;

    DeliveryScan(Delivery delivery, TableScan table) {
        this.delivery = delivery;
        this.table = table;
    }

    /** A history has many rows for a key. */
    @Override
    public TableSchema schema() {
        TableSchema own = table.schema();
        return delivery.history() ? new TableSchema(own.name(), own.origin(), own.columns(), List.of()) : own;
    }

    @Override
    public ZoneId zone() {
        return table.zone();
    }

    @Override
    public boolean nullable(String column) throws SQLException {
        return delivery.history() || table.nullable(column);
    }

    @Override
    public boolean lacks(String column) throws SQLException {
        return table.lacks(column);
    }
}
