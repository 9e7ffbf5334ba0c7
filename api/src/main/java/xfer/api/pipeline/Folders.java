package xfer.api.pipeline;

import java.io.Closeable;
import java.io.IOException;
import java.io.PrintWriter;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import xfer.api.data.TableSchema;
import xfer.api.file.Arrangement;
import xfer.api.file.Layout;
import xfer.api.file.Manifest;
import xfer.api.file.ReadOptions;
import xfer.api.file.Storage;

/** Folders as sources and sinks. */
public interface Folders {
    /**
     * What is to become of a folder's rows.
     *
     * @param schema of the result. The older rows may lack some of its columns, or have them in narrower types
     *
     * @param newer rows that replace those with their keys, or else are added
     * @param keys if present, they tell which of the older rows go
     * @param backfill rows that replace those with their keys, and are otherwise dropped
     * @param whole whether all older files are to be written again, even those in which no row changes
     * @param scratch a folder for what does not fit in memory
     */
    record Revision(
            TableSchema schema,
            FileScan older,
            Optional<FileScan> newer,
            Optional<Keys> keys,
            Optional<FileScan> backfill,
            List<String> key,
            Layout layout,
            boolean whole,
            String scratch) {}

    /** Keys of a source: those of all its live rows, or else those of the rows that were changed or deleted. */
    record Keys(FileScan rows, boolean live) {}

    /** Rewrites those files of a folder that a revision changes. */
    @FunctionalInterface
    interface Reviser {
        /** The function gives the sink whose rows take the place of the files at some paths. */
        Published revise(Revision revision, Function<Set<String>, Sink<Published>> replacing)
                throws IOException, SQLException;
    }

    /** What becomes of a folder's rows when new ones come. */
    enum Growth {
        /** The new rows are all that the source has. */
        WHOLE,
        /** They are added to the older ones. */
        INCREMENT,
        /** They replace the older ones that have their keys. */
        MERGE
    }

    /**
     * A folder to write.
     *
     * @param key what tells its rows apart, if anything does
     */
    record Destination(
            String path, WriteMode mode, Layout layout, Arrangement arrangement, Growth growth, List<String> key) {}

    /** A locked folder for rows that keep the layout in which they are stored, as those of a merge do. */
    interface Rewrite extends Closeable {
        String path();

        /** A folder for what does not fit in memory. */
        String scratch();

        /** The sink for all of the folder's rows. */
        Sink<Published> whole(Arrangement arrangement);

        /** The sink for rows that take the place of the files at these paths. The others stay. */
        Sink<Published> replacing(Set<String> paths, Arrangement arrangement) throws IOException;
    }

    /** A locked folder, as the sink for the rows of its own small files. */
    interface Compaction extends Sink<Published> {
        /** The files that are to be joined. */
        List<Manifest.Part> small();

        /** Their rows, in a split for each joined file. */
        Scan scan() throws IOException;
    }

    /** Folders, files and globs as one source. Messages name the paths by the flag that gave them. */
    FileSource source(Context context, String namedBy, List<String> paths, ReadOptions options) throws IOException;

    default FileSource source(Context context, String namedBy, String path, ReadOptions options) throws IOException {
        return source(context, namedBy, List.of(path), options);
    }

    RevisableSink sink(Context context, Destination destination, Reviser reviser) throws IOException;

    Rewrite rewrite(Context context, String path, WriteMode mode) throws IOException;

    /** The size is that of the joined files at most, or 0 for the usual one. */
    Compaction compaction(Context context, String path, long maxFileBytes) throws IOException;

    /** A folder for the rows of a database that a table refuses. */
    Rejects rejects(Context context, String path, long limit, String table) throws IOException;

    Checkpoint checkpoint(Storage storage, String path) throws IOException;

    /** Whether the folder at a resolved path has a manifest. */
    boolean described(Storage storage, String path) throws IOException;

    /** Prints what a folder holds, and so many of its records. */
    void inspect(Context context, List<String> paths, int records, PrintWriter out) throws IOException;
}
