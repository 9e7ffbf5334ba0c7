package xfer.engine.changes;

import java.util.Set;

/**
 * How the user wants a log followed.
 *
 * @param intervalMillis the least time from one round to the next
 * @param maxWaitSeconds how long to wait for the source's open transactions
 */
public record Following(Set<Option> options, long intervalMillis, long maxWaitSeconds) {
    /** What may be asked for. */
    public enum Option {
        /** The sinks get the changes themselves, and not the rows that those lead to. */
        HISTORY,
        /** Rounds follow each other until a signal ends them. */
        CONTINUOUS,
        /** What the sinks hold is replaced by a new snapshot. */
        AFRESH,
        /** The first snapshot may be resumed, so its slot outlasts a failure. */
        RESUMABLE,
        /** The servers are only checked. */
        DRY_RUN
    }

    public boolean has(Option option) {
        return options.contains(option);
    }
}
