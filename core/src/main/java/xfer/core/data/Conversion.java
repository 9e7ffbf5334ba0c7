package xfer.core.data;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;
import xfer.core.XferException;

/** Turns batches of the types that were read into batches of the types to be written. Serves one thread. */
public final class Conversion implements BatchConsumer {
    private final List<Column> read;
    private final @Nullable Cast[] casts;
    private final Batch converted;
    private final ZoneId zone;
    private final BatchConsumer next;

    private Conversion(List<Column> read, List<Column> written, ZoneId zone, BatchConsumer next) {
        this.read = read;
        this.zone = zone;
        this.next = next;
        this.converted = new Batch(read.size());
        this.casts = new Cast[read.size()];
        for (int i = 0; i < casts.length; i++) {
            Type from = read.get(i).type();
            Type to = written.get(i).type();
            casts[i] = from.equals(to) ? null : Cast.of(from, to, Conventions.standard(zone));
        }
    }

    public static BatchConsumer of(List<Column> read, List<Column> written, ZoneId zone, BatchConsumer next) {
        return read.equals(written) ? next : new Conversion(read, written, zone, next);
    }

    @Override
    public void accept(Batch batch) throws IOException {
        // With the heap copied whole, the slices of unchanged columns stay valid.
        converted.heap.add(batch.heap.array, 0, batch.heap.length);
        converted.rows = batch.rows;
        for (int column = 0; column < casts.length; column++) {
            Vector in = batch.vectors[column];
            Vector out = converted.vectors[column];
            System.arraycopy(in.states, 0, out.states, 0, batch.rows);
            System.arraycopy(in.values, 0, out.values, 0, batch.rows);
            Cast cast = casts[column];
            for (int row = 0; cast != null && row < batch.rows; row++) {
                if (in.states[row] != Vector.NULL) {
                    convert(cast, read.get(column), in, out, row);
                }
            }
        }
        for (int column = 0; column < casts.length; column++) {
            batch.vectors[column].rounded += converted.vectors[column].rounded;
        }
        converted.takeRounded();
        converted.drain(next);
    }

    private void convert(Cast cast, Column column, Vector in, Vector out, int row) {
        try {
            cast.apply(in, row, out, row);
        } catch (BadValue e) {
            String shown = BadValue.show(requireNonNull(new CellText(column.type(), zone).text(in, row)));
            throw column.kind() == Kind.BINARY
                    ? XferException.failed("Column " + column.name() + " holds " + shown + ", which " + e.reason()
                            + ". Leave it out of --map-column-java to carry it as bytes.")
                    : BadValue.inColumn(column.name(), shown, e.reason());
        }
    }
}
