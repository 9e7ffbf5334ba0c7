package xfer.api.file;

import java.io.IOException;
import java.util.Map;
import xfer.api.data.BatchConsumer;

/** Encodes rows as one file. */
public interface BatchWriter extends BatchConsumer {

    /** Writes what is buffered. Not called after a failure. */
    void finish() throws IOException;

    /** How many values needed special treatment, by what was done to them. */
    default Map<String, Long> counts() {
        return Map.of();
    }
}
