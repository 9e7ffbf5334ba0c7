package xfer.api.schema;

import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The statements that make some tables, by when they run.
 *
 * @param outside make what lies outside the tables' schema, and so cannot be hidden with them
 * @param types make what the tables need within it
 * @param published run once the tables have their own names
 */
public record Blueprint(List<String> outside, List<String> types, List<NewTable> tables, List<String> published) {
    public static final Blueprint NONE = of(List.of());

    /**
     * The statements for one table.
     *
     * @param create run before any row is loaded
     * @param indexes need only this table
     * @param foreignKeys need the indexes of all tables
     * @param last add what the loaded rows need not obey
     * @param counters set the counters as {@code create} would, in a table that an earlier run made
     * @param packed the columns that take values, if the source's rows can be loaded without being unpacked; else none
     */
    public record NewTable(
            String name,
            List<String> create,
            List<String> indexes,
            List<String> foreignKeys,
            List<String> last,
            List<String> counters,
            List<String> packed) {
        public NewTable counting(List<String> statements) {
            return new NewTable(name, create, indexes, foreignKeys, last, statements, packed);
        }

        public NewTable(
                String name, List<String> create, List<String> indexes, List<String> foreignKeys, List<String> last) {
            this(name, create, indexes, foreignKeys, last, List.of(), List.of());
        }
    }

    public static Blueprint of(List<NewTable> tables) {
        return new Blueprint(List.of(), List.of(), tables, List.of());
    }

    public Blueprint and(List<NewTable> more) {
        return new Blueprint(
                outside, types, Stream.concat(tables.stream(), more.stream()).toList(), published);
    }

    public List<String> names() {
        return tables.stream().map(NewTable::name).toList();
    }

    /** All of them, in an order in which they can run. */
    public List<String> statements() {
        return Stream.of(
                        outside,
                        types,
                        each(NewTable::create),
                        each(NewTable::indexes),
                        each(NewTable::foreignKeys),
                        each(NewTable::last),
                        published)
                .flatMap(List::stream)
                .toList();
    }

    private List<String> each(Function<NewTable, List<String>> step) {
        return tables.stream().map(step).flatMap(List::stream).toList();
    }
}
