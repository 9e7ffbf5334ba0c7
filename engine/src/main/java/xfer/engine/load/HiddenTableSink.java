package xfer.engine.load;

import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import xfer.api.database.Counts;
import xfer.api.pipeline.Attempt;
import xfer.api.pipeline.Checkpoint;
import xfer.api.pipeline.Demand;
import xfer.api.pipeline.Fragment;
import xfer.api.pipeline.Ledger;
import xfer.api.pipeline.Scan;
import xfer.api.pipeline.Sink;
import xfer.api.pipeline.SinkWriter;
import xfer.api.pipeline.Source;
import xfer.api.pipeline.WritePlan;

/** A table that nobody sees yet, as a sink. Each task writes through a session of its own, and commits as it ends. */
record HiddenTableSink(TableSink planner, Filling filling, boolean validates) implements Sink<TableSink.Receipt> {
    @Override
    public String name() {
        return planner.name();
    }

    @Override
    public Demand demand(Source source) throws IOException, SQLException {
        return planner.demand(source);
    }

    @Override
    public WritePlan begin(Scan scan) throws IOException, SQLException {
        return planner.begin(scan);
    }

    @Override
    public Optional<Ledger> ledger(WritePlan plan) {
        return filling.ledger();
    }

    @Override
    public SinkWriter open(WritePlan plan, Attempt attempt, int part) throws IOException, SQLException {
        return plan.open(
                new Attempt(
                        attempt.plugins(),
                        attempt.storage(),
                        attempt.run(),
                        attempt.source(),
                        () -> filling.borrow(part),
                        attempt.id(),
                        attempt.memory()),
                part);
    }

    @Override
    public TableSink.Receipt commit(List<Fragment> written, Checkpoint reached) {
        Counts counts = TableWrites.Loaded.sum(written);
        if (validates) {
            planner.requireAdded(counts, filling.count());
        }
        return new TableSink.Receipt(name(), true, counts);
    }
}
