package xfer.databases.mysql;

import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import xfer.api.data.Column;
import xfer.api.database.Pruner;
import xfer.api.database.Table;
import xfer.api.database.TargetColumn;

/** Prunes the tables of MySQL and MariaDB. */
record MySqlPruner(MySqlSession session) implements Pruner {
    /** The index is made with the table, since adding one would commit. */
    @Override
    public Table scratch(String name, Table like, List<String> columns) throws SQLException {
        List<Column> keys = session.catalog().columns(like).stream()
                .map(TargetColumn::column)
                .filter(column -> columns.contains(column.name()))
                .toList();
        Table scratch = Table.of(like.schema(), name, session.quote(like.schema()) + "." + name, columns);
        session.execute(JoinWriter.temporary(session, scratch, like, columns, "KEY", keys));
        return scratch;
    }

    @Override
    public String identical(String one, String other) {
        return "CAST(" + one + " AS BINARY) = CAST(" + other + " AS BINARY)";
    }

    /** A join, since MariaDB reads the whole table for a subquery in a DELETE. */
    @Override
    public void deleteKeys(Table table, Table scratch) throws SQLException {
        session.execute(List.of(
                "DELETE " + table.sql() + " FROM " + scratch.sql() + " STRAIGHT_JOIN " + table.sql() + " USING ("
                        + session.each(scratch.columns(), "@", ", ") + ")",
                "DROP TEMPORARY TABLE " + scratch.sql()));
    }

    @Override
    public void delete(Map<Table, String> conditions) throws SQLException {
        ForeignKeys.delete(session, conditions);
    }
}
