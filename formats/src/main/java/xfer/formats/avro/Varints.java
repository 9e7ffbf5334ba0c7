package xfer.formats.avro;

import java.io.IOException;
import java.io.InputStream;
import java.util.Objects;
import xfer.api.data.Bytes;
import xfer.formats.cells.Cursor;

/** Avro's integers: the sign in the lowest bit, then seven bits to a byte. */
final class Varints {
    private static final int MAX_BYTES = 10;

    private Varints() {}

    static void add(long value, Bytes out) {
        byte[] target = out.reserve(MAX_BYTES);
        int at = out.length;
        long rest = value << 1 ^ value >> 63;
        for (; rest >>> 7 != 0; rest >>>= 7) {
            target[at++] = (byte) (rest | 0x80);
        }
        target[at] = (byte) rest;
        out.length = at + 1;
    }

    static void addBytes(byte[] bytes, int from, int to, Bytes out) {
        add((long) to - from, out);
        out.add(bytes, from, to);
    }

    static long read(Cursor in) {
        long value = 0;
        byte part = -1;
        for (int shift = 0; part < 0; shift += 7) {
            part = in.next();
            value |= (part & 0x7fL) << shift;
        }
        return value >>> 1 ^ -(value & 1);
    }

    /** Which of so many branches or symbols comes next. */
    static int index(Cursor in, int count) {
        return (int) Objects.checkIndex(read(in), count);
    }

    /** How many items the next block of an array or a map has, or 0 at its end. A negative count is followed by the block's size. */
    static long items(Cursor in) {
        long count = read(in);
        if (count < 0) {
            read(in);
        }
        return Math.absExact(count);
    }

    static long read(InputStream in) throws IOException {
        byte[] parts = new byte[MAX_BYTES + 1];
        for (int i = 0; i < MAX_BYTES && (i == 0 || parts[i - 1] < 0); i++) {
            parts[i] = Cursor.read(in, 1)[0];
        }
        return read(new Cursor(parts));
    }
}
