package xfer.databases.postgresql;

import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.postgresql.copy.CopyDual;

/** A slot's stream. The driver's own would confirm positions by itself, and hides the keepalives that tell how far the server has read. */
final class WalStream implements WalMessages {
    /** Where a message starts, after its kind, two positions and a time. */
    private static final int PAYLOAD = 25;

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

    @Override
    public long reached() {
        return reached;
    }

    @Override
    public @Nullable Message next() throws SQLException {
        byte[] message = copy.readFromCopy(true);
        if (message == null) {
            throw new SQLException("the server has ended the stream", "08006");
        }
        if (message[0] == 'w') {
            // A transaction's first message says where its commit record starts, and its last where that ends.
            Message logical = new Message(message, PAYLOAD);
            if (logical.kind() == 'B' || logical.kind() == 'C') {
                reached = Math.max(reached, logical.longAt(logical.kind() == 'B' ? 1 : 2 + Long.BYTES));
            }
            return logical;
        }
        reached = Math.max(reached, (long) CopyDecoder.LONG.get(message, 1));
        if (message[1 + 2 * Long.BYTES] != 0) {
            report(false);
        }
        return null;
    }

    void confirm(long lsn) throws SQLException {
        confirmed = Math.max(confirmed, lsn);
        report(false);
    }

    @Override
    public void ask() throws SQLException {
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
