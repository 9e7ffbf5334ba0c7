package xfer.engine.increments;

import java.sql.SQLException;
import org.jspecify.annotations.Nullable;
import xfer.api.Run;
import xfer.api.XferException;
import xfer.api.database.Selection;
import xfer.api.file.Mark;

/**
 * The rows that have NULL in the check column. No bound tells which are new, so every run reads them again.
 *
 * @param before how many the mark knows of; null if there is none that does
 */
record Undated(CheckColumn check, long rows, @Nullable Long before) {
    static Undated of(CheckColumn check, Selection source, Mark.@Nullable Window window) throws SQLException {
        return new Undated(
                check, check.count(source.and(check.reference() + " IS NULL")), window == null ? null : window.nulls());
    }

    String condition() {
        return check.reference() + " IS NULL";
    }

    /** Whether they are few enough for the mark to hold a hash of each. */
    boolean hashed() {
        return rows > 0 && rows <= Overlap.MAX_ROWS;
    }

    /**
     * Whether this run reads them. If they are too many to hash, they are read only when their count has changed and the target
     * merges by key.
     */
    boolean asked(boolean merges, String source, Run run) {
        String column = check.column().name();
        if (rows == 0) {
            return false;
        }
        if (before == null) {
            run.notes()
                    .add(
                            "Some rows have NULL in " + column
                                    + ". They count as older than the last value, and only those that come from now on are imported.");
            return false;
        }
        if (before > Overlap.MAX_ROWS && rows > before && !merges) {
            throw XferException.failed("More than " + Overlap.MAX_ROWS + " rows of " + source + " have NULL in "
                    + column + ", which is too many to tell the new ones."
                    + " Give them a value, or leave them out with --where.");
        }
        run.notes().add("Some rows have NULL in " + column + ", so every run reads them again to find the new ones.");
        return before <= Overlap.MAX_ROWS || rows > before;
    }
}
