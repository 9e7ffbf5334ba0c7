package xfer.values.process;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import xfer.api.XferException;
import xfer.values.text.Failures;

/** Background work that never keeps the process alive. */
public final class Threads {
    /** How many calls are made at a time that mostly wait, for a disk or a store. */
    public static final int WAITING = 16;

    private Threads() {}

    public static <T> CompletableFuture<T> start(String name, Callable<T> work) {
        return start(task -> daemon(name, task).start(), work);
    }

    public static <T> CompletableFuture<T> start(Executor threads, Callable<T> work) {
        CompletableFuture<T> result = new CompletableFuture<>();
        threads.execute(() -> {
            try {
                result.complete(work.call());
            } catch (Throwable e) {
                result.completeExceptionally(e);
            }
        });
        return result;
    }

    /** Does the work, so much of it at a time. A failure lets no more of it start, and is thrown once none is left running. */
    public static <T> List<T> all(String name, int atOnce, List<Callable<T>> work) {
        if (work.isEmpty()) {
            return List.of();
        }
        ExecutorService pool = Executors.newFixedThreadPool(atOnce, task -> daemon(name, task));
        AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
        List<CompletableFuture<Optional<T>>> results = work.stream()
                .map(each -> CompletableFuture.supplyAsync(
                        () -> {
                            try {
                                return failure.get() == null ? Optional.of(each.call()) : Optional.<T>empty();
                            } catch (Throwable e) {
                                failure.compareAndSet(null, e);
                                return Optional.<T>empty();
                            }
                        },
                        pool))
                .toList();
        pool.shutdown();
        List<T> done =
                results.stream().flatMap(result -> result.join().stream()).toList();
        Throwable first = failure.get();
        if (first != null) {
            throw Failures.of(first);
        }
        return done;
    }

    public static Thread daemon(String name, Runnable work) {
        Thread thread = new Thread(work, name);
        thread.setDaemon(true);
        return thread;
    }

    public static void sleep(long millis) {
        try {
            Thread.sleep(millis);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw XferException.failed("Interrupted.", e);
        }
    }
}
