package xfer.formats.parquet;

import java.util.Arrays;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.schema.Type.Repetition;
import xfer.api.data.BadValue;
import xfer.api.data.Bytes;
import xfer.api.data.Type;
import xfer.api.data.Vector;
import xfer.values.ListElements;
import xfer.values.Misfits;

/** The levels of a page of lists. There is a pair of them for each element, and for each list that is NULL or empty. */
final class ListLevels {
    /** The definition levels. A list or an element that is required has none for NULL. */
    private final int emptyList;

    private final int value;

    private final String column;
    private final ListElements elements;
    private int[] repetitions = new int[0];
    private int[] definitions = new int[0];
    private int size;

    ListLevels(String column, Type element, ColumnDescriptor descriptor) {
        this.value = descriptor.getMaxDefinitionLevel();
        this.emptyList = value - (descriptor.getPrimitiveType().isRepetition(Repetition.OPTIONAL) ? 2 : 1);
        this.column = column;
        this.elements = new ListElements(element);
    }

    int size() {
        return size;
    }

    /** Those of the lists that were added last. */
    Vector elements() {
        return elements.cells();
    }

    /** Returns the number of the lists' elements. */
    int add(Vector lists, int rows) {
        elements.clear();
        int total = 0;
        for (int row = 0; row < rows; row++) {
            boolean absent = lists.states[row] == Vector.NULL;
            int count = absent ? 0 : read(lists, row);
            if (size + count >= definitions.length) {
                repetitions = Arrays.copyOf(repetitions, 2 * (size + count + 1));
                definitions = Arrays.copyOf(definitions, repetitions.length);
            }
            byte[] states = elements.cells().states;
            for (int i = 0; i < count; i++) {
                repetitions[size + i] = 1;
                definitions[size + i] = states[total + i] == Vector.NULL ? nullElement() : value;
            }
            repetitions[size] = 0;
            if (count == 0) {
                definitions[size++] = absent ? nullList() : emptyList;
            }
            size += count;
            total += count;
        }
        return total;
    }

    private int nullElement() {
        if (value == emptyList + 1) {
            throw Misfits.nullInRequired("A list in column " + column);
        }
        return value - 1;
    }

    private int nullList() {
        if (emptyList == 0) {
            throw Misfits.nullInRequired("Column " + column);
        }
        return 0;
    }

    private int read(Vector lists, int row) {
        try {
            return elements.add(lists, row);
        } catch (BadValue e) {
            throw Misfits.inColumn(column, BadValue.show(lists.text(row)), e.reason());
        }
    }

    /** Appends the page's levels, and starts the next page. */
    void drain(Bytes out) {
        append(repetitions, 1, out);
        append(definitions, value > 1 ? 2 : 1, out);
        size = 0;
    }

    private void append(int[] levels, int bitWidth, Bytes out) {
        out.reserve(Integer.BYTES);
        out.length += Integer.BYTES;
        int start = out.length;
        Runs.encode(levels, size, bitWidth, out);
        PlainValues.INT.set(out.array, start - Integer.BYTES, out.length - start);
    }
}
