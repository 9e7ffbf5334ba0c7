package xfer.api.pipeline;

import java.util.Optional;
import java.util.function.Supplier;
import xfer.api.Run;
import xfer.api.database.Session;
import xfer.api.database.SessionPool;
import xfer.api.file.Storage;

/**
 * What one try at a task has at hand.
 *
 * @param source a session in the source's snapshot, if the plan reads a database
 * @param target opens a session for loading
 * @param id tells the attempts in other processes apart, any number of which may be running
 * @param memory what each of its writers may buffer
 */
public record Attempt(
        Plugins plugins,
        Storage storage,
        Run run,
        Optional<Session> source,
        Supplier<SessionPool.Loan> target,
        long id,
        long memory) {
    /** The id of an attempt that runs in the committing process. */
    public static final long LOCAL = 0;

    /** A folder for intermediate files, which are never published. */
    public static String drafts(String staging) {
        return staging + "-drafts";
    }

    /** Where an attempt writes what belongs in the staging folder. The backend moves the files of the attempts that it picks. */
    public static String folder(String staging, long id) {
        return id == LOCAL ? staging : Storage.child(drafts(staging), Long.toString(id));
    }

    public String path(WritePlan plan, int part) {
        return Storage.child(folder(plan.staging(), id), plan.partName(part));
    }
}
