package xfer.databases.postgresql;

import java.sql.SQLException;
import xfer.api.XferException;
import xfer.api.database.Database;
import xfer.api.database.Endpoint;

/**
 * The process that serves a session.
 *
 * @param connected when the session began, by {@link System#nanoTime}
 */
record ServerProcess(Endpoint endpoint, int id, long connected) {
    /**
     * A process id alone could be a pooler's invention, or another session's after a restart. So the process must also be this user's,
     * and have started within a login's time before the session did.
     */
    private static final String TERMINATE = """
            SELECT pg_terminate_backend(pid) FROM pg_stat_activity
            WHERE pid = ?::int AND pid <> pg_backend_pid() AND usename = session_user AND datname = current_database()
              AND extract(epoch FROM clock_timestamp() - backend_start) - ?::float8 BETWEEN 0 AND 30""";

    /** Ends it over a new connection, if the server can be reached. */
    void terminate() {
        try (PostgresSession other = new Postgres().connect(endpoint, Database.Access.READ)) {
            other.exists(TERMINATE, Integer.toString(id), Double.toString((System.nanoTime() - connected) / 1e9));
        } catch (SQLException | XferException unreachable) {
            // The run has failed already, and that failure is the one to report.
        }
    }
}
