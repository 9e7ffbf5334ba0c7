package xfer.api.database;

import java.sql.SQLException;
import java.util.List;
import java.util.function.Supplier;

/** New tables while only their own run knows of them. They appear together, with the commit of the session that hid them. */
public interface HiddenTables {
    /** In a ledger's "item" column, marks the rows that hold the names of its tables. */
    int NAME = -1;

    /** The query for the names of a ledger's tables. */
    static String namesIn(String ledger) {
        return "SELECT entry FROM " + ledger + " WHERE item = " + NAME + " ORDER BY table_number";
    }

    /** Whether other sessions, each with commits of its own, may make and fill them. */
    default boolean shared() {
        return false;
    }

    /** Readies a session's open transaction for loading them. */
    default void enter(Session session) throws SQLException {}

    /** Runs statements of their blueprint. */
    void execute(Session session, List<String> statements) throws SQLException;

    /** Runs the statements that make one of them, in a session that has entered. */
    default void make(Session session, List<String> statements) throws SQLException {
        execute(session, statements);
    }

    /** Lets the session that hid them see what the others have committed since. */
    default void catchUp(Session session) throws SQLException {}

    /** Some of them, by the names that they will have. */
    List<Table> named(Session session, List<String> names) throws SQLException;

    default Table table(Session session, String name) throws SQLException {
        return named(session, List.of(name)).get(0);
    }

    /** Fails if a row lacks its parent. It is for foreign keys that were added to full tables, where adding them checks nothing. */
    default void checkReferences(Session session, String name) throws SQLException {}

    /** The SQL name of a table that may be made beside shared ones, to record their progress. While it exists, no run sweeps them away. */
    default String ledger() {
        throw new UnsupportedOperationException("only shared tables can outlast their run");
    }

    /** Takes over the tables that an interrupted run left. False if their run still lives. */
    default boolean claim(Session leader) throws SQLException {
        return false;
    }

    /** A text that changes when the table is altered. Empty where altering is part of a transaction, and so needs no looking at. */
    default String definition(Session session, String name) throws SQLException {
        return "";
    }

    /** Gives up the tables that an interrupted run left, before new ones of the same names are hidden. The session is not the leader. */
    default void forget(Session session) throws SQLException {}

    /** Commits the session, and with that the tables appear. */
    default void publish(Session session) throws SQLException {
        session.connection().commit();
    }

    /** After a failure, removes what the rollback has not. It is given a way to connect, which it need not use. */
    default void discard(Supplier<Session> connect) throws SQLException {}
}
