package xfer.backend.local;

import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import xfer.core.Run;
import xfer.core.Threads;
import xfer.core.XferException;
import xfer.core.db.Session;
import xfer.core.load.Counts;
import xfer.core.load.ExportTask;

/** The connections of one export. The leader can write everything, so one that cannot be had costs only speed. */
final class Writers {
    private final ExportTask task;
    private final Run run;
    private final List<CompletableFuture<Counts>> working = new ArrayList<>();
    private boolean ended;

    Writers(ExportTask task, Run run) {
        this.task = task;
        this.run = run;
    }

    Counts run(Session leader, Supplier<Session> others, int writers) throws SQLException, IOException {
        if (writers == 1) {
            return task.drain(leader);
        }
        for (int helper = 1; helper < writers; helper++) {
            Threads.daemon("xfer-writer-" + helper, () -> help(others)).start();
        }
        write(leader);
        synchronized (this) {
            ended = true;
        }
        CompletableFuture.allOf(working.toArray(CompletableFuture<?>[]::new)).join();
        return working.stream().map(CompletableFuture::join).reduce(Counts.NONE, Counts::plus);
    }

    private void help(Supplier<Session> others) {
        try (Session session = others.get();
                Run.Registration stop = run.using(session)) {
            write(session);
        } catch (XferException e) {
            run.note("Fewer writers ran than -m allows, as the server took no more connections.");
        }
    }

    /** Nobody waits for a writer that connects only after the leader has found no more records. */
    private void write(Session session) {
        CompletableFuture<Counts> counts = new CompletableFuture<>();
        synchronized (this) {
            if (ended) {
                return;
            }
            working.add(counts);
        }
        try {
            counts.complete(task.drain(session));
        } catch (Throwable e) {
            counts.completeExceptionally(run.fail(e));
        }
    }
}
