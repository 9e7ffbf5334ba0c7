package xfer.values.rows;

import java.time.ZoneId;
import java.util.List;
import xfer.api.XferException;
import xfer.api.data.Batch;
import xfer.api.data.BatchConsumer;
import xfer.api.data.Column;
import xfer.api.data.Conventions;
import xfer.api.data.RowSource;
import xfer.values.BatchCast;
import xfer.values.Cast;
import xfer.values.Misfits;

/** Rows in other columns than those in which they are read. */
public final class Reshaped {
    private Reshaped() {}

    /** Each column comes from the one of its name, in its own type, and is NULL if there is none. */
    public static RowSource rows(RowSource rows, List<Column> read, List<Column> wanted, ZoneId zone) {
        List<String> names = Column.names(wanted);
        List<Integer> mapping =
                read.stream().map(column -> names.indexOf(column.name())).toList();
        return consumers -> rows.read(consumers.stream()
                .<BatchConsumer>map(next -> {
                    BatchCast cast = new BatchCast(
                            read,
                            mapping,
                            wanted,
                            zone,
                            (from, to) -> from.toString().equals(to.toString())
                                    ? null
                                    : Cast.of(from, to, Conventions.standard(zone)));
                    return batch -> {
                        Batch reshaped = cast.apply(batch, (row, field, shown, fault) -> {
                            throw XferException.failed("An older row's "
                                    + Misfits.inRecord(fault, read.get(field).name(), shown));
                        });
                        reshaped.origin = batch.origin;
                        next.accept(reshaped);
                    };
                })
                .toList());
    }
}
