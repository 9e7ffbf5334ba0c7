package xfer.formats.cells;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Objects;
import xfer.api.data.Bytes;
import xfer.api.data.Vector;
import xfer.values.text.Failures;

/** A place in a block of binary records. Reading past its end throws an {@link IndexOutOfBoundsException}. */
public final class Cursor {
    public final byte[] in;
    public int at;

    public Cursor(byte[] in) {
        this.in = in;
    }

    public byte next() {
        return in[at++];
    }

    /** Skips so many bytes, and returns where they start. */
    public int take(long count) {
        Objects.checkFromIndexSize(at, count, in.length);
        at += (int) count;
        return at - (int) count;
    }

    public void bytes(long count, Vector out, int row) {
        out.setBytes(row, in, take(count), at);
    }

    public long bigEndian(int bytes) {
        long value = 0;
        for (int i = 0; i < bytes; i++) {
            value = i == 0 ? next() : value << Byte.SIZE | (next() & 0xff);
        }
        return value;
    }

    public long littleEndian(int bytes) {
        return Long.reverseBytes(bigEndian(bytes)) >> Byte.SIZE * (Long.BYTES - bytes);
    }

    public static void addBigEndian(long value, int bytes, Bytes out) {
        Bytes.WORD.set(
                out.reserve(Long.BYTES), out.length, Long.reverseBytes(value << Byte.SIZE * (Long.BYTES - bytes)));
        out.length += bytes;
    }

    /** A block of a file, which is refused before it is read if it is too large. */
    public static byte[] block(InputStream in, long count, int limit) throws IOException {
        if (count > limit) {
            throw Failures.tooLarge("a block", limit);
        }
        return read(in, count);
    }

    /** So many bytes of a file. A length that is too large to be true allocates no more than the file holds. */
    public static byte[] read(InputStream in, long count) throws IOException {
        if (count < 0 || count > 1 << 30) {
            throw new IOException("it is damaged, or has a block larger than the limit of 1 GB");
        }
        byte[] bytes = in.readNBytes((int) count);
        if (bytes.length < count) {
            throw new EOFException("it was cut short, or is still being written");
        }
        return bytes;
    }
}
