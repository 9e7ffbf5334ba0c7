package xfer.backend.local;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import xfer.api.XferException;
import xfer.api.data.Batch;
import xfer.api.data.BatchConsumer;
import xfer.api.data.Column;
import xfer.api.data.TableSchema;
import xfer.api.data.Type;
import xfer.api.pipeline.Attempt;
import xfer.api.pipeline.Checkpoint;
import xfer.api.pipeline.Footprint;
import xfer.api.pipeline.Scan;
import xfer.api.pipeline.Split;
import xfer.api.pipeline.WritePlan;

/** One column of texts, with a split for each list. It fails as it reads the value "!", with the next of its failures, while it has any. */
record MemoryScan(Type wanted, List<List<String>> values, Queue<XferException> failures, Checkpoint reached)
        implements Scan {
    @Override
    public TableSchema schema() {
        return new TableSchema("memory", "", List.of(new Column("c", wanted, "")), List.of());
    }

    @Override
    public List<Split> splits(WritePlan plan) {
        return values.stream().<Split>map(some -> new Part(some, failures)).toList();
    }

    @Override
    public Checkpoint finish(List<Split.Summary> summaries, long rows) {
        return reached;
    }

    private record Part(List<String> values, Queue<XferException> failures) implements Split {
        @Override
        public Footprint footprint() {
            return Footprint.NONE;
        }

        @Override
        public List<Column> columns() {
            return List.of(new Column("c", Type.STRING, ""));
        }

        @Override
        public Optional<Summary> read(Attempt attempt, List<BatchConsumer> out) throws IOException {
            Batch batch = new Batch(1);
            for (String value : values) {
                if (value.equals("!") && !failures.isEmpty()) {
                    throw failures.remove();
                }
                batch.vectors[0].setText(batch.rows++, value);
                batch.drain(out.get(0));
            }
            return Optional.empty();
        }
    }
}
