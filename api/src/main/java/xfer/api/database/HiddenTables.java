package xfer.api.database;

import java.sql.SQLException;
import java.util.List;
import java.util.function.Supplier;

/** New tables while only their own run knows of them. They appear together, with the commit of the session that hid them. */
public interface HiddenTables {
    /** Whether other sessions, each with commits of its own, may make and fill them. */
    default boolean shared() {
        return false;
    }

    /** Readies a session's open transaction for loading them. */
    default void enter(Session session) throws SQLException {}

    /** Runs statements of their blueprint. */
    void execute(Session session, List<String> statements) throws SQLException;

    /** Lets the session that hid them see what the others have committed since. */
    default void catchUp(Session session) throws SQLException {}

    /** One of them, by the name that it will have. */
    Table table(Session session, String name) throws SQLException;

    /** Fails if a row lacks its parent. It is for foreign keys that were added to full tables, where adding them checks nothing. */
    default void checkReferences(Session session, String name) throws SQLException {}

    /** Commits the session, and with that the tables appear. */
    default void publish(Session session) throws SQLException {
        session.connection().commit();
    }

    /** After a failure, removes what the rollback has not. It is given a way to connect, which it need not use. */
    default void discard(Supplier<Session> connect) throws SQLException {}
}
