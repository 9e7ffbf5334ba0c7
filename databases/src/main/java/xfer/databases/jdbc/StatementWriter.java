package xfer.databases.jdbc;

import static java.util.stream.Collectors.joining;

import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.stream.Stream;
import xfer.api.data.Column;
import xfer.api.data.Vector;
import xfer.api.database.BulkWriter;
import xfer.api.database.Counts;
import xfer.api.database.Load;
import xfer.api.database.Segment;
import xfer.api.database.Session;
import xfer.values.sql.Sql;

/** Loads through prepared statements, where there is no bulk protocol or it would behave differently. */
public final class StatementWriter implements BulkWriter {
    /** Well below the smallest packet that servers are set to take, even when every byte is escaped. */
    private static final int MAX_STATEMENT_BYTES = 400 << 10;

    private static final int MAX_PARAMETERS = 2000;

    /** Looks at a statement that has run, for what the server changed and only warned of. */
    @FunctionalInterface
    public interface Check {
        void after(Statement statement) throws SQLException;
    }

    private final Session session;
    private final Load load;
    private final Binder[] binders;
    private final Check check;
    private final String verb;
    private final int rowsPerInsert;
    private final Map<String, PreparedStatement> prepared = new HashMap<>();
    private final Map<Integer, String> inserts = new HashMap<>();

    public StatementWriter(Session session, Load load, Function<Column, Binder> binder, Check check) {
        this(session, load, binder, check, "INSERT");
    }

    /** The verb takes the place of INSERT in the statement. */
    public StatementWriter(Session session, Load load, Function<Column, Binder> binder, Check check, String verb) {
        this.verb = verb;
        this.session = session;
        this.load = load;
        this.binders = load.columns().stream().map(binder).toArray(Binder[]::new);
        this.check = check;
        this.rowsPerInsert = Integer.highestOneBit(Math.max(1, MAX_PARAMETERS / Math.max(1, binders.length)));
    }

    @Override
    public Counts write(Segment rows) throws SQLException {
        try {
            return switch (load.action()) {
                case INSERT -> insert(rows);
                case UPDATE, UPSERT -> update(rows);
                case CALL -> call(rows);
            };
        } catch (SQLException e) {
            // A driver may leave a statement that failed unusable.
            for (PreparedStatement statement : prepared.values()) {
                try {
                    statement.close();
                } catch (SQLException sameAgain) {
                    e.addSuppressed(sameAgain);
                }
            }
            prepared.clear();
            throw e;
        }
    }

    private Counts insert(Segment rows) throws SQLException {
        for (Segment.Slice slice : rows.slices()) {
            for (int row = slice.from(); row < slice.to(); ) {
                // Powers of two, so that only a few statements are ever prepared.
                int count = Integer.highestOneBit(Math.min(rowsPerInsert, slice.to() - row));
                while (count > 1 && bytes(slice.vectors(), row, row + count) > MAX_STATEMENT_BYTES) {
                    count /= 2;
                }
                insert(slice.vectors(), row, count);
                row += count;
            }
        }
        return Counts.ofInserted(rows.count());
    }

    private long bytes(Vector[] vectors, int from, int to) {
        long bytes = 0;
        for (int column = 0; column < vectors.length; column++) {
            for (int row = from; row < to && !load.columns().get(column).type().inline(); row++) {
                bytes += vectors[column].states[row] == Vector.NULL
                        ? 0
                        : vectors[column].to(row) - vectors[column].from(row);
            }
        }
        return bytes;
    }

    private void insert(Vector[] vectors, int first, int count) throws SQLException {
        String sql = inserts.get(count);
        if (sql == null) {
            sql = insertOf(count);
            inserts.put(count, sql);
        }
        PreparedStatement statement = prepare(sql);
        for (int row = 0; row < count; row++) {
            bindRow(statement, row * binders.length, vectors, first + row);
        }
        statement.executeUpdate();
        check.after(statement);
    }

    private Counts update(Segment rows) throws SQLException {
        PreparedStatement statement = prepare(update(session, load));
        int[] order = updateOrder(load);
        AtomicLong missing = new AtomicLong();
        rows.forEach((vectors, row) -> {
            for (int i = 0; i < order.length; i++) {
                binders[order[i]].bind(statement, i + 1, vectors[order[i]], row);
            }
            int matched = statement.executeUpdate();
            check.after(statement);
            if (matched < 0) {
                throw new SQLException("the server does not say how many rows an update finds");
            }
            if (matched == 0) {
                missing.incrementAndGet();
                if (load.action() == Load.Action.UPSERT) {
                    insert(vectors, row, 1);
                }
            }
        });
        return Counts.ofMissing(load, rows.count(), missing.get());
    }

    private Counts call(Segment rows) throws SQLException {
        PreparedStatement statement = prepare(((Load.Call) load.recipient()).sql());
        rows.forEach((vectors, row) -> {
            bindRow(statement, 0, vectors, row);
            statement.execute();
            check.after(statement);
        });
        return Counts.ofInserted(rows.count());
    }

    private void bindRow(PreparedStatement statement, int before, Vector[] vectors, int row) throws SQLException {
        for (int column = 0; column < binders.length; column++) {
            binders[column].bind(statement, before + column + 1, vectors[column], row);
        }
    }

    private String insertOf(int rows) throws SQLException {
        String placeholders = Sql.placeholders(binders.length);
        return verb + " INTO " + load.target().sql() + " (" + session.each(load.names(), "@", ", ") + ")"
                + session.loader().keepIdentity(load) + " VALUES "
                + String.join(", ", Collections.nCopies(rows, placeholders));
    }

    public static String update(Session session, Load load) {
        return "UPDATE " + load.target().rows() + " SET " + session.each(load.updated(), "@ = ?", ", ") + " WHERE "
                + load.keys().stream()
                        .map(key -> session.quote(key) + " = " + keyParameter(session, load, key))
                        .collect(joining(" AND "));
    }

    public static String keyParameter(Session session, Load load, String key) {
        int index = load.names().indexOf(key);
        return session.loader()
                .keyParameter(load.columns().get(index), load.declarations().get(index));
    }

    /** For each of the update's parameters, the index of its column. */
    public static int[] updateOrder(Load load) {
        return Stream.concat(load.updated().stream(), load.keys().stream())
                .mapToInt(load.names()::indexOf)
                .toArray();
    }

    private PreparedStatement prepare(String sql) throws SQLException {
        PreparedStatement statement = prepared.get(sql);
        if (statement == null) {
            statement = session.connection().prepareStatement(sql);
            prepared.put(sql, statement);
        }
        return statement;
    }
}
