package xfer.warehouses.iceberg.revise;

import static java.util.stream.Collectors.toSet;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.types.Comparators;
import org.apache.iceberg.types.Types;
import xfer.api.data.RowSource;
import xfer.api.data.Type;
import xfer.api.data.Vector;
import xfer.formats.parquet.TableField;
import xfer.warehouses.iceberg.types.TableTypes;
import xfer.warehouses.iceberg.types.Values;

/** Tells from a table's metadata alone which of its files may hold some keys. */
final class KeyBounds {
    /** What a file's manifest says of one of the key's fields. */
    private record Range(int file, Object lower, Object upper) {}

    private KeyBounds() {}

    /** Returns the numbers of the files that may hold a key. A file is ruled out if, for some field, no key is within its bounds. The rows start with the key's fields. */
    static List<Integer> mayHold(List<FileScanTask> files, List<TableField> key, RowSource keys)
            throws IOException, SQLException {
        List<List<Range>> missed =
                key.stream().map(field -> ranges(files, field)).toList();
        keys.read(List.of(batch -> {
            for (int i = 0; i < key.size(); i++) {
                if (!missed.get(i).isEmpty()) {
                    strike(missed.get(i), key.get(i).type(), batch.vectors[i], batch.rows);
                }
            }
        }));
        Set<Integer> ruledOut =
                missed.stream().flatMap(List::stream).map(Range::file).collect(toSet());
        return IntStream.range(0, files.size())
                .filter(file -> !ruledOut.contains(file))
                .boxed()
                .toList();
    }

    /** Writers disagree on the order of UUIDs, and bounds leave NaN out, so neither kind is trusted. */
    private static List<Range> ranges(List<FileScanTask> files, TableField field) {
        List<Range> ranges = new ArrayList<>();
        org.apache.iceberg.types.Type type = TableTypes.iceberg(field.type());
        for (int i = 0;
                i < files.size() && !field.type().floating() && field.type().shape() == null;
                i++) {
            DataFile file = files.get(i).file();
            ByteBuffer lower =
                    file.lowerBounds() == null ? null : file.lowerBounds().get(field.id());
            ByteBuffer upper =
                    file.upperBounds() == null ? null : file.upperBounds().get(field.id());
            // A date that has become a timestamp still has the bounds of a date.
            if (lower != null
                    && upper != null
                    && (!(type instanceof Types.TimestampType) || lower.remaining() == Long.BYTES)) {
                ranges.add(new Range(i, Values.decode(type, lower), Values.decode(type, upper)));
            }
        }
        return ranges;
    }

    /** Removes the ranges that have one of the cells in them. */
    private static void strike(List<Range> ranges, Type type, Vector cells, int rows) {
        Comparator<Object> order = Comparators.forType(TableTypes.iceberg(type).asPrimitiveType());
        Object[] sorted = IntStream.range(0, rows)
                .filter(row -> cells.states[row] == Vector.VALUE)
                .mapToObj(row -> Values.of(type, cells, row))
                .sorted(order)
                .toArray();
        ranges.removeIf(range -> {
            int at = Arrays.binarySearch(sorted, range.lower(), order);
            return at >= 0 || (-at <= sorted.length && order.compare(sorted[-at - 1], range.upper()) <= 0);
        });
    }
}
