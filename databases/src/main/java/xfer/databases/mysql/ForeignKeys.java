package xfer.databases.mysql;

import static java.util.stream.Collectors.joining;

import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import xfer.api.data.BadValue;
import xfer.api.database.Counts;
import xfer.api.database.Load;
import xfer.api.database.Loader;
import xfer.api.database.Table;
import xfer.values.sql.Sql;

/** InnoDB checks references row by row. So for a table that refers to itself they are switched off, and checked by queries instead. */
final class ForeignKeys implements Loader.Deferral {
    private static final String KEYS = """
        SELECT constraint_name, table_schema, table_name, column_name, referenced_table_schema, referenced_table_name, referenced_column_name
        FROM information_schema.key_column_usage WHERE referenced_table_name IS NOT NULL AND @side ORDER BY ordinal_position""";

    /** One column of a foreign key. */
    private record Link(String key, String table, String column, String parent, String parentColumn) {}

    private final MySqlSession session;
    private final Load load;
    private final List<Link> outgoing;

    private ForeignKeys(MySqlSession session, Load load, List<Link> outgoing) {
        this.session = session;
        this.load = load;
        this.outgoing = outgoing;
    }

    /**
     * Empty also if switching the checks off would hide other references: those that a trigger writes, or those to a column
     * that is updated.
     */
    static Optional<Loader.Deferral> deferral(MySqlSession session, Load load) throws SQLException {
        Table table = load.target();
        List<Link> outgoing = links(session, table, "");
        boolean deferrable = outgoing.stream().anyMatch(link -> link.parent().equals(table.sql()))
                && !hasTriggers(session, table)
                && (load.action() == Load.Action.INSERT
                        || links(session, table, "referenced_").stream()
                                .noneMatch(link -> load.updated().contains(link.parentColumn())));
        return deferrable ? Optional.of(new ForeignKeys(session, load, outgoing)) : Optional.empty();
    }

    /** Deletes all rows with the checks off. That is safe, since no row is left that could lack its parent. */
    static void deleteAll(MySqlSession session, Table table) throws SQLException {
        boolean alone = links(session, table, "").stream()
                        .anyMatch(link -> link.parent().equals(table.sql()))
                && !hasTriggers(session, table)
                && links(session, table, "referenced_").stream()
                        .allMatch(link -> link.table().equals(table.sql()));
        if (alone) {
            check(session, false);
        }
        Sql.execute(session.connection(), "DELETE FROM " + table.sql());
        if (alone) {
            check(session, true);
        }
    }

    private static List<Link> links(MySqlSession session, Table table, String side) throws SQLException {
        return Sql.query(
                session.connection(),
                KEYS.replace("@side", side + "table_schema = ? AND " + side + "table_name = ?"),
                row -> new Link(
                        row.getString(1),
                        session.quote(row.getString(2)) + "." + session.quote(row.getString(3)),
                        row.getString(4),
                        session.quote(row.getString(5)) + "." + session.quote(row.getString(6)),
                        row.getString(7)),
                table.schema(),
                table.name());
    }

    private static boolean hasTriggers(MySqlSession session, Table table) throws SQLException {
        return Sql.exists(
                session.connection(),
                "SELECT 1 FROM information_schema.triggers WHERE event_object_schema = ? AND event_object_table = ?",
                table.schema(),
                table.name());
    }

    private static void check(MySqlSession session, boolean on) throws SQLException {
        Sql.execute(session.connection(), "SET foreign_key_checks = " + (on ? 1 : 0));
    }

    @Override
    public Load begin() throws SQLException {
        check(session, false);
        return load;
    }

    /** The shared locks keep each parent there until the commit, as the server's own checks do. */
    @Override
    public Counts finish(Counts written) throws SQLException {
        for (List<Link> key :
                outgoing.stream().collect(Collectors.groupingBy(Link::key)).values()) {
            List<String> columns = key.stream().map(Link::column).toList();
            List<String> orphans = Sql.strings(
                    session.connection(),
                    "SELECT CONCAT_WS(', ', " + session.each(columns, "c.@", ", ") + ") FROM "
                            + load.target().sql() + " c LEFT JOIN "
                            + key.get(0).parent() + " p ON "
                            + key.stream()
                                    .map(link -> "p." + session.quote(link.parentColumn()) + " = c."
                                            + session.quote(link.column()))
                                    .collect(joining(" AND "))
                            + " WHERE " + session.each(columns, "c.@ IS NOT NULL AND ", "") + "p."
                            + session.quote(key.get(0).parentColumn()) + " IS NULL LIMIT 1 LOCK IN SHARE MODE");
            if (!orphans.isEmpty()) {
                throw new SQLException(
                        "foreign key " + key.get(0).key() + " fails, since no row of "
                                + key.get(0).parent() + " has " + BadValue.show(orphans.get(0)),
                        "23000");
            }
        }
        check(session, true);
        return written;
    }
}
