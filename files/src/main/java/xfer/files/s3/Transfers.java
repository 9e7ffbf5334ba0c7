package xfer.files.s3;

import java.io.IOException;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import xfer.values.process.Threads;
import xfer.values.text.Failures;

/** The calls that run while their callers go on, and the memory that those may hold. */
final class Transfers {
    private static final int BUDGET = 24 << 20;

    /** What even the smallest upload counts for, which bounds their number. */
    private static final int LEAST_SHARE = 384 << 10;

    private static final ExecutorService THREADS =
            Executors.newCachedThreadPool(work -> Threads.daemon("xfer-s3", work));

    private final Semaphore room = new Semaphore(BUDGET, true);
    private final Queue<byte[]> spare = new ConcurrentLinkedQueue<>();

    /** The files that are closed, but not yet known to be whole in the store. */
    private final ConcurrentSkipListMap<String, CompletableFuture<?>> closing = new ConcurrentSkipListMap<>();

    static <T> CompletableFuture<T> start(Callable<T> work) {
        return Threads.start(THREADS, work);
    }

    /** The result, or the failure as it was thrown. */
    static <T> T await(CompletableFuture<T> work) throws IOException {
        try {
            return work.join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof IOException failure) {
                throw failure;
            }
            throw Failures.of(e);
        }
    }

    static void awaitEnd(CompletableFuture<?> work) {
        work.handle((result, failure) -> true).join();
    }

    /** Starts work that holds so many bytes, as soon as there is room for them. */
    <T> CompletableFuture<T> send(int bytes, Callable<T> work) {
        int share = Math.min(BUDGET, Math.max(LEAST_SHARE, bytes));
        room.acquireUninterruptibly(share);
        return start(() -> {
            try {
                return work.call();
            } finally {
                room.release(share);
            }
        });
    }

    /** Buffers of a part's size are used again, since the collector is slow to free such large ones. */
    byte[] buffer(int size) {
        byte[] used = spare.poll();
        return used != null && used.length == size ? used : new byte[size];
    }

    void recycle(byte[] buffer) {
        spare.add(buffer);
    }

    void closing(String path, CompletableFuture<?> work) {
        closing.put(path, work);
    }

    /** Whether this process has written the file since its folder was last synced. */
    boolean wrote(String path) {
        return closing.containsKey(path);
    }

    /** Waits for the files whose paths start so. One that failed is simply missing. */
    void settle(String prefix) {
        starting(prefix).values().forEach(Transfers::awaitEnd);
    }

    /** Waits for them too, and throws the failure of any. */
    void sync(String prefix) throws IOException {
        settle(prefix);
        for (Map.Entry<String, CompletableFuture<?>> file : starting(prefix).entrySet()) {
            closing.remove(file.getKey(), file.getValue());
            await(file.getValue());
        }
    }

    private Map<String, CompletableFuture<?>> starting(String prefix) {
        return closing.subMap(prefix, prefix + Character.MAX_VALUE);
    }
}
