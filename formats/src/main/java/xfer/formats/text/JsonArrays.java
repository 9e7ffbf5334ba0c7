package xfer.formats.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import xfer.api.data.Bytes;
import xfer.values.process.BufferStream;

/**
 * Turns one JSON array, or a run of objects that each take several lines, into JSON Lines as it is read. It only finds where a record ends
 * and drops the space between tokens. Whether a record is sound is for the parser of the lines to say.
 */
final class JsonArrays extends BufferStream {
    private static final int BUFFER = 64 << 10;

    /** An array, or a brace that has a line to itself, after any byte-order mark. */
    private static final Pattern START = Pattern.compile("(\u00ef\u00bb\u00bf)?\\s*+(?:(\\[)|\\{[ \\t]*+[\\r\\n])");

    private enum Place {
        BETWEEN_TOKENS,
        /** In a number, or in a word such as true. */
        WORD,
        /** After a word and a space, which must stay if another word follows. */
        AFTER_WORD,
        STRING,
        ESCAPE
    }

    private final InputStream in;
    private final byte[] read = new byte[BUFFER];
    private final Bytes lines = new Bytes(2 * BUFFER);
    private final boolean array;
    private Place place = Place.BETWEEN_TOKENS;
    private int handedOut;

    /** How many brackets are open within the record, or -1 once the array has ended. */
    private long depth;

    private JsonArrays(InputStream in, boolean array) {
        this.in = in;
        this.array = array;
    }

    /** The text as JSON Lines. If it is that already, it passes unchanged. */
    static InputStream lines(InputStream text) throws IOException {
        PushbackInputStream in = new PushbackInputStream(text, BUFFER);
        byte[] head = in.readNBytes(BUFFER);
        Matcher start = START.matcher(new String(head, ISO_8859_1));
        if (!start.lookingAt()) {
            in.unread(head);
            return in;
        }
        boolean array = start.group(2) != null;
        int skipped = array ? start.end() : Math.max(0, start.end(1));
        in.unread(head, skipped, head.length - skipped);
        return new JsonArrays(in, array);
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        while (handedOut == lines.length && length > 0) {
            int count = in.read(read);
            if (count < 0) {
                if (array && depth >= 0) {
                    throw new IOException("its JSON array never ends. It was cut short, or lacks a bracket or a quote");
                }
                return -1;
            }
            lines.clear();
            handedOut = 0;
            for (int at = 0; at < count; at++) {
                take(read[at]);
            }
        }
        int count = Math.min(length, lines.length - handedOut);
        System.arraycopy(lines.array, handedOut, into, offset, count);
        handedOut += count;
        return count;
    }

    private void take(byte b) throws IOException {
        if (place == Place.STRING || place == Place.ESCAPE) {
            place = place == Place.ESCAPE
                    ? Place.STRING
                    : b == '\\' ? Place.ESCAPE : b == '"' ? Place.BETWEEN_TOKENS : place;
            // A raw LF in a string is invalid. As a CR it is still refused, but does not cut the record in two.
            lines.add(b == '\n' ? '\r' : b);
        } else if (b == ' ' || b == '\n' || b == '\r' || b == '\t') {
            place = place == Place.WORD ? Place.AFTER_WORD : place;
        } else if (depth < 0) {
            throw new IOException(
                    array
                            ? "more follows the end of its JSON array. Write one array of objects, or one object on each line"
                            : "it closes a bracket that was never opened");
        } else {
            token(b);
        }
    }

    private void token(byte b) {
        Place before = place;
        place = Place.BETWEEN_TOKENS;
        switch (b) {
            case '"' -> place = Place.STRING;
            case '{', '[' -> depth++;
            case '}', ']' -> depth--;
            case ',', ':' -> {}
            default -> {
                place = Place.WORD;
                if (before == Place.AFTER_WORD) {
                    lines.add(' ');
                }
            }
        }
        boolean separates = array && (depth == 0 ? b == ',' : depth < 0 && b == ']');
        lines.add(separates ? '\n' : b);
        if (!array && depth == 0 && b == '}') {
            lines.add('\n');
        }
    }

    @Override
    public void close() throws IOException {
        in.close();
    }
}
