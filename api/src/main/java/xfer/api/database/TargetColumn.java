package xfer.api.database;

import java.util.Set;
import xfer.api.data.Column;

/**
 * A column of a table, or a parameter of a procedure.
 *
 * @param declaration its whole type, in a form that only its own database's code reads
 */
public record TargetColumn(Column column, String declaration, Set<Trait> traits) {
    /** What sets a column apart. */
    public enum Trait {
        /** The server computes it, so a source's value for it is dropped. */
        GENERATED,
        /** It takes no NULL, so a record with no values cannot become a row. */
        NOT_NULL,
        /** It stores whatever it is given, so a source that knows its own types keeps them. */
        UNTYPED,
        /** The server numbers the rows that have NULL in it. */
        COUNTER,
        /** The user has named its field, so no other may go to it by position. */
        NAMED,

        /** SELECT * leaves it out, so a file may too. */
        INVISIBLE
    }

    public String name() {
        return column.name();
    }

    public boolean is(Trait trait) {
        return traits.contains(trait);
    }
}
