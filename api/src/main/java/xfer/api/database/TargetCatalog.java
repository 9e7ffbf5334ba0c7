package xfer.api.database;

import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import xfer.api.data.Column;

/** What a load has to know of its target. */
public interface TargetCatalog {
    /** A stored procedure or function, with the parameters that it takes in. */
    record Procedure(String sql, List<TargetColumn> parameters) {}

    List<TargetColumn> columns(Table table) throws SQLException;

    /** The names of the columns that the database computes. */
    default List<String> generated(Table table) throws SQLException {
        return columns(table).stream()
                .filter(column -> column.is(TargetColumn.Trait.GENERATED))
                .map(TargetColumn::name)
                .toList();
    }

    Procedure procedure(@Nullable String schema, String name) throws SQLException;

    default boolean rollsBack(Table table) throws SQLException {
        return true;
    }

    /** What a column's values must pass beyond its type, so that the server stores them as they are. */
    Guard guard(Column column, String declaration) throws SQLException;

    /** The tables whose rows a DELETE on this one would delete or change. */
    List<String> cascades(Table table) throws SQLException;

    /** The tables of its own schema that this one's foreign keys refer to. */
    List<String> parents(Table table) throws SQLException;

    /** The foreign keys that refer to this table, its own included. Empty also where the database has no {@link Pruner}. */
    default List<Reference> references(Table table) throws SQLException {
        return List.of();
    }

    default boolean writesInParallel() {
        return true;
    }

    /** Whether a column keeps a value that does not match its type. */
    default boolean storesMisfits() {
        return false;
    }
}
