package xfer.api.database;

import java.util.List;
import xfer.api.Tagged;
import xfer.api.data.Column;

/**
 * What to do with each record.
 *
 * @param keys the names of the columns that find the rows to update
 * @param declarations for each column that is loaded from the source, what {@link TargetCatalog#guard} takes
 * @param neverNull the keys in which a NULL makes a bad record
 */
public record Load(
        Action action,
        Recipient recipient,
        List<Column> columns,
        List<String> keys,
        List<String> declarations,
        List<String> neverNull) {
    /** With repeated keys, the last record in file order wins. */
    public enum Action {
        INSERT,
        UPDATE,
        UPSERT,
        CALL
    }

    /** What takes the records. */
    public sealed interface Recipient extends Tagged {}

    public record Into(Table table) implements Recipient {}

    /** The statement that calls a procedure, with a placeholder for each column. */
    public record Call(String sql) implements Recipient {}

    public static Load insert(Table table, List<Column> columns) {
        return new Load(Action.INSERT, new Into(table), columns, List.of(), List.of(), List.of());
    }

    /** A load that inserts the same records, under the same guards, into a staging table. */
    public Load staged(Table stage, List<Column> staged) {
        return new Load(Action.INSERT, new Into(stage), staged, List.of(), declarations, neverNull);
    }

    /** The table of any load but a call. */
    public Table target() {
        return ((Into) recipient).table();
    }

    /** What takes the records, as messages show it. */
    public String name() {
        return recipient instanceof Into into ? into.table().name() : "the database";
    }

    public List<String> names() {
        return Column.names(columns);
    }

    /** The columns that an update sets. If all are keys it sets the first to itself, which still counts the matches. */
    public List<String> updated() {
        return others().isEmpty() ? keys.subList(0, 1) : others();
    }

    /** The columns that are not in the key. */
    public List<String> others() {
        return names().stream().filter(name -> !keys.contains(name)).toList();
    }
}
