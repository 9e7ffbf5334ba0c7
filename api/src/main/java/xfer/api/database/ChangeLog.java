package xfer.api.database;

import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import xfer.api.Run;

/** A database's log of changes, as one session reaches it. */
public interface ChangeLog {
    /** A table, and those of its columns that are wanted. */
    record Followed(Table table, List<Selected> columns) {}

    /**
     * How a log is followed.
     *
     * @param slot the name under which the server keeps it
     * @param target what the server's administrator is told that it is kept for
     * @param maxWaitSeconds how long to wait for other sessions
     * @param watch registers each further session
     */
    record Terms(String slot, String target, long maxWaitSeconds, Run run, Function<Session, Run.Registration> watch) {}

    /**
     * What xfer has made on a server, so that it keeps its log.
     *
     * @param heldBytes the log that the server cannot remove
     * @param lagBytes the log that has not been confirmed
     * @param bounded whether the server gives the slot up before its disk is full
     */
    record Slot(String name, String target, State state, long heldBytes, long lagBytes, boolean bounded) {
        /** What a slot is doing. */
        public enum State {
            ACTIVE,
            IDLE,
            /** The server has removed log that it needed. */
            LOST,
            /** Only the list of its tables is left, which holds no log. */
            UNFINISHED
        }
    }

    /** Keeps every other run that claims this name out, until the session ends. Returns who has it, if another does. */
    Optional<String> claim(String name) throws SQLException;

    /** Changes nothing yet. */
    Subscription subscribe(List<Followed> tables, Terms terms) throws SQLException;

    /** Those of this database. A server that keeps its log for a fixed time has none. */
    default List<Slot> slots() throws SQLException {
        return List.of();
    }

    /** Removes one of the {@link #slots}. */
    default void drop(String slot) throws SQLException {}
}
