package xfer.api.pipeline;

import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import xfer.api.Tagged;
import xfer.api.data.BatchConsumer;
import xfer.api.data.Column;

/** A share of a source's rows, which one task reads. It holds no secret, and can be sent to any machine. */
public interface Split extends Tagged {
    /** What a split has to tell its {@link Scan}. */
    interface Summary extends Tagged {}

    /** Stands for a part that has no rows. */
    record Empty() implements Split {
        @Override
        public Footprint footprint() {
            return Footprint.NONE;
        }

        @Override
        public Optional<Summary> read(Attempt attempt, List<BatchConsumer> out) {
            return Optional.empty();
        }
    }

    Footprint footprint();

    /** Gives each row to one of the consumers, of which there is one for each part. They may run at once. */
    Optional<Summary> read(Attempt attempt, List<BatchConsumer> out) throws IOException, SQLException;

    /** The types in which it gives its rows, for the task to cast. Empty if it decodes straight into the sink's. */
    default List<Column> columns() {
        return List.of();
    }

    /** How many of the sink's parts its rows are to fill. */
    default int parts() {
        return 1;
    }

    /** The same rows in the same order, in at most so many splits. */
    default List<Split> divide(int most) {
        return List.of(this);
    }
}
