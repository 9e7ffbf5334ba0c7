package xfer.formats.parquet;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.Arrays;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.PageWriter;
import org.apache.parquet.column.statistics.SizeStatistics;
import org.apache.parquet.column.statistics.geospatial.GeospatialStatistics;
import org.apache.parquet.schema.PrimitiveType;
import org.jspecify.annotations.Nullable;
import xfer.api.XferException;
import xfer.api.data.BadValue;
import xfer.api.data.Bytes;
import xfer.api.data.Column;
import xfer.api.data.Kind;
import xfer.api.data.Type;
import xfer.api.data.Vector;
import xfer.values.Misfits;
import xfer.values.Uuids;

/** Turns one column's vectors into pages: with a dictionary for as long as that pays, then plain. */
final class ColumnEncoder {
    private static final int MAX_PAGE_ROWS = 20_000;

    /** For a list, it has the type of the elements. */
    private final Column column;

    private final ColumnDescriptor descriptor;
    private final @Nullable ListLevels lists;
    private final int pageBytes;
    private final int pageRows;
    private final boolean bits;
    private final PlainValues plain;
    private final PageRange range;
    private final Bytes levels = new Bytes(64);
    private final Bytes indexes = new Bytes(64);
    private final byte[] wide;
    private @Nullable PageWriter pages;
    private @Nullable Dictionary dictionary;
    private boolean dictionaryUsed;
    private long[] present = new long[0];
    /** Filled only from a page's first NULL on. */
    private int[] defined = new int[0];

    private int[] ids = new int[0];
    private int rows;
    private int count;

    ColumnEncoder(Column whole, ColumnDescriptor descriptor, int pageBytes) {
        Type element = whole.type().element();
        PrimitiveType type = descriptor.getPrimitiveType();
        this.column = element == null ? whole : whole.as(element);
        this.descriptor = descriptor;
        this.lists = element == null ? null : new ListLevels(whole.name(), element, descriptor);
        this.pageBytes = pageBytes;
        this.pageRows = Math.min(
                MAX_PAGE_ROWS, pageBytes / 3); // enough rows to show whether a dictionary pays, even in a wide table
        this.bits = column.kind() == Kind.BOOLEAN;
        this.wide = new byte[type.getTypeLength()];
        this.range = new PageRange(type);
        this.plain = new PlainValues(
                switch (type.getPrimitiveTypeName()) {
                    case INT32, FLOAT -> Integer.BYTES;
                    case INT64, DOUBLE -> Long.BYTES;
                    case FIXED_LEN_BYTE_ARRAY -> type.getTypeLength();
                    default -> PlainValues.VARIABLE;
                });
    }

    void startChunk(PageWriter writer) {
        pages = writer;
        dictionary = bits ? null : new Dictionary(plain.width);
        dictionaryUsed = false;
    }

    long buffered() {
        return requireNonNull(pages).getMemSize()
                + plain.bytes.length
                + 4L * count
                + (lists == null ? 0 : 8L * lists.size())
                + (dictionary == null ? 0 : dictionary.memory());
    }

    void add(Vector vector, int batchRows) throws IOException {
        int found = lists == null ? gather(vector, batchRows) : gatherElements(lists, vector, batchRows);
        if (count + found > ids.length && (bits || dictionary != null)) {
            ids = Arrays.copyOf(ids, Math.min(pageRows + Math.max(batchRows, found), 2 * (count + found)));
        }
        if (column.type().inline()) {
            addNumbers(found);
        } else {
            addSlices((lists == null ? vector : lists.elements()).heap.array, found);
        }
        rows += batchRows;
        count += found;
        if (lists == null && count < rows && descriptor.getMaxDefinitionLevel() == 0) {
            throw Misfits.nullInRequired("Column " + column.name());
        }
        boolean dictionaryFull = dictionary != null && dictionary.plain.bytes.length >= pageBytes;
        if (entries() >= pageRows || plain.bytes.length >= pageBytes || dictionaryFull) {
            endPage();
        }
        if (dictionaryFull) {
            endDictionary();
        }
    }

    /** The page's values and NULLs. */
    private int entries() {
        return lists == null ? rows : lists.size();
    }

    private int gatherElements(ListLevels levelled, Vector vector, int batchRows) {
        int total = levelled.add(vector, batchRows);
        Vector elements = levelled.elements();
        if (present.length < total) {
            present = new long[elements.values.length];
        }
        int found = 0;
        for (int i = 0; i < total; i++) {
            present[found] = elements.values[i];
            found += level(elements, i);
        }
        return found;
    }

    /** 1 for a value, and 0 for NULL. */
    private int level(Vector vector, int row) {
        if (vector.states[row] == Vector.VERBATIM) {
            throw misfit(vector.heap.array, vector.from(row), vector.to(row));
        }
        return 1 - vector.states[row];
    }

    private XferException misfit(byte[] in, int from, int to) {
        return Misfits.inColumn(
                column.name(), BadValue.show(in, from, to), "Parquet's " + column.type() + " cannot hold");
    }

    /** Copies the values that are not NULL to {@link #present}, and notes where the others were. */
    private int gather(Vector vector, int batchRows) {
        if (present.length < batchRows) {
            present = new long[batchRows];
        }
        byte[] states = vector.states;
        int any = 0;
        for (int row = 0; row < batchRows; row++) {
            any |= states[row];
        }
        if (any == Vector.VALUE && count == rows) {
            System.arraycopy(vector.values, 0, present, 0, batchRows);
            return batchRows;
        }
        if (defined.length < rows + batchRows) {
            defined = Arrays.copyOf(defined, Math.min(pageRows + batchRows, 2 * (rows + batchRows)));
        }
        if (count == rows) {
            Arrays.fill(defined, 0, rows, 1);
        }
        int found = 0;
        for (int row = 0; row < batchRows; row++) {
            int level = level(vector, row);
            defined[rows + row] = level;
            present[found] = vector.values[row];
            found += level;
        }
        return found;
    }

    private void addNumbers(int found) {
        long[] values = present;
        Dictionary known = dictionary;
        range.include(values, found);
        if (known != null) {
            for (int i = 0; i < found; i++) {
                ids[count + i] = known.id(values[i]);
            }
        } else if (bits) {
            for (int i = 0; i < found; i++) {
                ids[count + i] = (int) values[i];
            }
        } else {
            for (int i = 0; i < found; i++) {
                plain.add(values[i]);
            }
        }
    }

    private void addSlices(byte[] heap, int found) {
        for (int i = 0; i < found; i++) {
            int from = (int) (present[i] >>> 32);
            int to = from + (int) present[i];
            if (wide.length > 0) {
                widen(heap, from, to);
                addBytes(wide, 0, wide.length, count + i);
            } else {
                addBytes(heap, from, to, count + i);
            }
        }
    }

    private void widen(byte[] text, int from, int to) {
        if (column.kind() == Kind.DECIMAL) {
            WideDecimals.toBytes(text, from, to, wide);
            return;
        }
        try {
            Uuids.parse(text, from, to, wide, 0);
        } catch (BadValue e) {
            throw misfit(text, from, to);
        }
    }

    private void addBytes(byte[] in, int from, int to, int position) {
        range.include(in, from, to);
        if (dictionary != null) {
            ids[position] = dictionary.id(in, from, to);
        } else {
            plain.add(in, from, to);
        }
    }

    @SuppressWarnings("deprecation") // PLAIN_DICTIONARY is what version 1 pages use, and what every reader knows
    private void endPage() throws IOException {
        if (rows == 0) {
            return;
        }
        int entries = entries();
        encodeLevels();
        boolean indexed = dictionary != null && count > 0 && index(dictionary);
        if (bits) {
            Runs.pack(ids, 0, count, 1, plain.bytes);
        }
        Bytes values = indexed ? indexes : plain.bytes;
        requireNonNull(pages)
                .writePage(
                        BytesInput.concat(
                                BytesInput.from(levels.array, 0, levels.length),
                                BytesInput.from(values.array, 0, values.length)),
                        entries,
                        rows,
                        range.take(entries - count),
                        SizeStatistics.noopBuilder(
                                        descriptor.getPrimitiveType(),
                                        descriptor.getMaxRepetitionLevel(),
                                        descriptor.getMaxDefinitionLevel())
                                .build(),
                        GeospatialStatistics.noopBuilder().build(),
                        Encoding.RLE,
                        Encoding.RLE,
                        indexed ? Encoding.PLAIN_DICTIONARY : Encoding.PLAIN);
        plain.bytes.clear();
        rows = 0;
        count = 0;
    }

    private void encodeLevels() {
        levels.clear();
        if (lists != null) {
            lists.drain(levels);
        }
        if (lists != null || descriptor.getMaxDefinitionLevel() == 0) {
            return;
        }
        levels.length = Integer.BYTES;
        if (count == rows) {
            Runs.repeated(1, rows, 1, levels);
        } else {
            Runs.encode(defined, rows, 1, levels);
        }
        PlainValues.INT.set(levels.array, 0, levels.length - Integer.BYTES);
    }

    /** Encodes the page's ids. If a chunk's first page shows no gain in them, gives the dictionary up and fills the plain page. */
    private boolean index(Dictionary known) {
        int bitWidth = Math.max(1, Integer.SIZE - Integer.numberOfLeadingZeros(known.size() - 1));
        indexes.clear();
        indexes.add(bitWidth);
        Runs.encode(ids, count, bitWidth, indexes);
        if (!dictionaryUsed && !pays(known)) {
            for (int i = 0; i < count; i++) {
                known.copyEntry(ids[i], plain.bytes);
            }
            dictionary = null;
            return false;
        }
        dictionaryUsed = true;
        return true;
    }

    /**
     * Whether the dictionary is worth keeping. Each entry is stored only once, so this judges by how many were new in the
     * page's last quarter.
     */
    private boolean pays(Dictionary known) {
        long plainLength = 0;
        long lateEntries = 0;
        int entries = 0;
        for (int i = 0; i < count; i++) {
            int length = known.entryLength(ids[i]);
            plainLength += length;
            if (ids[i] == entries) {
                entries++;
                lateEntries += i >= count * 3 / 4 ? length : 0;
            }
        }
        return indexes.length + 4 * lateEntries < plainLength;
    }

    @SuppressWarnings("deprecation") // as above
    private void endDictionary() throws IOException {
        if (dictionary != null && dictionaryUsed) {
            Bytes page = dictionary.plain.bytes;
            requireNonNull(pages)
                    .writeDictionaryPage(new DictionaryPage(
                            BytesInput.from(page.array, 0, page.length), dictionary.size(), Encoding.PLAIN_DICTIONARY));
        }
        dictionary = null;
    }

    void endChunk() throws IOException {
        endPage();
        endDictionary();
        pages = null;
    }
}
