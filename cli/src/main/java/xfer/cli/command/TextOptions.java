package xfer.cli.command;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import xfer.api.file.DialectFlags;
import xfer.api.file.TextDialect;

/** Flags that lay out delimited text. */
final class TextOptions {
    private static final DialectFlags MYSQL =
            new DialectFlags(",", "\n", TextDialect.Quoting.OPTIONAL, "'", "\\", null, null);

    @Option(
            names = "--fields-terminated-by",
            paramLabel = "TEXT",
            description = "Field separator, such as '\\t' or '\\001'. Default: a comma.")
    @Nullable
    String fields;

    @Option(names = "--lines-terminated-by", paramLabel = "TEXT", description = "Record separator. Default: '\\n'.")
    @Nullable
    String lines;

    @Option(names = "--enclosed-by", paramLabel = "CHAR", description = "Quote round every field.")
    @Nullable
    String enclosed;

    @Option(
            names = "--optionally-enclosed-by",
            paramLabel = "CHAR",
            description = "Quote round fields that hold a separator.")
    @Nullable
    String optionallyEnclosed;

    @Option(names = "--escaped-by", paramLabel = "CHAR", description = "Escape character.")
    @Nullable
    String escaped;

    @Option(names = "--mysql-delimiters", description = "Commas, backslash escapes and optional single quotes.")
    boolean mysql;

    @Option(
            names = "--null-string",
            paramLabel = "TEXT",
            description = "What stands for NULL in text columns. Default: null.")
    @Nullable
    String nullString;

    @Option(
            names = "--null-non-string",
            paramLabel = "TEXT",
            description = "What stands for NULL in other columns. Default: null.")
    @Nullable
    String nullOther;

    @Option(names = "--header", description = "Each file starts with the column names.")
    boolean header;

    @Option(
            names = "--sqoop-text",
            description = "No quoting unless a flag asks for it, for readers that cannot unquote.")
    boolean sqoopText;

    /** Only what the flags say. */
    DialectFlags flags() {
        return DialectOptions.flags(fields, lines, enclosed, optionallyEnclosed, escaped, nullString, nullOther)
                .over(mysql ? MYSQL : DialectFlags.NONE);
    }

    /** With Sqoop's defaults for the rest. */
    TextDialect dialect(@Nullable String droppedDelimiters) {
        return flags().complete(
                        sqoopText ? TextDialect.Quoting.NEVER : TextDialect.Quoting.AS_NEEDED,
                        header,
                        droppedDelimiters);
    }
}
