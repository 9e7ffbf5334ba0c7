package xfer.api.database;

import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import xfer.api.data.Column;

/** Makes and drops tables. */
public interface Ddl {
    /**
     * The SQL type of a new column that holds every value of this one. If the column is part of an index, {@code key} lists
     * that index's columns.
     */
    String sqlType(Column column, List<Column> key);

    /** Makes a table that others see only once {@link #publish} has followed the commit. Returns the table to load. */
    Table create(@Nullable String schema, String name, String definitions) throws SQLException;

    default void publish(Table created, String name) throws SQLException {}

    /** Removes a created table after a failure, where the rollback has not. */
    default void discard(Table created) throws SQLException {}

    /** The statement that makes a staging table. It gets the key only on servers that refuse a table without one. */
    default String createStage(String table, String definitions, String key) {
        return "CREATE TABLE " + table + " (" + definitions + ")";
    }

    /** The type in which a column of an existing table is staged. */
    default String stageType(Column column) {
        return sqlType(column, List.of());
    }

    /** The statement that drops the table, if it may exist. */
    default Optional<String> drop(String table) {
        return Optional.of("DROP TABLE IF EXISTS " + table);
    }
}
