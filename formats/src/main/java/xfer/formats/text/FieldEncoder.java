package xfer.formats.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.Map;
import xfer.api.data.BadValue;
import xfer.api.data.Bytes;
import xfer.api.file.TextDialect;
import xfer.values.Digits;

/** Quotes and escapes one field: by Sqoop's rules, extended only where those would lose data. */
final class FieldEncoder {
    /** Room is reserved for this many bytes at a time, as each might need an escape. */
    private static final int STRETCH = 4096;

    private final TextDialect.Quoting quoting;
    private final Delimiters delimiters;
    private final boolean[] separating;
    private final boolean[] escapable;
    /** Whether a value that holds a quote is quoted, as RFC 4180 asks. That is so in dialects whose escape is their quote. */
    private final boolean quotesQuotes;

    private long quoted;
    private long likeNull;

    FieldEncoder(TextDialect dialect) {
        this.quoting = dialect.quoting();
        this.quotesQuotes =
                quoting == TextDialect.Quoting.AS_NEEDED && dialect.escape().equals(dialect.quote());
        this.delimiters = Delimiters.of(dialect);
        this.separating = Delimiters.firstBytes(delimiters.field(), delimiters.record());
        this.escapable = delimiters.quote().length > 0
                ? Delimiters.firstBytes(delimiters.quote(), delimiters.escape())
                : Delimiters.firstBytes(delimiters.field(), delimiters.record(), delimiters.escape());
    }

    Map<String, Long> counts() {
        return Map.of(
                "quoted, so that they are not misread",
                quoted,
                "that equal the NULL marker and will be read as NULL",
                likeNull);
    }

    /** How a NULL is written. Sqoop quotes and escapes its marker like any value. */
    byte[] encodeNull(String marker) {
        byte[] text = marker.getBytes(UTF_8);
        Bytes out = new Bytes(16);
        boolean enclosed = quoting == TextDialect.Quoting.ALWAYS
                || (quoting == TextDialect.Quoting.OPTIONAL && holdsSeparator(text, 0, text.length));
        write(text, 0, text.length, enclosed, out);
        return out.copy();
    }

    void encode(byte[] in, int from, int to, byte[] nullMarker, Bytes out) {
        boolean marker = Bytes.equal(in, from, to, nullMarker);
        if (quoting == TextDialect.Quoting.NEVER) {
            unquoted(in, from, to, marker, out);
            return;
        }
        boolean separated = holdsSeparator(in, from, to);
        boolean opensQuote = Bytes.startsWith(in, from, to, delimiters.quote()) && delimiters.escape().length == 0;
        boolean hazard = separated
                || (quotesQuotes && Chunker.count(in, from, to, delimiters.quote()[0]) > 0)
                || opensQuote
                || Bytes.startsWith(in, from, to, Delimiters.BYTE_ORDER_MARK)
                || returnHazard(in, from, to);
        boolean enclosed = quoting == TextDialect.Quoting.ALWAYS || hazard;
        if (marker) {
            // A value that equals the marker is told from NULL by having the opposite quoting.
            if (hazard && quoting != TextDialect.Quoting.AS_NEEDED) {
                throw indistinct();
            }
            enclosed = quoting != TextDialect.Quoting.ALWAYS;
        }
        if (enclosed && quoting == TextDialect.Quoting.AS_NEEDED) {
            quoted++;
        }
        write(in, from, to, enclosed, out);
    }

    private void unquoted(byte[] in, int from, int to, boolean marker, Bytes out) {
        if (delimiters.escape().length == 0) {
            if (holdsSeparator(in, from, to) || holdsReturn(in, from, to)) {
                throw new BadValue(
                        "would break its record. Drop --sqoop-text so that it is quoted, or choose other terminators");
            }
            likeNull += marker ? 1 : 0;
            out.add(in, from, to);
            return;
        }
        // An escape that is not needed tells the value from NULL, and keeps a reader from dropping its first or last
        // character.
        int last = to - 1;
        while (last > from && (in[last] & 0xc0) == 0x80) {
            last--;
        }
        if (marker && (from == to || escapes(in, last, to, false))) {
            throw indistinct();
        }
        if (Bytes.startsWith(in, from, to, Delimiters.BYTE_ORDER_MARK) && !(marker && last == from)) {
            out.add(delimiters.escape());
        }
        int cut = marker || returnHazard(in, from, to) ? last : to;
        write(in, from, cut, false, out);
        if (cut < to) {
            out.add(delimiters.escape());
            out.add(in, cut, to);
        }
    }

    private static BadValue indistinct() {
        return new BadValue(
                "cannot be told from NULL with these flags. Choose another marker with --null-string and --null-non-string");
    }

    /**
     * Whether the value has a CR that could be read as half of a CRLF. Any other CR is left alone under quoting flags, as in
     * Sqoop.
     */
    private boolean returnHazard(byte[] in, int from, int to) {
        return quoting == TextDialect.Quoting.AS_NEEDED
                ? holdsReturn(in, from, to)
                : delimiters.endsInLineFeed() && to > from && in[to - 1] == '\r';
    }

    private boolean holdsReturn(byte[] in, int from, int to) {
        for (int at = from; at < to; at++) {
            if (in[at] == '\r' || (in[at] == '\n' && delimiters.record()[delimiters.record().length - 1] == '\n')) {
                return delimiters.record()[delimiters.record().length - 1] == '\n';
            }
        }
        return false;
    }

    private boolean holdsSeparator(byte[] in, int from, int to) {
        for (int at = from; at < to; at++) {
            if (separating[in[at] & 0xff]
                    && (begins(in, at, to, delimiters.field()) || begins(in, at, to, delimiters.record()))) {
                return true;
            }
        }
        return continues(in, from, to, delimiters.field()) || continues(in, from, to, delimiters.record());
    }

    /** Whether the separator stands here, or would with what follows the value. */
    private boolean begins(byte[] in, int at, int to, byte[] separator) {
        int inside = Math.min(separator.length, to - at);
        return Arrays.equals(in, at, at + inside, separator, 0, inside)
                && (inside == separator.length
                        || completes(separator, inside, delimiters.field())
                        || completes(separator, inside, delimiters.record()));
    }

    private static boolean completes(byte[] separator, int done, byte[] next) {
        int shared = Math.min(separator.length - done, next.length);
        return Arrays.equals(separator, done, done + shared, next, 0, shared);
    }

    /** Whether the value's start makes a second separator with the end of the one before it. */
    private static boolean continues(byte[] in, int from, int to, byte[] separator) {
        for (int taken = 1; taken < separator.length && taken <= to - from; taken++) {
            int kept = separator.length - taken;
            if (Arrays.equals(separator, taken, separator.length, separator, 0, kept)
                    && Arrays.equals(in, from, from + taken, separator, kept, separator.length)) {
                return true;
            }
        }
        return false;
    }

    private void write(byte[] in, int from, int to, boolean enclosed, Bytes out) {
        if (enclosed) {
            out.add(delimiters.quote());
        }
        byte[] escape = delimiters.escape().length > 0 ? delimiters.escape() : delimiters.quote();
        boolean firstByteTells = enclosed && delimiters.quote().length == 1 && escape.length == 1;
        boolean[] table = escapable;
        for (int at = from; at < to; ) {
            int end = at + Math.min(STRETCH, to - at);
            byte[] target = out.reserve((end - at) * (1L + escape.length));
            int put = out.length;
            for (; at < end; at++) {
                if (table[in[at] & 0xff] && (firstByteTells || escapes(in, at, to, enclosed))) {
                    target[put] = escape[0];
                    put = escape.length == 1 ? put + 1 : Digits.copy(escape, target, put);
                }
                target[put++] = in[at];
            }
            out.length = put;
        }
        if (enclosed) {
            out.add(delimiters.quote());
        }
    }

    private boolean escapes(byte[] in, int at, int to, boolean enclosed) {
        if (delimiters.escape().length == 0) {
            return enclosed && Bytes.startsWith(in, at, to, delimiters.quote());
        }
        return Bytes.startsWith(in, at, to, delimiters.escape())
                || Bytes.startsWith(in, at, to, delimiters.quote())
                || (delimiters.quote().length == 0
                        && (begins(in, at, to, delimiters.field()) || begins(in, at, to, delimiters.record())));
    }
}
