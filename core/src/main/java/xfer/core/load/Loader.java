package xfer.core.load;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.Savepoint;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;
import xfer.core.data.Column;
import xfer.core.db.Selection;
import xfer.core.db.Sql;
import xfer.core.db.Table;

/** What loading needs from a database. Everything happens in its session's open transaction. */
public interface Loader {
    /** What sets a column apart. */
    enum Trait {
        /** The server computes it, so a file's value for it is dropped. */
        GENERATED,
        /** A record with no values cannot be a row. */
        NOT_NULL,
        /** It stores whatever it is given, so a file that knows its own types keeps them. */
        UNTYPED,
        /** The server numbers the rows that have NULL in it. */
        COUNTER,
        /** SELECT * leaves it out, so a file may too. */
        INVISIBLE;

        /** Those that are true. */
        public static Set<Trait> of(Map<Trait, Boolean> traits) {
            return traits.keySet().stream().filter(traits::get).collect(toSet());
        }
    }

    /**
     * A column of a table, or a parameter of a procedure.
     *
     * @param declaration its whole type, in a form that only its loader reads
     */
    record TargetColumn(Column column, String declaration, Set<Trait> traits) {
        public String name() {
            return column.name();
        }

        public boolean is(Trait trait) {
            return traits.contains(trait);
        }
    }

    /** A way to load rows that may come before the rows of the same table that they refer to. */
    interface Deferral extends AutoCloseable {
        /** Returns what the records are to be written by. */
        Load begin() throws SQLException;

        /** Checks the references, and returns what became of the records. */
        Counts finish(Counts written) throws SQLException;

        /** Puts the session back as it was, whether or not the load went well. */
        @Override
        default void close() throws SQLException {}
    }

    /** A savepoint with a name of its own, by which {@link #undo} can ask the server itself for it. */
    static Savepoint savepoint(Connection connection) throws SQLException {
        return connection.setSavepoint(
                "xfer_" + Long.toHexString(ThreadLocalRandom.current().nextLong()));
    }

    /** A stored procedure or function, with the parameters that it takes in. */
    record Procedure(String sql, List<TargetColumn> parameters) {}

    List<TargetColumn> columns(Table table) throws SQLException;

    Procedure procedure(@Nullable String schema, String name) throws SQLException;

    boolean rollsBack(Table table) throws SQLException;

    RowSink sink(Load load) throws SQLException;

    /** What a column's values must pass beyond its type, so that the server stores them as they are. */
    Guard guard(Column column, String declaration) throws SQLException;

    /** Empty if the table does not refer to itself, or if its references cannot wait for the end of the load. */
    default Optional<Deferral> deferral(Load load) throws SQLException {
        return Optional.empty();
    }

    default void deleteAll(Connection connection, Table table) throws SQLException {
        Sql.execute(connection, "DELETE FROM " + table.rows());
    }

    /** Takes back all since the savepoint. It fails if the server has taken back more, as after some triggers' errors. */
    default void undo(Connection connection, Savepoint savepoint) throws SQLException {
        connection.rollback(savepoint);
        release(connection, savepoint);
    }

    /** Updates or upserts from rows in the database, which have the load's columns and one that orders them. */
    default Counts update(Load load, Selection rows, String order, long records) throws SQLException {
        throw new SQLFeatureNotSupportedException("this database has no update from a staging table");
    }

    /** The key is for servers that insist on one. */
    default String createStage(String table, String definitions, String key) {
        return "CREATE TABLE " + table + " (" + definitions + ")";
    }

    /** What an update compares one of its key columns with: a parameter, in a type that lets the server use the column's index. */
    default String keyParameter(Column column, String declaration) {
        return "?";
    }

    /** The type in which a column of an existing table is staged. */
    default String stageType(Column column) {
        return sqlType(column, List.of());
    }

    /** Whether a failure is about the rows that were sent, rather than the table or the connection. */
    default boolean refusesRows(SQLException failure) {
        return requireNonNullElse(failure.getSQLState(), "").matches("(22|23|27|44|45|P0).*");
    }

    /** Without them, a statement that is refused cannot be searched for the record at fault. */
    default boolean hasSavepoints() throws SQLException {
        return true;
    }

    default void dropIfExists(Connection connection, String table) throws SQLException {
        Sql.execute(connection, "DROP TABLE IF EXISTS " + table);
    }

    default boolean writesInParallel() {
        return true;
    }

    /** Whether a column keeps a value that does not match its type. */
    default boolean storesMisfits() {
        return false;
    }

    default void release(Connection connection, Savepoint savepoint) throws SQLException {
        connection.releaseSavepoint(savepoint);
    }

    /** The tables whose rows a DELETE on this one would delete or change. */
    List<String> cascades(Table table) throws SQLException;

    /** Keeps other writers out until the commit, where a DELETE alone does not. */
    default void lockForReplacing(Table table) throws SQLException {}

    /** Moves the table's counters past the values that it now holds. Returns notes for the user. */
    default List<String> advanceSequences(Table table, List<Column> loaded) throws SQLException {
        return List.of();
    }

    /** What an INSERT needs between its column list and its rows to keep supplied identity values. */
    default String keepingIdentity() {
        return "";
    }

    /** The same for one load's table, which it makes ready for them. */
    default String keepIdentity(Load load) throws SQLException {
        return keepingIdentity();
    }

    /** The declaration of a new column that holds every value of this one. The key is the index that it is part of, if it is. */
    String sqlType(Column column, List<Column> key);

    /** Makes a table that others see only once {@link #publish} has followed the commit. Returns the table to load. */
    Table create(@Nullable String schema, String name, String definitions) throws SQLException;

    default void publish(Table created, String name) throws SQLException {}

    /** Removes a created table after a failure, where the rollback has not. */
    default void discard(Table created) throws SQLException {}
}
