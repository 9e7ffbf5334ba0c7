package xfer.databases.postgresql;

import static java.util.stream.Collectors.joining;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.Oid;
import xfer.core.XferException;
import xfer.core.data.Column;
import xfer.core.data.Kind;
import xfer.core.data.Printer;
import xfer.core.data.Type;
import xfer.core.db.Selection;
import xfer.core.db.Sql;
import xfer.core.db.Table;
import xfer.core.load.Counts;
import xfer.core.load.Guard;
import xfer.core.load.Load;
import xfer.core.load.Loader;
import xfer.core.load.RowSink;
import xfer.core.load.Stage;
import xfer.databases.jdbc.Binder;
import xfer.databases.jdbc.StatementSink;

/** Loads PostgreSQL, by COPY wherever that behaves as INSERT does. It reads only catalogs, so the right to INSERT is enough. */
final class PostgresLoader implements Loader {
    /** Follows domains down to the type and the modifier that decide what a value becomes. */
    private static final String BASE_TYPES = """
            WITH RECURSIVE c(position, name, type, modifier, generated, required) AS (
              @columns
              UNION ALL SELECT position, name, typbasetype, greatest(modifier, typtypmod), generated, required OR typnotnull
                FROM c, pg_type t WHERE t.oid = type AND typtype = 'd')
            SELECT name, type::int8, modifier, format_type(type, -1), generated, required, scale(0::money::numeric)
            FROM c, pg_type t WHERE t.oid = type AND typtype <> 'd' ORDER BY position""";

    private static final String COLUMNS = """
            SELECT attnum::int8, attname::text, atttypid, atttypmod, to_jsonb(a) ->> 'attgenerated' > '', attnotnull
              FROM pg_attribute a WHERE attrelid = ?::regclass AND attnum > 0 AND NOT attisdropped""";

    private static final String PARAMETERS = """
            SELECT n, coalesce(nullif(proargnames[n], ''), 'argument ' || n), type, -1, false, false
              FROM pg_proc, unnest(coalesce(proallargtypes, proargtypes::oid[])) WITH ORDINALITY a(type, n)
              WHERE oid = ?::oid AND coalesce(proargmodes[n], 'i') IN ('i', 'b', 'v')""";

    private static final String SEQUENCES = """
            SELECT attname, s::text, has_sequence_privilege(s, 'UPDATE') AND has_sequence_privilege(s, 'SELECT, USAGE')
                AND has_column_privilege(attrelid, attnum, 'SELECT'), seqincrement > 0, seqstart
            FROM pg_attribute, LATERAL (SELECT coalesce(pg_get_serial_sequence(attrelid::regclass::text, attname)::regclass,
                (SELECT min(refobjid)::regclass FROM pg_attrdef d, pg_depend, pg_sequence WHERE adrelid = attrelid AND adnum = attnum
                  AND classid = 'pg_attrdef'::regclass AND objid = d.oid AND refobjid = seqrelid)) AS s) q, pg_sequence
            WHERE attrelid = ?::regclass AND attnum > 0 AND NOT attisdropped AND seqrelid = s""";

    /** A table, with its partitions and children. */
    private static final String TREE =
            "WITH RECURSIVE tree AS (SELECT ?::regclass::oid UNION SELECT inhrelid FROM pg_inherits, tree WHERE inhparent = tree.oid)";

    private record Sequence(String column, String name, boolean movable, boolean ascending, long start) {}

    private final PostgresSession session;
    private final Connection connection;

    PostgresLoader(PostgresSession session) {
        this.session = session;
        this.connection = session.connection();
    }

    @Override
    public List<TargetColumn> columns(Table table) throws SQLException {
        return Sql.query(connection, BASE_TYPES.replace("@columns", COLUMNS), PostgresLoader::column, table.sql());
    }

    private static TargetColumn column(ResultSet row) throws SQLException {
        int oid = (int) row.getLong(2);
        int modifier = row.getInt(3);
        Type type = PostgresTypes.declared(oid, modifier)
                .orElse(
                        oid == Oid.MONEY
                                ? Type.decimal(19, row.getInt(7))
                                : oid == Oid.BIT && modifier == 1 ? Type.of(Kind.BOOLEAN) : Type.STRING);
        return new TargetColumn(
                new Column(row.getString(1), type, row.getString(4)),
                row.getLong(2) + " " + modifier,
                Trait.of(Map.of(Trait.GENERATED, row.getBoolean(5), Trait.NOT_NULL, row.getBoolean(6))));
    }

    @Override
    public Guard guard(Column column, String declaration) throws SQLException {
        return new PostgresGuards(connection).of(column, declaration);
    }

    /** The server checks references as each statement ends. So the records wait in a temporary table, and one statement moves them all. */
    @Override
    public Optional<Deferral> deferral(Load load) throws SQLException {
        if (!Sql.exists(
                connection,
                TREE + " SELECT FROM pg_constraint WHERE conrelid IN (TABLE tree) AND confrelid IN (TABLE tree)"
                        + " AND has_database_privilege(current_database(), 'TEMPORARY')",
                load.target().sql())) {
            return Optional.empty();
        }
        Table waiting = new Table("pg_temp", load.name(), "pg_temp.xfer_waiting", false, List.of(), List.of(), null);
        return Optional.of(new Deferral() {
            @Override
            public Load begin() throws SQLException {
                Sql.execute(
                        connection,
                        load.columns().stream()
                                .map(column -> session.quote(column.name()) + " " + stageType(column))
                                .collect(joining(
                                        ", ",
                                        "CREATE TEMPORARY TABLE " + waiting.sql() + " (",
                                        ", xfer_position bigserial) ON COMMIT DROP")));
                return load.staged(waiting, load.columns());
            }

            @Override
            public Counts finish(Counts written) throws SQLException {
                Sql.execute(connection, "ANALYZE " + waiting.sql());
                return Stage.apply(session, load, Selection.of(waiting.sql()), "xfer_position", written.inserted())
                        .after(written);
            }
        });
    }

    @Override
    public Procedure procedure(@Nullable String schema, String name) throws SQLException {
        List<Map.Entry<String, String>> found =
                Sql.query(connection, """
                SELECT p.oid::text, format('%s %I.%I', CASE prokind WHEN 'p' THEN 'CALL' ELSE 'SELECT' END, nspname, proname)
                FROM pg_proc p, pg_namespace n WHERE n.oid = pronamespace
                  AND (? = nspname || '.' || proname OR ? IN (proname, upper(proname)) AND coalesce(nspname = ?, pg_function_is_visible(p.oid)))""", row -> Map.entry(row.getString(1), row.getString(2)), name, name, schema);
        if (found.size() != 1) {
            throw XferException.failed(
                    found.isEmpty()
                            ? "Procedure " + name + " does not exist. Check --call."
                            : "Several procedures are named " + name + ". Call one that has a name of its own.");
        }
        List<TargetColumn> parameters = Sql.query(
                connection,
                BASE_TYPES.replace("@columns", PARAMETERS),
                PostgresLoader::column,
                found.get(0).getKey());
        return new Procedure(
                found.get(0).getValue()
                        + parameters.stream()
                                .map(parameter -> "?::" + parameter.column().sqlType())
                                .collect(joining(", ", "(", ")")),
                parameters);
    }

    @Override
    public boolean rollsBack(Table table) {
        return true;
    }

    @Override
    public RowSink sink(Load load) throws SQLException {
        if (load.action() == Load.Action.CALL) {
            return new StatementSink(
                    session, load, column -> Binder.of(column, Printer.utc(), Types.OTHER), statement -> {});
        }
        // COPY skips rules, refuses views and row-level security, and reads money by the server's locale.
        boolean copyable = load.action() == Load.Action.INSERT
                && load.columns().stream().noneMatch(column -> column.sqlType().equals("money"))
                && Sql.exists(
                        connection,
                        "SELECT 1 FROM pg_class WHERE oid = ?::regclass AND relkind IN ('r', 'p') AND NOT relhasrules AND NOT row_security_active(oid)",
                        load.target().sql());
        return copyable ? new CopySink(session, load) : new ArraySink(session, load);
    }

    @Override
    public Counts update(Load load, Selection rows, String order, long records) throws SQLException {
        String source = rows.select(IntStream.range(0, load.columns().size())
                        .mapToObj(i -> session.quote(load.names().get(i)) + " AS c" + i)
                        .collect(joining(", "))
                + ", " + order + " AS n");
        return Counts.ofMissing(
                load, records, Sql.number(connection, new ArraySink(session, load).statement(source, false)));
    }

    @Override
    public String createStage(String table, String definitions, String key) {
        return "CREATE UNLOGGED TABLE " + table + " (" + definitions + ")";
    }

    @Override
    public String stageType(Column column) {
        return column.sqlType();
    }

    @Override
    public boolean refusesRows(SQLException failure) {
        return Loader.super.refusesRows(failure)
                || "54000".equals(failure.getSQLState())
                || String.valueOf(failure.getMessage()).contains("row-level security policy");
    }

    @Override
    public List<String> cascades(Table table) throws SQLException {
        List<String> tables = new ArrayList<>(Sql.strings(
                connection,
                TREE + " SELECT DISTINCT conrelid::regclass::text FROM pg_constraint"
                        + " WHERE confrelid IN (TABLE tree) AND conrelid NOT IN (TABLE tree) AND confdeltype IN ('c', 'n', 'd')",
                table.sql()));
        if (!table.only()) { // a partition gets its rows back, but a child would not
            tables.addAll(Sql.strings(
                    connection,
                    "SELECT inhrelid::regclass::text FROM pg_inherits, pg_class p WHERE inhparent = p.oid AND relkind <> 'p' AND p.oid = ?::regclass",
                    table.sql()));
        }
        return tables;
    }

    @Override
    public void lockForReplacing(Table table) throws SQLException {
        Sql.execute(connection, "LOCK TABLE " + table.rows() + " IN SHARE ROW EXCLUSIVE MODE");
    }

    @Override
    public List<String> advanceSequences(Table table, List<Column> loaded) throws SQLException {
        List<String> notes = new ArrayList<>();
        for (Sequence sequence : Sql.query(
                connection,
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
                    connection,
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

    @Override
    public String sqlType(Column column, List<Column> key) {
        Type type = column.type();
        return switch (type.kind()) {
            case BOOLEAN -> "boolean";
            case FLAG, INT -> "integer";
            case LONG -> "bigint";
            case FLOAT -> "real";
            case DOUBLE -> "double precision";
            case DECIMAL -> type.precision() == 0 ? "numeric" : type.toString();
            case DATE, TIME, TIMESTAMP -> type.toString();
            case INSTANT -> "timestamptz";
            case STRING -> List.of("uuid", "json", "jsonb").contains(column.sqlType()) ? column.sqlType() : "text";
            case BINARY -> "bytea";
        };
    }

    @Override
    public Table create(@Nullable String schema, String name, String definitions) throws SQLException {
        Sql.execute(
                connection,
                "CREATE TABLE " + (schema == null ? "" : session.quote(schema) + ".") + session.quote(name) + " ("
                        + definitions + ")");
        return session.table(schema, name);
    }
}
