package xfer.values.process;

import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import xfer.api.data.Bytes;

/**
 * Carries a stream inside another that stays open after it. Each run of bytes follows its length, and a length of 0 is
 * the end, so that a sender that died is not taken for one that finished.
 */
public final class Frames extends BufferStream {
    private final DataInputStream carrier;
    private final CompletableFuture<Boolean> ended = new CompletableFuture<>();
    private int left;

    public Frames(InputStream carrier) {
        this.carrier = new DataInputStream(carrier);
    }

    public static void send(InputStream in, OutputStream carrier) throws IOException {
        byte[] frame = new byte[64 << 10];
        for (int count = 1; count > 0; ) {
            count = Math.max(0, in.read(frame, Integer.BYTES, frame.length - Integer.BYTES));
            ByteBuffer.wrap(frame).putInt(count);
            carrier.write(frame, 0, Integer.BYTES + count);
            carrier.flush();
        }
    }

    /** Waits until the carrier is no longer read, for whatever reason. */
    public void awaitEnd() {
        ended.join();
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        try {
            left = left > 0 || ended.isDone() ? left : carrier.readInt();
            if (left == 0) {
                ended.complete(true);
                return -1;
            }
            int count = Math.min(left, length);
            carrier.readFully(into, offset, count);
            left -= count;
            return count;
        } catch (IOException e) {
            ended.complete(false);
            throw e;
        }
    }

    /** A line of the carrier, with no byte read beyond it. Null if the carrier ends first. */
    public static @Nullable String line(InputStream carrier) throws IOException {
        Bytes line = new Bytes(256);
        for (int next = carrier.read(); next != '\n'; next = carrier.read()) {
            if (next < 0) {
                return null;
            }
            line.add(next);
        }
        return line.toString();
    }
}
