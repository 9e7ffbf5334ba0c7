package xfer.engine.load;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import xfer.api.Run;
import xfer.api.data.Origin;
import xfer.values.text.Failures;

/**
 * Batches that wait for a connection, bounded in bytes. Waiting here does not count as progress, so the watchdog still notices
 * a stalled writer.
 */
final class SegmentQueue {

    private static final long POLL_MILLIS = 100;

    private record Waiting(Origin records, int bytes) {}

    private final BlockingQueue<Optional<Waiting>> queue = new LinkedBlockingQueue<>();
    private final int capacity;
    private final Semaphore room;
    private final Run run;
    private boolean ended;

    SegmentQueue(Run run, int capacity) {
        this.capacity = capacity;
        this.room = new Semaphore(capacity);
        this.run = run;
    }

    void add(Origin records) {
        int bytes = (int) Math.min(
                capacity, records.batch().memory() + 200L * records.bad().size());
        try {
            while (!room.tryAcquire(bytes, POLL_MILLIS, TimeUnit.MILLISECONDS)) {
                requireRunning();
            }
        } catch (InterruptedException e) {
            throw run.fail(Failures.of(e));
        }
        queue.add(Optional.of(new Waiting(records, bytes)));
    }

    void end() {
        queue.add(Optional.empty());
    }

    void abandon() {
        queue.clear();
        end();
    }

    /** Batches up to about so many bytes, or none at the end. It stops early after a fatal record, so that it is reported soon. */
    synchronized List<Origin> take(long bytes) throws InterruptedException {
        List<Origin> taken = new ArrayList<>();
        for (long memory = 0; memory < bytes && !ended; requireRunning()) {
            Optional<Waiting> next = queue.poll(POLL_MILLIS, TimeUnit.MILLISECONDS);
            ended = Optional.empty().equals(next);
            if (next != null && next.isPresent()) {
                Waiting waiting = next.get();
                room.release(waiting.bytes());
                taken.add(waiting.records());
                memory += waiting.records().fatal() != null ? bytes : waiting.bytes();
            }
        }
        return taken;
    }

    private void requireRunning() {
        if (run.stopped()) {
            run.check();
        }
    }
}
