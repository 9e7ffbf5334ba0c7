package xfer.formats.parquet;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import xfer.api.data.Bytes;

/** Values of one width in Parquet's plain encoding. */
final class PlainValues {
    /** The width of byte strings, which each start with their length. */
    static final int VARIABLE = 0;

    static final VarHandle INT = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

    final Bytes bytes = new Bytes(256);
    final int width;

    PlainValues(int width) {
        this.width = width;
    }

    void add(long value) {
        Bytes.WORD.set(bytes.reserve(Long.BYTES), bytes.length, value);
        bytes.length += width;
    }

    void add(byte[] in, int from, int to) {
        if (width == VARIABLE) {
            INT.set(bytes.reserve(Integer.BYTES + (long) to - from), bytes.length, to - from);
            bytes.length += Integer.BYTES;
        }
        bytes.add(in, from, to);
    }
}
