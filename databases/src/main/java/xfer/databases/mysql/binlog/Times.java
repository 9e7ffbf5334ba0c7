package xfer.databases.mysql.binlog;

import xfer.api.data.Bytes;
import xfer.values.Digits;

/** Stored dates and times as text. Parts that are zero, or out of their range, stay as they are. */
final class Times {
    /** A packed time has its microseconds in so many of its lowest bits. */
    private static final int MICRO_BITS = 24;

    private Times() {}

    static void year(byte[] in, int from, int to, int size, Bytes out) {
        Numbers.padded(in[from] == 0 ? 0 : 1900 + (in[from] & 0xff), 4, out);
    }

    static void date(byte[] in, int from, int to, int size, Bytes out) {
        long date = Bytes.littleEndian(in, from, 3);
        day(date >> 9, date >> 5 & 15, date & 31, out);
    }

    static void time(byte[] in, int from, int to, int digits, Bytes out) {
        packedTime(packed(in, from, to, 3), digits, out);
    }

    static void dateTime(byte[] in, int from, int to, int digits, Bytes out) {
        packedDateTime(packed(in, from, to, 5), digits, out);
    }

    /** A TIMESTAMP is asked for as seconds since 1970. */
    static void seconds(byte[] in, int from, int to, int digits, Bytes out) {
        Numbers.append(EventBytes.bigEndian(in, from, 4), out);
        fraction(EventBytes.bigEndian(in, from + 4, to - from - 4) * unit(to - from - 4), digits, out);
    }

    /** The microseconds in one step of a fraction of so many bytes. */
    private static long unit(int bytes) {
        return Digits.powerOfTen(6 - 2 * bytes);
    }

    /** Converts to the packed form. A row stores the whole part and the fraction as one number, with half of its range added so that it has no sign. */
    private static long packed(byte[] in, int from, int to, int wholeBytes) {
        int fractionBits = Byte.SIZE * (to - from - wholeBytes);
        long signed = EventBytes.bigEndian(in, from, to - from) - (1L << (Byte.SIZE * (to - from) - 1));
        long size = Math.abs(signed);
        long packed = (size >> fractionBits << MICRO_BITS)
                + (size & ((1L << fractionBits) - 1)) * unit(to - from - wholeBytes);
        return signed < 0 ? -packed : packed;
    }

    static void packedTime(long packed, int digits, Bytes out) {
        if (packed < 0) {
            out.add('-');
        }
        clock(Math.abs(packed), 10, digits, out);
    }

    static void packedDate(long packed, Bytes out) {
        long date = packed >> MICRO_BITS + 17;
        day((date >> 5) / 13, (date >> 5) % 13, date & 31, out);
    }

    static void packedDateTime(long packed, int digits, Bytes out) {
        packedDate(packed, out);
        out.add(' ');
        clock(packed, 5, digits, out);
    }

    private static void day(long year, long month, long day, Bytes out) {
        Numbers.padded(year, 4, out);
        out.add('-');
        Numbers.padded(month, 2, out);
        out.add('-');
        Numbers.padded(day, 2, out);
    }

    private static void clock(long packed, int hourBits, int digits, Bytes out) {
        long time = packed >> MICRO_BITS;
        Numbers.padded(time >> 12 & ((1 << hourBits) - 1), 2, out);
        out.add(':');
        Numbers.padded(time >> 6 & 63, 2, out);
        out.add(':');
        Numbers.padded(time & 63, 2, out);
        fraction(packed & ((1 << MICRO_BITS) - 1), digits, out);
    }

    private static void fraction(long micros, int digits, Bytes out) {
        if (digits > 0) {
            out.add('.');
            Numbers.padded(micros / Digits.powerOfTen(6 - digits), digits, out);
        }
    }
}
