package xfer.api.pipeline;

import java.io.IOException;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import xfer.api.data.RowSource;
import xfer.api.data.TableSchema;
import xfer.api.file.Layout;

/** A source's rows, in the columns that a sink has asked for. */
public interface Scan {
    TableSchema schema();

    /** Cuts the rows into splits. Every row is in exactly one. */
    List<Split> splits(WritePlan plan) throws IOException, SQLException;

    /** Called once all splits were read, with what each had to say. Fails if the rows must not be committed. */
    default Checkpoint finish(List<Split.Summary> summaries, long rows) throws IOException, SQLException {
        return Checkpoint.NONE;
    }

    /** In which the source shows zoned values. */
    default ZoneId zone() {
        return ZoneId.systemDefault();
    }

    /** How the rows are stored now, if they are in files. */
    default List<Layout> layouts() {
        return List.of();
    }

    /** The columns by which the rows are best told apart. */
    default List<String> key() {
        return schema().primaryKey();
    }

    default boolean nullable(String column) throws SQLException {
        return true;
    }

    /** Whether the source has no such column, rather than that the user left it out. */
    default boolean lacks(String column) throws SQLException {
        return false;
    }

    /** Reads some of the columns, by their indexes, ahead of the transfer. Empty if the source cannot. */
    default Optional<RowSource> preview(List<Integer> columns) {
        return Optional.empty();
    }
}
