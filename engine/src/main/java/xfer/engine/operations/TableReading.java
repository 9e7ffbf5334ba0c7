package xfer.engine.operations;

import java.util.Set;
import xfer.engine.pipeline.Engine;
import xfer.engine.read.ReadOption;
import xfer.engine.read.SourceDatabase;
import xfer.engine.read.TableSource;
import xfer.engine.schemas.ReadRequest;
import xfer.engine.schemas.Relation;
import xfer.engine.splits.Splitting;

/** An operation that reads a database's tables, each perhaps with flags of its own. */
public sealed interface TableReading extends Operation permits Import, Copy, Verify, VerifyCopy {
    ReadRequest read();

    Splitting splitting();

    TableFlags flags();

    default Set<ReadOption> options() {
        return Set.of();
    }

    /** Connects to the source. */
    default SourceDatabase open(Engine engine) {
        return new SourceDatabase(engine, read(), splitting(), options());
    }

    /** All of a table's rows, with the columns and the splits that this operation asks for. */
    default TableSource source(SourceDatabase database, Relation relation) {
        return database.source(relation).reading(read(), splitting());
    }

    @Override
    default boolean hasUsersSql() {
        return read().hasUsersSql(splitting().boundaryQuery()) || flags().hasUsersSql();
    }
}
