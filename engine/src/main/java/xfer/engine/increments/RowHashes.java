package xfer.engine.increments;

import java.io.IOException;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import xfer.api.data.Column;
import xfer.api.data.RowSource;
import xfer.api.database.Selection;
import xfer.api.database.Session;
import xfer.engine.schemas.Projection;
import xfer.values.RowHash;

/** Hashes of a source's rows, as they are written, over some of their columns. */
record RowHashes(Session session, Projection projection, ZoneId zone, List<String> columns) {
    List<String> names() {
        return Column.names(projection.written());
    }

    RowHashes over(List<String> others) {
        return new RowHashes(session, projection, zone, others);
    }

    /** Whether the hashes can be computed, which they cannot once a column has been dropped. */
    boolean possible() {
        return names().containsAll(columns);
    }

    List<Integer> indexes() {
        return columns.stream().map(names()::indexOf).toList();
    }

    void read(Selection rows, LongConsumer each) throws IOException, SQLException {
        read(projection.rows(session, rows, zone), each);
    }

    void read(RowSource rows, LongConsumer each) throws IOException, SQLException {
        RowHash hash = new RowHash(projection.written());
        int[] by = indexes().stream().mapToInt(Integer::intValue).toArray();
        rows.read(List.of(
                batch -> IntStream.range(0, batch.rows).forEach(row -> each.accept(hash.row(by, batch.vectors, row)))));
    }
}
