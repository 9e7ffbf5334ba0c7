package xfer.engine.changes;

import java.util.List;
import xfer.api.pipeline.Checkpoint;
import xfer.api.pipeline.Split;
import xfer.api.pipeline.WritePlan;
import xfer.engine.read.TableScan;

/** Some of a table's changes. */
final class ChangeScan extends DeliveryScan {

    private final TableChanges.Pick pick;

    ChangeScan(Delivery delivery, TableScan table, TableChanges.Pick pick) {
        super(delivery, table);
        this.pick = pick;
    }

    @Override
    public List<Split> splits(WritePlan plan) {
        return delivery.changes().counts().all() == 0
                ? List.of()
                : List.of(ChangeSplit.of(delivery, pick, table.projection(), plan));
    }

    @Override
    public Checkpoint finish(List<Split.Summary> summaries, long rows) {
        return new Checkpoint(delivery.next());
    }
}
