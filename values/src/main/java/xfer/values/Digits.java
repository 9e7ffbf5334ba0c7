package xfer.values;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.stream.LongStream;
import xfer.api.data.Bytes;

/** Decimal digits, written straight into a buffer a word at a time. A buffer needs eight bytes of room beyond them. */
public final class Digits {
    private static final long[] POWERS =
            LongStream.iterate(1, n -> n * 10).limit(19).toArray();
    private static final long EIGHT_DIGITS = 100_000_000;
    private static final long ZEROS = Bytes.repeated('0');
    private static final byte[] HEX = "0123456789abcdef".getBytes(US_ASCII);
    private static final byte[] SMALLEST = Long.toString(Long.MIN_VALUE).getBytes(US_ASCII);

    private Digits() {}

    public static long powerOfTen(int exponent) {
        return POWERS[exponent];
    }

    /** How many digits a value that is not negative has; none for zero. */
    public static int count(long value) {
        int guess = (64 - Long.numberOfLeadingZeros(value)) * 1233 >>> 12;
        return value >= POWERS[guess] ? guess + 1 : guess;
    }

    /** Like every method here, returns the position after what it wrote. */
    public static int integer(long value, byte[] out, int at) {
        if (value >= 0 && value < EIGHT_DIGITS) {
            long digits = spread(value);
            int zeros = Long.numberOfTrailingZeros(digits | 1L << 56) & ~7;
            Bytes.WORD.set(out, at, (digits | ZEROS) >>> zeros);
            return at + Long.BYTES - (zeros >> 3);
        }
        if (value >= 0) {
            return padded(value, count(value | 1), out, at);
        }
        if (value == Long.MIN_VALUE) {
            return copy(SMALLEST, out, at);
        }
        out[at] = '-';
        return padded(-value, count(-value), out, at + 1);
    }

    public static int decimal(long unscaled, int scale, byte[] out, int at) {
        if (scale == 0) {
            return integer(unscaled, out, at);
        }
        if (unscaled < 0) {
            out[at++] = '-';
            unscaled = -unscaled;
        }
        if (unscaled < EIGHT_DIGITS && scale < Long.BYTES) {
            long digits = spread(unscaled);
            int wholeBits = Long.SIZE - Byte.SIZE * scale;
            int zeros = Long.numberOfTrailingZeros(digits | 1L << (wholeBits - 1)) & ~7;
            int point = at + (wholeBits - zeros >> 3);
            Bytes.WORD.set(out, at, (digits | ZEROS) >>> zeros);
            Bytes.WORD.set(out, point, (digits | ZEROS) >>> wholeBits << Byte.SIZE | '.');
            return point + 1 + scale;
        }
        long whole = unscaled / POWERS[scale];
        at = padded(whole, count(whole | 1), out, at);
        out[at] = '.';
        return padded(unscaled - whole * POWERS[scale], scale, out, at + 1);
    }

    public static int padded(long value, int width, byte[] out, int at) {
        if (width > Long.BYTES) {
            long high = value / EIGHT_DIGITS;
            at = padded(high, width - Long.BYTES, out, at);
            value -= high * EIGHT_DIGITS;
            width = Long.BYTES;
        }
        Bytes.WORD.set(out, at, (spread(value) | ZEROS) >>> Byte.SIZE * (Long.BYTES - width));
        return at + width;
    }

    /** The eight digits of a value, one to a byte, the highest first. Each step divides all the lanes of a word at once. */
    static long spread(long value) {
        long high = value * 109_951_163 >>> 40;
        long fours = high | (value - high * 10_000) << 32;
        long hundreds = fours * 10_486 >>> 20 & 0x7f0000007fL;
        return spreadPairs(hundreds | (fours - hundreds * 100) << 16);
    }

    /** Splits four numbers below 100, one to every sixteen bits, into their digits. */
    static long spreadPairs(long pairs) {
        long tens = pairs * 103 >>> 10 & 0x000f000f000f000fL;
        return tens | (pairs - tens * 10) << 8;
    }

    public static int hex(byte value, byte[] out, int at) {
        out[at] = HEX[value >> 4 & 15];
        out[at + 1] = HEX[value & 15];
        return at + 2;
    }

    /** For a few bytes a loop beats arraycopy. */
    public static int copy(byte[] text, byte[] out, int at) {
        for (byte b : text) {
            out[at++] = b;
        }
        return at;
    }

    @SuppressWarnings("deprecation") // the only String method that copies to bytes without allocating
    public static int ascii(String text, byte[] out, int at) {
        text.getBytes(0, text.length(), out, at);
        return at + text.length();
    }
}
