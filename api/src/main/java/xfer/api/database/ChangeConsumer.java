package xfer.api.database;

import java.io.IOException;
import xfer.api.data.Bytes;

/** Takes what a log tells of some tables, which are known by their indexes. */
public interface ChangeConsumer {
    /** Takes nothing. */
    ChangeConsumer NONE = new ChangeConsumer() {
        @Override
        public void transaction(String position, long committed) {}

        @Override
        public void change(int table, Operation operation, Bytes key, Bytes row, boolean partial) {}

        @Override
        public void gap(int table, String reason) {}

        @Override
        public void retract(int table) {}
    };

    /** What happened to a row. One whose key changes is deleted and inserted. */
    enum Operation {
        INSERT,
        UPDATE,
        DELETE,
        /** All rows went. It has an empty key and an empty row. */
        TRUNCATE
    }

    /** The changes that follow are those of one transaction. Its time is in microseconds since 1970. */
    void transaction(String position, long committed);

    /**
     * The buffers may be emptied, and are reused once the call returns.
     *
     * @param key equal for all changes of one row
     * @param row in a form that only a {@link RowDecoder} reads
     * @param partial whether the log lacks some of the row's values
     */
    void change(int table, Operation operation, Bytes key, Bytes row, boolean partial) throws IOException;

    /** The table's rows may have changed in a way that the log does not tell. The reason follows "since". */
    void gap(int table, String reason);

    /** The table's changes so far were undone, or cannot be read any more. It comes with a {@link #gap}. */
    void retract(int table);
}
