package xfer.databases.postgresql;

import static java.util.stream.Collectors.toSet;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import xfer.api.database.ChangeLog;
import xfer.api.database.Subscription;
import xfer.api.database.Table;

/**
 * What the catalog says of a table whose changes are wanted.
 *
 * @param leaves the relations that hold its rows: itself, or its partitions and children
 * @param columns the wanted ones, in order
 * @param key empty unless the log has the primary key of each change
 * @param stale whether its columns are no longer those that it was asked for with
 */
record LoggedTable(
        Table table,
        List<Leaf> leaves,
        List<Attribute> columns,
        List<String> key,
        Subscription.Tracking tracking,
        boolean stale) {
    private static final String TREE = """
            WITH RECURSIVE tree(n, alone, oid) AS (SELECT n, alone, to_regclass(t)::oid FROM unnest(?::text[], ?::bool[]) WITH ORDINALITY u(t, alone, n)
                UNION SELECT n, alone, inhrelid FROM tree, pg_inherits WHERE inhparent = tree.oid AND NOT alone)
            """;

    // The server refuses updates of a published table that has no replica identity. A deferrable key is none.
    // Attaching a partition, and publishing a table, each make a row of the catalog, which therefore tells when that
    // last happened.
    private static final String LEAVES = TREE + """
            SELECT n, c.oid::int4, format('%I.%I', nspname, relname), relkind = 'r' AND relpersistence = 'p',
                CASE WHEN relreplident = 'f' THEN NOT EXISTS (SELECT FROM pg_attribute WHERE attrelid = c.oid AND attgenerated = 'v' AND NOT attisdropped)
                    ELSE EXISTS (SELECT FROM pg_index WHERE indrelid = c.oid AND indisvalid AND indimmediate AND CASE relreplident WHEN 'd' THEN indisprimary WHEN 'i' THEN indisreplident END) END,
                EXISTS (SELECT FROM pg_index WHERE indrelid = c.oid AND indisprimary AND indimmediate AND (relreplident IN ('d', 'f') OR indisreplident)
                    AND NOT EXISTS (SELECT FROM pg_attribute WHERE attrelid = c.oid AND attnum = ANY (indkey) AND attgenerated <> '')),
                pg_has_role(relowner, 'USAGE'), row_security_active(c.oid),
                concat_ws(' ', c.oid, relreplident, (SELECT string_agg(xmin::text, ',' ORDER BY inhparent) FROM pg_inherits WHERE inhrelid = c.oid),
                    (SELECT concat(p.xmin, ' ', r.oid) FROM pg_publication p, pg_publication_rel r WHERE pubname = ? AND prpubid = p.oid AND prrelid = c.oid)),
                relkind = 'p'
            FROM tree JOIN pg_class c USING (oid) JOIN pg_namespace s ON s.oid = relnamespace ORDER BY n, c.oid""";

    // A change of type may change every value with no word in the log, even if the type stays the same. It always
    // rewrites the column's row.
    private static final String ATTRIBUTES = """
            WITH RECURSIVE base(n, attname, declared, generated, fact, oid) AS (
                SELECT n, attname, atttypid, attgenerated <> '', concat_ws(' ', attrelid, attnum, xmin), atttypid
                FROM unnest(?::text[]) WITH ORDINALITY u(t, n), pg_attribute WHERE attrelid = to_regclass(t) AND attnum > 0 AND NOT attisdropped
                UNION ALL SELECT n, attname, declared, generated, fact, typbasetype FROM base JOIN pg_type USING (oid) WHERE typtype = 'd')
            SELECT n, attname, declared::int4, format_type(oid, -1), generated,
                NOT EXISTS (SELECT FROM pg_cast WHERE castsource = base.oid AND casttarget = 'text'::regtype), fact, declared >= 16384
            FROM base JOIN pg_type USING (oid) WHERE typtype <> 'd'""";

    /** A label that is renamed, or a field that is added, changes the text of values that are stored already. */
    private static final String USER_TYPES = """
            WITH RECURSIVE part(root, oid) AS (SELECT t, t FROM unnest(?::oid[]) t
                UNION SELECT root, inner_type FROM part JOIN pg_type USING (oid),
                LATERAL (SELECT typbasetype UNION SELECT typelem UNION SELECT atttypid FROM pg_attribute WHERE attrelid = typrelid AND attnum > 0
                    UNION SELECT rngsubtype FROM pg_range WHERE rngtypid = part.oid) i(inner_type) WHERE inner_type >= 16384)
            SELECT root::int4, concat(e.oid, enumlabel) FROM part, pg_enum e WHERE enumtypid = part.oid
            UNION ALL SELECT root::int4, string_agg(concat_ws(' ', attrelid, attnum, a.xmin), ',' ORDER BY attrelid, attnum)
            FROM part JOIN pg_type USING (oid), pg_attribute a WHERE attrelid = typrelid AND attnum > 0 GROUP BY root ORDER BY 1, 2""";

    /**
     * A relation of the table's tree.
     *
     * @param logged whether it is an ordinary table, whose changes the server logs
     * @param identified whether it can be published without harm
     * @param filtered whether row-level security hides some of its rows from this user
     * @param parent whether it only has partitions
     */
    record Leaf(
            int oid,
            String sql,
            boolean logged,
            boolean identified,
            boolean keyed,
            boolean owned,
            boolean filtered,
            String fact,
            boolean parent) {}

    /**
     * A column.
     *
     * @param base the name of its type, or of the one that its domain rests on
     * @param plain whether a cast to text gives what the log has
     */
    record Attribute(
            String name, int type, String base, boolean generated, boolean plain, String fact, boolean usersType) {}

    static List<LoggedTable> read(PostgresSession session, List<ChangeLog.Followed> followed, String publication)
            throws SQLException {
        String names =
                session.array(followed.stream().map(each -> each.table().sql()).toList());
        Map<String, List<Leaf>> leaves = session.grouped(
                LEAVES,
                row -> new Leaf(
                        row.getInt(2),
                        row.getString(3),
                        row.getBoolean(4),
                        row.getBoolean(5),
                        row.getBoolean(6),
                        row.getBoolean(7),
                        row.getBoolean(8),
                        row.getString(9),
                        row.getBoolean(10)),
                names,
                session.array(followed.stream()
                        .map(each -> Boolean.toString(each.table().only()))
                        .toList()),
                publication);
        Map<String, List<Attribute>> attributes = session.grouped(
                ATTRIBUTES,
                row -> new Attribute(
                        row.getString(2),
                        row.getInt(3),
                        row.getString(4),
                        row.getBoolean(5),
                        row.getBoolean(6),
                        row.getString(7),
                        row.getBoolean(8)),
                names);
        List<String> types = attributes.values().stream()
                .flatMap(List::stream)
                .filter(Attribute::usersType)
                .map(column -> Integer.toUnsignedString(column.type()))
                .distinct()
                .toList();
        Map<String, List<String>> ofTypes =
                types.isEmpty() ? Map.of() : session.grouped(USER_TYPES, row -> row.getString(2), session.array(types));
        return IntStream.range(0, followed.size())
                .mapToObj(i -> of(
                        followed.get(i),
                        leaves.getOrDefault(Integer.toString(i + 1), List.of()),
                        attributes.getOrDefault(Integer.toString(i + 1), List.of()),
                        ofTypes))
                .toList();
    }

    private static LoggedTable of(
            ChangeLog.Followed followed, List<Leaf> tree, List<Attribute> all, Map<String, List<String>> ofTypes) {
        Table table = followed.table();
        List<Leaf> leaves = tree.stream().filter(leaf -> !leaf.parent()).toList();
        List<Attribute> columns = followed.columns().stream()
                .flatMap(wanted -> all.stream().filter(column -> column.name().equals(wanted.name())))
                .toList();
        List<String> facts = new ArrayList<>();
        facts.add(tree.stream().map(Leaf::fact).toList() + " " + table.primaryKey()
                + columns.stream().map(Attribute::fact).toList());
        columns.stream()
                .flatMap(column -> ofTypes.getOrDefault(Integer.toString(column.type()), List.of()).stream())
                .distinct()
                .forEach(facts::add);

        Optional<String> obstacle = obstacle(tree, leaves);
        boolean keyed = obstacle.isEmpty()
                && !table.primaryKey().isEmpty()
                && leaves.stream().allMatch(Leaf::keyed);
        return new LoggedTable(
                table,
                obstacle.isPresent() ? List.of() : leaves,
                columns,
                keyed ? table.primaryKey() : List.of(),
                new Subscription.Tracking(
                        obstacle.isPresent()
                                ? Subscription.Coverage.NONE
                                : keyed ? Subscription.Coverage.KEYED : Subscription.Coverage.UNKEYED,
                        obstacle.orElse(keyed ? "" : "the log has no primary key for its rows"),
                        facts),
                !Set.copyOf(table.columns())
                        .equals(all.stream().map(Attribute::name).collect(toSet())));
    }

    private static Optional<String> obstacle(List<Leaf> tree, List<Leaf> leaves) {
        if (!leaves.stream().allMatch(Leaf::logged)) {
            return Optional.of("it is a view, a foreign table or an unlogged one");
        }
        if (tree.stream().anyMatch(Leaf::filtered)) {
            return Optional.of("row-level security hides rows from this user, which the log would show");
        }
        return leaves.stream()
                .filter(leaf -> !leaf.identified())
                .findFirst()
                .map(leaf -> "it has no key that the log can use (add a primary key, or run ALTER TABLE " + leaf.sql()
                        + " REPLICA IDENTITY FULL)");
    }
}
