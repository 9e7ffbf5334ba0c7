package xfer.databases.ddl;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import xfer.api.database.Site;
import xfer.api.schema.TableDefinition;

/**
 * The part of a foreign key that follows REFERENCES. The parent's columns are empty if it names none.
 *
 * @param end the index after it
 */
public record ForeignKeyClause(TableDefinition.ForeignKey key, int end) {
    /** Reads from the token at {@code parent} on, which is the parent table's name. */
    public static ForeignKeyClause read(Clause item, String name, List<String> columns, int parent) {
        boolean listed = item.has(parent + 1, "(");
        Map<String, String> actions = new HashMap<>();
        boolean deferred = false;
        int at = listed ? item.after(parent + 1) : parent + 1;
        while (true) {
            if (item.has(at, "ON DELETE") || item.has(at, "ON UPDATE")) {
                boolean two = item.has(at + 2, "SET") || item.has(at + 2, "NO");
                actions.put(
                        item.value(at + 1).toUpperCase(Locale.ROOT),
                        (item.value(at + 2) + (two ? " " + item.value(at + 3) : "")).toUpperCase(Locale.ROOT));
                at += two ? 4 : 3;
            } else if (item.has(at, "MATCH") || item.has(at, "INITIALLY") || item.has(at, "NOT DEFERRABLE")) {
                deferred |= item.has(at - 1, "DEFERRABLE INITIALLY DEFERRED") && !item.has(at - 2, "NOT");
                at += 2;
            } else if (item.has(at, "DEFERRABLE")) {
                at++;
            } else {
                return new ForeignKeyClause(
                        new TableDefinition.ForeignKey(
                                name,
                                columns,
                                item.value(parent),
                                listed ? item.inside(parent + 1).names() : List.of(),
                                actions.getOrDefault("UPDATE", TableDefinition.ForeignKey.NO_ACTION),
                                actions.getOrDefault("DELETE", TableDefinition.ForeignKey.NO_ACTION),
                                deferred),
                        at);
            }
        }
    }

    /** Reports a key, such as "foreign key by_user", that a copy of its table cannot have. */
    public static void omit(Site site, String key, String table) {
        site.omitted().accept(key + " of " + table + ", which refers to rows that are not copied");
    }
}
