package xfer.formats.text;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import xfer.core.data.Batch;
import xfer.core.data.Bytes;
import xfer.core.data.Column;
import xfer.core.load.Piece;
import xfer.core.load.PieceReader;
import xfer.core.load.ReadOptions;
import xfer.core.load.SourceFile;

/** Cuts text into chunks that end where a record does, so that they can be parsed in parallel and none starts inside quotes. */
final class Chunker implements PieceReader {
    private static final int CHUNK = 128 << 10;

    private final InputStream in;
    private final SourceFile file;
    private final Marks marks;
    private final Tokenizer tokenizer;
    private final int maxRecord;
    private final int columns;
    private final Supplier<RecordParser> parsers;
    private byte[] carried = new byte[0];
    private boolean ended;

    Chunker(InputStream in, SourceFile file, List<Column> columns, ReadOptions options) {
        ThreadLocal<RecordParser> perThread = ThreadLocal.withInitial(() -> new RecordParser(file, columns, options));
        this.in = in;
        this.file = file;
        this.marks = Marks.of(requireNonNull(file.layout().dialect()));
        this.tokenizer = new Tokenizer(marks, 0, file.start().spaced());
        this.maxRecord = options.maxRecordBytes(file);
        this.columns = columns.size();
        this.parsers = perThread::get;
    }

    @Override
    public @Nullable Pending next() throws IOException {
        Bytes chunk = new Bytes(carried.length + CHUNK + CHUNK / 16);
        chunk.add(carried);
        int cut = 0;
        while (cut == 0 && !ended) {
            if (chunk.length > maxRecord) {
                ended = true;
                carried = new byte[0];
                Piece piece = new Piece(file, new Batch(0, 0, new Bytes(0)), 0, record -> new byte[0]);
                piece.begin(0);
                piece.fail("the record is longer than " + maxRecord
                        + " bytes. Look there for a quote that is never closed, or raise --max-record-size.");
                return new Pending(0, () -> piece);
            }
            int wanted = (int) Math.min(Math.max(CHUNK, chunk.length / 2), maxRecord + 1L - chunk.length);
            int read = in.readNBytes(chunk.reserve(wanted), chunk.length, wanted);
            chunk.length += read;
            ended = read < wanted;
            cut = ended ? chunk.length : lastRecordEnd(chunk.array, chunk.length);
        }
        if (cut == 0) {
            return null;
        }
        carried = Arrays.copyOfRange(chunk.array, cut, chunk.length);
        chunk.length = cut;
        // A good record has a separator after each field, which bounds the rows of a chunk that is all blank lines.
        int rows =
                Math.min(count(chunk.array, 0, cut, marks.record()[0]), cut / Math.max(1, file.fieldCount() - 1)) + 1;
        return new Pending(
                chunk.array.length + 9L * rows * columns, () -> parsers.get().parse(chunk, rows));
    }

    private int lastRecordEnd(byte[] text, int length) {
        if (marks.record().length == 1 && lacks(text, length, marks.quote()) && lacks(text, length, marks.escape())) {
            int end = length;
            while (end > 0 && text[end - 1] != marks.record()[0]) {
                end--;
            }
            return end;
        }
        int end = 0;
        while (tokenizer.scan(text, end, length, false) != Tokenizer.Outcome.INCOMPLETE) {
            end = tokenizer.end;
        }
        return end;
    }

    private static boolean lacks(byte[] text, int length, byte[] mark) {
        return mark.length == 0 || count(text, 0, length, mark[0]) == 0;
    }

    /** How often a byte occurs, eight bytes at a time. */
    static int count(byte[] text, int from, int to, byte wanted) {
        long pattern = Bytes.repeated(wanted);
        int count = 0;
        int at = from;
        for (; at + Long.BYTES <= to; at += Long.BYTES) {
            long equal = Bytes.equalBytes((long) Bytes.WORD.get(text, at), pattern);
            if (equal != 0) {
                count += Long.bitCount(equal);
            }
        }
        for (; at < to; at++) {
            count += text[at] == wanted ? 1 : 0;
        }
        return count;
    }

    @Override
    public void close() throws IOException {
        in.close();
    }
}
