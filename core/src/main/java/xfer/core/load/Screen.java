package xfer.core.load;

import java.sql.SQLException;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import xfer.core.data.BadValue;
import xfer.core.data.Batch;
import xfer.core.data.CellText;
import xfer.core.data.Column;
import xfer.core.data.Conventions;
import xfer.core.plan.ExportPlan;

/** Takes the records that fail a guard out of each piece, on the thread that has parsed it. */
final class Screen implements Consumer<Piece> {
    private final ExportPlan plan;
    private final Guard[] guards;
    private final int[] guarded;

    Screen(ExportPlan plan, Loader loader) throws SQLException {
        Load load = plan.load();
        this.plan = plan;
        this.guards = new Guard[load.declarations().size()];
        for (int i = 0; i < guards.length; i++) {
            Column column = load.columns().get(i);
            guards[i] = loader.guard(column, load.declarations().get(i));
            if (load.neverNull().contains(column.name())) {
                guards[i] = guards[i].and(
                        Guard.refusingNull("as a key matches no row, so that every run would add one more"));
            }
        }
        this.guarded = IntStream.range(0, guards.length)
                .filter(i -> !guards[i].equals(Guard.NONE))
                .toArray();
    }

    @Override
    public void accept(Piece piece) {
        if (guarded.length > 0) {
            Conventions conventions =
                    plan.options().conventions(piece.file().layout()).plain();
            piece.screen(row -> fault(piece.batch(), row, conventions));
        }
    }

    private @Nullable String fault(Batch batch, int row, Conventions conventions) {
        for (int index : guarded) {
            try {
                guards[index].check(batch.vectors[index], row, conventions);
            } catch (BadValue e) {
                Column column = plan.load().columns().get(index);
                String value = new CellText(column.type(), conventions.zone()).text(batch.vectors[index], row);
                return e.inRecord(column.name(), value == null ? "NULL" : BadValue.show(value));
            }
        }
        return null;
    }
}
