package xfer.api.pipeline;

import java.time.ZoneId;
import java.util.List;
import java.util.Set;
import xfer.api.data.Column;
import xfer.api.data.Kind;
import xfer.api.data.Type;
import xfer.api.database.TargetColumn;
import xfer.api.file.Layout;
import xfer.api.file.Leniency;

/** What a sink asks of a source's columns. */
public sealed interface Demand {
    /**
     * Asks for the source's own columns, in the types that this layout stores. They have to fit the rows that the sink holds
     * already.
     */
    record Stored(Layout layout, Contents contents) implements Demand {}

    /**
     * Asks for values for columns that exist already.
     *
     * @param zone of times that name none
     */
    record Columns(List<TargetColumn> targets, Choice choice, ZoneId zone, Set<Leniency> leniency) implements Demand {}

    /** Asks a table for these columns of each row as one cell, in its database's own bulk format. Only a replica of the table can take that. */
    record Packed(List<String> columns) implements Demand {
        public static final Column ROW = new Column("row", Type.of(Kind.BINARY), "packed row");
    }

    /** How such columns were picked. */
    enum Choice {
        /** They are all the columns of a table. */
        ALL,
        /** The user listed them. */
        LISTED,
        /** They are a procedure's parameters, whose names need not match the source's. */
        PARAMETERS
    }
}
