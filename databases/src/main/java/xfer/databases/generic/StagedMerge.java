package xfer.databases.generic;

import java.sql.SQLException;
import java.util.List;
import xfer.api.database.Counts;
import xfer.api.database.Load;
import xfer.api.database.Selection;

/**
 * An update or an upsert from rows that are in the database already, as one standard MERGE.
 *
 * @param order the column in which a later record is greater
 */
record StagedMerge(GenericSession session, Load load, Selection rows, String order) {
    Counts run(long records, String keepingIdentity) throws SQLException {
        boolean upsert = load.action() == Load.Action.UPSERT;
        String on = session.each(load.keys(), "t.@ = s.@", " AND ");
        // In an upsert only a key's first record misses. The later ones update the row that it added.
        long missing = session.number("SELECT COUNT(*) FROM " + source(upsert ? lastOfEachKey() : rows)
                + " WHERE NOT EXISTS (SELECT 1 FROM "
                + session.qualified(load.target().schema(), load.target().name()) + " t WHERE " + on + ")");
        List<String> others = load.others();
        String actions =
                (others.isEmpty() ? "" : " WHEN MATCHED THEN UPDATE SET " + session.each(others, "@ = s.@", ", "))
                        + (upsert
                                ? " WHEN NOT MATCHED THEN INSERT (" + session.each(load.names(), "@", ", ") + ")"
                                        + keepingIdentity + " VALUES (" + session.each(load.names(), "s.@", ", ") + ")"
                                : "");
        if (!actions.isEmpty()) {
            session.execute("MERGE INTO " + load.target().sql() + " t USING " + source(lastOfEachKey()) + " ON (" + on
                    + ")" + actions + session.vendor().mergeEnd());
        }
        return Counts.ofMissing(load, records, missing);
    }

    /** A NULL equals no other key, so all such records stay. */
    private Selection lastOfEachKey() {
        return rows.and("(" + order + " IN (" + rows.select("MAX(" + order + ")") + " GROUP BY "
                + session.each(load.keys(), "@", ", ") + ") OR " + session.each(load.keys(), "@ IS NULL", " OR ")
                + ")");
    }

    private String source(Selection selection) {
        return "(" + selection.select(session.each(load.names(), "@", ", ")) + ") s";
    }
}
