package xfer.engine.pipeline;

import java.util.List;
import java.util.concurrent.TimeUnit;
import xfer.api.Run;
import xfer.api.data.Batch;
import xfer.api.data.Column;
import xfer.api.data.Vector;
import xfer.values.process.Threads;

/** Holds the threads that share it to the most rows, or bytes, in a second. */
public final class RateLimiter {
    private static final long NAP_MILLIS = 100;

    private final Limits limits;
    private long due = System.nanoTime();

    public RateLimiter(Limits limits) {
        this.limits = limits;
    }

    /** Waits until the batch's rows are due. Time that passed unused is not made up for. */
    void await(List<Column> columns, Batch batch, Run run) {
        if (limits.limited()) {
            long until = reserve(limits.unit() == Limits.Unit.BYTES ? size(columns, batch) : batch.rows);
            for (long left = until - System.nanoTime(); left > 0; left = until - System.nanoTime()) {
                Threads.sleep(Math.min(NAP_MILLIS, TimeUnit.NANOSECONDS.toMillis(left) + 1));
                run.check();
            }
        }
    }

    private synchronized long reserve(long amount) {
        long now = System.nanoTime();
        due = (due - now > 0 ? due : now) + (long) (amount * 1e9 / limits.perSecond());
        return due;
    }

    /** Eight bytes for a number or a time, and its length for any other value. */
    private static long size(List<Column> columns, Batch batch) {
        long size = 0;
        for (int column = 0; column < columns.size(); column++) {
            Vector vector = batch.vectors[column];
            boolean inline = columns.get(column).type().inline();
            for (int row = 0; row < batch.rows; row++) {
                size += vector.states[row] == Vector.NULL ? 1 : inline ? Long.BYTES : vector.to(row) - vector.from(row);
            }
        }
        return size;
    }
}
