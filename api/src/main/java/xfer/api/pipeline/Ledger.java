package xfer.api.pipeline;

import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import xfer.api.Tagged;
import xfer.api.file.Storage;

/** A sink's record of the splits that it has, and has not published. It is stored with their rows, and outlasts a run that fails. */
public interface Ledger {
    int VERSION = 1;

    /** What a user is told after a failure. */
    String KEPT = "The finished splits are kept. Run the same command again to go on from there.";

    /**
     * What a transfer was planned on.
     *
     * @param output a digest of how the rows are written
     * @param target a digest of what the sink held
     * @param splits how many there are
     */
    record Baseline(int version, ResumableScan.Course course, String output, String target, int splits) {}

    /**
     * What the task of one split did.
     *
     * @param part the number of its first part
     * @param moment when its run began
     */
    record Finished(
            int part,
            long attempt,
            String moment,
            long rows,
            List<Split.Summary> read,
            List<Fragment> written,
            Map<String, Long> counts) {}

    /** The work of earlier runs, from which this one can resume. */
    record Kept(Baseline baseline, List<Finished> splits) {}

    /** Adds to a ledger, on any machine that can write for its sink. */
    interface Recorder extends Tagged {
        /** Called while the split's writers are finished, but still open. */
        void record(Storage storage, Finished split) throws IOException;
    }

    /** The sink's settings that decide its output, beyond the columns and the layout. */
    String output();

    /** A text that changes when the sink's published rows do. */
    String target() throws IOException;

    /** What earlier runs left, without the splits whose rows have gone since. */
    Optional<Kept> read() throws IOException, SQLException;

    /** Discards all work but this. */
    Recorder begin(Kept kept) throws IOException, SQLException;
}
