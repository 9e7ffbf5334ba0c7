package xfer.values;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import xfer.api.data.Batch;
import xfer.api.data.BatchConsumer;
import xfer.api.data.Column;
import xfer.api.data.Origin;
import xfer.api.pipeline.RowKey;
import xfer.api.pipeline.WritePlan;

/** The origin of rows that came from a database. It keeps them as they were read, for messages and for setting them aside. */
public final class RowOrigin extends Origin {
    private final Batch rows;
    private final List<Column> columns;
    private final RowKey key;
    private final ZoneId zone;

    private RowOrigin(Batch cast, Batch rows, List<Column> columns, RowKey key, ZoneId zone) {
        super(cast, rows.rows);
        this.rows = rows;
        this.columns = columns;
        this.key = key;
        this.zone = zone;
        for (cast.rows = 0; cast.rows < rows.rows; accept()) {
            next();
        }
    }

    /** Casts batches for a plan, and hands on copies that know their origin. A row with a value that does not fit is one of its bad records. */
    public static BatchConsumer casting(List<Column> read, WritePlan plan, BatchConsumer next) {
        ZoneId zone = plan.layout().zoneId();
        List<Column> written = plan.columns();
        List<Column> named = IntStream.range(0, read.size())
                .mapToObj(i -> written.get(i).as(read.get(i).type()))
                .toList();
        BatchCast cast = BatchCast.of(read, written, zone, plan.leniency());
        return reused -> {
            Batch rows = reused.copy();
            Map<Integer, String> reasons = new HashMap<>();
            Origin origin = new RowOrigin(
                    cast.apply(
                            rows,
                            (row, field, shown, fault) -> reasons.putIfAbsent(
                                    row,
                                    Misfits.inRecord(fault, written.get(field).name(), shown))),
                    rows,
                    named,
                    plan.rowKey(),
                    zone);
            if (!reasons.isEmpty()) {
                origin.screen(reasons::get);
            }
            next.accept(origin.batch());
        };
    }

    /** The columns, with the target's names and the source's types. */
    public List<Column> columns() {
        return columns;
    }

    public Batch row(int record) {
        return rows.slice(record, record + 1);
    }

    @Override
    public String place(int record) {
        return "Table " + key.table() + ", the row with "
                + CellText.of(
                        columns,
                        key.columns().stream().mapToInt(Integer::intValue).toArray(),
                        rows,
                        record,
                        zone);
    }

    @Override
    public byte[] text(int record) {
        return CellText.of(columns, IntStream.range(0, columns.size()).toArray(), rows, record, zone)
                .getBytes(UTF_8);
    }

    @Override
    public ZoneId zone() {
        return zone;
    }
}
