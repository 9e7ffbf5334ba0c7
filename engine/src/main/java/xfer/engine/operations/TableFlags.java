package xfer.engine.operations;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import xfer.api.XferException;
import xfer.engine.increments.Incremental;
import xfer.engine.read.SourceDatabase;
import xfer.engine.read.TableSource;
import xfer.engine.schemas.Relation;
import xfer.values.text.Names;

/**
 * What the user asked for some tables of a run of many, in the place of what the run asks for the rest.
 *
 * @param unlisted why the rest cannot be taken, if the command line alone does not say enough
 */
public record TableFlags(List<Entry> entries, @Nullable String unlisted) {
    public static final TableFlags NONE = new TableFlags(List.of(), null);

    /**
     * One table's.
     *
     * @param place where the user wrote it
     * @param operation the run's, as it would be if it took only this table
     */
    public record Entry(String table, String place, Operation operation) {}

    /** One relation of a run, with its own filter, and the operation that says how it is taken. */
    record Own<T extends TableReading>(TableSource source, T asked) {
        Relation relation() {
            return source.relation();
        }
    }

    /** An entry for a table that exists, but that the run does not take, is passed over. */
    <T extends TableReading> List<Own<T>> of(SourceDatabase database, List<Relation> relations, T usual, Class<T> type)
            throws SQLException {
        List<String> taken = relations.stream().map(Relation::name).toList();
        List<String> others = entries.isEmpty()
                ? List.of()
                : database.session().tables(usual.read().schema());
        List<String> all =
                Stream.concat(taken.stream(), others.stream()).distinct().toList();
        Map<String, Entry> byTable = new HashMap<>();
        for (Entry entry : entries) {
            String table = Names.find(entry.table(), all)
                    .orElseThrow(() -> XferException.usage(entry.place() + ": there is no table " + entry.table() + "."
                            + Names.suggestion(entry.table(), all)));
            if (byTable.put(table, entry) != null) {
                throw XferException.usage(entry.place() + ": table " + table + " is listed twice. Keep one entry.");
            }
        }
        List<Own<T>> own = new ArrayList<>();
        for (Relation relation : relations) {
            Entry entry = byTable.get(relation.name());
            if (entry == null && unlisted != null) {
                throw XferException.usage("Table " + relation.name() + " is not in --tables-file. " + unlisted);
            }
            T asked = entry == null ? usual : type.cast(entry.operation());
            own.add(new Own<>(
                    asked.source(database, entry == null ? relation : relation.filtered(asked.read())), asked));
        }
        return own;
    }

    boolean hasUsersSql() {
        return entries.stream().map(Entry::operation).anyMatch(Operation::hasUsersSql);
    }

    TableFlags withIncrements(UnaryOperator<Incremental> change) {
        return new TableFlags(
                entries.stream()
                        .map(entry -> new Entry(
                                entry.table(), entry.place(), entry.operation().withIncrements(change)))
                        .toList(),
                unlisted);
    }
}
