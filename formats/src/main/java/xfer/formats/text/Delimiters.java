package xfer.formats.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import xfer.api.XferException;
import xfer.api.file.TextDialect;

/** A dialect's separators, quote and escape as UTF-8 bytes. */
record Delimiters(byte[] field, byte[] record, byte[] quote, byte[] escape) {
    static final byte[] BYTE_ORDER_MARK = "\uFEFF".getBytes(UTF_8);

    /** Fails if a NULL could not be told from the end of a field. */
    static Delimiters of(TextDialect dialect) {
        boolean bare = dialect.quoting() == TextDialect.Quoting.AS_NEEDED
                || (dialect.quoting() == TextDialect.Quoting.NEVER
                        && dialect.escape().isEmpty());
        for (String marker : List.of(dialect.nullString(), dialect.nullOther())) {
            if (bare && (marker.contains(dialect.fieldSeparator()) || marker.contains(dialect.recordSeparator()))) {
                throw XferException.usage("The NULL marker \"" + marker
                        + "\" holds a terminator. Choose another with --null-string and --null-non-string.");
            }
        }
        // An escape that is the quote itself means doubling, which is also what a quote with no escape gets.
        String escape = dialect.escape().equals(dialect.quote()) ? "" : dialect.escape();
        return new Delimiters(
                dialect.fieldSeparator().getBytes(UTF_8),
                dialect.recordSeparator().getBytes(UTF_8),
                dialect.quote().getBytes(UTF_8),
                escape.getBytes(UTF_8));
    }

    boolean endsInLineFeed() {
        return record.length == 1 && record[0] == '\n';
    }

    /** A table of the bytes with which one of the marks starts. */
    static boolean[] firstBytes(byte[]... delimiters) {
        boolean[] table = new boolean[256];
        for (byte[] mark : delimiters) {
            if (mark.length > 0) {
                table[mark[0] & 0xff] = true;
            }
        }
        return table;
    }
}
