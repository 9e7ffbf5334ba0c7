package xfer.api.file;

import java.util.List;
import org.jspecify.annotations.Nullable;
import xfer.api.XferException;
import xfer.api.data.Kind;

/**
 * How delimited text is laid out. An empty quote or escape means none.
 *
 * @param droppedDelimiters what replaces LF, CR and byte 1 in strings, or null to keep them
 */
public record TextDialect(
        String fieldSeparator,
        String recordSeparator,
        Quoting quoting,
        String quote,
        String escape,
        String nullString,
        String nullOther,
        boolean header,
        @Nullable String droppedDelimiters) {

    /** When a field is put between quotes. */
    public enum Quoting {
        NEVER,
        /** Whenever it would otherwise be misread, as RFC 4180 says. */
        AS_NEEDED,
        /** If it holds a separator. */
        OPTIONAL,
        ALWAYS
    }

    public TextDialect {
        if (fieldSeparator.isEmpty() || recordSeparator.isEmpty()) {
            throw XferException.usage("A field or line terminator cannot be empty.");
        }
        if (fieldSeparator.contains(recordSeparator) || recordSeparator.contains(fieldSeparator)) {
            throw XferException.usage("The field and line terminators must differ, and neither may contain the other.");
        }
        for (String mark : List.of(quote, escape)) {
            if (!mark.isEmpty() && (fieldSeparator + recordSeparator).contains(mark)) {
                throw XferException.usage("The terminators hold " + mark
                        + ", which is the quote or the escape character. Choose others.");
            }
        }
    }

    public TextDialect withSeparator(String separator) {
        return with(separator, header);
    }

    public TextDialect withHeader() {
        return with(fieldSeparator, true);
    }

    public TextDialect withoutHeader() {
        return with(fieldSeparator, false);
    }

    private TextDialect with(String separator, boolean named) {
        return new TextDialect(
                separator, recordSeparator, quoting, quote, escape, nullString, nullOther, named, droppedDelimiters);
    }

    public String nullMarker(Kind kind) {
        return kind == Kind.STRING ? nullString : nullOther;
    }
}
