package xfer.engine.increments;

import java.util.List;
import org.jspecify.annotations.Nullable;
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

    public Incremental remembering(@Nullable String given, Memory earlier) {
        return new Incremental(mode, column, given, maxWaitSeconds, overlapSeconds, merges, missing, earlier);
    }
}
