package xfer.backend.local;

import static java.util.stream.Collectors.joining;

import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import xfer.api.data.Batch;
import xfer.api.data.Column;
import xfer.api.database.TargetColumn;
import xfer.api.file.Layout;
import xfer.api.pipeline.Attempt;
import xfer.api.pipeline.Checkpoint;
import xfer.api.pipeline.Demand;
import xfer.api.pipeline.Fragment;
import xfer.api.pipeline.Scan;
import xfer.api.pipeline.Sink;
import xfer.api.pipeline.SinkWriter;
import xfer.api.pipeline.Source;
import xfer.api.pipeline.WritePlan;
import xfer.values.CellText;

/** Keeps its committed rows as text, and its checkpoint. With target columns it is matched as a table is. */
final class MemorySink implements Sink<Integer> {
    private static final Layout LAYOUT = Layout.of("text", null, "UTC", false);

    final List<String> rows = new ArrayList<>();
    Checkpoint checkpoint = Checkpoint.NONE;
    private final List<Column> targets;

    MemorySink(Column... targets) {
        this.targets = List.of(targets);
    }

    record Lines(List<String> lines) implements Fragment {}

    record Writes(List<Column> columns, Layout layout) implements WritePlan {
        @Override
        public SinkWriter open(Attempt attempt, int part) {
            List<String> lines = new ArrayList<>();
            return new SinkWriter() {
                @Override
                public void accept(Batch batch) {
                    IntStream.range(0, batch.rows)
                            .forEach(row -> lines.add(IntStream.range(0, columns.size())
                                    .mapToObj(column -> new CellText(
                                                    columns.get(column).type(), ZoneOffset.UTC)
                                            .text(batch.vectors[column], row))
                                    .collect(joining(","))));
                }

                @Override
                public List<Lines> finish() {
                    return List.of(new Lines(lines));
                }
            };
        }
    }

    @Override
    public String name() {
        return "memory";
    }

    @Override
    public Optional<Checkpoint> recover() {
        return Optional.of(checkpoint);
    }

    @Override
    public Demand demand(Source source) {
        return targets.isEmpty()
                ? new Demand.Stored(LAYOUT, this)
                : new Demand.Columns(
                        targets.stream()
                                .map(column -> new TargetColumn(column, "", Set.of()))
                                .toList(),
                        Demand.Choice.ALL,
                        ZoneOffset.UTC,
                        Set.of());
    }

    @Override
    public WritePlan begin(Scan scan) {
        return new Writes(scan.schema().columns(), LAYOUT);
    }

    @Override
    public Integer commit(List<Fragment> written, Checkpoint reached) {
        Fragment.all(Lines.class, written).forEach(part -> rows.addAll(part.lines()));
        checkpoint = reached;
        return written.size();
    }
}
