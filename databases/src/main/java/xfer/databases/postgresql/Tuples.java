package xfer.databases.postgresql;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Objects;
import xfer.api.data.Bytes;

/** A row in pgoutput's form: a count, and for each cell its kind and, if that is text, its length and its bytes. Serves one thread. */
final class Tuples {
    static final byte NULL = 'n';
    static final byte TEXT = 't';

    /** A large value that an update has left as it was, and that the log therefore lacks. */
    static final byte UNCHANGED = 'u';

    /** Where each cell starts, and last where the row ends. */
    private int[] starts = new int[1];

    private byte[] in = new byte[0];
    private int count;
    private boolean unchanged;

    /** Finds the cells of the row that starts there, and returns where it ends. */
    int parse(byte[] message, int from) {
        in = message;
        count = (short) CopyDecoder.SHORT.get(message, from);
        starts = starts.length > count ? starts : new int[count + 1];
        unchanged = false;
        int at = from + Short.BYTES;
        for (int cell = 0; cell < count; cell++) {
            starts[cell] = at;
            byte kind = message[at++];
            if (kind == TEXT) {
                int length = (int) CopyDecoder.INT.get(message, at);
                at = Objects.checkFromIndexSize(at + Integer.BYTES, length, message.length) + length;
            } else if (kind == UNCHANGED) {
                unchanged = true;
            } else if (kind != NULL) {
                throw new IllegalArgumentException("a cell of kind " + kind);
            }
        }
        starts[count] = at;
        return at;
    }

    int count() {
        return count;
    }

    boolean hasUnchanged() {
        return unchanged;
    }

    byte kind(int cell) {
        return in[starts[Objects.checkIndex(cell, count)]];
    }

    int from(int cell) {
        return starts[cell] + 1 + Integer.BYTES;
    }

    int to(int cell) {
        return starts[cell + 1];
    }

    String text(int cell) {
        return new String(in, from(cell), to(cell) - from(cell), UTF_8);
    }

    void copyText(int cell, Bytes out) {
        out.add(in, from(cell), to(cell));
    }

    private void copy(int cell, Bytes out) {
        out.add(in, starts[Objects.checkIndex(cell, count)], starts[cell + 1]);
    }

    void copy(Bytes out) {
        out.add(in, starts[0] - Short.BYTES, starts[count]);
    }

    /** Copies the row, with the values that it lacks taken from its older version, as far as that has them. */
    void copyOver(Tuples older, Bytes out) {
        out.add(in, starts[0] - Short.BYTES, starts[0]);
        for (int cell = 0; cell < count; cell++) {
            (kind(cell) == UNCHANGED && older.kind(cell) == TEXT ? older : this).copy(cell, out);
        }
    }
}
