package xfer.engine.pipeline;

import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import xfer.api.Run;
import xfer.api.data.BatchConsumer;
import xfer.api.data.Column;
import xfer.api.data.Type;
import xfer.api.pipeline.Attempt;
import xfer.api.pipeline.Fragment;
import xfer.api.pipeline.Ledger;
import xfer.api.pipeline.SinkWriter;
import xfer.api.pipeline.Split;
import xfer.api.pipeline.WritePlan;
import xfer.values.BatchCast;
import xfer.values.RowOrigin;
import xfer.values.process.Closeables;
import xfer.values.text.Lists;

/**
 * Moves one split through the cast into its sink. Every operation and every backend runs this same code.
 *
 * @param transfer the index of its transfer in the plan
 */
public record Task(int transfer, Split split, WritePlan sink, int firstPart, Plan.@Nullable Recording recording) {
    /** What all of a process's writers may buffer between them. */
    public static final long MEMORY = 128 << 20;

    /** Opens the writer of a part. */
    @FunctionalInterface
    public interface Writers {
        SinkWriter open(WritePlan plan, Attempt attempt, int part) throws IOException, SQLException;
    }

    /**
     * What a task did.
     *
     * @param counts how many values needed special treatment, by what was done to them
     */
    public record Result(long rows, List<Split.Summary> read, List<Fragment> written, Map<String, Long> counts) {
        public static final Result NONE = new Result(0, List.of(), List.of(), Map.of());

        public Result plus(Result other) {
            Map<String, Long> both = new TreeMap<>(counts);
            other.counts.forEach((what, count) -> both.merge(what, count, Long::sum));
            return new Result(
                    rows + other.rows, Lists.concat(read, other.read), Lists.concat(written, other.written), both);
        }
    }

    public Result run(Attempt attempt, Writers writers, RateLimiter limiter) throws IOException, SQLException {
        Run run = attempt.run();
        AtomicLong rows = new AtomicLong();
        AtomicLong cut = new AtomicLong();
        // The limit spares a database, so rows that only pass between files are free of it.
        boolean limited = split.footprint().hasDatabase() || sink.footprint().hasDatabase();
        List<Column> read = split.columns().isEmpty() ? sink.columns() : split.columns();
        try (Closeables<SinkWriter> open = new Closeables<>()) {
            List<BatchConsumer> consumers = new ArrayList<>();
            for (int part = 0; part < split.parts(); part++) {
                SinkWriter writer = open.add(writers.open(sink, attempt, firstPart + part));
                BatchConsumer cast = cast(attempt, batch -> {
                    writer.accept(batch);
                    cut.addAndGet(batch.takeRounded());
                });
                consumers.add(batch -> {
                    int count = batch.rows;
                    if (limited) {
                        limiter.await(read, batch, run);
                    }
                    cast.accept(batch);
                    rows.addAndGet(count);
                    run.progress().add(count);
                    run.check();
                });
            }
            Optional<Split.Summary> summary = split.read(attempt, consumers);
            List<Fragment> written = new ArrayList<>();
            Map<String, Long> counts = new HashMap<>(Map.of(SinkWriter.CUT, cut.get()));
            for (SinkWriter writer : open.all()) {
                written.addAll(writer.finish());
                writer.counts().forEach((what, count) -> counts.merge(what, count, Long::sum));
            }
            Result result = new Result(rows.get(), summary.stream().toList(), written, counts);
            if (recording != null) {
                recording
                        .recorder()
                        .record(
                                attempt.storage(),
                                new Ledger.Finished(
                                        firstPart,
                                        attempt.id(),
                                        recording.moment(),
                                        result.rows(),
                                        result.read(),
                                        written,
                                        counts));
            }
            return result;
        } catch (SQLException | IOException | RuntimeException e) {
            run.progress().add(-rows.get()); // another attempt may read them again
            throw e;
        }
    }

    private BatchConsumer cast(Attempt attempt, BatchConsumer next) {
        List<Column> read = split.columns();

        if (read.isEmpty()) {
            return next;
        }
        return sink.transactional()
                ? RowOrigin.casting(read, sink, next)
                : BatchCast.storing(read, accepted(attempt), sink.layout().zoneId(), next);
    }

    /** The writers of typed files take packed lists as they are, which spares printing and parsing every element. */
    private List<Column> accepted(Attempt attempt) {
        List<Column> columns = new ArrayList<>(sink.columns());
        boolean files = sink.filePerPart() || !sink.staging().isEmpty();
        for (int i = 0; i < columns.size(); i++) {
            Type read = split.columns().get(i).type();
            if (read.packed()
                    && Objects.equals(read.element(), columns.get(i).type().element())
                    && files
                    && attempt.plugins().format(sink.layout()).typed()) {
                columns.set(i, columns.get(i).as(read));
            }
        }
        return columns;
    }
}
