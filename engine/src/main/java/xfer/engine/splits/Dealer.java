package xfer.engine.splits;

import java.io.IOException;
import java.util.List;
import xfer.api.data.Batch;
import xfer.api.data.BatchConsumer;

/** Deals rows out to some consumers, so that each gets about as many. */
public final class Dealer implements BatchConsumer {
    /** The first rows go out one by one, and later ones in runs that grow with their number, up to whole batches. */
    private static final int RUNS_PER_PART = 4;

    private final List<BatchConsumer> parts;
    private final long[] rows;
    private long total;

    private Dealer(List<BatchConsumer> parts) {
        this.parts = parts;
        this.rows = new long[parts.size()];
    }

    public static BatchConsumer of(List<BatchConsumer> parts) {
        return parts.size() == 1 ? parts.get(0) : new Dealer(parts);
    }

    @Override
    public void accept(Batch batch) throws IOException {
        total += batch.rows;
        int length = (int) Math.min(batch.rows, Math.max(1, total / RUNS_PER_PART / rows.length));
        for (int from = 0; from < batch.rows; from += length) {
            int emptiest = 0;
            for (int part = 1; part < rows.length; part++) {
                emptiest = rows[part] < rows[emptiest] ? part : emptiest;
            }
            Batch dealt = length == batch.rows ? batch : batch.slice(from, Math.min(batch.rows, from + length));
            rows[emptiest] += dealt.rows;
            parts.get(emptiest).accept(dealt);
        }
    }
}
