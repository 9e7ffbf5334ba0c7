package xfer.formats.parquet;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.zip.CRC32;
import org.apache.parquet.bytes.ByteBufferInputStream;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.ValuesType;
import org.apache.parquet.column.values.ValuesReader;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.Util;
import org.jspecify.annotations.Nullable;
import xfer.api.data.Bytes;
import xfer.api.data.Type;
import xfer.api.data.Vector;
import xfer.api.file.Storage;
import xfer.values.text.Failures;

/** Decodes one column chunk a page at a time. Parquet's own file reader would hold a whole row group in memory. */
final class ColumnChunkReader {
    /** A dictionary's entry of this size is copied into a batch only once. */
    private static final int LONG_ENTRY = 256;

    private static final int MAX_PAGE_VALUES = 1 << 27;

    /** Moves the next value of a page into a cell. */
    @FunctionalInterface
    interface ValueReader {
        void read(ValuesReader in, Vector out, int row);
    }

    /** What the pages that a row group's readers hold at one time may take between them. */
    static final class Budget {
        private final int limit;
        private long used;

        Budget(int limit) {
            this.limit = limit;
        }

        private void take(long bytes) throws IOException {
            used += bytes;
            if (used > limit) {
                throw Failures.tooLarge("its pages", limit);
            }
        }
    }

    private final InputStream in;
    private final Budget budget;
    private final Map<Integer, Long> copied = new HashMap<>();
    private long pageBytes;
    private final ColumnMetaData chunk;
    private final ColumnDescriptor column;
    private final ValueReader value;
    private final boolean inline;
    private Vector dictionary = new Vector(0, new Bytes(0));
    /** Null if the page has ids. */
    private @Nullable ValuesReader values;

    private Runs.Decoder levels = Runs.Decoder.EMPTY;
    private Runs.Decoder ids = Runs.Decoder.EMPTY;
    private int[] defined = new int[0];
    private int[] found = new int[0];
    private int left;

    ColumnChunkReader(
            Storage.Input input,
            ColumnMetaData chunk,
            ColumnDescriptor column,
            ValueReader value,
            Type type,
            Budget budget) {
        this.budget = budget;
        boolean hasDictionary = chunk.isSetDictionary_page_offset() && chunk.getDictionary_page_offset() > 0;
        this.in = new BufferedInputStream(input.from(
                hasDictionary
                        ? Math.min(chunk.getDictionary_page_offset(), chunk.getData_page_offset())
                        : chunk.getData_page_offset()));
        this.chunk = chunk;
        this.column = column;
        this.value = value;
        this.inline = type.inline();
    }

    void read(Vector out, int rows) throws IOException {
        copied.clear();
        if (defined.length < rows) {
            defined = new int[rows];
            found = new int[rows];
        }
        for (int row = 0; row < rows; ) {
            while (left == 0) {
                nextPage();
            }
            int count = Math.min(left, rows - row);
            read(out, row, count);
            row += count;
            left -= count;
        }
    }

    private void read(Vector out, int first, int count) {
        if (column.getMaxDefinitionLevel() == 0) {
            Arrays.fill(defined, 0, count, 1);
        } else {
            levels.read(defined, count);
        }
        ValuesReader plain = values;
        if (plain == null) {
            int present = 0;
            for (int i = 0; i < count; i++) {
                present += defined[i];
            }
            ids.read(found, present);
        }
        for (int i = 0, next = 0; i < count; i++) {
            int row = first + i;
            if (defined[i] == 0) {
                out.setNull(row);
            } else if (plain != null) {
                value.read(plain, out, row);
            } else {
                int id = found[next++];
                if (inline && dictionary.states[id] == Vector.VALUE) {
                    out.set(row, dictionary.values[id]);
                } else {
                    copy(id, out, row);
                    out.states[row] = dictionary.states[id];
                }
            }
        }
    }

    private void copy(int id, Vector out, int row) {
        boolean isLong = dictionary.to(id) - dictionary.from(id) >= LONG_ENTRY;
        Long slice = isLong ? copied.get(id) : null;
        if (slice != null) {
            out.set(row, slice);
            return;
        }
        out.setBytes(row, dictionary.heap.array, dictionary.from(id), dictionary.to(id));
        if (isLong) {
            copied.put(id, out.values[row]);
        }
    }

    private void nextPage() throws IOException {
        PageHeader header = Util.readPageHeader(in);
        long unpacked = Math.max(0, Math.max(header.getUncompressed_page_size(), header.getCompressed_page_size()));
        budget.take(unpacked - pageBytes);
        pageBytes = unpacked;
        byte[] body = body(header);
        if (header.isSetDictionary_page_header()) {
            int size = counted(header.getDictionary_page_header().getNum_values());
            budget.take(9L * size + (inline ? 0 : unpacked));
            ValuesReader entries = reader(Encoding.PLAIN, size, unpack(header, body, 0, true), 0);
            dictionary = new Vector(size, new Bytes(64));
            for (int id = 0; id < size; id++) {
                value.read(entries, dictionary, id);
            }
        } else if (header.isSetData_page_header()) {
            byte[] page = unpack(header, body, 0, true);
            boolean optional = column.getMaxDefinitionLevel() > 0;
            if (optional
                    && header.getData_page_header().getDefinition_level_encoding()
                            != org.apache.parquet.format.Encoding.RLE) {
                throw new IOException("it marks NULLs in a way that Parquet has retired. Write it again");
            }
            levels = new Runs.Decoder(page, Integer.BYTES, 1);
            start(
                    header.getData_page_header().getEncoding(),
                    header.getData_page_header().getNum_values(),
                    page,
                    optional ? Integer.BYTES + (int) PlainValues.INT.get(page, 0) : 0);
        } else if (header.isSetData_page_header_v2()) {
            DataPageHeaderV2 page = header.getData_page_header_v2();
            levels = new Runs.Decoder(body, page.getRepetition_levels_byte_length(), 1);
            start(
                    page.getEncoding(),
                    page.getNum_values(),
                    unpack(
                            header,
                            body,
                            page.getRepetition_levels_byte_length() + page.getDefinition_levels_byte_length(),
                            page.isIs_compressed()),
                    0);
        }
    }

    private void start(org.apache.parquet.format.Encoding stored, int count, byte[] page, int at) throws IOException {
        Encoding encoding = Encoding.valueOf(stored.name());
        left = counted(count);
        boolean onlyNulls = at == page.length;
        values = encoding.usesDictionary() || onlyNulls ? null : reader(encoding, count, page, at);
        ids = values != null || onlyNulls ? Runs.Decoder.EMPTY : new Runs.Decoder(page, at + 1, page[at]);
    }

    private static int counted(int values) throws IOException {
        if (values < 0 || values > MAX_PAGE_VALUES) {
            throw new IOException("a page is damaged");
        }
        return values;
    }

    private ValuesReader reader(Encoding encoding, int count, byte[] page, int at) throws IOException {
        ValuesReader reader = encoding.getValuesReader(column, ValuesType.VALUES);
        reader.initFromPage(count, ByteBufferInputStream.wrap(ByteBuffer.wrap(page, at, page.length - at)));
        return reader;
    }

    private byte[] body(PageHeader header) throws IOException {
        int size = header.getCompressed_page_size();
        if (size < 0 || size > chunk.getTotal_compressed_size()) {
            throw new IOException("a page is damaged");
        }
        byte[] body = new byte[size];
        new DataInputStream(in).readFully(body);
        if (header.isSetCrc()) {
            CRC32 crc = new CRC32();
            crc.update(body);
            if ((int) crc.getValue() != header.getCrc()) {
                throw new IOException("a page fails its checksum");
            }
        }
        return body;
    }

    private byte[] unpack(PageHeader header, byte[] body, int from, boolean compressed) throws IOException {
        int size = header.getUncompressed_page_size() - from;
        return compressed && size > 0
                ? PageCodec.decompress(chunk.getCodec(), body, from, size)
                : Arrays.copyOfRange(body, from, body.length);
    }
}
