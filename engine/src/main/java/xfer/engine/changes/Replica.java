package xfer.engine.changes;

import java.io.Closeable;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import xfer.api.file.Mark;
import xfer.api.pipeline.Checkpoint;
import xfer.api.pipeline.Contents;
import xfer.engine.pipeline.Engine;
import xfer.engine.pipeline.ReadTransaction;
import xfer.engine.read.SourceDatabase;
import xfer.engine.read.TableSource;

/** The sinks that follow some tables: folders, a warehouse's tables, or a database's. */
public interface Replica extends Closeable {
    /** Finds the source's tables. */
    @FunctionalInterface
    interface Opener {
        Replica open(Engine engine, SourceDatabase source) throws SQLException, IOException;
    }

    /** What a table's sink holds. */
    record Held(String name, Optional<Mark> mark, boolean rows) {
        public static Held in(Contents sink) throws IOException {
            return new Held(sink.name(), sink.recover().map(Checkpoint::mark), sink.holdsRows());
        }
    }

    /** What a sink has committed. The rows are all that were written to it. */
    record Committed(long rows, Checkpoint reached) {}

    List<TableSource> tables();

    /** Where the sinks are, with no secret. It is the same each time that a command line runs. */
    String place() throws IOException;

    /** For each table. The engine may be another than the one that it was opened with. */
    List<Held> held(Engine engine) throws SQLException, IOException;

    /** The statements that the sinks' administrator has to run first. */
    default List<String> missing() throws SQLException {
        return List.of();
    }

    /** Returns what became of each delivery. The step is taken as late as can be before rows are committed. */
    List<Committed> apply(ReadTransaction reading, List<Delivery> deliveries, ReadTransaction.Step committing)
            throws SQLException, IOException;

    /** Called after the last round. */
    default void finish() throws SQLException {}

    @Override
    default void close() throws IOException {}
}
