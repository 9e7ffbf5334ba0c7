package xfer.api;

import java.util.concurrent.atomic.AtomicLong;

/** How many rows a run has moved. Safe on any thread. */
public final class Progress {
    private final AtomicLong rows = new AtomicLong();
    private volatile long expected;

    public void set(long moved, long total) {
        rows.set(moved);
        expected = total;
    }

    public void add(long moved) {
        rows.addAndGet(moved);
    }

    public long rows() {
        return rows.get();
    }

    /** An estimate, or 0 if there is none. */
    public long expected() {
        return expected;
    }
}
