package xfer.formats.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import xfer.api.XferException;
import xfer.api.data.BadValue;
import xfer.api.data.Bytes;
import xfer.api.data.Column;
import xfer.api.data.Type;
import xfer.api.file.DialectFlags;
import xfer.api.file.FileFormat;
import xfer.api.file.Layout;
import xfer.api.file.Pipe;
import xfer.api.file.ReadOptions;
import xfer.api.file.SourceFile;
import xfer.api.file.Storage;
import xfer.api.file.TextDialect;
import xfer.formats.codec.Codec;
import xfer.values.text.Names;

/** Reads the start of a text file to settle its dialect, its header and where its records begin. */
final class TextProbe {
    static final int HEAD = 256 << 10;
    private static final int MAX_TITLE_LINES = 30;
    private static final int MAX_FIELDS = 4096;
    private static final Pattern JSON_START = Pattern.compile("\uFEFF?\\s*(\\[\\s*)?\\{\\s*\"");

    /** One record of the head. */
    record Line(int from, int contentEnd, int to, List<String> fields) {
        boolean blank() {
            return fields.stream().allMatch(String::isBlank);
        }
    }

    private final Storage.Entry file;
    private final FileFormat.Probe probe;
    private final ReadOptions options;
    private final byte[] head;
    private final SourceFile.Certainty certainty;

    TextProbe(Storage storage, Storage.Entry file, FileFormat.Probe probe) throws IOException {
        this.file = file;
        this.probe = probe;
        this.options = probe.options();
        this.head = TextFormat.head(storage, file, options);
        this.certainty = probe.recorded() != null && probe.recorded().dialect() != null
                ? SourceFile.Certainty.MANIFEST
                : extension().isEmpty() ? SourceFile.Certainty.SQOOP : SourceFile.Certainty.CSV;
    }

    private String extension() {
        return TextFormat.extension(TextFormat.name(file.name(), options));
    }

    /** What the file calls its fields, with no table to go by. Text that is not CSV has no header unless the user says so. */
    List<String> fieldNames() {
        if (certainty == SourceFile.Certainty.SQOOP && options.header() == null) {
            refuseNamelessJson();
            return List.of();
        }
        Opening opening = opening();
        if (Boolean.FALSE.equals(options.header())) {
            return Headers.distinct(Collections.nCopies(
                    firstRecord(opening.dialect(), opening.start()).size(), ""));
        }
        List<List<Line>> readings = (opening.declared()
                        ? List.of(opening.dialect().fieldSeparator())
                        : separators(opening.dialect()))
                .stream()
                        .map(separator -> lines(head, opening.dialect().withSeparator(separator), opening.start()))
                        .toList();
        return Headers.guess(
                readings.stream()
                        .map(lines -> lines.stream()
                                .filter(line -> !line.blank())
                                .map(line -> unquoted(line.fields()))
                                .toList())
                        .toList(),
                options.header() != null);
    }

    /** A pipe has no name to say that it is JSON, which would otherwise be cut at its commas. */
    private void refuseNamelessJson() {
        if (options.format() == null
                && certainty == SourceFile.Certainty.SQOOP
                && (file.path().equals(Pipe.STANDARD_INPUT.name())
                        || file.path().matches("/(dev|proc)/.*"))
                && JSON_START
                        .matcher(new String(head, 0, Math.min(head.length, 64), UTF_8))
                        .lookingAt()) {
            throw XferException.usage("What comes from " + file.path()
                    + " looks like JSON. Pass --input-format jsonl, or --input-format text if it is not.");
        }
    }

    /** The dialect and the start of what follows a byte-order mark, the lines to skip, and a line that declares the separator. */
    private record Opening(TextDialect dialect, int start, boolean declared) {}

    private Opening opening() {
        int start = TextFormat.textStart(head, file.path());
        TextDialect dialect = dialect();
        byte[] lineEnd = Delimiters.of(dialect).record();
        for (int left = options.skipLines(); left > 0 && start < head.length; start++) {
            if (Bytes.startsWith(head, start, head.length, lineEnd)) {
                left--;
                start += lineEnd.length - 1;
            }
        }
        if (options.skipLines() > 0) {
            if (start == HEAD) {
                throw XferException.usage("--skip-lines skips at most the first 256 kB of a file.");
            }
            probe.notes().add("Skipped the first " + options.skipLines() + " lines of each text file.");
        }
        Matcher declared = Pattern.compile("(\"?)sep=(.)\\1\\r?\\n")
                .matcher(new String(head, start, Math.min(10, head.length - start), UTF_8));
        if (certainty == SourceFile.Certainty.MANIFEST || !declared.lookingAt()) {
            return new Opening(dialect, start, false);
        }
        // Excel's way to name the separator
        return new Opening(
                options.dialect().fieldSeparator() == null ? dialect.withSeparator(declared.group(2)) : dialect,
                start + declared.group().getBytes(UTF_8).length,
                true);
    }

    SourceFile describe() {
        refuseNamelessJson();
        Opening opening = opening();
        TextDialect dialect = opening.dialect();
        int start = opening.start();
        if (certainty == SourceFile.Certainty.MANIFEST) {
            List<Line> lines = lines(head, dialect, start);
            boolean header = requireNonNullElse(options.header(), dialect.header()) && !lines.isEmpty();
            List<Column> fields = probe.recordedColumns().isEmpty() && header
                    ? named(lines.get(0).fields())
                    : probe.recordedColumns();
            return source(
                    dialect,
                    fields,
                    !probe.recordedColumns().isEmpty(),
                    lines.isEmpty() ? 0 : fields.size(),
                    header ? lines.get(0) : null,
                    start);
        }
        return Boolean.FALSE.equals(options.header()) ? headless(dialect, start) : findHeader(dialect, start);
    }

    private TextDialect dialect() {
        DialectFlags flags = options.dialect();
        if (certainty == SourceFile.Certainty.MANIFEST) {
            return flags.over(requireNonNull(requireNonNull(probe.recorded()).dialect()));
        }
        boolean onlyReturns = Chunker.count(head, 0, head.length, (byte) '\n') == 0
                && Chunker.count(head, 0, head.length, (byte) '\r') > 0;
        boolean csv = certainty == SourceFile.Certainty.CSV;
        // A file that names its NULL for text most likely spells the other NULLs the same way.
        DialectFlags defaults = new DialectFlags(
                extension().equals(".tsv") ? "\t" : ",",
                onlyReturns ? "\r" : "\n",
                null,
                null,
                null,
                csv ? "" : null,
                flags.nullString() != null ? flags.nullString() : csv ? "" : null);
        TextDialect dialect = flags.over(defaults)
                .complete(
                        !csv || options.sqoopText() ? TextDialect.Quoting.NEVER : TextDialect.Quoting.AS_NEEDED,
                        false,
                        null);
        if (dialect.recordSeparator().equals("\r\n")) { // LF also reads CRLF, and a file that mixes the two
            dialect = new DialectFlags(null, "\n", null, null, null, null, null).over(dialect);
        }
        boolean onlyEscape = csv && flags.quoting() == null && flags.escape() != null && !options.sqoopText();
        return onlyEscape
                ? new DialectFlags(null, null, TextDialect.Quoting.OPTIONAL, "\"", flags.escape(), null, null)
                        .over(dialect)
                : dialect;
    }

    /** The field separators that the file may have, the likeliest first. */
    private List<String> separators(TextDialect dialect) {
        return options.dialect().fieldSeparator() != null
                ? List.of(dialect.fieldSeparator())
                : Stream.concat(Stream.of(dialect.fieldSeparator()), Separators.COMMON.stream())
                        .distinct()
                        .filter(other -> !dialect.recordSeparator().contains(other))
                        .toList();
    }

    private SourceFile findHeader(TextDialect dialect, int start) {
        boolean declared = Boolean.TRUE.equals(options.header());
        List<Column> columns = probe.columns();
        List<String> separators = separators(dialect);
        SourceFile partial = null;
        for (String separator : separators) {
            TextDialect tried = dialect.withSeparator(separator);
            List<Line> lines = lines(head, tried, start);
            for (int i = 0; i < lines.size(); i++) {
                List<String> names = Headers.fitted(unquoted(lines.get(i).fields()), columns);
                Headers.Match match = Headers.match(names, columns, probe.columnsChosen());
                // A lone name counts only at the very top of a spreadsheet's file, for a table of one column.
                boolean plausible = names.size() > 1
                        || (i == 0
                                && probe.widths().contains(1)
                                && (declared || certainty == SourceFile.Certainty.CSV));
                if (match == Headers.Match.FULL && plausible) {
                    return underHeader(tried, lines.subList(0, i), lines.get(i), names, start);
                }
                if (match == Headers.Match.PARTIAL
                        && partial == null
                        && lines.subList(0, i).stream()
                                .allMatch(line -> line.blank() || line.fields().size() != names.size())) {
                    partial = headed(tried, names, lines.get(i), start);
                }
            }
        }
        if (partial != null) {
            if (declared) {
                return partial;
            }
            throw otherNames(Column.names(partial.fields()));
        }
        List<Line> lines =
                lines(head, dialect, start).stream().dropWhile(Line::blank).toList();
        if (!declared || lines.isEmpty()) {
            return headless(dialect, start);
        }
        // Names that are all unknown do not show the separator, but their number does.
        for (String separator : separators) {
            TextDialect tried = dialect.withSeparator(separator);
            Line first = lines(head, tried, lines.get(0).from()).get(0);
            if (probe.widths().contains(first.fields().size())) {
                return headed(tried, unquoted(first.fields()), first, start);
            }
        }
        return headed(dialect, unquoted(lines.get(0).fields()), lines.get(0), start);
    }

    /**
     * The error for a header whose names are not the table's. It suggests matching by position only if that would move no field
     * that has its column's name.
     */
    private XferException otherNames(List<String> names) {
        List<Optional<Column>> matches = names.stream()
                .map(name -> Names.findHeader(name, probe.columns(), Column::name))
                .toList();
        boolean inPlace = names.size() == probe.columns().size()
                && IntStream.range(0, names.size())
                        .allMatch(i -> matches.get(i)
                                .map(probe.columns().get(i)::equals)
                                .orElse(true));
        return XferException.failed(file.path() + " starts with a header, but the table has no column "
                + IntStream.range(0, names.size())
                        .filter(i -> !names.get(i).isBlank() && matches.get(i).isEmpty())
                        .mapToObj(i -> BadValue.show(names.get(i)))
                        .collect(joining(" or "))
                + ". Rename it, or "
                + (inPlace
                        ? "pass --header to match the fields by position."
                        : "load the other fields with --columns "
                                + matches.stream()
                                        .flatMap(Optional::stream)
                                        .map(Column::name)
                                        .distinct()
                                        .collect(joining(","))
                                + "."));
    }

    private SourceFile underHeader(TextDialect dialect, List<Line> above, Line header, List<String> names, int start) {
        int number = lineCount(dialect, header.from()) + 1;
        if (above.stream()
                .anyMatch(line -> Headers.couldBeRow(
                        line.fields(), names, probe.columns(), options.conventions(layout(dialect))))) {
            throw XferException.failed(file.path() + ", line " + number
                    + " looks like a header, but what precedes it looks like records. Pass --skip-lines " + (number - 1)
                    + " if that is a title, or --no-header to load every line.");
        }
        probe.notes()
                .add(
                        number > 1
                                ? "Skipped the header of " + file.path() + " on line " + number
                                        + ", and the lines above it."
                                : "Skipped the header of each file that starts with one.");
        return headed(dialect, names, header, start);
    }

    private SourceFile headed(TextDialect dialect, List<String> names, Line header, int start) {
        return source(dialect, named(names), false, names.size(), header, start);
    }

    /** Without a header, the fields are the columns in order, and then perhaps the empty one after a trailing separator. */
    private SourceFile headless(TextDialect dialect, int start) {
        List<String> first = firstRecord(dialect, start);
        int columns = probe.columns().size();
        boolean trailing = first.size() == columns + 1 && first.get(columns).isEmpty();

        return source(
                dialect,
                List.of(),
                false,
                start == head.length
                        ? 0
                        : trailing || probe.widths().contains(first.size())
                                ? first.size()
                                : probe.widths().get(0),
                null,
                start);
    }

    private List<String> firstRecord(TextDialect dialect, int start) {
        return lines(head, dialect, start).stream()
                .filter(line -> !line.blank())
                .findFirst()
                .map(Line::fields)
                .orElse(List.of());
    }

    private SourceFile source(
            TextDialect dialect, List<Column> fields, boolean typed, int count, @Nullable Line header, int start) {
        int bytes = header == null ? start : header.to();
        boolean spaced = certainty != SourceFile.Certainty.MANIFEST
                && header != null
                && count > 1
                && header.fields().stream().skip(1).allMatch(name -> name.startsWith(" "));
        return SourceFile.of(
                file,
                layout(dialect),
                certainty,
                fields,
                typed,
                count,
                new SourceFile.Start(
                        bytes,
                        lineCount(dialect, bytes),
                        header == null
                                ? null
                                : new String(head, header.from(), header.contentEnd() - header.from(), UTF_8),
                        spaced));
    }

    private Layout layout(TextDialect dialect) {
        return new Layout(
                "text", Codec.ofFile(file.name()).name().toLowerCase(Locale.ROOT), dialect, probe.zone(), false, null);
    }

    private int lineCount(TextDialect dialect, int to) {
        byte[] separator = Delimiters.of(dialect).record();
        return Chunker.count(head, 0, to, separator[separator.length - 1]);
    }

    static List<Line> lines(byte[] head, TextDialect dialect, int start) {
        Tokenizer tokenizer = new Tokenizer(Delimiters.of(dialect), MAX_FIELDS, false);
        List<Line> lines = new ArrayList<>();
        for (int at = start; at < head.length && lines.size() <= MAX_TITLE_LINES; at = tokenizer.end) {
            Tokenizer.Outcome outcome = tokenizer.scan(head, at, head.length, true);
            if (outcome == Tokenizer.Outcome.UNCLOSED_QUOTE) {
                lines.add(new Line(at, head.length, head.length, List.of("\"")));
                break;
            }
            lines.add(new Line(
                    at,
                    tokenizer.ends[Math.min(tokenizer.count, MAX_FIELDS) - 1],
                    tokenizer.end,
                    tokenizer.values(head)));
        }
        return lines;
    }

    /** A header's names may be in quotes even where the dialect has none. */
    private static List<String> unquoted(List<String> names) {
        return names.stream()
                .map(name -> name.strip().replaceFirst("(?s)^\"(.*)\"$", "$1"))
                .toList();
    }

    private static List<Column> named(List<String> names) {
        return names.stream().map(name -> new Column(name, Type.STRING, "")).toList();
    }
}
