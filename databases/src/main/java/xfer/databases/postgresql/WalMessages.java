package xfer.databases.postgresql;

import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** pgoutput's messages, from some position on. */
interface WalMessages {
    /** A message, which starts at an offset in its bytes. */
    record Message(byte[] bytes, int from) {
        byte kind() {
            return bytes[from];
        }

        long longAt(int offset) {
            return (long) CopyDecoder.LONG.get(bytes, from + offset);
        }
    }

    /** Waits for the next. Null if there is only news of {@link #reached}. */
    @Nullable
    Message next() throws SQLException;

    /** All transactions that committed below this have been sent. */
    long reached();

    /** Asks for such news. */
    default void ask() throws SQLException {}
}
