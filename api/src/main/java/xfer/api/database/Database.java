package xfer.api.database;

import java.sql.SQLException;

/** One kind of database. */
public interface Database {
    /** What a session is for. */
    enum Access {
        /** Read-only transactions. */
        READ,
        /** The user's own statement, in the settings that the server and the driver give it. */
        EVAL,
        /** Bulk loading, in transactions. */
        LOAD
    }

    boolean accepts(Endpoint endpoint);

    Session connect(Endpoint endpoint, Access access) throws SQLException;
}
