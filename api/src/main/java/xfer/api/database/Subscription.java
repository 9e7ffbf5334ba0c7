package xfer.api.database;

import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/**
 * Some tables' changes, in the order in which they were committed. Tables are known by their indexes.
 * A position is a text that starts with a word for people, and stands for all the transactions up to some moment.
 */
public interface Subscription extends AutoCloseable {
    /** How much the log tells of a table. */
    enum Coverage {
        /** Every change, with its row's primary key. */
        KEYED,
        /** Every change, but nothing that tells its rows apart. */
        UNKEYED,
        NONE
    }

    /**
     * What the catalog says of a table.
     *
     * @param reason why it is not {@link Coverage#KEYED}, as words that follow "since"
     * @param facts while each of them stays true, the log tells all that happens to the rows
     */
    record Tracking(Coverage coverage, String reason, List<String> facts) {}

    /** What {@link #prepare} is to do about the slot. */
    enum Beginning {
        /** The target's rows were read through the slot, so it must still exist. */
        CONTINUED,
        /** A new one lasts only as long as the subscription, until it is kept. */
        TENTATIVE,
        LASTING
    }

    /** The statements that an administrator has to run first. */
    List<String> missing() throws SQLException;

    List<Tracking> tables() throws SQLException;

    /** Has the server keep its log for the tables, which may change their facts. */
    void prepare(Beginning beginning) throws SQLException;

    /** Waits for the open transactions whose changes the log might not tell. It comes before a table's first snapshot. */
    default void settle() throws SQLException {}

    /** Says how far each table has got, if it has begun. Fails unless the log still has all that came later. */
    void start(List<Optional<String>> positions) throws SQLException, IOException;

    /** Names the server and the point from which its log is kept. If that changes, positions that were never committed may be useless. */
    default String origin() {
        return "";
    }

    /** Like {@link Session#snapshot} of the subscribing session, for a moment that has a position. */
    Snapshot snapshot(List<Selection> sources, int readers) throws SQLException;

    /** Hands on the changes up to the snapshot's moment, or else up to now, and returns that position. All tables go on from there. */
    String read(Optional<Snapshot> moment, ChangeConsumer consumer) throws SQLException, IOException;

    /** Whether a table's definition has changed since the start, so that what was read is of no use. */
    boolean outdated() throws SQLException;

    RowDecoder decoder(int table, List<Selected> columns);

    /** Makes a tentative slot outlast the subscription. It comes before the first commit. */
    default void keep() throws SQLException {}

    /** Lets the server remove the log that none of these committed positions needs. */
    default void confirm(List<String> positions) throws SQLException {}

    /** Ends the reading, and sees to it that the server has taken the last confirmation. */
    default void finish() throws SQLException {}

    /** Empty if the server keeps nothing for it. */
    default Optional<ChangeLog.Slot> slot() throws SQLException {
        return Optional.empty();
    }

    /** A sentence on how long the server keeps its log, if that does not depend on a slot. */
    default Optional<String> retention() throws SQLException {
        return Optional.empty();
    }

    /** Removes what this subscription has made on the server. It works after {@link #close} too. */
    default void discard() throws SQLException {}

    @Override
    void close();
}
