package xfer.formats.text;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import xfer.api.data.BadValue;
import xfer.api.data.Batch;
import xfer.api.data.Bytes;
import xfer.api.data.Column;
import xfer.api.data.Kind;
import xfer.api.data.Type;
import xfer.api.data.Vector;
import xfer.api.file.Chunk;
import xfer.api.file.Leniency;
import xfer.api.file.ReadOptions;
import xfer.api.file.SourceFile;
import xfer.api.file.TextDialect;
import xfer.values.Misfits;
import xfer.values.Parser;

/** Parses chunks of one file into the load's columns. Serves one thread. */
final class RecordParser {
    private static final int EXTRA_FIELDS = 1;
    private static final Pattern NULL_WORD = Pattern.compile("\\h*(null|NULL|\\\\N)?\\h*");
    private static final List<byte[]> NULL_WORDS = Stream.of("null", "NULL", "\\N")
            .map(word -> word.getBytes(US_ASCII))
            .toList();

    /** Thrown when a record shows that the dialect which was guessed for its file could change a value. */
    private static final class Ambiguous extends RuntimeException {
        private static final long serialVersionUID = 1;

        Ambiguous(String reason) {
            super(reason, null, false, false);
        }
    }

    /** How one field is read. The NULL is given as xfer would write it, and as the bare marker. */
    private record Field(
            int index, int target, Column column, Parser parser, byte[] encodedNull, byte[] marker, boolean text) {}

    private final SourceFile file;
    private final TextDialect dialect;
    private final Delimiters delimiters;
    private final Tokenizer tokenizer;
    private final Field[] fields;
    private final int[] emptyFields;
    private final int columns;
    private final byte[] header;
    private final boolean exact;
    private final boolean guessedUnquoted;
    private final boolean guessedNulls;
    private final boolean keepMisfits;
    private final boolean defaultEncoding;
    private final boolean hasRequiredColumn;

    RecordParser(SourceFile file, List<Column> targets, ReadOptions options) {
        this.file = file;
        this.dialect = requireNonNull(file.layout().dialect());
        this.delimiters = Delimiters.of(dialect);
        this.tokenizer = new Tokenizer(
                delimiters, file.fieldCount() + EXTRA_FIELDS, file.start().spaced());
        this.columns = targets.size();
        this.exact = file.certainty() == SourceFile.Certainty.MANIFEST;
        this.guessedUnquoted = file.certainty() == SourceFile.Certainty.SQOOP
                && !options.dialect().setsQuoting()
                && !options.sqoopText();
        this.guessedNulls = file.certainty() == SourceFile.Certainty.CSV
                && options.dialect().nullString() == null;
        this.keepMisfits = options.allows(Leniency.KEEP_MISFITS);
        this.defaultEncoding = options.encoding() == null;
        this.hasRequiredColumn = options.allows(Leniency.SKIP_BLANK_RECORDS);
        this.header = exact || file.fieldCount() < 2
                ? new byte[0]
                : requireNonNullElse(file.start().header(), "").getBytes(UTF_8);
        this.emptyFields = IntStream.range(0, file.fieldCount())
                .filter(i -> file.mapping().get(i) == SourceFile.EMPTY)
                .toArray();
        FieldEncoder encoder = new FieldEncoder(dialect);
        this.fields = IntStream.range(0, file.fieldCount())
                .filter(i -> file.mapping().get(i) >= 0)
                .mapToObj(i -> {
                    Column column = targets.get(file.mapping().get(i));
                    String marker = dialect.nullMarker(
                            file.typed() ? file.fields().get(i).kind() : column.kind());
                    return new Field(
                            i,
                            file.mapping().get(i),
                            column,
                            parser(file.typed() ? file.fields().get(i).type() : Type.STRING, column.type(), options),
                            encoder.encodeNull(marker),
                            marker.getBytes(UTF_8),
                            column.kind() == Kind.STRING);
                })
                .toArray(Field[]::new);
    }

    private Parser parser(Type written, Type type, ReadOptions options) {
        Parser parser = Parser.of(written, type, options.conventions(file.layout()));
        if (exact
                || options.decimalComma()
                || !dialect.fieldSeparator().equals(";")
                || type.scale() >= 3
                || !(type.integer() || type.kind() == Kind.DECIMAL)) {
            return parser;
        }
        // Where files have semicolons, a point often separates thousands.
        return (in, from, to, out, row) -> {
            if (to - from >= 5
                    && to - from <= 8
                    && in[to - 4] == '.'
                    && new String(in, from, to - from, US_ASCII).matches("-?[1-9]\\d{0,2}\\.\\d{3}")) {
                throw new BadValue(
                        "may have a thousands separator; pass --decimal-comma if it does, or drop its last zero");
            }
            parser.parse(in, from, to, out, row);
        };
    }

    Chunk parse(Bytes block, int capacity) {
        byte[] in = block.array;
        int length = block.length;
        Spans spans = new Spans(block, delimiters.record());
        Batch batch = new Batch(columns, capacity, block);
        Chunk chunk = new Chunk(file, batch, capacity, spans);
        int line = 0;
        int skipped = 0;
        for (int at = 0; at < length && chunk.fatal() == null; at = tokenizer.end) {
            Tokenizer.Outcome outcome = tokenizer.scan(in, at, length, true);
            if (outcome == Tokenizer.Outcome.UNCLOSED_QUOTE) {
                chunk.begin(line);
                chunk.fail(
                        "a quote opens here and is never closed. Close it, or double the quotes that are part of a value.");
                break;
            }
            if (isBlank(in, at, length)) {
                skipped += tokenizer.ends[0] == at && tokenizer.end == length && !delimiters.endsInLineFeed() ? 0 : 1;
            } else {
                spans.add(chunk.begin(line), at, tokenizer.end);
                parseRecord(in, outcome, chunk);
            }
            line += delimiters.endsInLineFeed() && (delimiters.quote().length > 0 || delimiters.escape().length > 0)
                    ? Chunker.count(in, at, tokenizer.end, (byte) '\n')
                    : 1;
        }
        chunk.end(line, skipped);
        return chunk;
    }

    /** A blank line, the header again, or the row of bare separators that a spreadsheet saves for an empty one. */
    private boolean isBlank(byte[] in, int at, int length) {
        if (file.fieldCount() == 1) {
            return !delimiters.endsInLineFeed()
                    && tokenizer.end == length
                    && tokenizer.ends[0] == at
                    && tokenizer.count == 1
                    && !Bytes.startsWith(in, at, length, delimiters.record());
        }
        if (tokenizer.count == 1) {
            for (int i = at; i < tokenizer.ends[0]; i++) {
                if (in[i] < 0 || in[i] > ' ') {
                    return false;
                }
            }
            return true;
        }
        return (hasRequiredColumn && hasNoValues())
                || (Bytes.startsWith(in, at, length, header)
                        && tokenizer.count == file.fieldCount()
                        && tokenizer.ends[tokenizer.count - 1] == at + header.length);
    }

    private boolean hasNoValues() {
        if (file.certainty() != SourceFile.Certainty.CSV || tokenizer.count > tokenizer.starts.length) {
            return false;
        }
        for (int i = 0; i < tokenizer.count; i++) {
            if (tokenizer.ends[i] > tokenizer.starts[i]) {
                return false;
            }
        }
        return true;
    }

    private void parseRecord(byte[] in, Tokenizer.Outcome outcome, Chunk chunk) {
        Batch batch = chunk.batch();
        Field current = null;
        try {
            if (guessedUnquoted) {
                refuseQuotes(in);
            }
            String malformed = malformed(in, outcome);
            if (malformed != null) {
                chunk.reject(malformed);
                return;
            }
            for (Field field : fields) {
                current = field;
                parseField(in, field, batch.vectors[field.target()], batch.rows);
            }
            chunk.accept();
        } catch (BadValue e) {
            int index = requireNonNull(current).index();
            boolean encoding = e.reason().endsWith("UTF-8") && defaultEncoding;
            String reason = Misfits.inRecord(
                    e, current.column().name(), BadValue.show(in, tokenizer.starts[index], tokenizer.ends[index]));
            chunk.reject(
                    encoding
                            ? reason.replaceFirst(
                                    "\\.$", "; name the file's encoding with --encoding, such as windows-1252.")
                            : reason);
        } catch (Ambiguous e) {
            chunk.fail(requireNonNull(e.getMessage()));
        }
    }

    private @Nullable String malformed(byte[] in, Tokenizer.Outcome outcome) {
        if (outcome == Tokenizer.Outcome.TEXT_AFTER_QUOTE) {
            return "a field goes on after its closing quote. Double the quotes inside it, or name the file's escape character with --input-escaped-by.";
        }
        int expected = file.fieldCount() - emptyFields.length;
        boolean fits = tokenizer.count == file.fieldCount();
        for (int index : emptyFields) {
            fits &= tokenizer.ends[index] == tokenizer.starts[index];
        }
        if (!fits) {
            int last = Math.min(tokenizer.count, tokenizer.starts.length) - 1;
            return "the record has " + tokenizer.count + (tokenizer.count == 1 ? " field" : " fields") + ", but "
                    + expected + " are expected."
                    + Separators.hint(
                            new String(
                                    in,
                                    tokenizer.starts[0],
                                    Math.min(1 << 16, tokenizer.ends[last] - tokenizer.starts[0]),
                                    UTF_8),
                            dialect,
                            expected);
        }
        if (guessedNulls && file.fieldCount() > 1 && hasNoValues()) {
            throw new Ambiguous(
                    "the record has no values, so it may be a spreadsheet's empty row. Remove it, or pass --input-null-string '' to load it as NULLs.");
        }
        return null;
    }

    /** Fails on a quoted field in a file that is read with no quoting, where Sqoop would load the quotes as part of the value. */
    private void refuseQuotes(byte[] in) {
        int known = Math.min(tokenizer.count, tokenizer.starts.length);
        for (int first = 0; first < known; first++) {
            int from = tokenizer.starts[first];
            for (int last = first; last < known && from < tokenizer.ends[first] && in[from] == '"'; last++) {
                int to = tokenizer.ends[last];
                if ((to - from >= 2 && in[to - 1] == '"')
                        || (last == known - 1 && tokenizer.count != file.fieldCount())) {
                    throw new Ambiguous(
                            BadValue.show(in, from + 1, in[to - 1] == '"' && to - from >= 2 ? to - 1 : to)
                                    + " is in quotes. Pass --input-optionally-enclosed-by '\"' to remove them, or --sqoop-text to load them as part of the value.");
                }
            }
        }
    }

    private void parseField(byte[] in, Field field, Vector out, int row) {
        int from = tokenizer.starts[field.index()];
        int to = tokenizer.ends[field.index()];
        int flags = tokenizer.flags[field.index()];
        if (Bytes.equal(in, from, to, field.encodedNull())
                || (!exact && (Bytes.equal(in, from, to, field.marker()) || (from == to && !field.text())))) {
            out.setNull(row);
            return;
        }
        if (guessedNulls && field.text() && flags == 0 && (to - from == 2 || to - from == 4)) {
            refuseNullWords(in, from, to, field);
        }
        byte[] value = in;
        if ((flags & Tokenizer.ESCAPED) != 0) {
            from = out.heap.length;
            tokenizer.unescape(in, field.index(), out.heap);
            value = out.heap.array;
            to = out.heap.length;
        } else if (flags == Tokenizer.QUOTED) {
            from += delimiters.quote().length;
            to -= delimiters.quote().length;
        }
        try {
            field.parser().parse(value, from, to, out, row);
        } catch (BadValue e) {
            if (keepMisfits && !field.text()) {
                out.setVerbatim(row, value, from, to);
            } else if (!exact
                    && !field.text()
                    && (Bytes.equal(value, from, to, field.marker())
                            || NULL_WORD
                                    .matcher(new String(value, from, Math.min(to - from, 100), UTF_8))
                                    .matches())) {
                out.setNull(row); // in such a column it can mean nothing else
            } else {
                throw e;
            }
        }
    }

    private static void refuseNullWords(byte[] in, int from, int to, Field field) {
        for (byte[] word : NULL_WORDS) {
            if (Bytes.equal(in, from, to, word)) {
                String text = new String(word, US_ASCII);
                throw new Ambiguous(
                        "column " + field.column().name() + " holds a bare " + text + ". Pass --input-null-string '"
                                + text + "' if that means NULL, or --input-null-string '' if it is text.");
            }
        }
    }

    /** Where each record stands in its chunk. */
    static final class Spans implements Chunk.Texts {
        private final Bytes block;
        private final byte[] separator;
        private int[] bounds = new int[64];

        Spans(Bytes block, byte[] separator) {
            this.block = block;
            this.separator = separator;
        }

        void add(int record, int from, int to) {
            if (2 * record == bounds.length) {
                bounds = Arrays.copyOf(bounds, 8 * record);
            }
            bounds[2 * record] = from;
            bounds[2 * record + 1] = to;
        }

        @Override
        public byte[] text(int record) {
            int from = bounds[2 * record];
            int to = bounds[2 * record + 1];
            Bytes text = new Bytes(to - from);
            text.add(block.array, from, to);
            if (!Bytes.startsWith(block.array, Math.max(from, to - separator.length), to, separator)) {
                text.add(separator);
            }
            return text.copy();
        }
    }
}
