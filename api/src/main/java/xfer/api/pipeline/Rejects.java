package xfer.api.pipeline;

import java.io.Closeable;
import java.io.IOException;
import java.util.Optional;
import xfer.api.XferException;
import xfer.api.data.Origin;

/** Where records go that the parser or the database refuses. */
@FunctionalInterface
public interface Rejects extends Closeable {
    /** The first bad record fails the run. */
    Rejects NONE = (origin, bad) -> {
        throw failure(origin, bad);
    };

    static XferException failure(Origin origin, Origin.Bad bad) {
        return new XferException(
                XferException.Category.BAD_RECORD, origin.place(bad.record()) + ": " + bad.reason(), null);
    }

    /** Safe on any thread. */
    void add(Origin origin, Origin.Bad bad) throws IOException;

    /** Comes before the database's commit, so that no record is ever in neither place. Returns where any were set aside. */
    default Optional<String> commit() throws IOException {
        return Optional.empty();
    }

    @Override
    default void close() throws IOException {}
}
