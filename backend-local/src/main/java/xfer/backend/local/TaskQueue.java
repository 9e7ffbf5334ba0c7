package xfer.backend.local;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;

import java.io.IOException;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.IntStream;
import xfer.api.Run;
import xfer.engine.pipeline.Task;
import xfer.values.text.Failures;

/** Hands each task to one thread, and collects the results. After a failure it runs no more. */
final class TaskQueue {
    /** Runs one task. */
    @FunctionalInterface
    interface Worker {
        Task.Result run(Task task) throws SQLException, IOException;
    }

    private static final int END = -1;

    private final List<Task> tasks;
    private final Run run;
    private final List<CompletableFuture<Task.Result>> results;
    private final CompletableFuture<Void> ended;
    private final BlockingQueue<Integer> waiting = new LinkedBlockingQueue<>();

    TaskQueue(List<Task> tasks, Run run) {
        this.tasks = tasks;
        this.run = run;
        this.results =
                tasks.stream().map(task -> new CompletableFuture<Task.Result>()).toList();
        // A large table that started last would leave the other threads idle. Tasks of one table keep their order.
        Map<Integer, Long> sizes = tasks.stream()
                .collect(toMap(Task::transfer, task -> task.split().footprint().rows(), Math::max));
        IntStream.range(0, tasks.size())
                .boxed()
                .sorted(Comparator.comparingLong(
                        index -> -sizes.getOrDefault(tasks.get(index).transfer(), 0L)))
                .forEach(waiting::add);
        this.ended = CompletableFuture.allOf(results.toArray(CompletableFuture<?>[]::new))
                .whenComplete((none, failure) -> waiting.add(END));
    }

    boolean hasMore() {
        return requireNonNullElse(waiting.peek(), END) != END;
    }

    /** Works until no task waits. A helper that loses its connection gives its task back, and returns false. */
    boolean help(Worker worker) {
        for (Integer index = waiting.poll(); index != null; index = waiting.poll()) {
            if (index == END) {
                waiting.add(END);
                break;
            }
            if (!perform(index, worker, true)) {
                return false;
            }
        }
        return true;
    }

    /** Works until every task has ended, failed ones too, so that nothing still writes when the caller cleans up. */
    List<Task.Result> lead(Worker worker) {
        try {
            for (int index = waiting.take(); index != END; index = waiting.take()) {
                perform(index, worker, false);
            }
        } catch (InterruptedException e) {
            throw run.fail(Failures.of(e));
        }
        ended.join();
        return results.stream().map(CompletableFuture::join).toList();
    }

    private boolean perform(int index, Worker worker, boolean replaceable) {
        try {
            run.check();
            results.get(index).complete(worker.run(tasks.get(index)));
        } catch (Throwable e) {
            // Rows that have gone into a transaction cannot be taken out for a second reading.
            if (replaceable
                    && !tasks.get(index).sink().transactional()
                    && !run.stopped()
                    && e instanceof SQLException lost
                    && Failures.lostConnection(lost)) {
                waiting.add(index);
                return false;
            }
            results.get(index).completeExceptionally(run.fail(Failures.of(e)));
        }
        return true;
    }
}
