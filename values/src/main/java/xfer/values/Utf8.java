package xfer.values;

import xfer.api.data.BadValue;
import xfer.api.data.Bytes;

/** Checks UTF-8 in place, where decoding would make a string of every value. */
public final class Utf8 {
    private Utf8() {}

    /** The number of characters. */
    public static int length(byte[] in, int from, int to) {
        int characters = to - from;
        int at = from;
        while (at + Long.BYTES <= to && ((long) Bytes.WORD.get(in, at) & Bytes.repeated(0x80)) == 0) {
            at += Long.BYTES;
        }
        for (; at < to; at++) {
            if (in[at] < 0) {
                int trailing = trailing(in, at, to);
                characters -= trailing;
                at += trailing;
            }
        }
        return characters;
    }

    private static int trailing(byte[] in, int at, int to) {
        int lead = in[at] & 0xff;
        int count = lead >= 0xf0 ? 3 : lead >= 0xe0 ? 2 : 1;
        boolean valid = lead >= 0xc2 && lead <= 0xf4 && at + count < to;
        int code = lead & (0x3f >> count);
        for (int i = 1; valid && i <= count; i++) {
            valid = (in[at + i] & 0xc0) == 0x80;
            code = code << 6 | (in[at + i] & 0x3f);
        }
        boolean shortest = count == 1 || code >= (count == 2 ? 0x800 : 0x10000);
        if (!valid || !shortest || code > Character.MAX_CODE_POINT || (code >= 0xd800 && code <= 0xdfff)) {
            throw new BadValue("is not UTF-8");
        }
        return count;
    }
}
