package xfer.core.plan;

import java.io.IOException;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import xfer.core.Plugins;
import xfer.core.Run;
import xfer.core.data.BatchConsumer;
import xfer.core.data.Column;
import xfer.core.data.Conversion;
import xfer.core.db.Session;
import xfer.core.file.BatchWriter;
import xfer.core.file.Manifest;
import xfer.core.file.Storage;

/** Moves one split into its sink. Every backend runs this same code. */
public record ImportTask(Plan.Transfer transfer, Plan.Split split, int readers) {
    /**
     * What a task wrote.
     *
     * @param late how many of its rows lay below the last mark
     * @param hashes of the rows that the next increment reads again
     */
    public record Result(
            List<Manifest.Part> parts, Map<String, Long> counts, String summary, long late, String hashes) {}

    /** Where what it makes must be when the backend returns. */
    public List<String> paths() {
        return Stream.concat(Stream.of(split.file()), split.sharers().stream())
                .map(file -> Storage.child(transfer.staging(), file))
                .toList();
    }

    public Result run(Session session, Plugins plugins, Storage storage, Run run) throws SQLException, IOException {
        AtomicLong rows = new AtomicLong();
        long cut = 0;
        LongStream.Builder hashes = LongStream.builder();
        Recent recent = transfer.recent();
        try (BatchWriter writer = open(plugins, storage)) {
            BatchConsumer counted = batch -> {
                writer.accept(batch);
                rows.addAndGet(batch.rows);
                run.advance(batch.rows);
            };
            if (split.scan() != null) {
                split.scan().rows(plugins, storage, run).read(List.of(counted));
            }
            if (split.sql() != null) {
                cut += read(session, split.sql(), hashes, counted, run);
            }
            long fresh = rows.get();
            if (split.late() != null) {
                cut += read(
                        session,
                        split.late(),
                        hashes,
                        recent == null ? counted : recent.unseen(transfer.written(), counted),
                        run);
            }
            writer.finish();
            Map<String, Long> counts = new HashMap<>(writer.counts());
            counts.put("cut to milliseconds", cut);
            return new Result(
                    writer instanceof Dealer files ? files.parts() : List.of(made(storage, rows.get())),
                    counts,
                    writer.summary(),
                    rows.get() - fresh,
                    Recent.encode(hashes.build().toArray()));
        } catch (SQLException | IOException | RuntimeException e) {
            run.mirror(run.rows() - rows.get(), run.expectedRows()); // another attempt may read them again
            throw e;
        }
    }

    /** What a sink other than a file has made. */
    private Manifest.Part made(Storage storage, long rows) throws IOException {
        long size = transfer.staging().isEmpty()
                ? 0
                : storage.find(paths().get(0)).map(Storage.Entry::size).orElse(0L);
        return new Manifest.Part(split.file(), size, rows, null, transfer.layout(), null);
    }

    private BatchWriter open(Plugins plugins, Storage storage) throws IOException {
        long memory = BatchWriter.MEMORY / readers;
        Sink.Task task = new Sink.Task(transfer, paths().get(0), memory, plugins, storage);
        return transfer.sink().equals(Sink.Choice.FILE)
                ? new Dealer(plugins, storage, paths(), transfer, memory)
                : transfer.sink().name().equals(Digester.NAME)
                        ? new Digester(transfer)
                        : plugins.warehouse(transfer.sink().name()).open(task);
    }

    /** Returns how many times lost the digits that Sqoop's types have no room for. */
    private long read(Session session, String sql, LongStream.Builder hashes, BatchConsumer next, Run run)
            throws SQLException, IOException {
        Recent recent = transfer.recent();
        UnaryOperator<List<Column>> sent = columns -> recent == null
                ? columns
                : Stream.concat(columns.stream(), Stream.of(Recent.AGAIN)).toList();
        List<Column> read = sent.apply(transfer.read());
        BatchConsumer converted = Conversion.of(
                read,
                sent.apply(transfer.written()),
                transfer.layout().zoneId(),
                recent == null ? next : recent.noting(transfer.written(), hashes, next));
        AtomicLong cut = new AtomicLong();
        session.read(sql, read, batch -> {
            run.pace().await(read, batch, run);
            converted.accept(batch);
            cut.addAndGet(batch.takeRounded());
        });
        return cut.get();
    }
}
