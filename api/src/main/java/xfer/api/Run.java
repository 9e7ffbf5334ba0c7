package xfer.api;

import static java.util.Objects.requireNonNull;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The state that a command's threads share: its first failure, which stops them all, its notes and its progress. */
public final class Run {
    /** How long a signal waits for a run to clean up. */
    public static final long CLEAN_UP_SECONDS = 120;

    private final Notes notes;
    private final Progress progress;
    private final @Nullable Run parent;
    private final AtomicReference<@Nullable XferException> failure = new AtomicReference<>();
    private final Set<Runnable> stoppers = ConcurrentHashMap.newKeySet();
    private final AtomicLong checks = new AtomicLong();
    private volatile @Nullable Runnable ending;

    /** Undoes a registration. */
    public interface Registration extends AutoCloseable {
        @Override
        void close();
    }

    public Run(Consumer<String> announcer) {
        this(new Notes(announcer), new Progress(), null);
    }

    private Run(Notes notes, Progress progress, @Nullable Run parent) {
        this.notes = notes;
        this.progress = progress;
        this.parent = parent;
    }

    /** One try at this run's work. It stops when this run does, and may fail without stopping it. */
    public Run attempt() {
        return new Run(notes, progress, this);
    }

    public Notes notes() {
        return notes;
    }

    public Progress progress() {
        return progress;
    }

    /** Stops the run. Returns the first failure, since later ones only follow from it. */
    public XferException fail(XferException cause) {
        if (firstFailure() == null && failure.compareAndSet(null, cause)) {
            stoppers.forEach(Runnable::run);
        }
        return requireNonNull(firstFailure());
    }

    public boolean stopped() {
        return firstFailure() != null;
    }

    private @Nullable XferException firstFailure() {
        XferException above = parent == null ? null : parent.firstFailure();
        return above != null ? above : failure.get();
    }

    /** Stops the run for a signal. Returns whether anything is under way that has to clean up. */
    public boolean interrupt() {
        Runnable orderly = ending;
        if (orderly != null) {
            orderly.run();
            return true;
        }
        boolean busy = !stoppers.isEmpty();
        fail(XferException.failed("Interrupted. Nothing more was committed."));
        return busy;
    }

    /** From now on a signal only calls this, and waits for the run to end by itself. */
    public void endOnSignal(Runnable request) {
        ending = request;
    }

    /** Throws if the run has stopped. Every loop that works calls this, so the count of calls shows whether anything moves. */
    public void check() {
        checks.incrementAndGet();
        XferException first = firstFailure();
        if (first != null) {
            throw first;
        }
    }

    public long checks() {
        return checks.get();
    }

    /** Registers the way to wake a thread that is blocked outside xfer, such as in a query. */
    public Registration onStop(Runnable stopper) {
        Registration above = parent == null ? () -> {} : parent.onStop(stopper);
        stoppers.add(stopper);
        if (failure.get() != null) {
            stopper.run();
        }
        return () -> {
            above.close();
            stoppers.remove(stopper);
        };
    }

    /** Until it is closed, a signal waits for the run to commit or to clean up. */
    public Registration busy() {
        return onStop(() -> {});
    }
}
