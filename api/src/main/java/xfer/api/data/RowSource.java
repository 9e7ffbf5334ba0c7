package xfer.api.data;

import java.io.IOException;
import java.sql.SQLException;
import java.util.List;

/** Rows that can be read, more than once. */
@FunctionalInterface
public interface RowSource {
    /** Gives each row to one of the consumers, which may run at once. A single one gets them in order, on this thread. */
    void read(List<BatchConsumer> consumers) throws IOException, SQLException;
}
