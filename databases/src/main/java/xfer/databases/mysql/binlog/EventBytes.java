package xfer.databases.mysql.binlog;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Objects;
import xfer.api.data.Bytes;

/** Reads the fields of an event. One that lies past its end is an {@link IndexOutOfBoundsException}. */
final class EventBytes {
    final byte[] in;
    final int end;
    int at;

    EventBytes(byte[] in, int at, int end) {
        Objects.checkFromToIndex(at, end, in.length);
        this.in = in;
        this.at = at;
        this.end = end;
    }

    static long bigEndian(byte[] in, int at, int bytes) {
        long value = 0;
        for (int i = 0; i < bytes; i++) {
            value = value << Byte.SIZE | (in[at + i] & 0xff);
        }
        return value;
    }

    /** Passes so many bytes, and returns where they start. */
    int skip(long bytes) {
        int start = (int) Objects.checkFromIndexSize(at, bytes, end);
        at += (int) bytes;
        return start;
    }

    long number(int bytes) {
        return Bytes.littleEndian(in, skip(bytes), bytes);
    }

    int oneByte() {
        return in[skip(1)] & 0xff;
    }

    /** A number that takes only as many bytes as it needs. */
    long packed() {
        int first = oneByte();
        return first < 0xfc ? first : number(first == 0xfc ? 2 : first == 0xfd ? 3 : 8);
    }

    String text(long bytes) {
        return new String(in, skip(bytes), (int) bytes, UTF_8);
    }

    /** The next so many bytes, by themselves. */
    EventBytes part(long bytes) {
        int start = skip(bytes);
        return new EventBytes(in, start, at);
    }

    int left() {
        return end - at;
    }
}
