package xfer.engine.merge;

import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import xfer.api.data.BatchConsumer;
import xfer.api.data.Column;
import xfer.api.pipeline.Attempt;
import xfer.api.pipeline.Footprint;
import xfer.api.pipeline.Split;
import xfer.values.rows.Scratch;

/**
 * The older rows that no newer one replaces, and then the newer ones.
 *
 * @param key the indexes of the key's columns
 * @param scratch a folder for what does not fit in memory
 */
public record MergeSplit(Split older, Split newer, List<Column> merged, List<Integer> key, String scratch, int parts)
        implements Split {
    public int[] keyColumns() {
        return key.stream().mapToInt(Integer::intValue).toArray();
    }

    @Override
    public Footprint footprint() {
        return Footprint.sum(List.of(older.footprint(), newer.footprint()));
    }

    @Override
    public Optional<Summary> read(Attempt attempt, List<BatchConsumer> out) throws IOException, SQLException {
        return Optional.of(new HashMerge(merged, keyColumns(), Scratch.in(attempt.storage(), scratch), HashMerge.MEMORY)
                .merge(rows -> older.read(attempt, rows), rows -> newer.read(attempt, rows), out));
    }
}
