package xfer.databases.postgresql;

import static java.util.stream.Collectors.joining;

import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import xfer.api.data.Column;
import xfer.api.database.BulkWriter;
import xfer.api.database.Counts;
import xfer.api.database.Load;
import xfer.api.database.Selection;
import xfer.api.database.Table;
import xfer.databases.jdbc.Binder;
import xfer.databases.jdbc.JdbcLoader;
import xfer.databases.jdbc.StatementWriter;
import xfer.values.Printer;
import xfer.values.sql.Sql;

/** Loads PostgreSQL, by COPY wherever that behaves as INSERT does. The right to INSERT is enough. */
record PostgresLoader(PostgresSession session) implements JdbcLoader {

    private static final String SEQUENCES = """
            SELECT attname, s::text, has_sequence_privilege(s, 'UPDATE') AND has_sequence_privilege(s, 'SELECT, USAGE')
                AND has_column_privilege(attrelid, attnum, 'SELECT'), seqincrement > 0, seqstart
            FROM pg_attribute, LATERAL (SELECT coalesce(pg_get_serial_sequence(attrelid::regclass::text, attname)::regclass,
                (SELECT min(refobjid)::regclass FROM pg_attrdef d, pg_depend, pg_sequence WHERE adrelid = attrelid AND adnum = attnum
                  AND classid = 'pg_attrdef'::regclass AND objid = d.oid AND refobjid = seqrelid)) AS s) q, pg_sequence
            WHERE attrelid = ?::regclass AND attnum > 0 AND NOT attisdropped AND seqrelid = s""";

    private record Sequence(String column, String name, boolean movable, boolean ascending, long start) {}

    /** The server checks references as each statement ends. So the records wait in a temporary table, and one statement moves them all. */
    @Override
    public Optional<Deferral> deferral(Load load) throws SQLException {
        if (!Sql.exists(
                session.connection(),
                PostgresCatalog.TREE
                        + " SELECT FROM pg_constraint WHERE conrelid IN (TABLE tree) AND confrelid IN (TABLE tree)"
                        + " AND has_database_privilege(current_database(), 'TEMPORARY')",
                load.target().sql())) {
            return Optional.empty();
        }
        Table waiting = new Table("pg_temp", load.name(), "pg_temp.xfer_waiting", false, List.of(), List.of(), null);
        return Optional.of(new Deferral() {
            @Override
            public Load begin() throws SQLException {
                Sql.execute(
                        session.connection(),
                        load.columns().stream()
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
                Sql.execute(session.connection(), "ANALYZE " + waiting.sql());
                return apply(load, Selection.of(waiting.sql()), "xfer_position", written.inserted())
                        .after(written);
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
                && Sql.exists(
                        session.connection(),
                        "SELECT 1 FROM pg_class WHERE oid = ?::regclass AND relkind IN ('r', 'p') AND NOT relhasrules AND NOT row_security_active(oid)",
                        load.target().sql());
        return copyable ? new CopyWriter(session, load) : new ArrayWriter(session, load);
    }

    @Override
    public Counts update(Load load, Selection rows, String order, long records) throws SQLException {
        String source = rows.select(IntStream.range(0, load.columns().size())
                        .mapToObj(i -> session.quote(load.names().get(i)) + " AS c" + i)
                        .collect(joining(", "))
                + ", " + order + " AS n");
        return Counts.ofMissing(
                load,
                records,
                Sql.number(session.connection(), new ArrayWriter(session, load).statement(source, false)));
    }

    @Override
    public boolean refusesRows(SQLException failure) {
        return JdbcLoader.super.refusesRows(failure)
                || "54000".equals(failure.getSQLState())
                || String.valueOf(failure.getMessage()).contains("row-level security policy");
    }

    @Override
    public void lockForReplacing(Table table) throws SQLException {
        Sql.execute(session.connection(), "LOCK TABLE " + table.rows() + " IN SHARE ROW EXCLUSIVE MODE");
    }

    @Override
    public List<String> advanceSequences(Table table, List<Column> loaded) throws SQLException {
        List<String> notes = new ArrayList<>();
        for (Sequence sequence : Sql.query(
                session.connection(),
                SEQUENCES,
                row -> new Sequence(
                        row.getString(1), row.getString(2), row.getBoolean(3), row.getBoolean(4), row.getLong(5)),
                table.sql())) {
            if (loaded.stream()
                    .noneMatch(column -> column.name().equals(sequence.column())
                            && column.type().integer())) {
                continue;
            }
            if (!sequence.movable()) {
                notes.add("This user may not move sequence " + sequence.name() + ", so it may still hand out values of "
                        + sequence.column() + " that were just loaded.");
                continue;
            }
            String name = PostgresTypes.literal(sequence.name());
            Sql.execute(
                    session.connection(),
                    "SELECT setval(" + name + ", v::int8) FROM (SELECT " + (sequence.ascending() ? "max(" : "min(")
                            + session.quote(sequence.column()) + ") AS v FROM " + table.sql() + ") t WHERE v "
                            + (sequence.ascending() ? ">=" : "<=") + " coalesce(pg_sequence_last_value(" + name + "), "
                            + sequence.start() + ")");
        }
        return notes;
    }

    @Override
    public String keepingIdentity() {
        return " OVERRIDING SYSTEM VALUE";
    }
}
