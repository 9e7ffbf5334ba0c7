package xfer.api.database;

import java.sql.SQLException;
import java.util.List;
import java.util.Map;

/** What it takes to delete the rows that a source no longer has. Everything happens in its session's open transaction. */
public interface Pruner {
    /** Makes an empty table that only this session sees, with these columns of another, and an index on them. */
    Table scratch(String name, Table like, List<String> columns) throws SQLException;

    /** Called once a scratch table is full. */
    default void analyze(Table scratch) throws SQLException {}

    /** The condition that two texts which are equal under their collation are spelled alike, too. */
    String identical(String one, String other);

    /**
     * Deletes the rows that meet each table's condition. They may refer to each other, but no other row refers to them, unless its key
     * {@link Reference#setsNull}.
     */
    void delete(Map<Table, String> conditions) throws SQLException;

    /** Deletes the rows whose keys are in a scratch table, with no care for references, and drops that. */
    void deleteKeys(Table table, Table scratch) throws SQLException;
}
