package xfer.databases.ddl;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.sql.SQLException;
import java.util.Collection;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import xfer.api.database.Site;

/** Hands out names that are free in one namespace, whatever their case, and that every database takes. */
public final class FreeNames {
    /** PostgreSQL's 63 bytes are the fewest that any allows. */
    private static final int MAX_BYTES = 63;

    private final Set<String> taken = new HashSet<>();

    public FreeNames(Collection<String> existing) {
        existing.forEach(this::take);
    }

    /** Those that are free in the schema of some new tables. */
    public static FreeNames at(Site site) throws SQLException {
        return new FreeNames(site.session().ddl().taken(site.schema()));
    }

    /** Returns whether the name was free. */
    public boolean take(String name) {
        return taken.add(name.toLowerCase(Locale.ROOT));
    }

    /** The name itself if it is free, else with its table's before it, else with a number too. */
    public String of(String table, String wanted) {
        if (wanted.getBytes(UTF_8).length <= MAX_BYTES && take(wanted)) {
            return wanted;
        }
        String longer = wanted.startsWith(table + "_") ? wanted : table + "_" + wanted;
        String free = fitted(longer, "");
        for (int number = 2; !take(free); number++) {
            free = fitted(longer, "_" + number);
        }
        return free;
    }

    /** As {@link #of}, for a part of a table that is renamed. A name that starts with its table's follows that. */
    public String following(String before, String after, String name) {
        return of(after, name.startsWith(before + "_") ? after + name.substring(before.length()) : name);
    }

    private static String fitted(String name, String suffix) {
        String cut = name;
        while ((cut + suffix).getBytes(UTF_8).length > MAX_BYTES) {
            cut = cut.substring(0, cut.offsetByCodePoints(cut.length(), -1));
        }
        return cut.stripTrailing() + suffix;
    }
}
