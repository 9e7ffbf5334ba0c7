package xfer.cli.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.Charset;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import xfer.api.XferException;
import xfer.api.file.ReadOptions;

/** Flags that describe files to be read. As in Sqoop, an --input- flag that is not given follows its plain twin. */
final class InputOptions {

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

    ReadOptions options() {
        try {
            return new ReadOptions(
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
