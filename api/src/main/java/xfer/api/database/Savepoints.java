package xfer.api.database;

import static java.util.Objects.requireNonNullElse;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.concurrent.ThreadLocalRandom;

/** Takes back a statement that was refused, and keeps the rest of its transaction. */
public interface Savepoints {
    /** Sets a savepoint. It has a name, so that {@link #undo} can roll back to it in SQL, past the driver. */
    static Savepoint set(Connection connection) throws SQLException {
        return connection.setSavepoint(
                "xfer_" + Long.toHexString(ThreadLocalRandom.current().nextLong()));
    }

    /** Whether the database has savepoints. Without them, xfer cannot search a refused statement for the record at fault. */
    default boolean hasSavepoints() throws SQLException {
        return true;
    }

    /** Takes back all since the savepoint. It fails if the server has taken back more, as after some triggers' errors. */
    default void undo(Connection connection, Savepoint savepoint) throws SQLException {
        connection.rollback(savepoint);
        release(connection, savepoint);
    }

    default void release(Connection connection, Savepoint savepoint) throws SQLException {
        connection.releaseSavepoint(savepoint);
    }

    /** Whether a failure is about the rows that were sent, rather than the table or the connection. */
    default boolean refusesRows(SQLException failure) {
        return requireNonNullElse(failure.getSQLState(), "").matches("(22|23|27|44|45|P0).*");
    }
}
