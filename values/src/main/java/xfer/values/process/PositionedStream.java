package xfer.values.process;

import java.io.IOException;
import java.io.InputStream;

/** A stream with a position of its own, over a file that other such streams read too. */
public final class PositionedStream extends BufferStream {
    /** Reads at a position, as {@link InputStream#read(byte[], int, int)} does. */
    @FunctionalInterface
    public interface Reads {
        int read(long position, byte[] into, int offset, int length) throws IOException;
    }

    private final Reads source;
    private long position;

    public PositionedStream(Reads source, long position) {
        this.source = source;
        this.position = position;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        int count = source.read(position, into, offset, Math.min(length, 1 << 20));
        position += Math.max(0, count);
        return count;
    }
}
