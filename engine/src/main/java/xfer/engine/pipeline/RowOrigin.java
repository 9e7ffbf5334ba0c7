package xfer.engine.pipeline;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.ZoneId;
import java.util.List;
import java.util.stream.IntStream;
import xfer.api.data.Batch;
import xfer.api.data.Column;
import xfer.api.data.Origin;
import xfer.values.CellText;

/** The origin of rows that came from no file, each of which is known by its first value. */
public final class RowOrigin extends Origin {
    private final List<Column> columns;
    private final ZoneId zone;
    /** All the rows as they came, kept for messages, since guards take rows out of the batch. */
    private final Batch rows;

    /** Takes a copy of a batch that its source will reuse. */
    public RowOrigin(Batch reused, List<Column> columns, ZoneId zone) {
        super(reused.copy(), reused.rows);
        this.columns = columns;
        this.zone = zone;
        this.rows = batch().resized(columns.size()).slice(0, reused.rows);
        for (batch().rows = 0; batch().rows < reused.rows; accept()) {
            next();
        }
    }

    static String place(List<Column> columns, Batch batch, int row, ZoneId zone) {
        return "The row with " + CellText.of(columns, new int[] {0}, batch, row, zone);
    }

    @Override
    public String place(int record) {
        return place(columns, rows, record, zone);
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
