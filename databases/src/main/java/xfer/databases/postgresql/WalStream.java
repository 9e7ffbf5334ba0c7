package xfer.databases.postgresql;

import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.postgresql.copy.CopyDual;

/** A slot's stream. The driver's own would confirm positions by itself, and hides the keepalives that tell how far the server has read. */
final class WalStream {
    /** Where a message starts, after its kind, two positions and a time. */
    static final int PAYLOAD = 25;

    private static final int STATUS_BYTES = 34;

    private final CopyDual copy;
    private long reached;
    private long confirmed;

    WalStream(PostgresSession session, String slot, long start) throws SQLException {
        this.copy = session.driver()
                .getCopyAPI()
                .copyDual("START_REPLICATION SLOT " + slot + " LOGICAL " + WalPosition.text(start)
                        + " (proto_version '1', publication_names '" + slot + "')");
    }

    /** All transactions that committed below this have been received. */
    long reached() {
        return reached;
    }

    void passed(long lsn) {
        reached = Math.max(reached, lsn);
    }

    /** Waits for the next message. Null for a keepalive. */
    byte @Nullable [] next() throws SQLException {
        byte[] message = copy.readFromCopy(true);
        if (message == null) {
            throw new SQLException("the server has ended the stream", "08006");
        }
        if (message[0] == 'w') {
            return message;
        }
        passed((long) CopyDecoder.LONG.get(message, 1));
        if (message[1 + 2 * Long.BYTES] != 0) {
            report(false);
        }
        return null;
    }

    void confirm(long lsn) throws SQLException {
        confirmed = Math.max(confirmed, lsn);
        report(false);
    }

    /** Has the server say how far it has read. */
    void ask() throws SQLException {
        report(true);
    }

    private void report(boolean asking) throws SQLException {
        byte[] status = ByteBuffer.allocate(STATUS_BYTES)
                .put((byte) 'r')
                .putLong(reached)
                .putLong(confirmed)
                .putLong(confirmed)
                .putLong(TimeUnit.MILLISECONDS.toMicros(System.currentTimeMillis()) - CopyDecoder.EPOCH_MICROS)
                .put((byte) (asking ? 1 : 0))
                .array();
        copy.writeToCopy(status, 0, status.length);
        copy.flushCopy();
    }
}
