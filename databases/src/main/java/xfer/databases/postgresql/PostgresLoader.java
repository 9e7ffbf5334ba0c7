package xfer.databases.postgresql;

import static java.util.stream.Collectors.joining;

import java.math.BigInteger;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import xfer.api.data.Column;
import xfer.api.database.BulkWriter;
import xfer.api.database.Counts;
import xfer.api.database.Load;
import xfer.api.database.Pruner;
import xfer.api.database.Selection;
import xfer.api.database.Table;
import xfer.databases.jdbc.Binder;
import xfer.databases.jdbc.JdbcLoader;
import xfer.databases.jdbc.StatementWriter;
import xfer.values.Printer;

/** Loads PostgreSQL, by COPY wherever that behaves as INSERT does. The right to INSERT is enough. */
record PostgresLoader(PostgresSession session) implements JdbcLoader {

    private static final String SEQUENCES = """
            SELECT attname, s::text, has_sequence_privilege(s, 'UPDATE') AND has_sequence_privilege(s, 'SELECT, USAGE')
                AND has_column_privilege(attrelid, attnum, 'SELECT'), seqincrement > 0, seqstart
            FROM pg_attribute, LATERAL (SELECT coalesce(pg_get_serial_sequence(attrelid::regclass::text, attname)::regclass,
                (SELECT min(refobjid)::regclass FROM pg_attrdef d, pg_depend, pg_sequence WHERE adrelid = attrelid AND adnum = attnum
                  AND classid = 'pg_attrdef'::regclass AND objid = d.oid AND refobjid = seqrelid)) AS s) q, pg_sequence
            WHERE attrelid = ?::regclass AND attnum > 0 AND NOT attisdropped AND seqrelid = s""";

    private record Constraint(String altering, String name, boolean deferrable) {}

    private record Sequence(String column, String name, boolean movable, boolean ascending, long start) {}

    /** The server checks references as each statement ends. So the records wait in a temporary table, and one statement moves them all. */
    @Override
    public Optional<Deferral> deferral(Load load) throws SQLException {
        if (!session.exists(
                PostgresCatalog.TREE
                        + " SELECT FROM pg_constraint WHERE conrelid IN (TABLE tree) AND confrelid IN (TABLE tree)"
                        + " AND has_database_privilege(current_database(), 'TEMPORARY')",
                load.target().sql())) {
            return Optional.empty();
        }
        Table waiting = Table.of("pg_temp", load.name(), "pg_temp.xfer_waiting", List.of());
        return Optional.of(new Deferral() {
            @Override
            public Load begin() throws SQLException {
                session.execute(load.columns().stream()
                        .map(column -> session.quote(column.name()) + " "
                                + session.ddl().stageType(column))
                        .collect(joining(
                                ", ",
                                "CREATE TEMPORARY TABLE " + waiting.sql() + " (",
                                ", xfer_position bigserial) ON COMMIT DROP")));
                return load.staged(waiting, load.columns());
            }

            @Override
            public Counts finish(Counts written) throws SQLException {
                session.execute("ANALYZE " + waiting.sql());
                Counts counts = apply(load, Selection.of(waiting.sql()), "xfer_position", written.inserted());
                session.execute("DROP TABLE " + waiting.sql());
                return counts.after(written);
            }
        });
    }

    @Override
    public BulkWriter writer(Load load) throws SQLException {
        if (load.action() == Load.Action.CALL) {
            return new StatementWriter(
                    session, load, column -> Binder.of(column, Printer.utc(), Types.OTHER), statement -> {});
        }
        // COPY skips rules, refuses views and row-level security, and reads money by the server's locale.
        boolean copyable = load.action() == Load.Action.INSERT
                && load.columns().stream().noneMatch(column -> column.sqlType().equals("money"))
                && session.exists(
                        "SELECT 1 FROM pg_class WHERE oid = ?::regclass AND relkind IN ('r', 'p') AND NOT relhasrules AND NOT row_security_active(oid)",
                        load.target().sql());
        return copyable ? new CopyWriter(session, load) : new ArrayWriter(session, load);
    }

    @Override
    public PackedStream packed(Table table, List<String> columns) throws SQLException {
        return CopyWriter.packed(session, table, columns);
    }

    @Override
    public Counts update(Load load, Selection rows, String order, long records) throws SQLException {
        String source = rows.select(IntStream.range(0, load.columns().size())
                        .mapToObj(i -> session.quote(load.names().get(i)) + " AS c" + i)
                        .collect(joining(", "))
                + ", " + order + " AS n");
        return Counts.ofMissing(load, records, session.number(new ArrayWriter(session, load).statement(source, false)));
    }

    @Override
    public boolean refusesRows(SQLException failure) {
        return JdbcLoader.super.refusesRows(failure)
                || "54000".equals(failure.getSQLState())
                || String.valueOf(failure.getMessage()).contains("row-level security policy");
    }

    @Override
    public Optional<Pruner> pruner() {
        return Optional.of(new PostgresPruner(session));
    }

    @Override
    public void lockForReplacing(Table table) throws SQLException {
        session.execute("LOCK TABLE " + table.rows() + " IN SHARE ROW EXCLUSIVE MODE");
    }

    @Override
    public List<String> advanceSequences(Table table, List<Column> loaded) throws SQLException {
        List<String> notes = new ArrayList<>();
        for (Sequence sequence : sequences(table)) {
            if (loaded.stream()
                    .noneMatch(column -> column.name().equals(sequence.column())
                            && column.type().integer())) {
                continue;
            }
            if (!sequence.movable()) {
                notes.add(unmovable(sequence));
                continue;
            }
            session.execute(advancing(
                    PostgresTypes.literal(sequence.name()),
                    sequence.ascending(),
                    sequence.start(),
                    session.quote(sequence.column()),
                    table.sql()));
        }
        return notes;
    }

    @Override
    public List<String> advanceCounter(Table table, String column, BigInteger next) throws SQLException {
        List<String> notes = new ArrayList<>();
        for (Sequence sequence : sequences(table)) {
            if (sequence.column().equals(column) && sequence.movable()) {
                advance(sequence.name(), next);
            } else if (sequence.column().equals(column)) {
                notes.add(unmovable(sequence));
            }
        }
        return notes;
    }

    @Override
    public void advanceSequences(String schema, Map<String, BigInteger> next) throws SQLException {
        for (String name : session.strings(
                "SELECT relname FROM pg_class c, pg_namespace n WHERE n.oid = relnamespace AND nspname = ?"
                        + " AND CASE relkind WHEN 'S' THEN has_sequence_privilege(c.oid, 'UPDATE') AND has_sequence_privilege(c.oid, 'SELECT') END",
                schema)) {
            if (next.containsKey(name)) {
                advance(session.qualified(schema, name), next.get(name));
            }
        }
    }

    /** It never moves the sequence back, nor past its end. */
    private void advance(String sequence, BigInteger next) throws SQLException {
        session.execute(
                "SELECT setval(seqrelid, bounded::int8, bounded <> v) FROM " + sequence
                        + ", pg_sequence, LATERAL (SELECT " + next
                        + "::numeric AS v, least(greatest(" + next
                        + "::numeric, seqmin), seqmax) AS bounded) n WHERE seqrelid = "
                        + PostgresTypes.literal(sequence)
                        + "::regclass AND sign(v - last_value - CASE WHEN is_called THEN seqincrement ELSE 0 END) = sign(seqincrement)");
    }

    private List<Sequence> sequences(Table table) throws SQLException {
        return session.query(
                SEQUENCES,
                row -> new Sequence(
                        row.getString(1), row.getString(2), row.getBoolean(3), row.getBoolean(4), row.getLong(5)),
                table.sql());
    }

    private static String unmovable(Sequence sequence) {
        return "This user may not move sequence " + sequence.name() + ", so it may still hand out values of "
                + sequence.column() + " that were just loaded.";
    }

    /** As under the server's own replication, triggers do not fire either. */
    @Override
    public Optional<String> replicate() throws SQLException {
        boolean grantable = session.version() >= 15;
        if (session.exists("SELECT WHERE "
                + (grantable
                        ? "has_parameter_privilege('session_replication_role', 'SET')"
                        : "current_setting('is_superuser')::bool")
                + " OR EXISTS (SELECT FROM pg_roles WHERE rolname = 'rds_superuser' AND pg_has_role(oid, 'USAGE'))")) {
            session.execute("SET LOCAL session_replication_role = replica");
            return Optional.empty();
        }
        return session.first(
                "SELECT format(?, current_user)",
                grantable ? "GRANT SET ON PARAMETER session_replication_role TO %I;" : "ALTER ROLE %I SUPERUSER;");
    }

    @Override
    public boolean reacts(Table table) throws SQLException {
        return session.exists(
                PostgresCatalog.TREE + " SELECT FROM pg_trigger WHERE tgrelid IN (TABLE tree) AND tgenabled = 'O'",
                table.sql());
    }

    /** The statement that moves a sequence, named by a literal, past a column's values. It never moves it back. */
    static String advancing(String sequence, boolean ascending, long start, String column, String table) {
        return "SELECT setval(" + sequence + ", v::int8) FROM (SELECT " + (ascending ? "max(" : "min(") + column
                + ") AS v FROM " + table + ") t WHERE v " + (ascending ? ">=" : "<=")
                + " coalesce(pg_sequence_last_value(" + sequence + "), " + start + ")";
    }

    /** Only the tables' owner can do this, unless the keys are deferrable already. */
    @Override
    public Suspension suspendReferences(List<Table> cycle) throws SQLException {
        String tables = session.array(cycle.stream().map(Table::sql).toList());
        List<Constraint> keys = session.query(
                "SELECT format('ALTER TABLE %s ALTER CONSTRAINT %I', conrelid::regclass, conname), format('%s.%I', connamespace::regnamespace, conname),"
                        + " condeferrable FROM pg_constraint WHERE conrelid = ANY (?::regclass[]) AND confrelid = ANY (?::regclass[]) AND conparentid = 0",
                row -> new Constraint(row.getString(1), row.getString(2), row.getBoolean(3)), tables, tables);
        List<String> altering = keys.stream()
                .filter(key -> !key.deferrable())
                .map(Constraint::altering)
                .toList();
        // A table cannot be altered while checks of its rows are waiting.
        List<String> checking = List.of("SET CONSTRAINTS ALL IMMEDIATE");
        session.execute(checking);
        session.execute(altering.stream().map(sql -> sql + " DEFERRABLE").toList());
        session.execute(keys.stream()
                .map(key -> "SET CONSTRAINTS " + key.name() + " DEFERRED")
                .toList());
        return () -> {
            session.execute(checking);
            session.execute(
                    altering.stream().map(sql -> sql + " NOT DEFERRABLE").toList());
        };
    }

    /**
     * One statement, at whose end no row is left that could lack its parent. But for each deleted row the server searches the
     * tables that refer to it, dead rows included, so where that search has no index the tables are truncated instead.
     */
    @Override
    public void deleteTogether(List<Table> tables) throws SQLException {
        String all = session.array(tables.stream().map(Table::sql).toList());
        boolean truncate = session.exists("""
            WITH t AS (SELECT unnest(?::regclass[])::oid AS oid), k AS (SELECT * FROM pg_constraint WHERE confrelid IN (TABLE t) AND conparentid = 0)
            SELECT WHERE (SELECT bool_and(has_table_privilege(oid, 'TRUNCATE')) FROM t) AND NOT EXISTS (SELECT FROM k WHERE conrelid NOT IN (TABLE t))
              AND EXISTS (SELECT FROM k WHERE NOT EXISTS (SELECT FROM pg_index WHERE indrelid = conrelid AND indkey[0] = ANY (conkey) AND indpred IS NULL))
              AND NOT EXISTS (SELECT FROM pg_trigger WHERE tgrelid IN (TABLE t) AND NOT tgisinternal AND tgtype & 8 = 8)""", all);
        session.execute(
                truncate
                        ? tables.stream().map(Table::rows).collect(joining(", ", "TRUNCATE ", ""))
                        : IntStream.range(0, tables.size())
                                .mapToObj(i -> "d" + i + " AS (DELETE FROM "
                                        + tables.get(i).rows() + ")")
                                .collect(joining(", ", "WITH ", " SELECT")));
    }

    @Override
    public String keepingIdentity() {
        return " OVERRIDING SYSTEM VALUE";
    }
}
