package xfer.api.database;

import java.sql.SQLException;
import java.sql.Statement;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** What split planning needs from a database. */
public interface Sampler {
    /**
     * The optimizer's view of a selection.
     *
     * @param unrepeatable why two statements might see different rows in one snapshot, if they might
     * @param clockBound whether it may read a clock that two connections cannot share
     */
    record Estimate(long rows, @Nullable String unrepeatable, boolean clockBound) {}

    /**
     * How to split on a column.
     *
     * @param compared the left side of a split's comparisons
     * @param bound a value for the right side, which ORDER BY sorts as those comparisons do
     * @param text turns an SQL expression for a bound into one that the driver reads as text
     * @param literal turns that text into an SQL literal
     */
    record Key(String compared, String bound, UnaryOperator<String> text, UnaryOperator<String> literal) {}

    /**
     * Asks the optimizer about a selection. The text is the SQL that the user wrote, with any table's name, so that it can be
     * checked for unrepeatable parts.
     */
    Estimate estimate(Selection selection, String columns, String written) throws SQLException;

    Key key(Selected column);

    /** Whether the server can read a range of a key without reading most other rows too. If that is not known, it is taken to. */
    default boolean readsRangesApart(Selection selection, String key) throws SQLException {
        return true;
    }

    /** About this fraction of the selection's rows, at random. The table is null if it reads a query. */
    Selection sample(Selection selection, @Nullable Table table, double fraction) throws SQLException;

    /**
     * A filter that keeps about this fraction of a query's rows, and that the server can apply to the key's own table before any
     * join. It may keep or drop all the rows of one value together.
     */
    default Optional<String> earlySample(String key, double fraction) {
        return Optional.empty();
    }

    /** Keeps the driver from buffering the statement's whole result. */
    default void stream(Statement statement) throws SQLException {
        statement.setFetchSize(5000);
    }

    default String literal(String text) {
        return "'" + text.replace("'", "''") + "'";
    }

    /** Rewrites a query that has an ORDER BY, so that selecting from it keeps that order. */
    default String keepingOrder(String query) {
        return query;
    }

    /** The query, which starts with SELECT, cut to its first rows. */
    default String first(int rows, String query) {
        return query + " LIMIT " + rows;
    }
}
