package xfer.databases.mysql;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import xfer.values.text.Failures;

/** A result's rows, read where they lie in one buffer, since the drivers lock and copy for each. The server sends nothing after a result, so reading ahead is safe. */
final class RowPackets extends Packets {
    /** A packet's length in three bytes, and its number. */
    private static final int HEADER = 4;

    private static final int FIRST_BUFFER = 4 << 10;
    /** The most that the JDK reads from a socket at once. */
    private static final int LARGEST_BUFFER = 128 << 10;

    private final InputStream in;
    private byte[] buffer = new byte[FIRST_BUFFER];
    /** Kept from row to row, since a native image asks the kernel for each large array. */
    private byte[] large = {};

    private int position;
    private int limit;

    RowPackets(InputStream in) {
        super(false);
        this.in = in;
    }

    @Override
    void receive() throws SQLException {
        try {
            length = header();
            if (length <= LARGEST_BUFFER) {
                require(length);
                data = buffer;
                start = position;
                position += length;
            } else {
                receiveLarge();
            }
        } catch (IOException e) {
            throw new SQLException(Failures.reason(e), "08000", e);
        }
    }

    @Override
    boolean keepsData() {
        return limit - position >= HEADER && limit - position - HEADER >= lengthAt(position);
    }

    private int header() throws IOException {
        require(HEADER);
        position += HEADER;
        return lengthAt(position - HEADER);
    }

    private int lengthAt(int at) {
        return buffer[at] & 0xff | (buffer[at + 1] & 0xff) << 8 | (buffer[at + 2] & 0xff) << 16;
    }

    /** Reads a row that is too large for the buffer. A packet of the greatest length continues in the next. */
    private void receiveLarge() throws IOException {
        data = new byte[0];
        start = 0;
        if (length < MAX_PACKET) {
            large = large.length < length ? new byte[length] : large;
            data = fill(large, length);
            return;
        }
        List<byte[]> pieces = new ArrayList<>(List.of(fill(new byte[length], length)));
        for (int last = length; last == MAX_PACKET; length = Math.addExact(length, last)) {
            last = header();
            pieces.add(fill(new byte[last], last));
        }
        ByteBuffer joined = ByteBuffer.allocate(length);
        pieces.forEach(joined::put);
        data = joined.array();
    }

    private byte[] fill(byte[] piece, int size) throws IOException {
        int buffered = Math.min(size, limit - position);
        System.arraycopy(buffer, position, piece, 0, buffered);
        position += buffered;
        if (in.readNBytes(piece, buffered, size - buffered) < size - buffered) {
            throw ended();
        }
        return piece;
    }

    private void require(int count) throws IOException {
        if (limit - position < count) {
            refill(count);
        }
    }

    /** The buffer grows once a result has filled it. */
    private void refill(int count) throws IOException {
        byte[] next = buffer.length < LARGEST_BUFFER && (limit == buffer.length || count > buffer.length)
                ? new byte[LARGEST_BUFFER]
                : buffer;
        System.arraycopy(buffer, position, next, 0, limit - position);
        buffer = next;
        limit -= position;
        position = 0;
        while (limit < count) {
            int read = in.read(buffer, limit, buffer.length - limit);
            if (read < 0) {
                throw ended();
            }
            limit += read;
        }
    }

    private static EOFException ended() {
        return new EOFException("the server has closed it");
    }
}
