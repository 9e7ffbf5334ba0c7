package xfer.cli.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.Charset;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import xfer.api.XferException;
import xfer.api.file.InputFormat;
import xfer.api.file.ReadOptions;
import xfer.formats.codec.Codec;

/** Flags that describe files to be read. As in Sqoop, an --input- flag that is not given follows its plain twin. */
final class InputOptions {
    private static final Pattern FORMAT =
            Pattern.compile("\\.?(?:(csv|tsv|text|jsonl|ndjson|json)(\\.\\w+)?|parquet|avro|sequence)");

    @Option(
            names = "--input-format",
            paramLabel = "FORMAT",
            description =
                    "csv, tsv, text, jsonl, json, parquet, avro or sequence. Default: by the name and the first bytes.")
    @Nullable
    String format;

    @Option(
            names = "--input-fields-terminated-by",
            paramLabel = "TEXT",
            description = "Field separator. Default: the manifest's, the header's, or a comma.")
    @Nullable
    String fields;

    @Option(names = "--input-lines-terminated-by", paramLabel = "TEXT", description = "Record separator.")
    @Nullable
    String lines;

    @Option(names = "--input-enclosed-by", paramLabel = "CHAR", description = "Quote round every field.")
    @Nullable
    String enclosed;

    @Option(names = "--input-optionally-enclosed-by", paramLabel = "CHAR", description = "Quote round some fields.")
    @Nullable
    String optionallyEnclosed;

    @Option(names = "--input-escaped-by", paramLabel = "CHAR", description = "Escape character.")
    @Nullable
    String escaped;

    @Option(names = "--input-null-string", paramLabel = "TEXT", description = "What means NULL in text columns.")
    @Nullable
    String nullString;

    @Option(
            names = "--input-null-non-string",
            paramLabel = "TEXT",
            description = "What means NULL in other columns. An empty field does too.")
    @Nullable
    String nullOther;

    @Option(names = "--no-header", description = "Take no line for a header, even if it names the columns.")
    boolean noHeader;

    @Option(names = "--skip-lines", paramLabel = "N", description = "Skip so many lines at the top of each file.")
    int skipLines;

    @Option(
            names = "--encoding",
            paramLabel = "NAME",
            description = "Encoding of the files, such as windows-1252. Default: UTF-8.")
    @Nullable
    String encoding;

    @Option(
            names = "--date-format",
            paramLabel = "PATTERN",
            description = "Layout of dates, such as dd/MM/yyyy. ISO dates always work.")
    @Nullable
    String dateFormat;

    @Option(names = "--decimal-comma", description = "Numbers are written like 1.234,5.")
    boolean decimalComma;

    @Option(
            names = "--time-zone",
            paramLabel = "ZONE",
            description = "Zone of times with no offset. Default: the manifest's, or the connection's.")
    @Nullable
    String zone;

    @Mixin
    FolderOptions folder;

    @Mixin
    TextOptions text;

    private @Nullable InputFormat format() {
        if (format == null) {
            return null;
        }
        Matcher parts = FORMAT.matcher(format.toLowerCase(Locale.ROOT));
        if (!parts.matches() || (parts.group(2) != null && Codec.ofFile(format) == Codec.NONE)) {
            throw XferException.usage(
                    "--input-format takes csv, tsv, text, jsonl, json, parquet, avro or sequence. A codec's extension may follow the first five, as in csv.snappy.");
        }
        String named = parts.group().replaceFirst("^\\.", "");
        return new InputFormat(parts.group(1) == null ? named : named.contains("json") ? "jsonl" : "text", "." + named);
    }

    ReadOptions options() {
        try {
            return new ReadOptions(
                    format(),
                    DialectOptions.flags(fields, lines, enclosed, optionallyEnclosed, escaped, nullString, nullOther)
                            .over(text.flags()),
                    text.sqoopText,
                    noHeader ? Boolean.FALSE : text.header ? Boolean.TRUE : null,
                    skipLines,
                    encoding == null || Charset.forName(encoding).equals(UTF_8) ? null : encoding,
                    dateFormat,
                    decimalComma,
                    zone == null ? null : ZoneId.of(zone).getId(),
                    folder.checks().maxRecordBytes(),
                    Set.of());
        } catch (IllegalArgumentException e) {
            throw XferException.usage("There is no encoding " + encoding + ". Try windows-1252, ISO-8859-1 or UTF-16.");
        } catch (DateTimeException e) {
            throw XferException.usage("There is no time zone " + zone + ". Try Europe/Berlin, UTC or +02:00.");
        }
    }
}
