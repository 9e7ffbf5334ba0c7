package xfer.values.process;

import java.io.IOException;
import java.io.OutputStream;

/** A stream that only has to say how it takes a buffer. A single byte is written as a buffer of one. */
public abstract class BufferOutput extends OutputStream {
    @Override
    public final void write(int oneByte) throws IOException {
        write(new byte[] {(byte) oneByte}, 0, 1);
    }

    @Override
    public abstract void write(byte[] bytes, int offset, int length) throws IOException;
}
