package xfer.api.pipeline;

import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import xfer.api.Tagged;
import xfer.api.data.Column;
import xfer.api.file.Layout;
import xfer.api.file.Leniency;

/** What tasks need in order to write for a sink. It holds no secret, and can be sent to any machine. */
public interface WritePlan extends Tagged {
    List<Column> columns();

    /** How the rows are stored. Values are cast in the layout's zone. */
    Layout layout();

    SinkWriter open(Attempt attempt, int part) throws IOException, SQLException;

    /** The folder in which tasks leave their files, or the empty text. */
    default String staging() {
        return "";
    }

    default Footprint footprint() {
        return Footprint.ofFolder(staging());
    }

    /** For each column the index of the scan's, or -1 for NULL. */
    default List<Integer> picks() {
        return IntStream.range(0, columns().size()).boxed().toList();
    }

    /** The name of the file, or of the other output, that a part becomes. */
    default String partName(int part) {
        return numbered(part);
    }

    /** Sqoop's name for a part file. */
    static String numbered(int part) {
        String digits = Integer.toString(part);
        return "part-m-" + "0".repeat(Math.max(0, 5 - digits.length())) + digits;
    }

    /** Whether each part is a file that the user sees, so that rows are worth spreading over all parts. */
    default boolean filePerPart() {
        return false;
    }

    /** Whether all parts go into one open transaction. The order of rows then matters, no part can be written twice, and the sink deals with bad records itself. */
    default boolean transactional() {
        return false;
    }

    /** How a transactional sink names the rows that it refuses. */
    default RowKey rowKey() {
        return new RowKey("", List.of(0));
    }

    /** What the cast may do. Where misfits are kept, a value whose type is its column's is passed on unchecked. */
    default Set<Leniency> leniency() {
        return Set.of(Leniency.KEEP_MISFITS);
    }
}
