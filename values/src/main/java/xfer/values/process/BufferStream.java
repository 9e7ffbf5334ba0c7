package xfer.values.process;

import java.io.IOException;
import java.io.InputStream;

/** A stream that only has to say how it fills a buffer. A single byte is read as a buffer of one. */
public abstract class BufferStream extends InputStream {
    @Override
    public final int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
    }

    @Override
    public abstract int read(byte[] into, int offset, int length) throws IOException;
}
