package xfer.api.database;

import java.sql.SQLException;

/** Lends sessions for short work, from any thread. It never changes a session's autocommit, isolation or read-only state. */
public interface SessionPool extends AutoCloseable {
    /** The use of one session. Before it is closed, the borrower commits or rolls back, or else aborts or closes the session. */
    interface Loan extends AutoCloseable {
        Session session();

        /** Commits the borrower's work, unless the lender has something to add first and then commits itself. */
        default void commit() throws SQLException {
            session().commit();
        }

        /** Returns the session. One that was aborted or closed is never lent again. */
        @Override
        void close();
    }

    /** A loan that ends with the given step. */
    record Lent(Session session, Runnable ending) implements Loan {
        @Override
        public void close() {
            ending.run();
        }
    }

    /** Opens a session if none is free and there is room, and else waits. A failure to open one is thrown as it is, at once. */
    Loan borrow();

    /** Closes every session, lent or not. */
    @Override
    void close();
}
