package xfer.api.pipeline;

/**
 * A folder as a sink. Two further sinks let its commit also revise the rows that it holds already. They take rows of the same
 * snapshot, and have to commit before it does.
 */
public interface FolderTarget extends Sink<Published> {
    /** Takes the keys of all the source's rows. The commit then removes the rows that have any other key. */
    Sink<Published> liveKeys();

    /** Takes rows that have values in new columns. The commit puts them in the place of the rows with their keys, and adds none. */
    Sink<Published> backfill();
}
