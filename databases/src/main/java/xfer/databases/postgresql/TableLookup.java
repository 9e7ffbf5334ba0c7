package xfer.databases.postgresql;

import static java.util.stream.Collectors.toMap;

import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import xfer.api.data.Column;
import xfer.api.data.Type;
import xfer.api.database.Selected;
import xfer.api.database.Table;
import xfer.databases.jdbc.JdbcSession;

/** Finds tables by their exact names, any number of them in one query. */
record TableLookup(PostgresSession session) {
    /** The first release that reads a range of ctids without scanning the whole table. */
    private static final int TID_RANGE_SCANS = 14;

    // Only plain heap tables have a ctid, and selecting it takes the right to read the whole table.
    // A primary key does not span the tables that inherit from its own.
    private static final String TABLES = """
            SELECT found.*, i FROM unnest(@names) WITH ORDINALITY names(name, i), LATERAL (
            WITH RECURSIVE t AS (SELECT oid, relname, relnamespace, relkind, ?::bool AS alone FROM pg_class WHERE oid = to_regclass(name)),
              tree AS (SELECT oid FROM t UNION SELECT inhrelid FROM pg_inherits, tree WHERE inhparent = tree.oid)
            SELECT (SELECT nspname FROM pg_namespace WHERE oid = relnamespace), relkind IN ('v', 'f'),
              ARRAY(SELECT attname::text FROM pg_attribute WHERE attrelid = t.oid AND attnum > 0 AND NOT attisdropped ORDER BY attnum),
              ARRAY(SELECT attname::text FROM pg_constraint c, pg_attribute
                WHERE conrelid = t.oid AND contype = 'p' AND attrelid = t.oid AND attnum = ANY (conkey)
                  AND (alone OR relkind = 'p' OR (SELECT count(*) FROM tree) = 1) ORDER BY array_position(conkey, attnum)),
              has_table_privilege(t.oid, 'SELECT')
                AND (SELECT bool_and((SELECT relkind = 'p' OR relkind IN ('r', 'm') AND relam = 2 FROM pg_class WHERE oid = tree.oid)) FROM tree)
            FROM t WHERE relkind IN ('r', 'p', 'm', 'v', 'f')) found""";

    /** With {@code only}, the table stands for its own rows, without those of its children. */
    Optional<Table> one(@Nullable String schema, String name, boolean only) {
        return Optional.ofNullable(
                find("?::text[]", schema, List.of(name), only).get(name));
    }

    /** The tables that exist. The subquery hides the number of names from the planner, whose JIT compilation would otherwise take longer than the query. */
    Map<String, Table> all(@Nullable String schema, List<String> names) {
        return find("(SELECT ?::text[])", schema, names, false);
    }

    private Map<String, Table> find(String array, @Nullable String schema, List<String> names, boolean only) {
        try {
            Selected ctid = session.version() >= TID_RANGE_SCANS
                    ? new Selected(new Column("ctid", Type.STRING, "tid"), "ctid", "ctid::text")
                    : null;
            return session
                    .query(
                            TABLES.replace("@names", array),
                            row -> {
                                String name = names.get(row.getInt(6) - 1);
                                return new Table(
                                        row.getString(1),
                                        name,
                                        session.qualified(row.getString(1), name),
                                        row.getBoolean(2),
                                        PostgresTables.strings(row, 3),
                                        PostgresTables.strings(row, 4),
                                        row.getBoolean(5) ? ctid : null,
                                        List.of(),
                                        only);
                            },
                            session.array(names.stream()
                                    .map(name -> session.qualified(schema, name))
                                    .toList()),
                            Boolean.toString(only))
                    .stream()
                    .collect(toMap(Table::name, table -> table));
        } catch (SQLException e) {
            throw JdbcSession.unlike("PostgreSQL", e);
        }
    }
}
