package xfer.warehouses.iceberg.write;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.iceberg.PartitionData;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.transforms.Transform;
import org.apache.iceberg.transforms.Transforms;
import org.jspecify.annotations.Nullable;
import xfer.api.data.BadValue;
import xfer.api.data.Batch;
import xfer.api.data.Bytes;
import xfer.api.data.Column;
import xfer.api.data.Kind;
import xfer.api.data.Vector;
import xfer.files.partitions.PartitionNumbers;
import xfer.files.partitions.Partitions;
import xfer.formats.parquet.TableField;
import xfer.values.Calendars;
import xfer.values.Misfits;
import xfer.warehouses.iceberg.types.TableTypes;
import xfer.warehouses.iceberg.types.Values;

/** The partitions of a table, by the library's own transforms. Each is named by its values' bytes, since no folder has to show them. */
final class TablePartitions implements Partitions {
    private static final String NULL = "-";

    private final List<Transformer> levels;
    private final PartitionNumbers numbers;

    TablePartitions(List<TablePlan.Level> levels, List<TableField> fields) {
        this.levels = levels.stream()
                .map(level -> new Transformer(
                        level.transform(), Math.max(0, level.column()), fields.get(Math.max(0, level.column()))))
                .toList();
        this.numbers = new PartitionNumbers(
                this.levels.stream()
                        .map(level -> new Column("", TableTypes.of(level.result), ""))
                        .toList(),
                this::name);
    }

    /** The values that a name stands for. */
    static StructLike values(String name, PartitionSpec spec) {
        PartitionData values = new PartitionData(spec.partitionType());
        String[] parts = name.split("/", -1);
        for (int i = 0; i < values.size(); i++) {
            values.set(i, parts[i].equals(NULL) ? null : Values.decode(values.getType(i), parts[i]));
        }
        return values;
    }

    @Override
    public List<String> names() {
        return numbers.names();
    }

    @Override
    public int[] assign(Batch batch) {
        Vector[] cells = new Vector[levels.size()];
        Arrays.setAll(cells, i -> levels.get(i).apply(batch));
        return numbers.assign(cells, batch.rows);
    }

    private String name(Vector[] cells, int row) {
        return IntStream.range(0, cells.length)
                .mapToObj(i -> {
                    org.apache.iceberg.types.Type type = levels.get(i).result;
                    return (cells[i].states[row] == Vector.NULL
                                    ? NULL
                                    : Values.encode(type, Values.of(TableTypes.of(type), cells[i], row)))
                            + "/";
                })
                .collect(joining());
    }

    /** Applies one transform. The library's are slow for a call on each row, so it remembers the results for the days or hours that it has met. */
    private static final class Transformer {
        private static final int REMEMBERED = 1 << 12;
        private static final long MICROS_PER_HOUR = 3600 * Calendars.MICROS_PER_SECOND;

        private final int column;
        private final TableField field;
        private final Transform<Object, Object> transform;
        private final Function<Object, @Nullable Object> function;
        private final org.apache.iceberg.types.Type result;

        /** All values within one unit have the same result. It is 0 if none is remembered. */
        private final long unit;

        private final long[] units = new long[REMEMBERED];
        private final long[] results = new long[REMEMBERED];

        @SuppressWarnings("unchecked") // the library parses a transform with no types
        Transformer(String name, int column, TableField field) {
            org.apache.iceberg.types.Type source = TableTypes.iceberg(field.type());
            this.column = column;
            this.field = field;
            this.transform = (Transform<Object, Object>) Transforms.fromString(name);
            this.function = transform.bind(source);
            this.result = transform.getResultType(source);
            this.unit = !name.matches("year|month|day|hour")
                    ? 0
                    : field.type().kind() == Kind.DATE
                            ? 1
                            : name.equals("hour") ? MICROS_PER_HOUR : Calendars.MICROS_PER_DAY;
            Arrays.fill(units, Long.MIN_VALUE);
        }

        Vector apply(Batch batch) {
            Vector in = batch.vectors[column];
            Vector out = transform.isIdentity() ? in : new Vector(batch.rows, new Bytes(0));
            for (int row = 0; row < batch.rows; row++) {
                if (in.states[row] == Vector.NULL || transform.isVoid()) {
                    out.setNull(row);
                } else if (in.states[row] == Vector.VERBATIM) {
                    throw Misfits.inColumn(
                            field.name(), BadValue.show(in.text(row)), "Iceberg's " + field.type() + " cannot hold");
                } else if (unit > 0) {
                    out.set(row, remembered(Math.floorDiv(in.values[row], unit)));
                } else if (!transform.isIdentity()) {
                    Values.set(result, function.apply(Values.of(field.type(), in, row)), out, row);
                }
            }
            return out;
        }

        private long remembered(long whole) {
            int slot = (int) whole & (REMEMBERED - 1);
            if (units[slot] != whole) {
                units[slot] = whole;
                Object start = unit == 1 ? (Object) Math.toIntExact(whole) : (Object) (whole * unit);
                results[slot] = ((Number) requireNonNull(function.apply(start))).longValue();
            }
            return results[slot];
        }
    }
}
