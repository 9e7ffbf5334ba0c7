package xfer.engine.streams;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import xfer.api.XferException;
import xfer.api.data.Batch;
import xfer.api.data.Bytes;
import xfer.api.data.Column;
import xfer.api.file.BatchWriter;
import xfer.api.file.FileFormat;
import xfer.api.file.Joiner;
import xfer.api.file.Layout;
import xfer.api.file.Pipe;
import xfer.api.pipeline.Attempt;
import xfer.api.pipeline.Checkpoint;
import xfer.api.pipeline.Context;
import xfer.api.pipeline.Demand;
import xfer.api.pipeline.Fragment;
import xfer.api.pipeline.Published;
import xfer.api.pipeline.Scan;
import xfer.api.pipeline.Sink;
import xfer.api.pipeline.SinkWriter;
import xfer.api.pipeline.Source;
import xfer.api.pipeline.WritePlan;
import xfer.engine.schemas.Relation;
import xfer.values.process.BufferOutput;

/**
 * One file on a stream. Each task encodes and compresses its rows as small files in memory, and the format's
 * {@link Joiner} puts those together in the order in which they are done.
 */
public final class StreamSink implements Sink<Published> {
    private static final int PIECE = 2 << 20;

    private record StreamWrites(List<Column> columns, Layout layout, String name) implements WritePlan {
        @Override
        public SinkWriter open(Attempt attempt, int part) {
            throw XferException.usage("Tasks on the cluster cannot reach " + name + ". Use --backend local.");
        }

        @Override
        public String partName(int part) {
            return name;
        }

        /** The rows of a single statement are worth spreading too, since that spreads their encoding. */
        @Override
        public boolean filePerPart() {
            return true;
        }
    }

    private final Context context;
    private final String name;
    private final FileFormat format;
    private final Layout layout;
    private final Set<Integer> partsSent = new HashSet<>();
    private @Nullable Outlet outlet;
    private @Nullable Joiner joiner;

    public StreamSink(Context context, Pipe pipe, Layout asked, Relation relation) {
        this.context = context;
        this.name = pipe.name();
        this.format = context.format(asked);
        this.layout = asked.withSqoopTypes(format.typed() && asked.sqoopTypes()).named(relation.recordName());
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public boolean takesShapes() {
        return true;
    }

    @Override
    public boolean streams() {
        return true;
    }

    @Override
    public Demand demand(Source source) {
        return new Demand.Stored(layout, this);
    }

    @Override
    public WritePlan begin(Scan scan) throws IOException {
        WritePlan plan = new StreamWrites(scan.schema().columns(), layout.in(scan.zone()), name);
        outlet = new Outlet(context.storage(), name, context.run());
        joiner = format.joiner(outlet, plan.columns(), plan.layout());
        return plan;
    }

    @Override
    public synchronized SinkWriter open(WritePlan plan, Attempt attempt, int part) {
        if (partsSent.contains(part)) {
            throw XferException.failed("A reader lost its connection after some of its rows had gone to " + name
                    + ", where they cannot be taken back. Run the command again.");
        }
        return new Pieces(plan.columns(), part, attempt.memory());
    }

    private synchronized void send(int part, Bytes piece) throws IOException {
        partsSent.add(part);
        requireNonNull(joiner).add(piece);
    }

    @Override
    public Published commit(List<Fragment> written, Checkpoint reached) throws IOException {
        requireNonNull(joiner).finish();
        return new Published(1, requireNonNull(outlet).finish());
    }

    @Override
    public void close() {
        if (outlet != null) {
            outlet.abandon();
        }
    }

    /** The rows of one part. Half of its memory is the writer's, and half holds what the writer has made. */
    private final class Pieces extends BufferOutput implements SinkWriter {
        private final List<Column> columns;
        private final int part;
        private final long memory;
        private final Bytes piece = new Bytes(0);
        private final Map<String, Long> counts = new HashMap<>();
        private @Nullable BatchWriter writer;

        Pieces(List<Column> columns, int part, long memory) {
            this.columns = columns;
            this.part = part;
            this.memory = memory / 2;
        }

        @Override
        public void accept(Batch batch) throws IOException {
            if (batch.rows == 0) {
                return;
            }
            if (writer == null) {
                writer = format.writer(this, columns, requireNonNull(joiner).pieces(), memory);
            }
            writer.accept(batch);
            if (piece.length >= Math.min(PIECE, memory)) {
                finish();
            }
        }

        @Override
        public List<Fragment> finish() throws IOException {
            if (writer != null) {
                writer.finish();
                writer.counts().forEach((what, count) -> counts.merge(what, count, Long::sum));
                writer = null;
                send(part, piece);
                piece.clear();
            }
            return List.of();
        }

        @Override
        public Map<String, Long> counts() {
            return counts;
        }

        @Override
        public void write(byte[] bytes, int offset, int length) {
            piece.add(bytes, offset, offset + length);
        }

        @Override
        public void close() {}
    }
}
