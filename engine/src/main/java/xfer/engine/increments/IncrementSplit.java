package xfer.engine.increments;

import java.io.IOException;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import xfer.api.data.BatchConsumer;
import xfer.api.data.Column;
import xfer.api.pipeline.Attempt;
import xfer.api.pipeline.Footprint;
import xfer.api.pipeline.Split;
import xfer.engine.splits.Dealer;
import xfer.engine.splits.QuerySplit;
import xfer.values.BatchCast;
import xfer.values.text.Lists;

/**
 * Reads fresh rows, and then any that committed late. It casts them itself, since a mark knows rows by the hashes of their
 * written values.
 */
public record IncrementSplit(
        QuerySplit fresh, @Nullable String late, @Nullable SeenRows seen, List<Column> written, String zone)
        implements Split {
    /**
     * What the next mark needs.
     *
     * @param late how many rows lay below the last mark
     * @param hashes of the rows that the next increment reads again
     */
    public record Tally(long late, String hashes) implements Summary {}

    @Override
    public Footprint footprint() {
        return fresh.footprint();
    }

    @Override
    public List<Column> columns() {
        return written;
    }

    @Override
    public int parts() {
        return fresh.parts();
    }

    @Override
    public Optional<Summary> read(Attempt attempt, List<BatchConsumer> out) throws IOException, SQLException {
        LongStream.Builder hashes = LongStream.builder();
        AtomicLong lateRows = new AtomicLong();
        Dealer.deal(
                dealer -> {
                    BatchConsumer parts = dealer.get(0);
                    read(attempt, fresh.sql(), hashes, parts);
                    if (late != null) {
                        BatchConsumer counted = batch -> {
                            lateRows.addAndGet(batch.rows);
                            parts.accept(batch);
                        };
                        read(attempt, late, hashes, seen == null ? counted : seen.unseen(written, counted));
                    }
                },
                out);
        return Optional.of(
                new Tally(lateRows.get(), SeenRows.encode(hashes.build().toArray())));
    }

    private void read(Attempt attempt, String sql, LongStream.Builder hashes, BatchConsumer next)
            throws IOException, SQLException {
        List<Column> read = sent(fresh.columns());
        attempt.source()
                .orElseThrow()
                .read(
                        sql,
                        read,
                        BatchCast.storing(
                                read,
                                sent(written),
                                ZoneId.of(zone),
                                seen == null ? next : seen.noting(written, hashes, next)));
    }

    private List<Column> sent(List<Column> columns) {
        return seen == null ? columns : Lists.concat(columns, List.of(SeenRows.AGAIN));
    }
}
