package xfer.formats.text;

import java.util.ArrayList;
import java.util.List;
import xfer.api.data.Bytes;

/** Finds the fields of one record at a time, without copying. A quote opens only at the start of a field. */
final class Tokenizer {
    /** What a record's scan found. */
    enum Outcome {
        RECORD,
        /** The input ends inside the record, and more may follow. */
        INCOMPLETE,
        UNCLOSED_QUOTE,
        /** A record whose field goes on after its closing quote. */
        TEXT_AFTER_QUOTE
    }

    static final byte QUOTED = 1;
    static final byte ESCAPED = 2;

    /** Of the first fields, as they stand in the input, quotes included. */
    final int[] starts;

    final int[] ends;
    final byte[] flags;
    /** May exceed the room in the arrays. */
    int count;
    /** After the record's separator. */
    int end;

    private final byte[] field;
    private final byte[] record;
    private final byte[] quote;
    private final byte[] escape;
    private final boolean dropsReturns;
    private final boolean spaced;
    private final boolean[] special;
    private final boolean[] specialInQuotes;

    /** If spaced, one space after a field separator belongs to the separator. */
    Tokenizer(Delimiters delimiters, int maxFields, boolean spaced) {
        this.spaced = spaced;
        this.starts = new int[maxFields];
        this.ends = new int[maxFields];
        this.flags = new byte[maxFields];
        this.field = delimiters.field();
        this.record = delimiters.record();
        this.quote = delimiters.quote();
        this.escape = delimiters.escape();
        this.dropsReturns = delimiters.endsInLineFeed();
        this.special = Delimiters.firstBytes(field, record, escape);
        this.specialInQuotes = Delimiters.firstBytes(quote, escape);
    }

    /** Scans the record at {@code from}. If {@code last}, the end of the input also ends a record. */
    Outcome scan(byte[] in, int from, int limit, boolean last) {
        Outcome outcome = Outcome.RECORD;
        boolean[] stops = special;
        count = 0;
        for (int start = from; ; ) {
            int at = start;
            int flag = 0;
            int kept = start; // trailing CRs are dropped no further back than this
            if (Bytes.startsWith(in, at, limit, quote)) {
                flag = QUOTED;
                for (at += quote.length; ; ) {
                    while (at < limit && !specialInQuotes[in[at] & 0xff]) {
                        at++;
                    }
                    if (at >= limit) {
                        return last ? Outcome.UNCLOSED_QUOTE : Outcome.INCOMPLETE;
                    }
                    if (Bytes.startsWith(in, at, limit, escape)) {
                        flag |= ESCAPED;
                        at += escape.length + 1;
                    } else if (!Bytes.startsWith(in, at, limit, quote)) {
                        at++;
                    } else if (Bytes.startsWith(in, at + quote.length, limit, quote)) {
                        flag |= ESCAPED;
                        at += 2 * quote.length;
                    } else {
                        at += quote.length;
                        break;
                    }
                }
                kept = at;
            }
            int closed = kept;
            int separator = 0;
            boolean more = false;
            while (separator == 0) {
                while (at < limit && !stops[in[at] & 0xff]) {
                    at++;
                }
                if (at >= limit) {
                    if (!last) {
                        return Outcome.INCOMPLETE;
                    }
                    at = limit;
                    break;
                } else if (in[at] == field[0] && (field.length == 1 || Bytes.startsWith(in, at, limit, field))) {
                    separator = field.length;
                    more = true;
                } else if (Bytes.startsWith(in, at, limit, record)) {
                    separator = record.length;
                } else if (Bytes.startsWith(in, at, limit, escape)) {
                    flag |= ESCAPED;
                    at += escape.length + 1;
                    kept = Math.min(at, limit);
                } else {
                    at++;
                }
            }
            int stop = at;
            while (!more
                    && stop > kept
                    && (dropsReturns ? in[stop - 1] == '\r' : separator == 0 && endsFile(in, stop, kept))) {
                stop--;
            }
            for (; (flag & QUOTED) != 0 && stop > closed; stop--) {
                outcome = in[stop - 1] == ' ' ? outcome : Outcome.TEXT_AFTER_QUOTE;
            }
            if (count < starts.length) {
                starts[count] = start;
                ends[count] = stop;
                flags[count] = (byte) flag;
            }
            count++;
            start = at + separator;
            if (!more) {
                end = start;
                return outcome;
            }
            if (spaced && start < limit && in[start] == ' ') {
                start++;
            }
        }
    }

    /** Editors add a line break at the end of a file even if its records have another separator. That break is not data. */
    private static boolean endsFile(byte[] in, int stop, int kept) {
        return stop > kept && (in[stop - 1] == '\n' || in[stop - 1] == '\r');
    }

    /** Appends a field's value: without its quotes, its escapes or its doubled quotes. */
    void unescape(byte[] in, int index, Bytes out) {
        boolean quoted = (flags[index] & QUOTED) != 0;
        int to = ends[index] - (quoted ? quote.length : 0);
        int at = starts[index] + (quoted ? quote.length : 0);
        byte[] target = out.reserve(to - at);
        int length = out.length;
        while (at < to) {
            if (specialInQuotes[in[at] & 0xff]) {
                int skipped = Bytes.startsWith(in, at, to, escape)
                        ? escape.length
                        : quoted && Bytes.startsWith(in, at, to, quote) ? quote.length : 0;
                at += at + skipped < to ? skipped : 0;
            }
            target[length++] = in[at++];
        }
        out.length = length;
    }

    /** The fields of the last record as strings. Not for hot paths. */
    List<String> values(byte[] in) {
        List<String> values = new ArrayList<>();
        for (int i = 0; i < Math.min(count, starts.length); i++) {
            Bytes value = new Bytes(16);
            unescape(in, i, value);
            values.add(value.toString());
        }
        return values;
    }
}
