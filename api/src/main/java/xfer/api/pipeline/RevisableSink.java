package xfer.api.pipeline;

import java.io.IOException;
import java.util.Optional;
import xfer.api.XferException;

/**
 * A sink whose commit can also revise the rows that it holds already. Further sinks take rows of the same snapshot for that, and have to commit before it does.
 */
public interface RevisableSink extends Sink<Published> {
    /** Takes the keys of all the source's rows. The commit then removes the rows that have any other key. If a failure is given, the commit throws that rather than leave the sink with fewer rows than there are keys. */
    Sink<Published> liveKeys(Optional<XferException> ifIncomplete);

    /** Takes rows that have values in new columns. The commit puts them in the place of the rows with their keys, and adds none. */
    Sink<Published> backfill();

    /** Takes the keys of the rows that were changed or deleted. The commit removes the older rows that have those. */
    Sink<Published> outdatedKeys();

    /** Has the commit put the new rows in the place of all the older ones. It comes before {@link #begin}. */
    void replaceRows() throws IOException;
}
