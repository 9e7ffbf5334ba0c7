package xfer.api.file;

import java.io.IOException;
import xfer.api.data.Bytes;

/** Makes one file of many small ones, so that several threads can encode a single stream. It serves one thread at a time. */
public interface Joiner {
    /** How the small files are to be written. */
    Layout pieces();

    /** Adds the rows of a whole file, whose bytes it may change. */
    void add(Bytes piece) throws IOException;

    /** Ends the file, and leaves its stream open. Not called after a failure. */
    void finish() throws IOException;
}
