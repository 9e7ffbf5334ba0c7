package xfer.api;

import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;

/** How many rows a run has moved, and how far it is with its tables. Safe on any thread. */
public final class Progress {
    /** How many of a run's tables are done, and which are being moved, in the order in which they began. */
    public record Tables(int done, int all, List<String> inFlight) {
        public static final Tables NONE = new Tables(0, 0, List.of());
    }

    private final AtomicLong rows = new AtomicLong();
    private final Map<String, Integer> splitsLeft = new HashMap<>();
    private final Set<String> inFlight = new LinkedHashSet<>();
    private int done;
    private int all;
    private volatile long expected;
    private volatile boolean ended;

    /** For a run that starts, or starts again. */
    public synchronized void reset() {
        set(0, 0);
        set(Tables.NONE);
        splitsLeft.clear();
    }

    public void set(long moved, long total) {
        rows.set(moved);
        expected = total;
    }

    /** Takes over what another process reports. */
    public synchronized void set(Tables tables) {
        done = tables.done();
        all = tables.all();
        inFlight.clear();
        inFlight.addAll(tables.inFlight());
    }

    /** Says how many tables the run has. They may then be planned together, or one after the other. */
    public synchronized void expect(int tables) {
        all = tables;
    }

    /** Takes the table of each split that is about to run. */
    public synchronized void plan(List<String> splits) {
        splits.stream()
                .filter(table -> splitsLeft.getOrDefault(table, 1) == 0)
                .distinct()
                .forEach(again -> done--);
        splits.forEach(table -> splitsLeft.merge(table, 1, Integer::sum));
    }

    public synchronized void started(String table) {
        inFlight.add(table);
    }

    /** One of the table's splits has ended. */
    public synchronized void finished(String table) {
        if (splitsLeft.merge(table, -1, Integer::sum) == 0) {
            inFlight.remove(table);
            done++;
        }
    }

    public synchronized Tables tables() {
        return new Tables(Math.min(done, all), all, List.copyOf(inFlight));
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
