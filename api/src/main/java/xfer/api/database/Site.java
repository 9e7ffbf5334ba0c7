package xfer.api.database;

import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/**
 * Where new tables are to be made.
 *
 * @param session the target's
 * @param schema as its catalog spells it
 * @param hidden gives the name by which statements reach a new table before it is published
 * @param omitted is told of each thing that is not carried over, by a phrase such as "view totals"
 */
public record Site(Session session, String schema, UnaryOperator<String> hidden, Consumer<String> omitted) {
    /** Reports a part of a table that is not carried over. */
    public void omit(String part, String table) {
        omitted.accept(part + " of " + table);
    }
}
