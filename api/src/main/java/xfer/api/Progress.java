package xfer.api;

import java.util.concurrent.atomic.AtomicLong;

/** How many rows a run has moved. Safe on any thread. */
public final class Progress {
    private final AtomicLong rows = new AtomicLong();
    private volatile long expected;
    private volatile boolean ended;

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

    /** For a run that goes on with no end in sight. */
    public void end() {
        ended = true;
    }

    /** An estimate. It is 0 if there is none, and negative once there is no more progress to show. */
    public long expected() {
        return ended ? -1 : expected;
    }
}
