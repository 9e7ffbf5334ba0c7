package xfer.databases.postgresql;

import java.math.BigInteger;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A sequence, and how far it has got.
 *
 * @param spelling how expressions name it
 * @param options all of its definition but its type
 * @param owner the column that it is dropped with, if there is one
 * @param state null if this user may not read it
 */
record PostgresSequence(
        String id,
        String schema,
        String name,
        String spelling,
        String type,
        String options,
        long step,
        long start,
        @Nullable Owner owner,
        @Nullable State state) {
    private static final String SEQUENCES = """
            SELECT c.oid, nspname, relname, c.oid::regclass::text, seqtypid::regtype::text,
              format('INCREMENT BY %s MINVALUE %s MAXVALUE %s START WITH %s CACHE %s%s', seqincrement, seqmin, seqmax, seqstart, seqcache, CASE WHEN seqcycle THEN ' CYCLE' END),
              seqincrement, seqstart, refobjid, attname, deptype = 'i', has_sequence_privilege(c.oid, 'SELECT') AND has_schema_privilege(n.oid, 'USAGE')
            FROM pg_sequence JOIN pg_class c ON c.oid = seqrelid JOIN pg_namespace n ON n.oid = relnamespace
              LEFT JOIN pg_depend ON classid = 'pg_class'::regclass AND objid = c.oid AND refclassid = classid AND deptype IN ('a', 'i')
              LEFT JOIN pg_attribute ON attrelid = refobjid AND attnum = refobjsubid
            WHERE c.oid = ANY (?::oid[]) ORDER BY c.oid""";

    record Owner(String table, String column, boolean identity) {}

    /** The last value was handed out if it is called, and else comes next. */
    record State(long last, boolean called) {}

    /** By their ids. */
    static Map<String, PostgresSequence> read(PostgresSession session, List<String> ids) throws SQLException {
        Map<String, PostgresSequence> sequences = new LinkedHashMap<>();
        for (PostgresSequence sequence : session.query(SEQUENCES, row -> read(session, row), session.array(ids))) {
            sequences.put(sequence.id(), sequence);
        }
        return sequences;
    }

    private static PostgresSequence read(PostgresSession session, ResultSet row) throws SQLException {
        return new PostgresSequence(
                row.getString(1),
                row.getString(2),
                row.getString(3),
                row.getString(4),
                row.getString(5),
                row.getString(6),
                row.getLong(7),
                row.getLong(8),
                row.getString(10) == null ? null : new Owner(row.getString(9), row.getString(10), row.getBoolean(11)),
                row.getBoolean(12) ? state(session, row.getString(4)) : null);
    }

    private static State state(PostgresSession session, String sequence) throws SQLException {
        return session.query(
                        "SELECT last_value, is_called FROM " + sequence,
                        row -> new State(row.getLong(1), row.getBoolean(2)))
                .get(0);
    }

    Optional<BigInteger> next() {
        return Optional.ofNullable(state)
                .map(known -> BigInteger.valueOf(known.last()).add(BigInteger.valueOf(known.called() ? step : 0)));
    }
}
