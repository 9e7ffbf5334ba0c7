package xfer.databases.postgresql;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import xfer.api.database.Database;
import xfer.api.database.Endpoint;
import xfer.databases.jdbc.JdbcSession;

/** PostgreSQL, through pgjdbc. */
public final class Postgres implements Database {
    private static Map<String, String> defaults(Access access) {
        return Map.of(
                "ApplicationName",
                access == Access.READ ? PostgresWatermarks.READER : "xfer",
                "connectTimeout",
                "10",
                "loginTimeout",
                "15",
                "cancelSignalTimeout",
                "2",
                "tcpKeepAlive",
                "true",
                // A named statement would outlive its transaction, on a connection that a pooler lends to others.
                "prepareThreshold",
                "0");
    }

    @Override
    public boolean accepts(Endpoint endpoint) {
        return endpoint.url().startsWith("jdbc:postgresql:");
    }

    @Override
    public PostgresSession connect(Endpoint endpoint, Access access) throws SQLException {
        Connection connection = JdbcSession.connect(new org.postgresql.Driver(), endpoint, defaults(access));
        return JdbcSession.prepared(
                new PostgresSession(connection, endpoint, access, () -> connect(endpoint, access)), session -> {
                    connection.setAutoCommit(access == Access.EVAL);
                    if (access == Access.READ) {
                        connection.setReadOnly(true);
                    }
                    session.begin();
                });
    }
}
