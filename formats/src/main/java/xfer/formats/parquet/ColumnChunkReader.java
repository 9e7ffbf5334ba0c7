package xfer.formats.parquet;

import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.apache.parquet.column.values.ValuesReader;
import org.jspecify.annotations.Nullable;
import xfer.api.data.Vector;

/** Reads the entries of one column chunk: a plain column's many rows at a time, and those of a nested column's leaf one by one. */
final class ColumnChunkReader {
    /** A dictionary's entry of this size is copied into a batch only once. */
    private static final int LONG_ENTRY = 256;

    /** How many entries of a leaf have their levels decoded at a time. */
    private static final int STRIDE = 256;

    private final Pages pages;
    private final StoredColumn.ValueReader value;
    private final boolean inline;
    private final int defined;
    private final Map<Integer, Long> copied = new HashMap<>();
    private Pages.@Nullable Page page;
    private int leftInPage;

    /** The entries that are decoded but for their values. */
    private int[] repetitions = new int[0];

    private int[] definitions = new int[0];
    private int[] ids = new int[0];
    private @Nullable ValuesReader values;
    private int decoded;
    private int at;
    private int nextId;

    ColumnChunkReader(Pages pages, Field.Leaf leaf) {
        this.pages = pages;
        this.value = leaf.stored().reader();
        this.inline = leaf.stored().column().type().inline();
        this.defined = leaf.defined();
    }

    void read(Vector out, int rows) throws IOException {
        copied.clear();
        for (int first = 0; first < rows; first += decoded) {
            decode(rows - first);
            ValuesReader plain = values;
            Vector dictionary = pages.dictionary();
            for (int i = 0, next = 0; i < decoded; i++) {
                int row = first + i;
                if (definitions[i] != defined) {
                    out.setNull(row);
                } else if (plain != null) {
                    value.read(plain, out, row);
                    pages.requireRoom(out.heap);
                } else {
                    lookUp(dictionary, ids[next++], out, row);
                }
            }
            at = decoded;
        }
    }

    /** The next entry's repetition level. The end of the chunk is as the start of a row. */
    int repetition() throws IOException {
        if (ended()) {
            return 0;
        }
        int entry = next();
        return repetitions[entry];
    }

    int definition() throws IOException {
        int entry = next();
        return definitions[entry];
    }

    /** Passes an entry that must have these levels. */
    void skip(int repetition, int definition) throws IOException {
        int entry = next();
        if (repetitions[entry] != repetition || definitions[entry] != definition) {
            throw pages.damaged();
        }
        at++;
    }

    /** Moves the next entry's value into row 0 of a cell whose heap is empty. */
    void take(int repetition, Vector cell) throws IOException {
        skip(repetition, defined);
        if (values != null) {
            value.read(values, cell, 0);
        } else {
            copied.clear();
            lookUp(pages.dictionary(), ids[nextId++], cell, 0);
        }
    }

    /** Fails if there is more to the chunk than its row group's rows, which have all been read. */
    void requireEnd() throws IOException {
        if (!ended()) {
            throw pages.damaged();
        }
    }

    private boolean ended() {
        return at == decoded && leftInPage == 0 && !pages.hasNext();
    }

    private int next() throws IOException {
        if (at == decoded) {
            decode(STRIDE);
        }
        return at;
    }

    private void decode(int most) throws IOException {
        while (page == null || leftInPage == 0) {
            page = pages.next();
            leftInPage = page.entries();
        }
        if (definitions.length < most) {
            repetitions = new int[most];
            definitions = new int[most];
            ids = new int[most];
        }
        decoded = Math.min(most, leftInPage);
        leftInPage -= decoded;
        at = 0;
        nextId = 0;
        values = page.values();
        page.repetitions().read(repetitions, decoded);
        page.definitions().read(definitions, decoded);
        if (values == null) {
            int present = 0;
            for (int i = 0; i < decoded; i++) {
                present += definitions[i] == defined ? 1 : 0;
            }
            page.ids().read(ids, present);
        }
    }

    private void lookUp(Vector dictionary, int id, Vector out, int row) {
        if (inline && dictionary.states[id] == Vector.VALUE) {
            out.set(row, dictionary.values[id]);
            return;
        }
        boolean isLong = dictionary.to(id) - dictionary.from(id) >= LONG_ENTRY;
        Long slice = isLong ? copied.get(id) : null;
        if (slice != null) {
            out.set(row, slice);
        } else {
            out.setBytes(row, dictionary.heap.array, dictionary.from(id), dictionary.to(id));
            if (isLong) {
                copied.put(id, out.values[row]);
            }
        }
        out.states[row] = dictionary.states[id];
    }
}
