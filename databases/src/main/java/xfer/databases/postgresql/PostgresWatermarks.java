package xfer.databases.postgresql;

import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Optional;
import xfer.api.data.Kind;
import xfer.api.database.Selected;
import xfer.api.database.Selection;
import xfer.api.database.Table;
import xfer.api.database.Watermarks;

/** Sees other sessions' transactions in pg_locks, which needs no privilege. */
record PostgresWatermarks(PostgresSession session) implements Watermarks {
    /** The name of read-only sessions, which no import needs to wait for. */
    static final String READER = "xfer reader";

    // Planning the source has locked all that it reads. Ids below 16384 are the system's. Autovacuum has no user.
    private static final String WRITERS = """
            WITH locks AS (SELECT * FROM pg_locks),
            tables AS (SELECT relation FROM locks WHERE pid = pg_backend_pid() AND relation >= 16384),
            written AS (TABLE tables UNION
              SELECT refobjid FROM pg_attrdef d, pg_depend
              WHERE adrelid IN (TABLE tables) AND classid = 'pg_attrdef'::regclass AND objid = d.oid UNION
              SELECT objid FROM pg_depend WHERE refclassid = 'pg_class'::regclass AND refobjid IN (TABLE tables) AND deptype = 'i')
            SELECT virtualtransaction, coalesce('process ' || l.pid, 'a prepared transaction'), bool_or(locktype = 'relation'),
              ceil(extract(epoch FROM clock_timestamp() - min(xact_start)))::int8
            FROM locks l LEFT JOIN pg_stat_get_activity(NULL) a ON a.pid = l.pid, pg_database d
            WHERE datname = current_database() AND l.pid IS DISTINCT FROM pg_backend_pid() AND NOT pg_is_in_recovery() AND (
              mode = 'RowExclusiveLock' AND relation IN (TABLE written) AND database = d.oid
              OR ?::bool AND locktype = 'virtualxid' AND datid = d.oid AND usesysid IS NOT NULL AND application_name <> ?)
            GROUP BY 1, 2""";

    /** The zone that the application's connections get. The driver has replaced it with this machine's. */
    private static final String SERVERS_ZONE = """
    coalesce((SELECT substr(c, 10) FROM pg_db_role_setting, unnest(setconfig) c WHERE c ILIKE 'timezone=%' AND setrole = 0
      AND setdatabase IN (0, (SELECT oid FROM pg_database WHERE datname = current_database())) ORDER BY setdatabase DESC LIMIT 1),
      current_setting('log_timezone'))""";

    private static final String GENERATION = """
            SELECT attrelid || ':' || md5(string_agg(attcollation::text, ',' ORDER BY attnum)) || ' @ ' || txid_snapshot_xmin(txid_current_snapshot()) % 4294967296
            FROM pg_attribute WHERE attrelid = ?::regclass GROUP BY attrelid""";

    private static final String COUNTER = """
    SELECT CASE WHEN has_sequence_privilege(s, 'SELECT, USAGE') THEN pg_sequence_last_value(s::regclass) END
    FROM pg_get_serial_sequence(?, ?) s WHERE s IS NOT NULL""";

    @Override
    public String compare(Selected checked, String operator, LocalDateTime moment) {
        return checked.column().kind() == Kind.INSTANT
                ? checked.reference() + " " + operator + " TIMESTAMPTZ '" + Watermarks.text(moment) + "+00:00'"
                : Watermarks.super.compare(checked, operator, moment);
    }

    @Override
    public String now(Kind kind) {
        return kind == Kind.INSTANT ? "clock_timestamp()" : "clock_timestamp() AT TIME ZONE " + SERVERS_ZONE;
    }

    @Override
    public List<Transaction> writers(Selection source, boolean stamping) throws SQLException {
        session.execute("EXPLAIN " + source.select("1"));
        return session.query(
                WRITERS,
                row -> new Transaction(
                        row.getString(1), row.getString(2), row.getBoolean(3), row.getObject(4, Long.class)),
                Boolean.toString(stamping),
                READER);
    }

    @Override
    public Optional<BigDecimal> counter(Table table, String column) throws SQLException {
        return session.first(COUNTER, table.sql(), column).map(BigDecimal::new);
    }

    /** A partitioned table has no file of its own, and gains partitions over time. So its oldest partition's file is used. */
    @Override
    public String storage(Table table) throws SQLException {
        String oldest = " SELECT coalesce(min(pg_relation_filenode(oid)::int8), 0) FROM tree";
        return session.string(PostgresCatalog.TREE + oldest, table.sql());
    }

    /** Three words: the table's id with a digest of its columns' collations, its file, and the oldest transaction that is still open. */
    @Override
    public String generation(Table table) throws SQLException {
        return session.string(GENERATION, table.sql()).replace("@", storage(table));
    }

    /** VACUUM FULL gives a table a new file, as TRUNCATE does. But it leaves each row the number of the transaction that wrote it. */
    @Override
    public boolean outlasts(Table table, String generation) throws SQLException {
        String[] then = generation.split(" ");
        String[] now = generation(table).split(" ");
        return then.length == now.length
                && then[0].equals(now[0])
                && (then[1].equals(now[1])
                        || session.exists(
                                "SELECT FROM " + table.rows() + " WHERE age(xmin) > age(?::text::xid) LIMIT 1",
                                then[2]));
    }
}
