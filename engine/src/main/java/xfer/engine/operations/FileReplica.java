package xfer.engine.operations;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import xfer.api.pipeline.Context;
import xfer.api.pipeline.Folders;
import xfer.api.pipeline.Published;
import xfer.api.pipeline.RevisableSink;
import xfer.api.pipeline.Sink;
import xfer.api.pipeline.WarehouseOptions;
import xfer.engine.changes.Delivery;
import xfer.engine.changes.Replica;
import xfer.engine.pipeline.Engine;
import xfer.engine.pipeline.Pipeline;
import xfer.engine.pipeline.ReadTransaction;
import xfer.engine.read.SourceDatabase;
import xfer.engine.read.TableSource;
import xfer.engine.schemas.Placement;
import xfer.values.process.Closeables;

/** Folders, or a warehouse's tables, that follow a log. Each commits by itself, and is locked only while it is looked at or written. */
final class FileReplica implements Replica {
    private final Engine engine;
    private final Import request;
    private final SourceDatabase source;
    private final List<TableSource> tables;
    private final Map<String, Import> asked = new HashMap<>();

    /** The sinks that are locked now, by their tables' names. */
    private final Map<String, RevisableSink> open = new HashMap<>();

    private final Closeables<Sink<Published>> locks;

    FileReplica(Engine engine, Import request, SourceDatabase source) throws SQLException, IOException {
        this.engine = engine;
        this.request = request;
        this.source = source;
        this.locks = new Closeables<>(request.atOnce(engine));
        List<TableFlags.Own<Import>> own = request.flags().of(source, source.someRelations(), request, Import.class);
        own.forEach(table -> asked.put(table.relation().name(), table.asked()));
        this.tables = own.stream().map(TableFlags.Own::source).toList();
    }

    @Override
    public List<TableSource> tables() {
        return tables;
    }

    @Override
    public String place() throws IOException {
        if (request.into() instanceof Import.IntoFolders folders) {
            Placement placement = folders.placement();
            return engine.storage()
                    .resolve(
                            request.read().all()
                                    ? placement.root()
                                    : placement.path(tables.get(0).name()));
        }
        WarehouseOptions options = request.warehouseOptions().orElseThrow();
        return engine.warehouse(options).place(options, engine.storage());
    }

    /** The sinks stay locked for the first round. */
    @Override
    public List<Held> held(Engine through) throws IOException {
        unlock();
        lock(through, tables, request.mode());
        List<Held> held = new ArrayList<>();
        for (TableSource table : tables) {
            held.add(Held.in(sink(table)));
        }
        return held;
    }

    private RevisableSink sink(TableSource table) {
        return requireNonNull(open.get(table.name()));
    }

    private void lock(Engine through, List<TableSource> wanted, Context.Mode mode) {
        Pipeline<Published> naming = new Pipeline<>(through, source, "");
        locks.open(
                wanted,
                table -> naming.about(
                        table.name(),
                        () -> requireNonNull(asked.get(table.name()))
                                .sink(through, table.relation(), mode, Folders.Growth.INCREMENT)));
        IntStream.range(0, wanted.size())
                .forEach(i -> open.put(
                        wanted.get(i).name(), (RevisableSink) locks.all().get(i)));
    }

    private void unlock() throws IOException {
        open.clear();
        locks.close();
    }

    @Override
    public List<Committed> apply(ReadTransaction reading, List<Delivery> deliveries, ReadTransaction.Step committing)
            throws IOException {
        if (open.isEmpty()) {
            lock(engine, deliveries.stream().map(Delivery::table).toList(), Context.Mode.ONCE);
        }
        Pipeline<Published> pipeline = new Pipeline<>(
                engine,
                reading.continued(reading::verify, () -> {
                    reading.release();
                    committing.run();
                }),
                "follow");
        for (Delivery delivery : deliveries) {
            RevisableSink sink = sink(delivery.table());
            delivery.requireBase(sink);
            if (delivery.effect() == Delivery.Effect.REPLACE) {
                sink.replaceRows();
            } else if (delivery.effect() == Delivery.Effect.MERGE) {
                pipeline.join(delivery.changed(delivery.table()), sink.outdatedKeys());
            }
        }
        deliveries.forEach(delivery -> pipeline.join(delivery, sink(delivery.table())));
        Pipeline.Result<Published> result = pipeline.run();
        result.noteCounts(engine.notes());
        unlock();
        return result.last(deliveries.size()).stream()
                .map(sink -> new Committed(sink.rows(), sink.reached()))
                .toList();
    }

    @Override
    public void close() throws IOException {
        unlock();
    }
}
