package xfer.engine;

import java.io.IOException;
import java.time.ZoneId;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import xfer.core.data.Column;
import xfer.core.data.RowHash;
import xfer.core.data.RowSource;
import xfer.core.db.Selection;
import xfer.core.db.Session;

/** Hashes of a source's rows, as they are written, over some of their columns. */
record RowHashes(Session session, Projection projection, ZoneId zone, List<String> columns) {
    List<String> names() {
        return projection.written().stream().map(Column::name).toList();
    }

    RowHashes over(List<String> others) {
        return new RowHashes(session, projection, zone, others);
    }

    /** Whether the rows still have all of the columns. */
    boolean possible() {
        return names().containsAll(columns);
    }

    List<Integer> indexes() {
        return columns.stream().map(names()::indexOf).toList();
    }

    void read(Selection rows, LongConsumer each) throws IOException {
        read(projection.rows(session, rows, zone), each);
    }

    void read(RowSource rows, LongConsumer each) throws IOException {
        RowHash hash = new RowHash(projection.written());
        int[] by = indexes().stream().mapToInt(Integer::intValue).toArray();
        rows.read(List.of(
                batch -> IntStream.range(0, batch.rows).forEach(row -> each.accept(hash.row(by, batch.vectors, row)))));
    }
}
