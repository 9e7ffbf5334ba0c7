package xfer.engine.splits;

import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import xfer.api.data.Batch;
import xfer.api.data.BatchConsumer;
import xfer.api.data.RowSource;
import xfer.values.process.Threads;

/** Deals rows out to some consumers, so that each gets about as many. They work on threads of their own while the reading goes on. */
public final class Dealer implements BatchConsumer {
    /** The first rows go out one by one, and later ones in runs that grow with their number, up to whole batches. */
    private static final int RUNS_PER_PART = 4;

    /** A batch with very large values is not worth the memory of a copy. */
    private static final int LARGEST_COPY = 1 << 20;

    private final List<BatchConsumer> parts;
    private final ExecutorService threads = Executors.newCachedThreadPool(work -> Threads.daemon("xfer-part", work));
    private final List<CompletableFuture<?>> working;
    private final long[] rows;
    private long total;

    private Dealer(List<BatchConsumer> parts) {
        this.parts = parts;
        this.rows = new long[parts.size()];
        this.working = new ArrayList<>(Collections.nCopies(parts.size(), CompletableFuture.completedFuture(true)));
    }

    /** Reads the source once, and deals its rows to the parts. No part is still at work when it ends, even after a failure. */
    public static void deal(RowSource source, List<BatchConsumer> parts) throws IOException, SQLException {
        if (parts.size() == 1) {
            source.read(parts);
            return;
        }
        Dealer dealer = new Dealer(parts);
        try {
            source.read(List.of(dealer));
            dealer.working.forEach(CompletableFuture::join);
        } finally {
            dealer.threads.shutdown();
            dealer.working.forEach(work -> work.handle((done, failure) -> true).join());
        }
    }

    @Override
    public void accept(Batch batch) throws IOException {
        total += batch.rows;
        int length = (int) Math.min(batch.rows, Math.max(1, total / RUNS_PER_PART / rows.length));
        for (int from = 0; from < batch.rows; from += length) {
            int part = emptiest();
            int to = Math.min(batch.rows, from + length);
            rows[part] += to - from;
            working.get(part).join();
            if (length == batch.rows && batch.heap.length <= LARGEST_COPY) {
                Batch copy = batch.copy();
                working.set(part, Threads.start(threads, () -> {
                    parts.get(part).accept(copy);
                    return true;
                }));
            } else {
                parts.get(part).accept(batch.slice(from, to));
            }
        }
    }

    private int emptiest() {
        int emptiest = 0;
        for (int part = 1; part < rows.length; part++) {
            emptiest = rows[part] < rows[emptiest] ? part : emptiest;
        }
        return emptiest;
    }
}
