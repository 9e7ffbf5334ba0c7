package xfer.databases.generic;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;

import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import xfer.api.data.Bytes;
import xfer.api.data.Column;
import xfer.api.data.Vector;
import xfer.api.database.BulkWriter;
import xfer.api.database.Counts;
import xfer.api.database.Load;
import xfer.api.database.Segment;
import xfer.databases.jdbc.Binder;
import xfer.databases.jdbc.StatementWriter;
import xfer.values.KeyCodec;
import xfer.values.sql.Sql;

/** Inserts and updates in JDBC batches. Calls, and what a batch cannot count, go to single statements. */
final class BatchedWriter implements BulkWriter {
    private final GenericSession session;
    private final Load load;
    private final String keepingIdentity;
    private final Binder[] binders;
    private final BulkWriter statements;
    private final int[] all;

    BatchedWriter(
            GenericSession session,
            Load load,
            String keepingIdentity,
            Function<Column, Binder> binder,
            BulkWriter statements) {
        this.session = session;
        this.load = load;
        this.keepingIdentity = keepingIdentity;
        this.binders = load.columns().stream().map(binder).toArray(Binder[]::new);
        this.statements = statements;
        this.all = IntStream.range(0, binders.length).toArray();
    }

    @Override
    public Counts write(Segment rows) throws SQLException {
        if (load.action() == Load.Action.CALL) {
            return statements.write(rows);
        }
        if (load.action() == Load.Action.INSERT) {
            execute("INSERT INTO " + load.target().sql() + columnsAndValues(), all, rows);
            return Counts.ofInserted(rows.count());
        }
        int[] matches = execute(StatementWriter.update(session, load), StatementWriter.updateOrder(load), rows);
        if (IntStream.of(matches).anyMatch(count -> count < 0)) { // repeating an update changes nothing more
            return statements.write(rows);
        }
        List<Segment.Slice> missing = new ArrayList<>();
        int index = 0;
        for (Segment.Slice slice : rows.slices()) {
            for (int row = slice.from(); row < slice.to(); row++) {
                if (matches[index++] == 0) {
                    missing.add(new Segment.Slice(slice.batch(), row, row + 1));
                }
            }
        }
        return Counts.ofMissing(
                load,
                rows.count(),
                load.action() == Load.Action.UPDATE || missing.isEmpty()
                        ? missing.size()
                        : upsert(new Segment(missing)));
    }

    /** A later record may have the key of an earlier one, so each is merged. Returns how many rows that adds. */
    private long upsert(Segment missing) throws SQLException {
        String source = session.vendor().mergeSource();
        if (source == null) {
            return statements.write(missing).inserted();
        }
        List<String> others = load.others();
        execute(
                "MERGE INTO " + load.target().sql() + " t USING " + source
                        + load.keys().stream()
                                .map(key -> "t." + session.quote(key) + " = "
                                        + StatementWriter.keyParameter(session, load, key))
                                .collect(joining(" AND ", " ON (", ")"))
                        + (others.isEmpty()
                                ? ""
                                : " WHEN MATCHED THEN UPDATE SET " + session.each(others, "t.@ = ?", ", "))
                        + " WHEN NOT MATCHED THEN INSERT"
                        + columnsAndValues()
                        + session.vendor().mergeEnd(),
                Stream.of(load.keys(), others, load.names())
                        .flatMap(List::stream)
                        .mapToInt(load.names()::indexOf)
                        .toArray(),
                missing);
        KeyCodec codec = new KeyCodec(load.columns());
        int[] key = load.keys().stream().mapToInt(load.names()::indexOf).toArray();
        Set<String> keys = new HashSet<>();
        AtomicLong keyless = new AtomicLong(); // NULL matches nothing, so each adds a row
        missing.forEach((vectors, row) -> {
            if (IntStream.of(key).anyMatch(column -> vectors[column].states[row] == Vector.NULL)) {
                keyless.incrementAndGet();
                return;
            }
            Bytes encoded = new Bytes(32);
            codec.encode(key, vectors, row, encoded);
            keys.add(new String(encoded.array, 0, encoded.length, ISO_8859_1));
        });
        return keys.size() + keyless.get();
    }

    private String columnsAndValues() {
        return " (" + session.each(load.names(), "@", ", ") + ")" + keepingIdentity + " VALUES "
                + Sql.placeholders(all.length);
    }

    /** Each row's count of changed rows. The order says which column each parameter takes. */
    private int[] execute(String sql, int[] order, Segment rows) throws SQLException {
        try (PreparedStatement statement = session.connection().prepareStatement(sql)) {
            rows.forEach((vectors, row) -> {
                for (int i = 0; i < order.length; i++) {
                    binders[order[i]].bind(statement, i + 1, vectors[order[i]], row);
                }
                statement.addBatch();
            });
            return statement.executeBatch();
        }
    }
}
