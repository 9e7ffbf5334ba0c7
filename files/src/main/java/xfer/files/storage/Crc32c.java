package xfer.files.storage;

import java.util.HexFormat;
import java.util.zip.CRC32C;
import xfer.api.data.Bytes;

/**
 * The CRC32C of a stream, at several times the speed of the JDK's in a native image, which has no processor instruction for it.
 *
 * <p>x^5275 + x^4508 + x^2751 + 1 is a multiple of the CRC's polynomial. So a word can be taken out of a message, with no change to its
 * checksum, by XORing it into the words 767, 2524 and 5275 places on. That leaves only the last 5275 words for the JDK.
 */
public final class Crc32c {
    private static final int NEAR = 767;
    private static final int MIDDLE = 2524;
    private static final int FAR = 5275;

    /** The word that takes a checksum from zero to the standard's first state, all ones. */
    private static final long FIRST_WORD = 0x641f6454L << Integer.SIZE;

    /** The last FAR words that were taken, up to {@link #end}, each with the earlier ones XORed in. */
    private long[] words = new long[0];

    /** The whole message, for as long as it is shorter than what is left for the JDK anyway. */
    private final Bytes head = new Bytes(0);

    private final byte[] partial = new byte[Long.BYTES];
    private int end = FAR;
    private int partialLength;

    public void update(byte[] in, int offset, int length) {
        if (words.length == 0) {
            if (length <= FAR * Long.BYTES - head.length) {
                head.add(in, offset, offset + length);
                return;
            }
            words = new long[3 * FAR];
            words[FAR - 1] = FIRST_WORD;
            update(head.array, 0, head.length);
        }
        int at = offset;
        int to = offset + length;
        while (partialLength > 0 && at < to) {
            partial[partialLength++] = in[at++];
            if (partialLength == Long.BYTES) {
                fold(partial, 0, 1);
                partialLength = 0;
            }
        }
        while (to - at >= Long.BYTES) {
            int count = Math.min((to - at) / Long.BYTES, words.length - end);
            fold(in, at, count);
            at += count * Long.BYTES;
        }
        while (at < to) {
            partial[partialLength++] = in[at++];
        }
    }

    private void fold(byte[] in, int at, int count) {
        long[] all = words;
        int last = end + count;
        for (int i = end; i < last; i++, at += Long.BYTES) {
            all[i] = (long) Bytes.WORD.get(in, at) ^ all[i - NEAR] ^ all[i - MIDDLE] ^ all[i - FAR];
        }
        end = last;
        if (end == all.length) {
            System.arraycopy(all, end - FAR, all, 0, FAR);
            end = FAR;
        }
    }

    /** Eight hex digits. */
    public String value() {
        CRC32C crc = new CRC32C();
        if (words.length == 0) {
            crc.update(head.array, 0, head.length);
        } else {
            crc.update(rest());
            crc.update(partial, 0, partialLength);
        }
        return HexFormat.of().toHexDigits((int) crc.getValue());
    }

    private byte[] rest() {
        // The last words stay in the message, so what they passed on to each other is taken back.
        byte[] rest = new byte[FAR * Long.BYTES];
        for (int i = 0, word = end - FAR; i < FAR; i++, word++) {
            Bytes.WORD.set(
                    rest,
                    i * Long.BYTES,
                    words[word] ^ (i >= NEAR ? words[word - NEAR] : 0) ^ (i >= MIDDLE ? words[word - MIDDLE] : 0));
        }
        // The first word stands for the first state already, so the JDK's own is cancelled.
        Bytes.WORD.set(rest, 0, (long) Bytes.WORD.get(rest, 0) ^ 0xffffffffL);
        return rest;
    }
}
