package xfer.databases.postgresql;

import static xfer.databases.postgresql.CopyDecoder.SHORT;

import xfer.api.data.Bytes;
import xfer.api.data.Type;
import xfer.api.data.Vector;
import xfer.values.Digits;
import xfer.values.Parser;
import xfer.values.Printer;

/** The binary form of numeric: four shorts (count of groups, weight of the first, sign, scale), then groups of four digits. */
final class Numerics {
    private static final int HEADER = 8;
    private static final short NEGATIVE = 0x4000;
    private static final short NAN = (short) 0xC000;
    private static final short INFINITY = (short) 0xD000;

    private Numerics() {}

    static Parser decoder(Type type) {
        return new Decoder(type.scale(), type.inline());
    }

    /** It is not a lambda, since in a native image that would take two calls for each value. */
    private record Decoder(int scale, boolean inline) implements Parser {
        @Override
        public void parse(byte[] in, int from, int to, Vector out, int row) {
            short sign = (short) SHORT.get(in, from + 4);
            int weight = (short) SHORT.get(in, from + 2);
            if (sign < 0) {
                out.setVerbatim(row, sign == NAN ? "NaN" : sign == INFINITY ? "Infinity" : "-Infinity");
            } else if (inline) {
                long value = 0;
                for (int at = from + HEADER, exponent = 4 * weight + scale; at < to; at += 2, exponent -= 4) {
                    long group = (short) SHORT.get(in, at);
                    value += exponent >= 0 ? group * Digits.powerOfTen(exponent) : group / Digits.powerOfTen(-exponent);
                }
                out.set(row, sign == NEGATIVE ? -value : value);
            } else {
                text(in, from, to, weight, sign == NEGATIVE, out, row);
            }
        }
    }

    private static void text(byte[] in, int from, int to, int weight, boolean negative, Vector out, int row) {
        int scale = (short) SHORT.get(in, from + 6);
        byte[] text = out.heap.reserve(4L * Math.max(weight, 0) + scale + Printer.MAX_BYTES);
        int start = out.heap.length;
        int at = start;
        if (negative) {
            text[at++] = '-';
        }
        at = Digits.integer(weight < 0 ? 0 : group(in, from, to, 0), text, at);
        for (int i = 1; i <= weight; i++) {
            at = Digits.padded(group(in, from, to, i), 4, text, at);
        }
        if (scale > 0) {
            text[at++] = '.';
            for (int i = 0; 4 * i < scale; i++) {
                Digits.padded(group(in, from, to, weight + 1 + i), 4, text, at + 4 * i);
            }
        }
        out.heap.length = at + scale;
        out.setTail(row, start);
    }

    /** The server strips the zeros at either end. */
    static void encode(long unscaled, int scale, Bytes out) {
        long whole = Math.abs(unscaled) / Digits.powerOfTen(scale);
        long fraction = Math.abs(unscaled) - whole * Digits.powerOfTen(scale);
        int wholeGroups = (Digits.count(whole) + 3) / 4;
        int groups = wholeGroups + (scale + 3) / 4;
        int first = header(groups, wholeGroups, unscaled < 0, scale, out);
        for (int i = wholeGroups - 1; i >= 0; i--, whole /= 10_000) {
            SHORT.set(out.array, first + 2 * i, (short) (whole % 10_000));
        }
        for (int i = groups - 1, digits = (scale + 3) % 4 + 1; i >= wholeGroups; i--, digits = 4) {
            long rest = fraction / Digits.powerOfTen(digits);
            SHORT.set(out.array, first + 2 * i, (short)
                    ((fraction - rest * Digits.powerOfTen(digits)) * Digits.powerOfTen(4 - digits)));
            fraction = rest;
        }
    }

    /** From plain text. */
    static void encode(byte[] text, int from, int to, Bytes out) {
        int start = text[from] == '-' ? from + 1 : from;
        int point = start;
        while (point < to && text[point] != '.') {
            point++;
        }
        int scale = Math.max(0, to - point - 1);
        BinaryCells.require(to - from < 16_000);
        int wholeGroups = (point - start + 3) / 4;
        int groups = wholeGroups + (scale + 3) / 4;
        int first = header(groups, wholeGroups, start > from, scale, out);
        for (int i = 0; i < groups; i++) {
            int group = 0;
            for (int at = point + 4 * (i - wholeGroups) + (i < wholeGroups ? 0 : 1), end = at + 4; at < end; at++) {
                group = group * 10 + (at >= start && at < to ? text[at] - '0' : 0);
            }
            SHORT.set(out.array, first + 2 * i, (short) group);
        }
    }

    /** Also makes room for the groups, and returns where they go. */
    private static int header(int groups, int wholeGroups, boolean negative, int scale, Bytes out) {
        byte[] target = out.reserve(HEADER + 2L * groups);
        SHORT.set(target, out.length, (short) groups);
        SHORT.set(target, out.length + 2, (short) (wholeGroups - 1));
        SHORT.set(target, out.length + 4, negative ? NEGATIVE : (short) 0);
        SHORT.set(target, out.length + 6, (short) scale);
        out.length += HEADER + 2 * groups;
        return out.length - 2 * groups;
    }

    /** Zeros at either end are not sent. */
    private static int group(byte[] in, int from, int to, int index) {
        int at = from + HEADER + 2 * index;
        return index >= 0 && at < to ? (short) SHORT.get(in, at) : 0;
    }
}
