package xfer.engine.increments;

import java.util.List;
import org.jspecify.annotations.Nullable;
import xfer.api.XferException;
import xfer.api.database.Table;
import xfer.api.file.Mark;
import xfer.engine.schemas.Placement;

/**
 * Which rows the user says are new.
 *
 * @param lastValue wins over every mark
 * @param merges whether the target replaces the rows that it has already, so that reading one again doubles nothing
 * @param missing what becomes of the target's rows whose keys have gone from the source
 */
public record Incremental(
        Mark.Mode mode,
        String column,
        @Nullable String lastValue,
        long maxWaitSeconds,
        long overlapSeconds,
        boolean merges,
        Missing missing,
        Memory memory) {
    /** What becomes of a row that the source no longer has. */
    public enum Missing {
        KEEP,
        DELETE
    }

    /**
     * What a saved job knows of its earlier runs.
     *
     * @param firstValue counts only while there is no mark
     * @param unsettled the folders of runs that may have committed without telling the job
     */
    public record Memory(@Nullable String firstValue, List<Mark> marks, List<Placement> unsettled) {
        public static final Memory NONE = new Memory(null, List.of(), List.of());
    }

    /** The failure for a source whose missing rows cannot be told. */
    public static XferException keyless(String source) {
        return XferException.usage(
                "--delete-missing needs a key, and " + source + " has none. Name one with --merge-key.");
    }

    public static XferException outsideSnapshot() {
        return XferException.usage(
                "--delete-missing compares keys inside one snapshot. Drop --no-snapshot, or pass --backend local.");
    }

    /** With a last value that counts only while there is no mark. */
    public Incremental startingOnce() {
        return lastValue == null ? this : with(null, new Memory(lastValue, memory.marks(), memory.unsettled()));
    }

    public Incremental remembering(List<Mark> marks, List<Placement> unsettled) {
        return with(lastValue, new Memory(memory.firstValue(), marks, unsettled));
    }

    /** Without what a job knows of its other tables. */
    public Incremental only(Table table) {
        return remembering(
                memory.marks().stream()
                        .filter(mark -> mark.scope().source().endsWith(" " + table.sql()))
                        .toList(),
                memory.unsettled());
    }

    private Incremental with(@Nullable String given, Memory earlier) {
        return new Incremental(mode, column, given, maxWaitSeconds, overlapSeconds, merges, missing, earlier);
    }
}
