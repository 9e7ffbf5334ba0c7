package xfer.api.pipeline;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import xfer.api.data.Column;
import xfer.api.data.RowSource;

/** What a sink holds before a run, which the new rows have to fit. */
public interface Contents {
    /** The sink's name, as messages show it. */
    String name();

    /** The checkpoint that was committed with its rows. Empty if the sink has no place for one. */
    default Optional<Checkpoint> recover() throws IOException {
        return Optional.empty();
    }

    /** Whether its rows can be taken back to an earlier state, so that no checkpoint but its own counts. */
    default boolean rollsBack() {
        return false;
    }

    /** Whether rows are there that would stay beside any new copies of them. */
    default boolean holdsRows() throws IOException {
        return false;
    }

    /**
     * Whether xfer wrote rows there without a checkpoint. A checkpoint that is kept elsewhere, as in a saved job, then does not
     * cover them.
     */
    default boolean holdsUnmarkedRows() throws IOException {
        return false;
    }

    /** The columns of the rows that are there, even if this run replaces those. Empty if they are not on record. */
    default Optional<List<Column>> heldColumns() throws IOException {
        return Optional.empty();
    }

    /** Whether it stores lists, JSON and UUIDs as such, where its format can. */
    default boolean takesShapes() {
        return false;
    }

    /** Whether rows leave at once, so that a run cannot start again. */
    default boolean streams() {
        return false;
    }

    /** Whether this run also brings the values that the older rows have in new columns. */
    default boolean backfills() {
        return false;
    }

    /** Whether rows are there whose columns are not on record. */
    default boolean holdsUnnamedRows() throws IOException {
        return false;
    }

    /** Whether the sink holds rows that are known to lack this column. */
    default boolean lacks(String column) throws IOException {
        return false;
    }

    /** The rows that will stay beside those of this plan, in its columns. */
    default Optional<RowSource> kept(WritePlan plan) throws IOException {
        return Optional.empty();
    }
}
