package xfer.engine.operations;

import java.io.IOException;
import java.io.PrintWriter;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import xfer.api.Run;
import xfer.api.XferException;
import xfer.api.pipeline.Rejects;
import xfer.engine.load.LoadRequest;
import xfer.engine.load.TableSink;
import xfer.engine.pipeline.Endpoints;
import xfer.engine.pipeline.Engine;
import xfer.engine.pipeline.Pipeline;
import xfer.engine.pipeline.Retries;
import xfer.engine.read.ReadOption;
import xfer.engine.read.SourceDatabase;
import xfer.engine.schemas.ReadRequest;
import xfer.engine.schemas.Relation;
import xfer.engine.splits.Splitting;

/** A table or a query, into a table of another database. */
public record Copy(ReadRequest read, Splitting splitting, Set<ReadOption> options, LoadRequest load)
        implements Operation {
    @Override
    public Report run(Engine engine, PrintWriter out) {
        return Retries.run(engine, load.commits(), this::attempt);
    }

    private Report attempt(Engine engine) throws SQLException, IOException {
        try (SourceDatabase database = new SourceDatabase(engine, read, splitting, options);
                Run.Registration busy = engine.run().busy();
                TableSink sink = new TableSink(engine, load, Rejects.NONE)) {
            Relation relation = database.relations().get(0);
            requireApart(engine.endpoints(), relation, sink);
            database.freeze(List.of(relation));
            Pipeline.Result<TableSink.Receipt> result = new Pipeline<TableSink.Receipt>(
                            engine, database, "copy " + relation.name())
                    .join(database.source(relation, Optional.empty()), sink)
                    .run();
            return new Report.Copied(
                    result.backend(),
                    relation.name(),
                    database.consistency(),
                    result.single().receipt());
        }
    }

    private void requireApart(Endpoints endpoints, Relation relation, TableSink sink) {
        if (!endpoints.source().address().equals(endpoints.target().address())) {
            return;
        }
        if (!sink.leader().catalog().writesInParallel()) {
            throw XferException.usage(
                    "This database cannot be written while it is read. Copy within it by xfer eval and INSERT ... SELECT.");
        }
        if (relation.table().isPresent()
                && relation.name().equals(sink.name())
                && Objects.equals(read.schema(), load.schema())) {
            throw XferException.usage(
                    "That would copy " + sink.name() + " onto itself. Name another table with --to-table.");
        }
    }

    @Override
    public boolean hasUsersSql() {
        return read.hasUsersSql(splitting.boundaryQuery());
    }
}
