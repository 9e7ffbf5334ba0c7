package xfer.databases.generic;

import static java.util.Objects.requireNonNullElse;

import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import xfer.api.database.Table;
import xfer.api.database.TargetColumn;
import xfer.values.text.Sets;

/**
 * A column as JDBC's catalog lists it.
 *
 * @param size its size and its scale, as {@link Vendor#guard} takes them
 * @param value the SQL of its default
 */
record ListedColumn(
        int length,
        String size,
        boolean notNull,
        String comment,
        @Nullable String value,
        boolean counter,
        boolean generated) {
    /** For a column that the catalog leaves out. */
    static final ListedColumn NONE = new ListedColumn(0, "", false, "", null, false, false);

    /** By their names. Some drivers give a row's values only in order, and older ones end before the last two. */
    static Map<String, ListedColumn> of(GenericSession session, Table table) throws SQLException {
        Map<String, ListedColumn> columns = new HashMap<>();
        try (ResultSet row = session.metadata()
                .getColumns(session.database(), session.exactly(table.schema()), session.exactly(table.name()), "%")) {
            while (row.next()) {
                columns.putIfAbsent(row.getString(4), read(row));
            }
        }
        return columns;
    }

    private static ListedColumn read(ResultSet row) throws SQLException {
        int length = row.getInt(7);
        return new ListedColumn(
                length,
                length + " " + row.getInt(9),
                row.getInt(11) == DatabaseMetaData.columnNoNulls,
                requireNonNullElse(row.getString(12), ""),
                row.getString(13),
                isYes(row, 23),
                isYes(row, 24));
    }

    private static boolean isYes(ResultSet row, int column) throws SQLException {
        return row.getMetaData().getColumnCount() >= column && "YES".equals(row.getString(column));
    }

    Set<TargetColumn.Trait> traits() {
        return Sets.of(Map.of(
                TargetColumn.Trait.GENERATED,
                generated && !counter,
                TargetColumn.Trait.NOT_NULL,
                notNull,
                TargetColumn.Trait.COUNTER,
                counter));
    }
}
