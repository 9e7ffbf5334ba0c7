package xfer.databases.postgresql;

import java.sql.SQLException;
import org.jspecify.annotations.Nullable;
import org.postgresql.copy.CopyOut;

/**
 * A slot's messages up to an LSN, as the result of one query. That is several times as fast as a stream, for which the server makes
 * a system call for each row. But the server first keeps the whole result in a temporary file, and starts at the slot's beginning each time.
 */
final class WalBacklog implements WalMessages {
    /** The most log that is read in this way. */
    private static final long MOST_BYTES = 1L << 30;

    /** A row's count of fields and the length of its one field. The first row also has the header of the COPY before it. */
    private static final int PREFIX = Short.BYTES + Integer.BYTES;

    private static final int HEADER = 19;

    private final CopyOut copy;
    private final long end;
    private int header = HEADER;
    private long reached;

    WalBacklog(PostgresSession session, String slot, long end) throws SQLException {
        this.end = end;
        this.copy = session.driver()
                .getCopyAPI()
                .copyOut("COPY (SELECT data FROM pg_logical_slot_peek_binary_changes('" + slot + "', '"
                        + WalPosition.text(end) + "', NULL, 'proto_version', '1', 'publication_names', '" + slot
                        + "')) TO STDOUT (FORMAT binary)");
    }

    /** Whether the server may be asked to hold so much log. */
    static boolean fits(PostgresSession session, long bytes) throws SQLException {
        return bytes <= MOST_BYTES && session.exists("SELECT WHERE current_setting('temp_file_limit') = '-1'");
    }

    @Override
    public @Nullable Message next() throws SQLException {
        byte[] row = copy.readFromCopy();
        if (row == null) {
            reached = end;
            return null;
        }
        int from = header + PREFIX;
        header = 0;
        return row.length > from ? new Message(row, from) : null;
    }

    @Override
    public long reached() {
        return reached;
    }
}
