package xfer.values;

import static java.util.Objects.requireNonNull;

import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import xfer.api.data.BadValue;
import xfer.api.data.Batch;
import xfer.api.data.BatchConsumer;
import xfer.api.data.Bytes;
import xfer.api.data.Column;
import xfer.api.data.Conventions;
import xfer.api.data.Type;
import xfer.api.data.Vector;
import xfer.api.file.Leniency;
import xfer.values.text.Lists;

/** Casts batches from the types that were read to those that are written, for every source and sink. Serves one thread. */
public final class BatchCast {
    /** Is told of a cell that its new type cannot hold. */
    @FunctionalInterface
    public interface Refusals {
        void add(int row, int field, String shown, BadValue fault);
    }

    /** Picks the cast between two types, or null to take cells as they are. */
    @FunctionalInterface
    public interface Casts {
        @Nullable
        Cast between(Type from, Type to);
    }

    /** How one field becomes one column. NULLs, and cells in the state {@code unchanged}, need no cast. */
    private record Step(
            int field, int column, Type from, @Nullable Cast cast, byte unchanged) {}

    private final List<Step> steps = new ArrayList<>();
    private final int[] absent;
    private final int columns;
    private final ZoneId zone;

    /** The mapping has for each field the index of its column, or a negative number. A column that no field goes to is NULL. */
    public BatchCast(List<Column> fields, List<Integer> mapping, List<Column> written, ZoneId zone, Casts casts) {
        this.zone = zone;
        this.columns = written.size();
        this.absent = IntStream.range(0, columns)
                .filter(column -> !mapping.contains(column))
                .toArray();
        for (int field = 0; field < fields.size(); field++) {
            int column = mapping.get(field);
            if (column >= 0) {
                Type from = fields.get(field).type();
                Type to = written.get(column).type();
                steps.add(new Step(
                        field,
                        column,
                        from,
                        casts.between(from, to),
                        Cast.holds(to, from) ? Vector.VALUE : Vector.NULL));
            }
        }
    }

    /** A cast for fields that are the columns, in the same order. */
    public static BatchCast of(List<Column> read, List<Column> written, ZoneId zone, Set<Leniency> leniency) {
        Conventions conventions = new Conventions(zone, null, false, leniency.contains(Leniency.ROUND));
        return new BatchCast(
                read,
                Lists.indexes(read.size()),
                written,
                zone,
                (from, to) -> from.equals(to) && leniency.contains(Leniency.KEEP_MISFITS)
                        ? null
                        : Cast.of(from, to, conventions));
    }

    /** Casts rows for a sink that stores the source's own columns. The first value that does not fit fails the run. */
    public static BatchConsumer storing(List<Column> read, List<Column> written, ZoneId zone, BatchConsumer next) {
        BatchCast cast = of(read, written, zone, Set.of(Leniency.KEEP_MISFITS));
        return read.equals(written)
                ? next
                : batch -> next.accept(cast.apply(batch, (row, field, shown, fault) -> {
                    throw Misfits.inColumn(read.get(field), shown, fault);
                }));
    }

    /** Returns the rows in a new batch, which shares the heap. */
    public Batch apply(Batch read, Refusals refusals) {
        Batch written = new Batch(columns, read.rows, read.heap);
        written.rows = read.rows;
        for (int column : absent) {
            Arrays.fill(written.vectors[column].states, Vector.NULL);
        }
        for (Step step : steps) {
            Vector in = read.vectors[step.field()];
            Vector out = written.vectors[step.column()];
            System.arraycopy(in.states, 0, out.states, 0, read.rows);
            System.arraycopy(in.values, 0, out.values, 0, read.rows);
            Cast cast = step.cast();
            byte unchanged = step.unchanged();
            for (int row = 0; cast != null && row < read.rows; row++) {
                if (in.states[row] != unchanged && in.states[row] != Vector.NULL) {
                    try {
                        cast.apply(in, row, out, row);
                    } catch (BadValue e) {
                        refusals.add(row, step.field(), shown(step.from(), in, row), e);
                    }
                }
            }
        }
        return written;
    }

    private String shown(Type type, Vector cells, int row) {
        Vector text = cells;
        if (type.packed()) {
            text = new Vector(row + 1, new Bytes(64));
            Cast.of(type, Type.STRING, Conventions.standard(zone)).apply(cells, row, text, row);
        }
        return BadValue.show(requireNonNull(new CellText(type, zone).text(text, row)));
    }
}
