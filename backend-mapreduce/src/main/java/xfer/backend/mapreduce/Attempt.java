package xfer.backend.mapreduce;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.TimeZone;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.Counter;
import org.apache.hadoop.mapreduce.TaskInputOutputContext;
import org.jspecify.annotations.Nullable;
import xfer.core.Failure;
import xfer.core.Json;
import xfer.core.Pace;
import xfer.core.Plugins;
import xfer.core.Run;
import xfer.core.Threads;
import xfer.core.XferException;
import xfer.core.db.Endpoint;
import xfer.core.db.Watchdog;
import xfer.core.file.Storage;
import xfer.core.load.Counts;
import xfer.core.merge.MergePlan;
import xfer.core.plan.ImportTask;

/** One attempt at one task, from its assignment to its receipt. */
record Attempt(
        Assignment assignment,
        Plugins plugins,
        HadoopStorage storage,
        String folder,
        Endpoint endpoint,
        int task,
        long id,
        Run run) {
    /** The attempt's work. A map that feeds reduces has no receipt to leave. */
    @FunctionalInterface
    interface Body {
        Optional<Assignment.Receipt> perform() throws Exception;
    }

    static Attempt start(TaskInputOutputContext<?, ?, ?, ?> context, Tasks wiring) throws IOException {
        Configuration configuration = context.getConfiguration();
        Json.readMap(new String(context.getCredentials().getSecretKey(Tasks.PROPERTIES), UTF_8))
                .forEach((name, value) -> configuration.set(name, value.toString()));
        String folder = configuration.get(Tasks.RUN_FOLDER);
        HadoopStorage storage = new HadoopStorage(configuration);
        Endpoint endpoint =
                Json.read(Endpoint.class, new String(context.getCredentials().getSecretKey(Tasks.ENDPOINT), UTF_8));
        // The user's SQL must mean here what it meant where it was planned.
        TimeZone.setDefault(TimeZone.getTimeZone(configuration.get(Jobs.ZONE)));
        Assignment assignment = Json.read(Assignment.class, storage.readText(Storage.child(folder, Tasks.ASSIGNMENT)));
        Pace share = endpoint.own(Pace.SETTING)
                .map(rate -> Pace.of(rate, assignment.shares().size()))
                .orElse(Pace.UNLIMITED);
        return new Attempt(
                assignment,
                WarehouseJar.added(wiring.plugins(), configuration, endpoint),
                storage,
                folder,
                endpoint,
                context.getTaskAttemptID().getTaskID().getId(),
                UUID.randomUUID().getMostSignificantBits() >>> 1,
                new Run(line -> {}).attempt(share));
    }

    /** Runs the body while it reports progress, and leaves the receipt. */
    void supervise(TaskInputOutputContext<?, ?, ?, ?> context, Body body) throws IOException {
        Counter rows = context.getCounter(Tasks.COUNTERS, Tasks.ROWS);
        CompletableFuture<Optional<Assignment.Receipt>> work = Threads.start("xfer-task", () -> {
                    try (Watchdog watchdog = new Watchdog(plugins, endpoint, run)) {
                        return body.perform();
                    }
                })
                .exceptionally(this::failed);
        do {
            work.copy()
                    .completeOnTimeout(Optional.empty(), 500, TimeUnit.MILLISECONDS)
                    .join();
            rows.setValue(run.rows());
            context.progress();
        } while (!work.isDone());
        Assignment.Receipt receipt = work.join().orElse(null);
        if (receipt != null) {
            String name = Storage.child(folder, task + "-" + id);
            storage.writeText(name, Json.line(receipt));
            storage.rename(name, name + Tasks.RECEIPT);
            if (receipt.failure() != null) {
                throw new IOException(receipt.failure().message());
            }
        }
    }

    Optional<Assignment.Receipt> done(List<ImportTask.Result> parts, Counts counts, MergePlan.@Nullable Result merged) {
        return Optional.of(new Assignment.Receipt(task, id, parts, counts, merged, null, false));
    }

    private Optional<Assignment.Receipt> failed(Throwable cause) {
        XferException failure = run.fail(cause);
        return Optional.of(new Assignment.Receipt(
                task,
                id,
                List.of(),
                Counts.NONE,
                null,
                Failure.of(failure),
                failure.category() == XferException.Category.OUTAGE
                        || failure.category() == XferException.Category.LOST_CONNECTION));
    }

    List<Integer> share() {
        return assignment.shares().get(task).indexes();
    }
}
