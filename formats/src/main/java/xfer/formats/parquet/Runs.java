package xfer.formats.parquet;

import java.util.Arrays;
import xfer.api.data.Bytes;

/** Parquet's hybrid of run lengths and bit packing, for a whole array at once: the library's encoder takes a call per value. */
final class Runs {
    private static final int GROUP = 8;
    /** Shorter repeats cost less packed. */
    private static final int MIN_RUN = 2 * GROUP;

    private Runs() {}

    static void encode(int[] values, int count, int bitWidth, Bytes out) {
        int packedFrom = 0;
        for (int at = 0; at + MIN_RUN <= count; ) {
            int end = at + 1;
            if (values[at] == values[at + MIN_RUN - 1]) {
                while (end < count && values[end] == values[at]) {
                    end++;
                }
            }
            if (end - at < MIN_RUN) {
                at += GROUP;
                continue;
            }
            packed(values, packedFrom, at, bitWidth, out);
            repeated(values[at], end - at, bitWidth, out);
            at = end;
            packedFrom = end;
        }
        packed(values, packedFrom, count, bitWidth, out);
    }

    static void repeated(int value, int count, int bitWidth, Bytes out) {
        varint(count << 1, out);
        PlainValues.INT.set(out.reserve(Integer.BYTES), out.length, value);
        out.length += (bitWidth + 7) / 8;
    }

    private static void packed(int[] values, int from, int to, int bitWidth, Bytes out) {
        if (from < to) {
            varint((to - from + GROUP - 1) / GROUP << 1 | 1, out);
            pack(values, from, to, bitWidth, out);
        }
    }

    /** Lowest bit first, padded with zeros to a whole group. */
    static void pack(int[] values, int from, int to, int bitWidth, Bytes out) {
        int length = (to - from + GROUP - 1) / GROUP * bitWidth;
        byte[] target = out.reserve(length + (long) Long.BYTES);
        int at = out.length;
        long pending = 0;
        int bits = 0;
        for (int i = from; i < to; i++) {
            pending |= (long) values[i] << bits;
            bits += bitWidth;
            if (bits >= Integer.SIZE) {
                PlainValues.INT.set(target, at, (int) pending);
                at += Integer.BYTES;
                pending >>>= Integer.SIZE;
                bits -= Integer.SIZE;
            }
        }
        out.length += length;
        for (; at < out.length; pending >>>= Byte.SIZE) {
            target[at++] = (byte) pending;
        }
    }

    /** Reads such runs, any number of values at a time. */
    static final class Decoder {
        static final Decoder EMPTY = new Decoder(new byte[0], 0, 0, 0);

        private final byte[] in;
        private final int end;
        private final int bitWidth;
        private int at;
        private int left;
        /** Where the next packed value starts, or -1 in a run of one value. */
        private long bit;

        private int repeated;

        Decoder(byte[] in, int at, int end, int bitWidth) {
            this.in = in;
            this.end = end;
            this.at = at;
            this.bitWidth = bitWidth;
        }

        void read(int[] out, int count) {
            long mask = (1L << bitWidth) - 1;
            for (int done = 0; done < count; ) {
                if (left == 0) {
                    nextRun(mask);
                }
                int stop = done + Math.min(left, count - done);
                left -= stop - done;
                if (bit < 0) {
                    Arrays.fill(out, done, stop, repeated);
                    done = stop;
                }
                for (; done < stop; done++, bit += bitWidth) {
                    out[done] = (int) (word((int) (bit >>> 3)) >>> (bit & 7) & mask);
                }
            }
        }

        private void nextRun(long mask) {
            if (at >= end) {
                throw new IndexOutOfBoundsException("a page has fewer entries than it declares");
            }
            int header = 0;
            for (int shift = 0, part = 0x80; part >= 0x80; shift += 7) {
                part = in[at++] & 0xff;
                header |= (part & 0x7f) << shift;
            }
            boolean packed = (header & 1) == 1;
            left = packed ? Math.multiplyExact(header >>> 1, GROUP) : header >>> 1;
            bit = packed ? 8L * at : -1;
            repeated = (int) (word(at) & mask);
            at += packed ? (header >>> 1) * bitWidth : (bitWidth + 7) / 8;
        }

        private long word(int from) {
            return from + Long.BYTES <= in.length
                    ? (long) Bytes.WORD.get(in, from)
                    : (long) Bytes.WORD.get(Arrays.copyOfRange(in, from, from + Long.BYTES), 0);
        }
    }

    private static void varint(int value, Bytes out) {
        for (; value >= 0x80; value >>>= 7) {
            out.add(value | 0x80);
        }
        out.add(value);
    }
}
