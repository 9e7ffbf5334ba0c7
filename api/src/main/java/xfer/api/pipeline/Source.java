package xfer.api.pipeline;

import java.io.IOException;
import java.sql.SQLException;
import java.util.Optional;
import xfer.api.data.TableSchema;

/** Where rows come from: a table, a query, a folder, or a warehouse's table. */
public interface Source {
    String name();

    /** The database and the table that the rows were first read from, as {@link TableSchema#origin} has it. Empty if unknown. */
    String origin();

    /** Its own columns and key, unless it does not know them, as text with no manifest does not. */
    Optional<TableSchema> schema() throws IOException, SQLException;

    /** Matches its columns to what a sink asks for, and fails if they do not fit. */
    Scan scan(Demand demand) throws IOException, SQLException;

    /** Whether its own writer may still be adding rows. */
    default boolean unfinished() throws IOException {
        return false;
    }

    /** Whether an empty source is known to be complete, rather than still waiting for its rows. */
    default boolean emptyForGood() throws IOException {
        return true;
    }
}
