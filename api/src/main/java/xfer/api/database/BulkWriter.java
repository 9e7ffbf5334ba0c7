package xfer.api.database;

import java.sql.SQLException;

/** Writes rows to a database. After a failure the caller rolls back to its savepoint, and may call again. */
@FunctionalInterface
public interface BulkWriter {
    Counts write(Segment rows) throws SQLException;
}
