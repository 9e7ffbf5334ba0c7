package xfer.engine.operations;

import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import xfer.api.data.Column;
import xfer.api.file.Layout;
import xfer.api.pipeline.Split;
import xfer.engine.increments.IncrementSplit;
import xfer.engine.pipeline.Plan;
import xfer.engine.pipeline.Task;
import xfer.engine.splits.QuerySplit;

/** An import's plan as the user is shown it. */
public record DryRun(
        String source, @Nullable String snapshot, String consistency, int readers, List<Transfer> transfers) {
    /** One table or query, with its columns as they are read and as they are stored. */
    public record Transfer(
            String name, List<Column> read, List<Column> written, List<Part> splits, Layout layout, String target) {}

    /**
     * One split.
     *
     * @param sharers further files among which its rows are dealt
     * @param sql null if it has no rows
     */
    public record Part(
            String file,
            List<String> sharers,
            @Nullable String sql,
            @Nullable String late,
            long estimatedRows) {}

    static DryRun of(String source, String consistency, Plan plan, List<String> targets) {
        List<Task> tasks = plan.tasks();
        return new DryRun(
                source,
                plan.snapshot(),
                consistency,
                plan.parallelism(),
                IntStream.range(0, targets.size())
                        .mapToObj(index -> {
                            Plan.Transfer transfer = plan.transfers().get(index);
                            return new Transfer(
                                    transfer.name(),
                                    query(transfer.splits().get(0))
                                            .orElseThrow()
                                            .columns(),
                                    transfer.sink().columns(),
                                    tasks.stream()
                                            .filter(task -> task.transfer() == index)
                                            .map(DryRun::part)
                                            .toList(),
                                    transfer.sink().layout(),
                                    targets.get(index));
                        })
                        .toList());
    }

    private static Part part(Task task) {
        Split split = task.split();
        List<String> files = IntStream.range(0, split.parts())
                .mapToObj(part -> task.sink().partName(task.firstPart() + part))
                .toList();
        return new Part(
                files.get(0),
                files.subList(1, files.size()),
                query(split).map(QuerySplit::sql).orElse(null),
                split instanceof IncrementSplit increment ? increment.late() : null,
                split.footprint().rows());
    }

    private static Optional<QuerySplit> query(Split split) {
        return Optional.of(split instanceof IncrementSplit increment ? increment.fresh() : split)
                .filter(QuerySplit.class::isInstance)
                .map(QuerySplit.class::cast);
    }
}
