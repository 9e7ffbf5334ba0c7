package xfer.databases.postgresql;

import java.io.IOException;
import java.lang.reflect.Field;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;
import org.postgresql.copy.CopyOut;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.PGStream;
import org.postgresql.core.QueryExecutorBase;
import org.postgresql.core.VisibleBufferedInputStream;
import xfer.databases.jdbc.Privates;
import xfer.values.text.Failures;

/**
 * The messages of a COPY. Ordinary rows are decoded where they lie in the driver's buffer, since the driver would lock, allocate and copy for each.
 * Large rows and all other messages are left to the driver.
 */
final class CopyMessages {
    private static final Field STREAM = Privates.field(QueryExecutorBase.class, "pgStream");
    private static final Field INPUT = Privates.field(PGStream.class, "pgInput");
    private static final Field BUFFER = Privates.field(VisibleBufferedInputStream.class, "buffer");

    private static final byte COPY_DATA = 'd';
    /** A message's type and its length. */
    private static final int HEADER = 5;
    /** The most that the JDK reads from a socket at once. The driver's own 8 kB take sixteen times the system calls. */
    private static final int BUFFER_BYTES = 128 << 10;

    private static final int LARGEST_IN_PLACE = BUFFER_BYTES / 4;

    private final CopyOut copy;
    private final VisibleBufferedInputStream in;

    CopyMessages(Connection connection, CopyOut copy) throws SQLException {
        this.copy = copy;
        this.in = (VisibleBufferedInputStream) Privates.get(
                INPUT,
                Privates.get(STREAM, connection.unwrap(BaseConnection.class).getQueryExecutor()));
        if (in.getBuffer().length < BUFFER_BYTES) {
            Privates.set(BUFFER, in, Arrays.copyOf(in.getBuffer(), BUFFER_BYTES));
        }
    }

    void read(CopyDecoder decoder) throws SQLException, IOException {
        while (true) {
            if (awaitRow()) {
                in.skipNBytes(decodeBuffered(decoder));
            } else {
                byte[] message = copy.readFromCopy();
                if (message == null) {
                    return;
                }
                decoder.accept(message, 0, message.length);
            }
        }
    }

    /** Waits for the next message. Returns whether it is an ordinary row, which is then whole in the buffer. */
    private boolean awaitRow() throws SQLException {
        try {
            int length = in.ensureBytes(HEADER) ? rowLength(in.getBuffer(), in.getIndex()) : 0;
            return length > 0 && in.ensureBytes(length);
        } catch (IOException e) {
            throw new SQLException(Failures.reason(e), "08006", e);
        }
    }

    /** Decodes the rows that have arrived whole, and returns how many bytes they take. */
    private int decodeBuffered(CopyDecoder decoder) throws IOException {
        byte[] buffer = in.getBuffer();
        int at = in.getIndex();
        int end = at + in.available();
        while (end - at >= HEADER) {
            int length = rowLength(buffer, at);
            if (length == 0 || length > end - at) {
                break;
            }
            decoder.accept(buffer, at + HEADER, at + length);
            at += length;
        }
        decoder.flush();
        return at - in.getIndex();
    }

    /** The whole length of a message, or 0 if it is not an ordinary row. */
    private static int rowLength(byte[] buffer, int at) {
        int length = 1 + (int) CopyDecoder.INT.get(buffer, at + 1);
        return buffer[at] == COPY_DATA && length > HEADER && length <= LARGEST_IN_PLACE ? length : 0;
    }
}
