package xfer.databases.mysql;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.Field;
import java.net.Socket;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.mariadb.jdbc.client.Completion;
import org.mariadb.jdbc.client.Context;
import org.mariadb.jdbc.client.socket.Reader;
import org.mariadb.jdbc.client.socket.Writer;
import org.mariadb.jdbc.client.socket.impl.PacketReader;
import org.mariadb.jdbc.client.socket.impl.ReadAheadBufferedStream;
import org.mariadb.jdbc.client.util.ClosableLock;
import org.mariadb.jdbc.export.ExceptionFactory;
import org.mariadb.jdbc.message.ClientMessage;
import org.mariadb.jdbc.message.client.QueryPacket;
import xfer.api.database.Database;
import xfer.api.database.Endpoint;
import xfer.databases.jdbc.JdbcSession;
import xfer.databases.jdbc.Privates;

/** Packets through MariaDB Connector/J. */
record MariaDbWire(org.mariadb.jdbc.Connection connection, Optional<Socket> socket) implements Wire {
    private static final Field INPUT = Privates.field(PacketReader.class, "inputStream");

    static Wire connect(Endpoint endpoint, Database.Access access) throws SQLException {
        Map<String, String> defaults = Map.of(
                "connectTimeout",
                "10000",
                "socketFactory",
                KeptSockets.class.getName(),
                "tinyInt1isBit",
                "false",
                "yearIsDateType",
                "false",
                "allowLocalInfile",
                Boolean.toString(access == Database.Access.LOAD));
        return new MariaDbWire(
                JdbcSession.connect(new org.mariadb.jdbc.Driver(), endpoint, defaults)
                        .unwrap(org.mariadb.jdbc.Connection.class),
                KeptSockets.take());
    }

    @Override
    public void sever() throws IOException {
        if (socket.isPresent()) {
            socket.get().close();
        }
    }

    @Override
    public long id() {
        return connection.getThreadId();
    }

    @Override
    public int streamingFetchSize() {
        return 5000;
    }

    @Override
    public void query(String sql, ResultReader reader) throws SQLException {
        connection.getClient().execute(new RawQuery(new QueryPacket(sql), reader), false);
    }

    @Override
    public Packets stream(byte[] command) throws SQLException {
        List<Packets> answer = new ArrayList<>();
        ClientMessage message = (writer, context) -> {
            writer.initPacket();
            writer.writeBytes(command);
            writer.flush();
            return 1;
        };
        connection.getClient().execute(new RawQuery(message, answer::add), false);
        return answer.get(0);
    }

    /** The driver refuses a request for a file that the statement does not name. */
    @Override
    public long load(Statement statement, String sql, InputStream data) throws SQLException {
        statement.unwrap(org.mariadb.jdbc.Statement.class).setLocalInfileInputStream(data);
        return statement.executeLargeUpdate(sql);
    }

    /** A command whose answer xfer reads from the packets, in the driver's place. */
    private record RawQuery(ClientMessage command, ResultReader result) implements ClientMessage, Completion {
        @Override
        public int encode(Writer writer, Context context) throws IOException, SQLException {
            return command.encode(writer, context);
        }

        @Override
        public Completion readPacket(
                org.mariadb.jdbc.Statement statement,
                int fetchSize,
                long maxRows,
                int concurrency,
                int type,
                boolean closeOnCompletion,
                Reader reader,
                Writer writer,
                Context context,
                ExceptionFactory exceptions,
                ClosableLock lock,
                boolean trace,
                ClientMessage message,
                Consumer<String> redirect)
                throws SQLException {
            try {
                result.read(new Packets(!context.isEofDeprecated()) {
                    @Override
                    Optional<InputStream> input() {
                        return Optional.of((InputStream) Privates.get(INPUT, reader))
                                .filter(in ->
                                        in instanceof BufferedInputStream || in instanceof ReadAheadBufferedStream);
                    }

                    @Override
                    void receive() throws SQLException {
                        try {
                            data = reader.readPacket(false);
                        } catch (IOException e) {
                            throw new SQLException(e.getMessage(), "08000", e);
                        }
                        length = data.length;
                    }
                });
            } catch (IOException e) {
                // It is unchecked, or the driver would take a file's failure for the socket's.
                throw new UncheckedIOException(e);
            }
            return this;
        }
    }
}
