package xfer.api.database;

import java.math.BigInteger;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import xfer.api.data.Batch;
import xfer.api.data.Column;

/** Changes a table's rows. Everything happens in its session's open transaction. */
public interface Loader extends Savepoints {
    /** A way to load rows that may come before the rows of the same table that they refer to. */
    interface Deferral {
        /** Starts deferring, and returns the load that is to take the records. It may go to a temporary table. */
        Load begin() throws SQLException;

        /** Checks the references, and returns what became of the records. */
        Counts finish(Counts written) throws SQLException;
    }

    BulkWriter writer(Load load) throws SQLException;

    /** One statement that takes packed rows for as long as they come. */
    interface PackedStream {
        void write(Batch rows) throws SQLException;

        /** Returns how many rows were inserted. */
        long end() throws SQLException;
    }

    /** For a database whose replicas offer packed rows. */
    default PackedStream packed(Table table, List<String> columns) throws SQLException {
        throw new SQLFeatureNotSupportedException("this database takes no packed rows");
    }

    /**
     * Applies the load to the table from rows that are in the database already. They have the load's columns, and one more that
     * gives their order.
     */
    Counts apply(Load load, Selection rows, String order, long records) throws SQLException;

    /** Empty if the table does not refer to itself, or if its references cannot wait for the end of the load. */
    default Optional<Deferral> deferral(Load load) throws SQLException {
        return Optional.empty();
    }

    void deleteAll(Table table) throws SQLException;

    /** Empty on a database that has no temporary tables which xfer knows how to make. */
    default Optional<Pruner> pruner() {
        return Optional.empty();
    }

    /** Foreign keys that are not being checked. */
    @FunctionalInterface
    interface Suspension {
        /** Checks every row, and puts the keys back in force. */
        void end() throws SQLException;
    }

    /** Lets tables that refer to each other be loaded one after another. */
    default Suspension suspendReferences(List<Table> cycle) throws SQLException {
        return () -> {};
    }

    /** Empties tables that may refer to each other. Where they do not form a cycle, each comes before its parents. */
    default void deleteTogether(List<Table> tables) throws SQLException {
        for (Table table : tables) {
            deleteAll(table);
        }
    }

    /** On a database that leaves it to each session, says whether foreign keys are checked. It starts a new transaction there. */
    default void enforceReferences(boolean checked) throws SQLException {}

    /** Keeps other writers out until the commit, where a DELETE alone does not. */
    default void lockForReplacing(Table table) throws SQLException {}

    /** Moves the table's counters past the values that it now holds. Returns notes for the user. */
    default List<String> advanceSequences(Table table, List<Column> loaded) throws SQLException {
        return List.of();
    }

    /** Moves a column's counter, if it has one, so that it hands out nothing before this value. It may commit. Returns notes for the user. */
    default List<String> advanceCounter(Table table, String column, BigInteger next) throws SQLException {
        return List.of();
    }

    /** Does the same for those of a schema's sequences that have these names. */
    default void advanceSequences(String schema, Map<String, BigInteger> next) throws SQLException {}

    /**
     * Lets the transaction take rows that another database has checked already, in any order: foreign keys are not checked,
     * and do not cascade. If the user lacks the right to that, it returns the statement that grants it.
     */
    default Optional<String> replicate() throws SQLException {
        return Optional.empty();
    }

    /** Whether a foreign key or a trigger acts when the table's rows change. */
    default boolean reacts(Table table) throws SQLException {
        return false;
    }

    /** What an INSERT needs between its column list and its rows to keep supplied identity values. */
    default String keepingIdentity() {
        return "";
    }

    /** Prepares this load's table to take supplied identity values, and returns the clause that its INSERT needs for that. */
    default String keepIdentity(Load load) throws SQLException {
        return keepingIdentity();
    }

    /** What an update compares one of its key columns with: a parameter, in a type that lets the server use the column's index. */
    default String keyParameter(Column column, String declaration) {
        return "?";
    }

    /** Lets the transactions that begin from now on read the staging tables that other sessions make and fill meanwhile. */
    default void seeLaterCommits() throws SQLException {}
}
