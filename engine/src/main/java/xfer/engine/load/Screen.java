package xfer.engine.load;

import java.sql.SQLException;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import xfer.api.data.BadValue;
import xfer.api.data.Batch;
import xfer.api.data.Column;
import xfer.api.data.Conventions;
import xfer.api.data.Origin;
import xfer.api.database.Guard;
import xfer.api.database.Load;
import xfer.api.database.TargetCatalog;
import xfer.api.file.Leniency;
import xfer.values.CellText;
import xfer.values.Misfits;

/** Takes the records that fail a guard out of each batch, before it waits for a connection. */
final class Screen {
    private final TableWrites plan;
    private final Guard[] guards;
    private final int[] guarded;

    Screen(TableWrites plan, TargetCatalog catalog) throws SQLException {
        Load load = plan.load();
        this.plan = plan;
        this.guards = new Guard[load.declarations().size()];
        for (int i = 0; i < guards.length; i++) {
            Column column = load.columns().get(i);
            guards[i] = catalog.guard(column, load.declarations().get(i));
            if (load.neverNull().contains(column.name())) {
                guards[i] = guards[i].and(
                        Guard.refusingNull("as a key matches no row, so that every run would add one more"));
            }
        }
        this.guarded = IntStream.range(0, guards.length)
                .filter(i -> !guards[i].equals(Guard.NONE))
                .toArray();
    }

    void accept(Origin records) {
        if (guarded.length > 0) {
            Conventions conventions =
                    new Conventions(records.zone(), null, false, plan.leniency().contains(Leniency.ROUND));
            records.screen(row -> fault(records.batch(), row, conventions));
        }
    }

    private @Nullable String fault(Batch batch, int row, Conventions conventions) {
        for (int index : guarded) {
            try {
                guards[index].check(batch.vectors[index], row, conventions);
            } catch (BadValue e) {
                Column column = plan.load().columns().get(index);
                return Misfits.inRecord(
                        e, column.name(), CellText.shown(column, batch.vectors[index], row, conventions.zone()));
            }
        }
        return null;
    }
}
