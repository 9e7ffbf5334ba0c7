package xfer.api.file;

import java.io.Closeable;
import java.io.IOException;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/** Cuts a file into chunks on one thread, for any threads to parse. */
public interface ChunkReader extends Closeable {
    /**
     * A chunk that is yet to be parsed.
     *
     * @param memory about how much it takes once parsed
     */
    record Pending(long memory, Callable<Chunk> parse) {}

    /** Null at the end of the file. */
    @Nullable
    Pending next() throws IOException;
}
