package xfer.files.write;

import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.TreeMap;
import xfer.api.data.Batch;
import xfer.api.data.BatchConsumer;
import xfer.api.data.Column;
import xfer.api.data.Kind;
import xfer.api.data.Vector;
import xfer.api.file.KeyRange;

/** Notes the range of each integer column of a key, so that a merge can pass a file over without reading it. */
final class KeyRanges implements BatchConsumer {
    private final List<Column> columns;
    private final Map<Integer, LongSummaryStatistics> seen = new TreeMap<>();

    KeyRanges(List<Column> columns, List<String> key) {
        this.columns = columns;
        for (int i = 0; i < columns.size(); i++) {
            Column column = columns.get(i);
            if (key.contains(column.name()) && (column.kind() == Kind.INT || column.kind() == Kind.LONG)) {
                seen.put(i, new LongSummaryStatistics());
            }
        }
    }

    @Override
    public void accept(Batch batch) {
        seen.entrySet().removeIf(column -> !include(batch.vectors[column.getKey()], batch.rows, column.getValue()));
    }

    /** Returns false if a cell is no number, since the column then has no range. */
    private static boolean include(Vector vector, int rows, LongSummaryStatistics range) {
        int states = Vector.VALUE;
        for (int row = 0; row < rows; row++) {
            states |= vector.states[row];
            range.accept(vector.values[row]);
        }
        return states == Vector.VALUE;
    }

    List<KeyRange> ranges() {
        return seen.entrySet().stream()
                .filter(column -> column.getValue().getCount() > 0)
                .map(column -> new KeyRange(
                        columns.get(column.getKey()).name(),
                        column.getValue().getMin(),
                        column.getValue().getMax()))
                .toList();
    }
}
