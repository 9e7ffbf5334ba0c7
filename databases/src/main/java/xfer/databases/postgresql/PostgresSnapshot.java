package xfer.databases.postgresql;

import static java.util.stream.Collectors.joining;

import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import xfer.api.XferException;
import xfer.api.database.Selection;
import xfer.api.database.Session;
import xfer.api.database.Snapshot;
import xfer.databases.jdbc.JdbcSession;
import xfer.values.sql.Sql;

/**
 * An exported snapshot. Snapshots do not hide a TRUNCATE, a rewrite, a rename or a change of partitions: after one, a
 * reader gets other rows and no error. So every session locks what it reads, then checks that the catalog as the
 * snapshot shows it is still the current one.
 */
record PostgresSnapshot(
        PostgresSession leader,
        JdbcSession.Opener<PostgresSession> opener,
        List<Selection> sources,
        String token,
        List<Locked> locked)
        implements Snapshot {
    private static final int ATTEMPTS = 3;
    private static final String LOCK_NOT_AVAILABLE = "55P03";
    private static final String BEGIN = "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY;";

    /** Up to this many locks always fit the server's lock table, however many readers take them. */
    private static final int FEW_LOCKS = 64;

    /** Half of the server's room for holders of locks, of which it has two for each object. */
    private static final String LOCK_TABLE =
            "SELECT current_setting('max_locks_per_transaction')::int8 * current_setting('max_connections')::int8";

    // Catalog tables are read as of the snapshot; catalog functions give the present. Ids below 16384 are the system's.
    private static final String LOCKED = """
            SELECT l.relation::regclass::text, row_security_active(l.relation),
              coalesce((SELECT relkind IN ('r', 'm') AND relfilenode <> pg_relation_filenode(c.oid)
                OR (SELECT CASE WHEN has_schema_privilege(n.oid, 'USAGE')
                  THEN to_regclass(format('%I.%I', nspname, relname))::oid IS DISTINCT FROM c.oid END
                  FROM pg_namespace n WHERE n.oid = relnamespace AND relkind NOT IN ('i', 'I', 't')) IS TRUE
                OR @partitions FROM pg_class c WHERE c.oid = l.relation), true)
            FROM pg_locks l WHERE pid = pg_backend_pid() AND locktype = 'relation' AND relation >= 16384""";
    private static final String PARTITIONS = """
            relkind = 'p' AND ARRAY(SELECT relid::oid FROM pg_partition_tree(c.oid) WHERE level = 1 ORDER BY 1)
              <> ARRAY(SELECT inhrelid FROM pg_inherits WHERE inhparent = c.oid ORDER BY 1)""";

    record Locked(String name, boolean filtered, boolean changed) {}

    static Snapshot take(PostgresSession leader, JdbcSession.Opener<PostgresSession> opener, List<Selection> sources)
            throws SQLException {
        for (int attempt = 1; ; attempt++) {
            leader.rollback();
            leader.execute(BEGIN + touch(sources));
            List<Locked> locked = locked(leader);
            if (attempt == ATTEMPTS || locked.stream().noneMatch(Locked::changed)) {
                requireUnchanged(locked);
                try {
                    return new PostgresSnapshot(
                            leader, opener, sources, leader.string("SELECT pg_export_snapshot()"), locked);
                } catch (SQLException e) {
                    throw JdbcSession.unlike("PostgreSQL", e);
                }
            }
        }
    }

    static void join(PostgresSession session, String token, List<Selection> sources) throws SQLException {
        try {
            // An ALTER that waits for the leader's lock would hold up this one for ever, in a deadlock that the server
            // cannot see.
            session.execute(BEGIN + " SET TRANSACTION SNAPSHOT " + Sql.literal(token)
                    + "; SET LOCAL lock_timeout = '100ms';" + touch(sources) + "; SET LOCAL lock_timeout TO DEFAULT");
        } catch (SQLException e) {
            if (!LOCK_NOT_AVAILABLE.equals(e.getSQLState())) {
                throw e;
            }
            throw new XferException(
                    XferException.Category.RESTART,
                    "A change to the table is waiting for this import to end. Run the command again.",
                    e);
        }
        requireUnchanged(locked(session));
    }

    /** Locks what a query reads by having it planned. That reaches through views, and needs no more rights than reading does. */
    private static String touch(List<Selection> sources) {
        return sources.stream().map(source -> " EXPLAIN " + source.select("1")).collect(joining(";"));
    }

    private static List<Locked> locked(PostgresSession session) {
        try {
            return session.query(
                    LOCKED.replace("@partitions", session.version() >= 12 ? PARTITIONS : "false"),
                    row -> new Locked(row.getString(1), row.getBoolean(2), row.getBoolean(3)));
        } catch (SQLException e) {
            throw JdbcSession.unlike("PostgreSQL", e);
        }
    }

    private static void requireUnchanged(List<Locked> locked) {
        for (Locked relation : locked) {
            if (relation.changed()) {
                throw new XferException(
                        XferException.Category.RESTART,
                        "Table " + relation.name()
                                + " was renamed, rewritten or repartitioned during the import. Run the command again.",
                        null);
            }
        }
    }

    @Override
    public Optional<Session> reader() throws SQLException {
        return Optional.of(JdbcSession.prepared(opener.open(), session -> session.join(token, sources)));
    }

    @Override
    public String consistency() {
        return ONE_MOMENT;
    }

    /** Each reader locks every partition and index, in a table that the whole server shares. Half of it is left to others. */
    @Override
    public int readers(int wanted) throws SQLException {
        return locked.size() <= FEW_LOCKS
                ? wanted
                : (int) Math.max(1, Math.min(wanted, leader.number(LOCK_TABLE) / locked.size()));
    }

    @Override
    public List<String> notes() {
        return locked.stream()
                .filter(Locked::filtered)
                .map(table -> "Row-level security is active on " + table.name()
                        + ": only the rows that this user may see are read.")
                .toList();
    }

    @Override
    public void verify() throws SQLException {
        requireUnchanged(locked(leader));
    }
}
