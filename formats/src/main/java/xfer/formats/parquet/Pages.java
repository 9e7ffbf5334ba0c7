package xfer.formats.parquet;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.stream.LongStream;
import java.util.zip.CRC32;
import org.apache.commons.io.input.BoundedInputStream;
import org.apache.parquet.bytes.ByteBufferInputStream;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.ValuesType;
import org.apache.parquet.column.values.ValuesReader;
import org.apache.parquet.column.values.delta.DeltaBinaryPackingValuesReader;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Util;
import org.apache.parquet.schema.PrimitiveType;
import org.jspecify.annotations.Nullable;
import xfer.api.data.Bytes;
import xfer.api.data.Vector;
import xfer.api.file.Storage;
import xfer.values.text.Failures;

/** Unpacks one column chunk a page at a time. Parquet's own file reader would hold a whole row group in memory. */
final class Pages {
    private static final int MAX_PAGE_VALUES = 1 << 27;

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

    /** Small numbers that are read many at a time. */
    @FunctionalInterface
    interface Numbers {
        void read(int[] out, int count);
    }

    /**
     * A page of entries, each of which has two levels, and a value if it is fully defined.
     *
     * @param values null if the page has dictionary ids instead
     */
    record Page(
            int entries,
            Numbers repetitions,
            Numbers definitions,
            @Nullable ValuesReader values,
            Numbers ids) {}

    private final BoundedInputStream in;
    private final ColumnMetaData chunk;
    private final StoredColumn stored;
    private final ColumnDescriptor column;
    private final Budget budget;
    private Vector dictionary = new Vector(0, new Bytes(0));
    private long entriesLeft;
    private long pageBytes;

    /** No page starts here or later. Old releases of parquet-java left the dictionary's header out of a chunk's size. */
    private long end;

    Pages(Storage.Input input, ColumnMetaData chunk, Field.Leaf leaf, Budget budget, int columns) throws IOException {
        // An offset of zero means that there is no such page.
        long start = LongStream.of(chunk.getDictionary_page_offset(), chunk.getData_page_offset())
                .filter(offset -> offset > 0)
                .min()
                .orElse(0);
        this.in = BoundedInputStream.builder()
                .setInputStream(new BufferedInputStream(input.from(start, chunk.getTotal_compressed_size(), columns)))
                .get();
        this.end = chunk.getTotal_compressed_size();
        this.chunk = chunk;
        this.stored = leaf.stored();
        this.budget = budget;
        this.entriesLeft = chunk.getNum_values();
        SchemaElement element = stored.element();
        PrimitiveType type = new PrimitiveType(
                PrimitiveType.Repetition.OPTIONAL,
                PrimitiveType.PrimitiveTypeName.valueOf(element.getType().name().replaceFirst("^BYTE_ARRAY", "BINARY")),
                element.getType_length(),
                element.getName());
        this.column = new ColumnDescriptor(new String[] {element.getName()}, type, leaf.repeated(), leaf.defined());
    }

    IOException damaged() {
        return new IOException("it is damaged: the pages of " + String.join(".", chunk.getPath_in_schema())
                + " do not hold what the file says that they do");
    }

    Vector dictionary() {
        return dictionary;
    }

    boolean hasNext() {
        return entriesLeft > 0;
    }

    /** Fails if values that share their bytes in a page have grown past the limit. */
    void requireRoom(Bytes heap) throws IOException {
        if (heap.length > budget.limit) {
            throw Failures.tooLarge("its pages", budget.limit);
        }
    }

    Page next() throws IOException {
        while (hasNext() && in.getCount() < end) {
            long start = in.getCount();
            PageHeader header = header();
            end += header.isSetDictionary_page_header() ? in.getCount() - start : 0;
            budget.take(-pageBytes);
            pageBytes = 0;
            hold(Math.max(0, Math.max(header.getUncompressed_page_size(), header.getCompressed_page_size())));
            byte[] body = body(header);
            if (header.isSetDictionary_page_header()) {
                readDictionary(header, body);
            } else if (header.isSetData_page_header()) {
                return firstVersion(header, body);
            } else if (header.isSetData_page_header_v2()) {
                return secondVersion(header, body);
            }
        }
        throw damaged();
    }

    private PageHeader header() throws IOException {
        try {
            return Util.readPageHeader(in);
        } catch (IOException e) {
            // Thrift wraps a failure of the storage, which is no fault of the file.
            throw e.getCause() != null && e.getCause().getCause() instanceof IOException outage ? outage : damaged();
        }
    }

    private void hold(long bytes) throws IOException {
        pageBytes += bytes;
        budget.take(bytes);
    }

    private void readDictionary(PageHeader header, byte[] body) throws IOException {
        int size = counted(header.getDictionary_page_header().getNum_values());
        budget.take(9L * size + (stored.column().type().inline() ? 0 : pageBytes));
        dictionary = new Vector(size, new Bytes(64));
        ValuesReader entries = values(Encoding.PLAIN, size, ByteBuffer.wrap(unpack(header, body, 0, true)));
        for (int id = 0; id < size; id++) {
            stored.reader().read(entries, dictionary, id);
        }
    }

    private Page firstVersion(PageHeader header, byte[] body) throws IOException {
        DataPageHeader data = header.getData_page_header();
        int entries = counted(data.getNum_values());
        ByteBuffer page = ByteBuffer.wrap(unpack(header, body, 0, true)).order(ByteOrder.LITTLE_ENDIAN);
        Numbers repetitions = levels(data.getRepetition_level_encoding(), ValuesType.REPETITION_LEVEL, entries, page);
        Numbers definitions = levels(data.getDefinition_level_encoding(), ValuesType.DEFINITION_LEVEL, entries, page);
        return page(data.getEncoding(), entries, repetitions, definitions, page);
    }

    /** Its levels are never compressed, and their lengths are in the header. */
    private Page secondVersion(PageHeader header, byte[] body) throws IOException {
        DataPageHeaderV2 data = header.getData_page_header_v2();
        ByteBuffer levels = ByteBuffer.wrap(body);
        Numbers repetitions = runs(column.getMaxRepetitionLevel(), data.getRepetition_levels_byte_length(), levels);
        Numbers definitions = runs(column.getMaxDefinitionLevel(), data.getDefinition_levels_byte_length(), levels);
        ByteBuffer values = ByteBuffer.wrap(unpack(header, body, levels.position(), data.isIs_compressed()));
        return page(data.getEncoding(), counted(data.getNum_values()), repetitions, definitions, values);
    }

    private Numbers levels(org.apache.parquet.format.Encoding encoding, ValuesType kind, int entries, ByteBuffer page)
            throws IOException {
        int max = kind == ValuesType.REPETITION_LEVEL ? column.getMaxRepetitionLevel() : column.getMaxDefinitionLevel();
        if (max == 0 || encoding == org.apache.parquet.format.Encoding.RLE) {
            return runs(max, max == 0 ? 0 : page.getInt(), page);
        }
        ValuesReader retired = Encoding.valueOf(encoding.name()).getValuesReader(column, kind);
        ByteBufferInputStream rest = ByteBufferInputStream.wrap(page.slice());
        retired.initFromPage(entries, rest);
        page.position(page.position() + (int) rest.position());
        return (out, count) -> {
            for (int i = 0; i < count; i++) {
                out[i] = retired.readInteger();
            }
        };
    }

    private static Numbers runs(int max, int length, ByteBuffer page) {
        int from = page.position();
        page.position(from + length);
        return max == 0
                ? (out, count) -> Arrays.fill(out, 0, count, 0)
                : decoder(page.slice(from, length), BytesUtils.getWidthFromMaxInt(max));
    }

    private static Numbers decoder(ByteBuffer runs, int bitWidth) {
        int offset = runs.arrayOffset();
        return new Runs.Decoder(runs.array(), offset + runs.position(), offset + runs.limit(), bitWidth)::read;
    }

    private Page page(
            org.apache.parquet.format.Encoding named,
            int entries,
            Numbers repetitions,
            Numbers definitions,
            ByteBuffer rest)
            throws IOException {
        entriesLeft -= entries;
        Encoding encoding = Encoding.valueOf(named.name());
        if (rest.hasRemaining() && !encoding.usesDictionary()) {
            return new Page(
                    entries, repetitions, definitions, values(encoding, entries, rest), Runs.Decoder.EMPTY::read);
        }
        int width = rest.hasRemaining() ? rest.get() : 0;
        return new Page(entries, repetitions, definitions, null, decoder(rest, width));
    }

    private int counted(int values) throws IOException {
        if (values < 0 || values > MAX_PAGE_VALUES) {
            throw damaged();
        }
        return values;
    }

    private ValuesReader values(Encoding encoding, int count, ByteBuffer page) throws IOException {
        if (encoding.name().startsWith("DELTA")) {
            holdDeltas(page.slice());
        }
        if (encoding == Encoding.DELTA_BYTE_ARRAY) { // the lengths of the suffixes follow those of the prefixes
            ByteBufferInputStream prefixes = ByteBufferInputStream.wrap(page.slice());
            new DeltaBinaryPackingValuesReader().initFromPage(count, prefixes);
            holdDeltas(page.slice().position((int) prefixes.position()));
        }
        ValuesReader reader = encoding.getValuesReader(column, ValuesType.VALUES);
        reader.initFromPage(count, ByteBufferInputStream.wrap(page.slice()));
        return reader;
    }

    /** The library unpacks all deltas at once, into arrays as long as the three counts in their header say. */
    private void holdDeltas(ByteBuffer deltas) throws IOException {
        ByteBufferInputStream header = ByteBufferInputStream.wrap(deltas);
        for (int i = 0; i < 3; i++) {
            hold((long) Long.BYTES * counted(BytesUtils.readUnsignedVarInt(header)));
        }
    }

    private byte[] body(PageHeader header) throws IOException {
        int size = header.getCompressed_page_size();
        if (size < 0 || size > chunk.getTotal_compressed_size()) {
            throw damaged();
        }
        byte[] body = new byte[size];
        if (in.readNBytes(body, 0, size) < size) {
            throw damaged();
        }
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
        return compressed
                ? size > 0 ? PageCodec.decompress(chunk.getCodec(), body, from, size) : new byte[0]
                : Arrays.copyOfRange(body, from, body.length);
    }
}
