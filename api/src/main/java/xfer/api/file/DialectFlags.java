package xfer.api.file;

import static java.util.Objects.requireNonNullElse;

import org.jspecify.annotations.Nullable;

/** The parts of a text dialect that the user gave. Null means not given. */
public record DialectFlags(
        @Nullable String fieldSeparator,
        @Nullable String recordSeparator,
        TextDialect.@Nullable Quoting quoting,
        @Nullable String quote,
        @Nullable String escape,
        @Nullable String nullString,
        @Nullable String nullOther) {
    public static final DialectFlags NONE = new DialectFlags(null, null, null, null, null, null, null);

    public DialectFlags over(DialectFlags base) {
        return new DialectFlags(
                either(fieldSeparator, base.fieldSeparator),
                either(recordSeparator, base.recordSeparator),
                either(quoting, base.quoting),
                either(quote, base.quote),
                either(escape, base.escape),
                either(nullString, base.nullString),
                either(nullOther, base.nullOther));
    }

    /** Lays these flags over a dialect. If any quoting flag is given, none of the dialect's own quoting is kept. */
    public TextDialect over(TextDialect base) {
        boolean keeps = !setsQuoting();
        return over(new DialectFlags(
                        base.fieldSeparator(),
                        base.recordSeparator(),
                        keeps ? base.quoting() : null,
                        keeps ? base.quote() : null,
                        keeps ? base.escape() : null,
                        base.nullString(),
                        base.nullOther()))
                .complete(TextDialect.Quoting.NEVER, base.header(), null);
    }

    private static <T> @Nullable T either(@Nullable T first, @Nullable T second) {
        return first != null ? first : second;
    }

    public boolean setsQuoting() {
        return quoting != null || escape != null;
    }

    /** The dialect, with Sqoop's defaults for the rest. The usual quoting, never or as needed, holds where the user gave none. */
    public TextDialect complete(TextDialect.Quoting usual, boolean header, @Nullable String droppedDelimiters) {
        boolean asNeeded = !setsQuoting() && usual == TextDialect.Quoting.AS_NEEDED;
        return new TextDialect(
                requireNonNullElse(fieldSeparator, ","),
                requireNonNullElse(recordSeparator, "\n"),
                asNeeded ? TextDialect.Quoting.AS_NEEDED : requireNonNullElse(quoting, TextDialect.Quoting.NEVER),
                asNeeded ? "\"" : requireNonNullElse(quote, ""),
                requireNonNullElse(escape, ""),
                requireNonNullElse(nullString, "null"),
                requireNonNullElse(nullOther, "null"),
                header,
                droppedDelimiters);
    }
}
