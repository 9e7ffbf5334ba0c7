package xfer.api.file;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How far the increments of a source have got. It is committed with their rows.
 *
 * @param value a number, or a time's microseconds since 1970; null before the first row
 * @param lastValue where a run that lacks this mark is to start, as users type it
 * @param gaps the newest ranges of integers below the value that had no row yet, the highest first
 * @param olderGaps those below them, packed
 * @param ahead times above the value that were taken though they lay in the future
 * @param run when it was set, in UTC
 * @param log null unless the mode is that of changes
 */
public record Mark(
        Scope scope,
        @Nullable String value,
        @Nullable String lastValue,
        List<Range> gaps,
        @Nullable String olderGaps,
        @Nullable Window window,
        @Nullable Range ahead,
        @Nullable Witness witness,
        String run,
        @Nullable Log log) {
    /** Which rows are new. */
    public enum Mode {
        APPEND,
        LASTMODIFIED,
        /** Those that the database's log tells of. */
        CHANGES
    }

    /**
     * How far a table has followed its database's log.
     *
     * @param slot the name under which the server keeps the log
     * @param position in a form that only that database's code reads
     * @param facts digests of what has to stay true of the table, for the log to tell all that happens to its rows
     * @param sequence how many numbers its history has given out; null if the rows are kept, and not their history
     */
    public record Log(
            String slot,
            String position,
            List<String> facts,
            @Nullable Long sequence) {
        /** The word of a position that is meant for people. */
        public static String shown(String position) {
            return position.split(" ", 2)[0];
        }
    }

    /** The source and the check column that a mark was taken for. It is not valid for any other. */
    public record Scope(Mode mode, String source, String filter, String column) {}

    /** Both ends are included. */
    public record Range(String from, String to) {}

    /**
     * The stretch below the value that is read again, for rows that committed late.
     *
     * @param floor not included; null if there is none
     * @param seen the hashes of the rows in it that were taken, over these columns
     * @param summedTo if there were too many, the rows up to this value have no hashes
     * @param sum their count and, where they may still change, the sum of their hashes
     * @param nulls how many rows had NULL in the check column; their hashes are in {@code seen} unless they were too many
     */
    public record Window(
            @Nullable String floor,
            List<String> columns,
            String seen,
            @Nullable String summedTo,
            @Nullable String sum,
            @Nullable Long nulls) {
        /** The same stretch, with other hashes of its rows. */
        public Window seeing(List<String> hashed, String hashes) {
            return new Window(floor, hashed, hashes, summedTo, sum, nulls);
        }
    }

    /**
     * Evidence with which the next run can tell that the table's numbering has started again.
     *
     * @param storage changes when the table is emptied or rewritten, where the database tells
     * @param hash of the rows that had the value, over these columns; null if none had
     */
    public record Witness(
            String storage, List<String> columns, @Nullable String hash) {}

    public static Mark of(String source, Log log, String run) {
        return new Mark(
                new Scope(Mode.CHANGES, source, "", ""), null, null, List.of(), null, null, null, null, run, log);
    }

    public Mark in(Scope other) {
        return new Mark(other, value, lastValue, gaps, olderGaps, window, ahead, witness, run, log);
    }

    /** The same mark, as set at another time. */
    public Mark at(String time) {
        return new Mark(scope, value, lastValue, gaps, olderGaps, window, ahead, witness, time, log);
    }

    public Mark with(Window other) {
        return new Mark(scope, value, lastValue, gaps, olderGaps, other, ahead, witness, run, log);
    }

    public Mark withoutWitness() {
        return new Mark(scope, value, lastValue, gaps, olderGaps, window, ahead, null, run, log);
    }
}
