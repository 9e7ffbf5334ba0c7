package xfer.engine.changes;

import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import xfer.api.file.Mark;
import xfer.api.pipeline.Checkpoint;
import xfer.api.pipeline.ResumableScan;
import xfer.api.pipeline.Split;
import xfer.api.pipeline.WritePlan;
import xfer.engine.read.TableScan;
import xfer.values.text.Lists;
import xfer.values.text.Secrets;

/**
 * All of a table's rows, with the position of their snapshot. In a history the round's changes come first.
 * A load that is resumed keeps its first position. Each change since then is applied afterwards, also to rows that have it already, which does no harm.
 */
final class SnapshotScan extends DeliveryScan implements ResumableScan {

    private final Function<Mark, TableScan> scans;
    private Mark mark;

    /** The function gives the scan whose rows lead to a mark. */
    SnapshotScan(Delivery delivery, Function<Mark, TableScan> scans) {
        super(delivery, scans.apply(delivery.next()));
        this.scans = scans;
        this.mark = delivery.next();
    }

    @Override
    public List<Split> splits(WritePlan plan) throws IOException, SQLException {
        return afterChanges(table.splits(plan), plan);
    }

    private boolean continuesHistory() {
        return delivery.effect() == Delivery.Effect.ADD && delivery.base() > 0;
    }

    private List<Split> afterChanges(List<Split> rows, WritePlan plan) {
        return continuesHistory()
                ? Lists.concat(List.of(ChangeSplit.of(delivery, TableChanges.Pick.ALL, table.projection(), plan)), rows)
                : rows;
    }

    /** No work is kept of a table with no key, by which its rows could be set right, nor of a history's changes, which differ from run to run. */
    @Override
    public Cut cut(WritePlan plan, Optional<Course> earlier) throws IOException, SQLException {
        mark = earlier.map(Course::next).filter(first -> first.log() != null).orElse(delivery.next());
        table = scans.apply(mark);
        Cut cut = table.cut(plan, earlier);
        Course own = cut.course();
        String rows = Secrets.digest(List.of(
                        own.rows(),
                        delivery.log().slot(),
                        delivery.log().facts(),
                        delivery.followed().origin(),
                        continuesHistory() || !delivery.followed().keyed()
                                ? delivery.next().run()
                                : "")
                .toString());
        return new Cut(
                afterChanges(cut.splits(), plan),
                new Course(own.source(), own.storage(), own.columns(), rows, own.keyed(), own.cuts(), mark, List.of()));
    }

    @Override
    public Checkpoint finish(List<Split.Summary> summaries, long rows) throws SQLException {
        table.finish(
                summaries,
                rows - (continuesHistory() ? delivery.changes().counts().all() + 1 : 0));
        return new Checkpoint(mark);
    }
}
