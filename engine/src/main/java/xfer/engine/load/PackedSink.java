package xfer.engine.load;

import java.sql.SQLException;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import xfer.api.data.Batch;
import xfer.api.data.Column;
import xfer.api.database.Counts;
import xfer.api.database.Loader;
import xfer.api.database.Session;
import xfer.api.database.SessionPool;
import xfer.api.file.Layout;
import xfer.api.pipeline.Attempt;
import xfer.api.pipeline.Checkpoint;
import xfer.api.pipeline.Demand;
import xfer.api.pipeline.Footprint;
import xfer.api.pipeline.Fragment;
import xfer.api.pipeline.Ledger;
import xfer.api.pipeline.Scan;
import xfer.api.pipeline.Sink;
import xfer.api.pipeline.SinkWriter;
import xfer.api.pipeline.Source;
import xfer.api.pipeline.WritePlan;
import xfer.values.text.Failures;

/**
 * A hidden replica of a table, which takes its rows as the source's server packed them. Nothing has to be cast or checked,
 * so each task's reader writes them itself, in one statement.
 */
record PackedSink(String name, List<String> packed, Filling filling, Footprint footprint)
        implements Sink<TableSink.Receipt>, WritePlan {
    @Override
    public Demand demand(Source source) {
        return new Demand.Packed(packed);
    }

    @Override
    public WritePlan begin(Scan scan) {
        return this;
    }

    @Override
    public Optional<Ledger> ledger(WritePlan plan) {
        return filling.ledger();
    }

    @Override
    public List<Column> columns() {
        return List.of(Demand.Packed.ROW);
    }

    @Override
    public Layout layout() {
        return Layout.table(ZoneOffset.UTC);
    }

    /** A failure of the target is never thrown as an SQLException, since a split whose reader is lost is read again. */
    @Override
    public SinkWriter open(Attempt attempt, int part) {
        SessionPool.Loan loan = filling.borrow(part);
        Session session = loan.session();
        Loader.PackedStream stream;
        try {
            stream = session.loader().packed(filling.hidden().table(session, name), packed);
        } catch (SQLException | RuntimeException e) {
            loan.close();
            throw Failures.of(e);
        }
        return new SinkWriter() {
            private boolean committed;

            @Override
            public void accept(Batch batch) {
                try {
                    stream.write(batch);
                } catch (SQLException e) {
                    throw Failures.of(e);
                }
            }

            @Override
            public List<TableWrites.Loaded> finish() {
                try {
                    long rows = stream.end();
                    loan.commit();
                    committed = true;
                    return List.of(new TableWrites.Loaded(Counts.ofInserted(rows)));
                } catch (SQLException e) {
                    throw Failures.of(e);
                }
            }

            @Override
            public void close() {
                if (!committed) {
                    session.abort();
                }
                loan.close();
            }
        };
    }

    @Override
    public TableSink.Receipt commit(List<Fragment> written, Checkpoint reached) {
        return new TableSink.Receipt(name, true, TableWrites.Loaded.sum(written));
    }
}
