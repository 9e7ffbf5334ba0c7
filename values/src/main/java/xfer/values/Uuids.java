package xfer.values;

import java.util.HexFormat;
import xfer.api.data.BadValue;
import xfer.api.data.Bytes;

/** A UUID's 16 bytes and its 36 characters. */
public final class Uuids {
    public static final int BYTES = 16;
    private static final int CHARACTERS = 36;

    private Uuids() {}

    /** Appends the text of the bytes at {@code from}. */
    public static void print(byte[] in, int from, Bytes out) {
        byte[] text = out.reserve(CHARACTERS);
        int at = out.length;
        for (int i = 0; i < BYTES; i++) {
            if (followsDash(i)) {
                text[at++] = '-';
            }
            at = Digits.hex(in[from + i], text, at);
        }
        out.length = at;
    }

    /** Writes the bytes of the text at {@code start}, or throws {@link BadValue}. */
    public static void parse(byte[] in, int from, int to, byte[] out, int start) {
        boolean valid = to - from == CHARACTERS;
        for (int i = 0, at = from; valid && i < BYTES; i++, at += 2) {
            valid = (!followsDash(i) || in[at++] == '-')
                    && HexFormat.isHexDigit(in[at])
                    && HexFormat.isHexDigit(in[at + 1]);
            if (valid) {
                out[start + i] = (byte) (HexFormat.fromHexDigit(in[at]) << 4 | HexFormat.fromHexDigit(in[at + 1]));
            }
        }
        if (!valid) {
            throw new BadValue("is not a UUID");
        }
    }

    private static boolean followsDash(int index) {
        return index == 4 || index == 6 || index == 8 || index == 10;
    }
}
