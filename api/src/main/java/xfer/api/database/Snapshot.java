package xfer.api.database;

import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One moment of a database. Its leader can read every split alone, so further readers only add speed. */
public interface Snapshot extends AutoCloseable {
    /** The {@link #consistency} of statements that all see the same moment. */
    String ONE_MOMENT = "one snapshot";

    /** Opens a reader. */
    @FunctionalInterface
    interface Readers {
        Session open() throws SQLException;
    }

    /** A snapshot that only opens its further readers, or has none. */
    record Uncoordinated(Session leader, @Nullable Readers opener, String consistency, List<String> notes)
            implements Snapshot {
        @Override
        public Optional<Session> reader() throws SQLException {
            return opener == null ? Optional.empty() : Optional.of(opener.open());
        }
    }

    /** A snapshot whose readers need no coordination: each only has to be opened. */
    static Snapshot of(Session leader, Readers readers, String consistency) {
        return new Uncoordinated(leader, readers, consistency, List.of());
    }

    /** A snapshot that no further reader can join, so that the leader reads everything. */
    static Snapshot alone(Session leader, String consistency, List<String> notes) {
        return new Uncoordinated(leader, null, consistency, notes);
    }

    Session leader();

    /** The source's SQL with the clause that reads it as of this moment, on databases that need one. */
    default Selection pin(Selection source) {
        return source;
    }

    /** One more session that sees the same moment, if one can be had. The caller closes it. Safe on any thread. */
    Optional<Session> reader() throws SQLException;

    /** How many of the wanted readers the server has room for. At least one. */
    default int readers(int wanted) throws SQLException {
        return wanted;
    }

    /** What a process elsewhere passes to {@link Session#join}, or null if it cannot join. */
    default @Nullable String token() {
        return null;
    }

    /** What is guaranteed, for the report. */
    String consistency();

    /** Things that the user should know about what this snapshot shows. */
    default List<String> notes() {
        return List.of();
    }

    /** Fails if the sources changed in a way that snapshots do not hide. Called after the last row was read. */
    default void verify() throws SQLException {}

    /** Closes readers that nobody took. */
    @Override
    default void close() {}
}
