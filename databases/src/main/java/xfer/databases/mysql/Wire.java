package xfer.databases.mysql;

import java.io.IOException;
import java.io.InputStream;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;

/**
 * A driver's connection, one level below JDBC. The driver logs in, encrypts and frames the packets; xfer reads the rows
 * in them, because a ResultSet allocates for every value.
 */
interface Wire {
    /** Reads one whole result. */
    @FunctionalInterface
    interface ResultReader {
        void read(Packets packets) throws SQLException, IOException;
    }

    Connection connection();

    /** The server's id for this connection. */
    long id();

    /** If the reader fails, the connection is unusable. */
    void query(String sql, ResultReader reader) throws SQLException, IOException;

    /** Sends a command whose answer has no end, after which the connection serves nothing else. */
    Packets stream(byte[] command) throws SQLException;

    /** Runs a LOAD DATA LOCAL on the stream, which is all that the server can ever get, whatever file it asks for. */
    long load(Statement statement, String sql, InputStream data) throws SQLException;

    /** Closes the socket, where the driver's own abort would wait for a read that is stalled. */
    default void sever() throws IOException {}

    /** The fetch size with which this driver streams. */
    int streamingFetchSize();
}
