package xfer.databases.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.sql.SQLException;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;
import xfer.api.Run;
import xfer.api.database.ChangeConsumer;
import xfer.api.database.ChangeLog;
import xfer.databases.jdbc.ChangeLogs;
import xfer.databases.mysql.binlog.BinlogReader;
import xfer.databases.mysql.binlog.Coordinates;
import xfer.databases.mysql.binlog.Gtids;
import xfer.values.text.Failures;

/** A connection over which the server sends its log, as it would to a replica. It is the driver's own, and so has the user's login and encryption. */
final class BinlogDump implements AutoCloseable {
    private static final byte DUMP = 0x12;
    private static final byte DUMP_BY_GTID = 0x1e;

    private static final short BY_GTID = 4;
    private static final int CANNOT_READ_LOG = 1236;

    // MariaDB sends its own events only to a client that says it knows them. Heartbeats tell how far the server has
    // passed over others.
    private static final String SETTINGS =
            "SET @master_binlog_checksum = @@global.binlog_checksum, @source_binlog_checksum = @@global.binlog_checksum,"
                    + " @mariadb_slave_capability = 4, @master_heartbeat_period = 1000000000, @source_heartbeat_period = 1000000000";

    private final MySqlSession session;
    private final Run.Registration watched;
    private @Nullable Packets packets;

    BinlogDump(MySqlSession session, ChangeLog.Terms terms) {
        this.session = session;
        this.watched = terms.watch().apply(session);
    }

    /** A server kills an earlier replica with the same number. Numbers as high as this are unlikely to be real ones. */
    private static int client() {
        return ThreadLocalRandom.current().nextInt() | 0xc0000000;
    }

    void start(Coordinates place) throws SQLException {
        if (place.offset() >>> Integer.SIZE != 0) {
            throw ChangeLogs.gap("The server sends no file from an offset as large as " + place);
        }
        byte[] file = place.file().getBytes(UTF_8);
        send(command(11 + file.length)
                .put(DUMP)
                .putInt((int) place.offset())
                .putShort((short) 0)
                .putInt(client())
                .put(file));
    }

    /** Starts at the first transaction that is not among these. */
    void start(Gtids done) throws SQLException {
        if (done instanceof Gtids.Ranges ranges) {
            byte[] set = ranges.encoded();
            send(command(23 + set.length)
                    .put(DUMP_BY_GTID)
                    .putShort(BY_GTID)
                    .putInt(client())
                    .putInt(0)
                    .putLong(Coordinates.FIRST)
                    .putInt(set.length)
                    .put(set));
        } else {
            session.execute("SET @slave_connect_state = '" + done + "', @slave_gtid_strict_mode = 1");
            start(new Coordinates("", Coordinates.FIRST));
        }
    }

    private static ByteBuffer command(int bytes) {
        return ByteBuffer.allocate(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }

    private void send(ByteBuffer command) throws SQLException {
        session.execute(SETTINGS);
        byte[] bytes = new byte[command.position()];
        command.get(0, bytes);
        packets = session.stream(bytes);
    }

    /** Waits for the next event, and gives it to the reader. */
    void next(BinlogReader reader, ChangeConsumer out) throws SQLException, IOException {
        Packets open = requireNonNull(packets);
        try {
            if (!open.next()) {
                throw new SQLException("the server has stopped sending its log", "08006");
            }
        } catch (SQLException e) {
            if (e.getErrorCode() == CANNOT_READ_LOG) {
                throw ChangeLogs.gap("The server cannot send its log from the target's position ("
                        + Failures.reason(e).replaceFirst("\\.$", "") + ")");
            }
            throw e;
        }
        reader.accept(open.data, 1, open.length, out);
    }

    /** A driver's orderly close would first read all that the server still sends. */
    @Override
    public void close() {
        watched.close();
        session.abort();
    }
}
