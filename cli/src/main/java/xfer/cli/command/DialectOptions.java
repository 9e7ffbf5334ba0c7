package xfer.cli.command;

import org.jspecify.annotations.Nullable;
import xfer.api.file.DialectFlags;
import xfer.api.file.TextDialect;
import xfer.cli.args.Escapes;

/** Reads the values of the delimiter flags, which import and export spell alike. */
final class DialectOptions {
    private DialectOptions() {}

    static DialectFlags flags(
            @Nullable String fields,
            @Nullable String lines,
            @Nullable String enclosed,
            @Nullable String optionallyEnclosed,
            @Nullable String escaped,
            @Nullable String nullString,
            @Nullable String nullOther) {
        String quote = enclosed != null
                ? Escapes.character("--enclosed-by", enclosed)
                : optionallyEnclosed != null ? Escapes.character("--optionally-enclosed-by", optionallyEnclosed) : null;
        TextDialect.Quoting quoting = quote == null || quote.isEmpty()
                ? null
                : enclosed != null ? TextDialect.Quoting.ALWAYS : TextDialect.Quoting.OPTIONAL;
        String escape = escaped == null ? "" : Escapes.character("--escaped-by", escaped);
        return new DialectFlags(
                expand(fields),
                expand(lines),
                quoting,
                quoting == null ? null : quote,
                escape.isEmpty() ? null : escape,
                expand(nullString),
                expand(nullOther));
    }

    private static @Nullable String expand(@Nullable String text) {
        return text == null ? null : Escapes.expand(text);
    }
}
