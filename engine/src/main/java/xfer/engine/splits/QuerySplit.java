package xfer.engine.splits;

import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import xfer.api.data.BatchConsumer;
import xfer.api.data.Column;
import xfer.api.pipeline.Attempt;
import xfer.api.pipeline.Footprint;
import xfer.api.pipeline.Split;

/**
 * The rows of one statement.
 *
 * @param parts more than one if the statement may run only once, and its rows are dealt out
 */
public record QuerySplit(String sql, List<Column> columns, int parts, Footprint footprint) implements Split {
    @Override
    public Optional<Summary> read(Attempt attempt, List<BatchConsumer> out) throws IOException, SQLException {
        Dealer.deal(dealer -> attempt.source().orElseThrow().read(sql, columns, dealer.get(0)), out);
        return Optional.empty();
    }
}
