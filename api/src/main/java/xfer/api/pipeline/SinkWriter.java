package xfer.api.pipeline;

import java.io.Closeable;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import xfer.api.data.BatchConsumer;

/** Writes one part. Closing it without {@link #finish} gives the part up. */
public interface SinkWriter extends BatchConsumer, Closeable {
    /** The key in {@link #counts} for dates and times that lost digits in the cast to a file's types. */
    String CUT = "cut to milliseconds";

    /** Returns what the sink's commit has to know of the part. */
    List<? extends Fragment> finish() throws IOException, SQLException;

    /** How many values needed special treatment, by what was done to them. */
    default Map<String, Long> counts() {
        return Map.of();
    }

    @Override
    default void close() throws IOException {}
}
