package xfer.core.load;

import java.io.IOException;
import xfer.core.XferException;

/** Where records go that the parser or the database refuses. */
@FunctionalInterface
public interface Rejects {
    /** The first bad record fails the run. */
    Rejects NONE = (piece, record, reason) -> {
        throw new XferException(XferException.Category.BAD_RECORD, piece.place(record) + ": " + reason, null);
    };

    /** The reason is a whole sentence. Safe on any thread. */
    void add(Piece piece, int record, String reason) throws IOException;

    /** Forgets all records so far, since the files are about to be read again. */
    default void restart() throws IOException {}
}
