package xfer.formats.parquet;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.RowGroup;
import org.jspecify.annotations.Nullable;
import xfer.api.XferException;
import xfer.api.data.Batch;
import xfer.api.data.Bytes;
import xfer.api.data.Vector;
import xfer.api.file.Storage;
import xfer.formats.cells.Elements;
import xfer.formats.cells.NestedText;
import xfer.formats.cells.SparkCalendar;
import xfer.values.text.Failures;

/** Decodes the selected fields of a Parquet file a batch at a time. The chunks of the others are never touched. */
final class RowGroups {
    /** The pages that are held at one time may take as much as so many of the largest records. */
    static final int RECORDS_IN_PAGES = 16;

    private static final int BATCH_BYTES = 256 << 10;

    private record Plain(int field, StoredColumn stored, ColumnChunkReader reader) {}

    private record Nested(int field, String name, NestedText.Value<Integer> value) {}

    private final Storage.Input input;
    private final IntPredicate selected;
    private final Field.Struct row;

    private final Map<String, String> notes;
    private final SparkCalendar calendar;
    private final NestedText text;
    private final int maxPages;
    private final Iterator<RowGroup> groups;
    private final IdentityHashMap<Field.Leaf, ColumnChunkReader> readers = new IdentityHashMap<>();
    private final List<Plain> plain = new ArrayList<>();
    private final List<Nested> nested = new ArrayList<>();
    private long rowsLeft;
    /** Starts small and doubles, as the rows' size is not known until some are read. */
    private int batchRows = 1;

    /** The notes say in which calendar the file is. The limits are on a nested record, and on the pages that are held at one time. */
    RowGroups(
            Storage.Input input,
            List<RowGroup> groups,
            Field.Struct row,
            IntPredicate selected,
            Map<String, String> notes,
            int maxRecord,
            int maxPages) {
        this.input = input;
        this.selected = selected;
        this.row = row;
        this.notes = notes;
        this.calendar = new SparkCalendar(notes);
        this.text = new NestedText(maxRecord);
        this.maxPages = maxPages;
        this.groups = groups.iterator();
    }

    /** A new batch, with a vector for each field. Null at the end of the file. */
    @Nullable
    Batch next() throws IOException {
        try {
            while (rowsLeft == 0) {
                for (ColumnChunkReader reader : readers.values()) {
                    reader.requireEnd();
                }
                if (!groups.hasNext()) {
                    return null;
                }
                open(groups.next());
            }
            return read((int) Math.min(rowsLeft, batchRows));
        } catch (XferException e) {
            throw e;
        } catch (RuntimeException e) {
            throw new IOException("it is damaged: " + Failures.reason(e), e);
        }
    }

    private void open(RowGroup group) throws IOException {
        readers.clear();
        plain.clear();
        nested.clear();
        rowsLeft = group.getNum_rows();
        Pages.Budget budget = new Pages.Budget(maxPages);
        Assembly assembly = new Assembly(readers, new Elements(notes), text);
        for (int i = 0; i < row.fields().size() && rowsLeft > 0; i++) {
            Field field = row.fields().get(i);
            String name = row.names().get(i);
            if (!selected.test(i)) {
                continue;
            }
            if (field instanceof Field.TooDeep) {
                throw NestedText.tooDeep(name);
            }
            for (Field.Leaf leaf : field.leaves()) {
                ColumnChunk chunk = group.getColumns().get(leaf.chunk());
                if (chunk.isSetCrypto_metadata() || chunk.isSetFile_path()) {
                    throw new IOException("column " + name
                            + " is encrypted, or is kept in another file. Leave it out with --columns");
                }
                readers.put(
                        leaf,
                        new ColumnChunkReader(
                                new Pages(input, chunk.getMeta_data(), leaf, budget, group.getColumnsSize()), leaf));
            }
            if (field instanceof Field.Leaf leaf) {
                plain.add(new Plain(i, leaf.stored(), requireNonNull(readers.get(leaf))));
            } else {
                nested.add(new Nested(i, name, assembly.of(field)));
            }
        }
    }

    private Batch read(int most) throws IOException {
        int width = row.fields().size();
        Batch batch = new Batch(width, most, new Bytes(Math.min(BATCH_BYTES / 2, 64 * most)));
        int rows = nested.isEmpty() ? most : readNested(batch, most);
        for (Plain column : plain) {
            Vector cells = batch.vectors[column.field()];
            column.reader().read(cells, rows);
            if (column.stored().legacy(calendar)) {
                calendar.restore(column.stored().column().kind(), cells, rows);
            }
        }
        batch.rows = rows;
        rowsLeft -= rows;
        batchRows = (int) Math.max(
                1,
                Math.min(
                        Math.min(2L * batchRows, Batch.capacity(width)),
                        (long) rows * BATCH_BYTES / Math.max(1, batch.heap.length)));
        return batch;
    }

    /** Reads a row at a time, since a few bytes may stand for a very long list. Returns how many rows the batch had room for. */
    private int readNested(Batch batch, int most) throws IOException {
        int rows = 0;
        for (; rows < most && batch.heap.length < BATCH_BYTES; rows++) {
            text.startRecord(batch.heap);
            for (int i = 0; i < nested.size(); i++) {
                Nested column = nested.get(i);
                text.cell(column.name(), column.value(), 0, batch.vectors[column.field()], rows);
            }
        }
        return rows;
    }
}
