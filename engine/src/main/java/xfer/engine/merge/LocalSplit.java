package xfer.engine.merge;

import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import xfer.api.data.BatchConsumer;
import xfer.api.data.RowSource;
import xfer.api.pipeline.Attempt;
import xfer.api.pipeline.Footprint;
import xfer.api.pipeline.Split;

/** Rows that only this process can read. Unlike other splits it is never sent anywhere. */
public record LocalSplit(RowSource rows, Footprint footprint) implements Split {
    @Override
    public Optional<Summary> read(Attempt attempt, List<BatchConsumer> out) throws IOException, SQLException {
        rows.read(out);
        return Optional.empty();
    }
}
