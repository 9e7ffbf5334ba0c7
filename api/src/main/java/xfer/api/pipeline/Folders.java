package xfer.api.pipeline;

import java.io.IOException;
import java.io.PrintWriter;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import xfer.api.file.Layout;
import xfer.api.file.ReadOptions;
import xfer.api.file.Storage;

/** Folders as sources and sinks. */
public interface Folders {
    /** Replaces a folder's rows by newer ones with the same key. */
    interface Merger {
        List<String> key();

        Published merge(FileScan older, FileScan newer, Layout layout, Sink<Published> into)
                throws IOException, SQLException;
    }

    /**
     * A folder to write.
     *
     * @param merger present if new rows replace those that are there
     */
    record Destination(String path, WriteMode mode, Layout layout, boolean incremental, Optional<Merger> merger) {}

    /** A folder, or a single file, as a source. Messages name the path by the flag that gave it. */
    FileSource source(Context context, String namedBy, String path, ReadOptions options) throws IOException;

    Sink<Published> sink(Context context, Destination destination) throws IOException;

    /** A folder for rows that keep the layout in which they are stored, as those of a merge do. */
    Sink<Published> rewrite(Context context, String path, WriteMode mode) throws IOException;

    /** A folder for the rows of a database that a table refuses. */
    Rejects rejects(Context context, String path, long limit, String table) throws IOException;

    Checkpoint checkpoint(Storage storage, String path) throws IOException;

    /** Prints what a folder holds, and so many of its records. */
    void inspect(Context context, String path, int records, PrintWriter out) throws IOException;
}
