package xfer.databases.postgresql;

import static java.util.stream.Collectors.joining;

import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.EnumSet;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.postgresql.PGStatement;
import xfer.api.data.Column;
import xfer.api.data.Kind;
import xfer.api.data.Vector;
import xfer.api.database.BulkWriter;
import xfer.api.database.Counts;
import xfer.api.database.Load;
import xfer.api.database.Segment;
import xfer.values.sql.Sql;

/** Inserts, updates or upserts a set of rows in one statement, which takes an array for each column. It needs no temporary table. */
final class ArrayWriter implements BulkWriter {
    /**
     * Planner settings for an update, which is many statements that each touch a small share of the table. With the defaults
     * each would be compiled, would scan the whole table, and would sort on disk. The settings end with the transaction, since
     * a pooler may pass the connection on.
     */
    private static final String PLANNING = """
            SELECT set_config(name, CASE name WHEN 'work_mem' THEN greatest(setting::int, 65536)::text ELSE wanted END, true)
            FROM pg_settings JOIN (VALUES ('work_mem', ''), ('jit', 'off'), ('random_page_cost', '1'), ('cpu_tuple_cost', '0.2'))
              AS v(name, wanted) USING (name)""";

    private final PostgresSession session;
    private final Load load;
    private final ColumnArrays arrays;
    private final String sql;
    private final String sqlForDistinctKeys;

    ArrayWriter(PostgresSession session, Load load) throws SQLException {
        this.session = session;
        this.load = load;
        this.arrays = new ColumnArrays(session, load.columns());
        this.sql = statement(unnested(), false);
        this.sqlForDistinctKeys = statement(unnested(), true);
    }

    /** Arrays that are unnested in a select list stream, where in FROM each would be stored first. */
    private String unnested() {
        // The casts name no lengths: an explicit cast would cut a value short, where an assignment refuses it.
        StringJoiner casts = new StringJoiner(", ");
        StringJoiner unnests = new StringJoiner(", ");
        for (int i = 0; i < load.columns().size(); i++) {
            Column column = load.columns().get(i);
            casts.add("c" + i + "::" + column.sqlType() + " AS c" + i);
            unnests.add("unnest(?::" + ColumnArrays.element(column) + "[]) AS c" + i);
        }
        return "SELECT " + casts + ", n FROM (SELECT " + unnests + ", generate_series(1, ?) AS n) u";
    }

    /** The source's columns are c0, c1 and so on, and n, which orders its rows. An update returns how many found no row. */
    String statement(String source, boolean distinctKeys) {
        String insert = "INSERT INTO " + load.target().sql() + " ("
                + each(load.names(), "@", ", ") + ") OVERRIDING SYSTEM VALUE SELECT "
                + each(load.names(), "#", ", ");
        if (load.action() == Load.Action.INSERT) {
            return insert + " FROM (" + source + ") s";
        }
        // Of records with one key the last wins, and stands for the others in the counts. A NULL key equals no other.
        String identity =
                each(load.keys(), "#", ", ") + ", CASE WHEN " + each(load.keys(), "# IS NULL", " OR ") + " THEN n END";
        // DISTINCT ON and the full join keep the planner from nested loops, which would take the square of the time.
        String latest = distinctKeys
                ? "SELECT *, 1 AS records FROM (" + source + ") s"
                : "SELECT DISTINCT ON (" + identity + ") *, count(*) OVER (PARTITION BY " + identity
                        + ") AS records FROM (" + source + ") s ORDER BY " + identity + ", n DESC";
        String updated = "WITH s AS (" + latest + "), updated AS (UPDATE "
                + load.target().rows() + " t SET "
                + each(load.updated(), "@ = s.#", ", ") + " FROM s WHERE "
                + each(load.keys(), "t.@ = s.#", " AND ")
                + " RETURNING s.n)";
        if (distinctKeys && load.action() == Load.Action.UPDATE) {
            return updated + " SELECT ? - count(DISTINCT n) FROM updated";
        }
        String update = updated
                + ", missing AS (SELECT s.* FROM s FULL JOIN updated ON updated.n = s.n WHERE updated.n IS NULL)";
        return load.action() == Load.Action.UPDATE
                ? update + " SELECT coalesce(sum(records), 0) FROM missing"
                : update + ", inserted AS (" + insert + " FROM missing ORDER BY n) SELECT count(*) FROM missing";
    }

    /** As {@link Session#each}, with the source's name for the column in the place of "#". */
    private String each(List<String> names, String template, String separator) {
        return names.stream()
                .map(name ->
                        template.replace("#", "c" + load.names().indexOf(name)).replace("@", session.quote(name)))
                .collect(joining(separator));
    }

    @Override
    public Counts write(Segment rows) throws SQLException {
        session.execute(PLANNING);
        boolean distinct = hasDistinctKeys(rows);
        try (PreparedStatement statement = session.connection().prepareStatement(distinct ? sqlForDistinctKeys : sql)) {
            statement.setInt(load.columns().size() + 1, rows.count());
            if (distinct && load.action() == Load.Action.UPDATE) {
                statement.setInt(load.columns().size() + 2, rows.count());
            }
            statement
                    .unwrap(PGStatement.class)
                    .setPrepareThreshold(0); // a cached plan would not know how many rows there are
            arrays.bind(rows, statement);
            if (!statement.execute()) {
                return Counts.ofInserted(rows.count());
            }
            return Counts.ofMissing(
                    load,
                    rows.count(),
                    Sql.rows(statement.getResultSet(), row -> row.getLong(1)).get(0));
        }
    }

    /**
     * Whether no key repeats, which saves the server two sorts. It checks only integer keys, since other types may compare
     * differently on the server.
     */
    private boolean hasDistinctKeys(Segment rows) throws SQLException {
        int key = load.keys().isEmpty() ? -1 : load.names().indexOf(load.keys().get(0));
        if (key < 0
                || !EnumSet.of(Kind.INT, Kind.LONG)
                        .contains(load.columns().get(key).kind())) {
            return false;
        }
        LongStream.Builder found = LongStream.builder();
        rows.forEach(
                (vectors, row) -> found.add(vectors[key].states[row] == Vector.VALUE ? vectors[key].values[row] : 0));
        long[] keys = found.build().sorted().toArray();
        return IntStream.range(1, keys.length).allMatch(i -> keys[i] != keys[i - 1]);
    }
}
