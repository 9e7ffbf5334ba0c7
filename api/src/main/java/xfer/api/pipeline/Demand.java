package xfer.api.pipeline;

import java.time.ZoneId;
import java.util.List;
import java.util.Set;
import xfer.api.database.TargetColumn;
import xfer.api.file.Layout;
import xfer.api.file.Leniency;

/** What a sink asks of a source's columns. */
public sealed interface Demand {
    /** The source's own columns, in the types that this layout stores, beside the rows that are there already. */
    record Stored(Layout layout, Contents contents) implements Demand {}

    /**
     * Values for columns that exist.
     *
     * @param zone of times that name none
     */
    record Columns(List<TargetColumn> targets, Choice choice, ZoneId zone, Set<Leniency> leniency) implements Demand {}

    /** How such columns were picked. */
    enum Choice {
        /** They are a table's. */
        ALL,
        /** The user listed them. */
        LISTED,
        /** They are a procedure's, whose names say little. */
        PARAMETERS
    }
}
