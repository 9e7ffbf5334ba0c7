package xfer.engine.load;

import static java.util.Objects.requireNonNull;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import xfer.api.Run;
import xfer.api.XferException;
import xfer.api.data.Batch;
import xfer.api.data.Origin;
import xfer.api.database.Counts;
import xfer.api.database.Session;
import xfer.api.database.SessionPool;
import xfer.api.pipeline.Fragment;
import xfer.api.pipeline.Rejects;
import xfer.api.pipeline.SinkWriter;
import xfer.values.process.Threads;
import xfer.values.text.Failures;

/**
 * Takes batches from any number of tasks, and writes them in large segments while those read on. The leader's connection can
 * write everything, so a further one that cannot be had costs only speed.
 */
final class TableLoader implements SinkWriter {
    /** The first statement is smaller, so that the server starts soon. */
    private static final long FIRST_SEGMENT = 1 << 20;

    /** The most bytes of rows in one statement, and so the most that need to wait. */
    private static final int SEGMENT = 12 << 20;

    /** A loader holds a segment that waits and one that is sent, each as read and as cast. Small ones also die young, which spares the collector. */
    private static final int SEGMENTS_IN_MEMORY = 16;

    private final int segmentBytes;
    private final TableWrites plan;
    private final Rejects rejects;
    private final Run run;
    private final Screen screen;
    private final SegmentQueue queue;
    private final List<CompletableFuture<Counts>> working = new ArrayList<>();
    private final AtomicLong rounded = new AtomicLong();
    private final AtomicLong committed = new AtomicLong();
    private boolean ended;

    TableLoader(TableWrites plan, Session leader, Rejects rejects, Run run, long memory) throws SQLException {
        this.segmentBytes = (int) Math.max(FIRST_SEGMENT, Math.min(SEGMENT, memory / SEGMENTS_IN_MEMORY));
        this.plan = plan;
        this.rejects = rejects;
        this.run = run;
        this.screen = new Screen(plan, leader.catalog());
        this.queue = new SegmentQueue(run, segmentBytes);
        working.add(Threads.start("xfer-writer", () -> drain(leader)));
    }

    /**
     * Adds a writer on a pooled connection. The load never waits for it to connect, and it does nothing if the rows have run
     * out by then.
     */
    void help(SessionPool pool, Function<Session, Run.Registration> watch) {
        Threads.detach("xfer-writer", () -> {
            CompletableFuture<Counts> counts = new CompletableFuture<>();
            try (SessionPool.Loan loan = pool.borrow();
                    Run.Registration stop = watch.apply(loan.session())) {
                if (enlist(counts)) {
                    counts.complete(drain(loan.session()));
                }
            } catch (XferException e) {
                if (!counts.isDone() && enlist(counts)) {
                    run.notes().add("Fewer writers ran than -m allows, as the server took no more connections.");
                }
            } finally {
                counts.complete(Counts.NONE);
            }
        });
    }

    private synchronized boolean enlist(CompletableFuture<Counts> writer) {
        return !ended && working.add(writer);
    }

    /** Safe on any thread. */
    @Override
    public void accept(Batch batch) {
        rounded.addAndGet(batch.takeRounded());
        Origin records = requireNonNull(batch.origin);
        screen.accept(records);
        rounded.addAndGet(records.batch().takeRounded()); // a guard may round too
        queue.add(records);
    }

    /** A failure stops the run, from which {@link #await} learns of it. */
    private Counts drain(Session session) {
        Counts total = Counts.NONE;
        try {
            SegmentWriter writer = new SegmentWriter(session, plan, rejects);
            boolean atomic = plan.atomicity() == TableWrites.Atomicity.ALL_OR_NOTHING;
            long largest = Math.max(FIRST_SEGMENT, 2L * segmentBytes / Math.max(2, atomic ? 1 : plan.writers()));
            for (long size = FIRST_SEGMENT; ; size = Math.min(largest, 4 * size)) {
                List<Origin> segment = queue.take(plan.pace() == TableWrites.Pace.STEADY ? 1 : size);
                if (segment.isEmpty()) {
                    break;
                }
                Counts counts = writer.write(segment);
                if (!atomic) {
                    session.commit();
                    committed.addAndGet(counts.written() + counts.unmatched());
                }
                total = total.plus(counts);
                run.check();
            }
        } catch (Throwable e) {
            run.fail(Failures.of(e));
        }
        return total;
    }

    /** How many rows stay whatever happens next. */
    long committed() {
        return committed.get();
    }

    /** The connections outlast the parts, so a part has nothing of its own to finish. */
    @Override
    public List<Fragment> finish() {
        return List.of();
    }

    /** Waits until all that was accepted is written. */
    Counts await() {
        queue.end();
        Counts counts = join();
        run.check();
        return counts.plus(new Counts(0, 0, 0, 0, rounded.get()));
    }

    /** Gives up what has not been written, and returns once no writer is at work. */
    void stop() {
        queue.abandon();
        join();
    }

    private Counts join() {
        working.get(0).join();
        synchronized (this) {
            ended = true;
        }
        return working.stream().map(CompletableFuture::join).reduce(Counts.NONE, Counts::plus);
    }
}
