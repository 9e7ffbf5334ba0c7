package xfer.databases.mysql.binlog;

import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A table whose events matter: one that is followed, or one whose foreign keys change the rows of one that is. The log has no events for those changes.
 *
 * @param table its index if it is followed, else -1
 * @param key the places of its key's columns among the others; empty if it has none that xfer can read
 * @param partial whether a wanted column is one that xfer cannot read from the log
 */
public record Watched(
        String schema,
        String name,
        int table,
        List<CatalogColumn> columns,
        List<Integer> key,
        boolean partial,
        List<Cascade> cascades) {
    /**
     * A foreign key that refers to the table, and acts.
     *
     * @param columns the places of those that it refers to, if it acts when they change
     * @param reached the followed tables that it may change, directly or through others
     */
    public record Cascade(boolean onDelete, List<Integer> columns, Set<Integer> reached) {}

    /** A server may add columns of its own at the end. */
    boolean fits(TableMap map) {
        return map.types().size() >= columns.size()
                && IntStream.range(0, columns.size())
                        .allMatch(i -> columns.get(i).storedAs(map.types().get(i)));
    }

    /** The followed tables that may change with it. */
    Stream<Integer> reach() {
        return Stream.concat(
                Stream.of(table).filter(own -> own >= 0),
                cascades.stream().flatMap(cascade -> cascade.reached().stream()));
    }
}
