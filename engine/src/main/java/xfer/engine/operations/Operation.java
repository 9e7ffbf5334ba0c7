package xfer.engine.operations;

import java.io.IOException;
import java.io.PrintWriter;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import xfer.api.Tagged;
import xfer.api.pipeline.WarehouseOptions;
import xfer.engine.increments.Incremental;
import xfer.engine.pipeline.Engine;

/** What a command is to do, in a form that can be handed to another process. */
public sealed interface Operation extends Tagged
        permits TableReading, Compact, Export, ExportAll, Replicate, Slots, Merge, Inspect, Describe, Eval, Listing {
    /** Results go to the writer. */
    Report run(Engine engine, PrintWriter out) throws SQLException, IOException;

    /** The files and folders that it reads or writes. */
    default List<String> paths() {
        return List.of();
    }

    /** The warehouse that it reads or writes. */
    default Optional<WarehouseOptions> warehouseOptions() {
        return Optional.empty();
    }

    /** This operation with a change to each of its increments. */
    default Operation withIncrements(UnaryOperator<Incremental> change) {
        return this;
    }

    /** Whether it runs SQL that the user wrote, in which a bare name could mean a table. */
    default boolean hasUsersSql() {
        return false;
    }
}
