package xfer.engine.load;

import static java.util.Objects.requireNonNull;

import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import xfer.api.XferException;
import xfer.api.database.Table;
import xfer.engine.read.TableSource;
import xfer.engine.splits.Splitting;
import xfer.values.text.Names;

/**
 * The columns of a table by which a load finds its rows.
 *
 * @param named those that the user named for this table; none if it lacks those that were named for several
 */
record TableKeys(Table table, List<String> named) {
    /** The request is either the table's own, or shared with other tables. */
    static TableKeys of(Table table, LoadRequest request, boolean shared) {
        List<String> named = TableEvolution.columns(request.updateKeys(), table);
        return new TableKeys(table, !shared || table.columns().containsAll(named) ? named : List.of());
    }

    /** The user's key, or else the table's own if the source has all of it. Empty if there is neither. */
    List<String> unique(TableSource source) throws SQLException {
        return !named.isEmpty()
                ? named
                : filled(source).keySet().containsAll(table.primaryKey()) ? table.primaryKey() : List.of();
    }

    /** The key that tells whether a row has gone from the source. In a table of each row's versions it is not unique. */
    List<String> compared(TableSource source) throws SQLException {
        List<String> unique = unique(source);
        List<String> key = !unique.isEmpty()
                ? unique
                : TableEvolution.columns(source.relation().primaryKey(), table);
        if (key.isEmpty() || !filled(source).keySet().containsAll(key)) {
            throw XferException.failed("--delete-missing needs a key among the columns that are copied, and "
                    + source.name() + " has none. Name one with --merge-key.");
        }
        return key;
    }

    /** The source's name for each column of the table that it fills. */
    private Map<String, String> filled(TableSource source) throws SQLException {
        Map<String, String> names = new HashMap<>();
        source.declared()
                .written()
                .forEach(column -> TableEvolution.column(column.name(), table)
                        .ifPresent(own -> names.putIfAbsent(own, column.name())));
        return names;
    }

    /** All of the source's rows, in only these columns of the table. One statement reads them, and so no split can miss a row. */
    TableSource whole(TableSource source, List<String> columns) throws SQLException {
        Map<String, String> filled = filled(source);
        List<String> read = columns.stream()
                .map(name -> requireNonNull(filled.get(Names.column("--update-key", name, filled.keySet()))))
                .toList();
        return source.whole(source.relation()).reading(source.request().reading(read, Map.of()), Splitting.NONE);
    }
}
