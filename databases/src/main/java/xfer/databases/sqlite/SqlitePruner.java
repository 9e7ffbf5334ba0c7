package xfer.databases.sqlite;

import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import xfer.api.database.Pruner;
import xfer.api.database.Table;

/** Prunes SQLite's tables. */
record SqlitePruner(SqliteSession session) implements Pruner {
    /** Its columns compare exactly, since they get the affinities of the table's, but not their collations. */
    @Override
    public Table scratch(String name, Table like, List<String> columns) throws SQLException {
        String list = session.each(columns, "@", ", ");
        session.execute(List.of(
                "CREATE TEMPORARY TABLE " + name + " AS SELECT " + list + " FROM " + like.sql() + " LIMIT 0",
                "CREATE INDEX temp." + name + "_key ON " + name + " (" + list + ")"));
        return Table.of("temp", name, "temp." + name, columns);
    }

    @Override
    public String identical(String one, String other) {
        return one + " = " + other + " COLLATE BINARY";
    }

    @Override
    public void deleteKeys(Table table, Table scratch) throws SQLException {
        String key = session.each(scratch.columns(), "@", ", ");
        session.execute(List.of(
                "DELETE FROM " + table.sql() + " WHERE (" + key + ") IN (SELECT " + key + " FROM " + scratch.sql()
                        + ")",
                "DROP TABLE " + scratch.sql()));
    }

    @Override
    public void delete(Map<Table, String> conditions) throws SQLException {
        session.execute("PRAGMA defer_foreign_keys = ON");
        for (Map.Entry<Table, String> rows : conditions.entrySet()) {
            session.execute("DELETE FROM " + rows.getKey().sql() + " WHERE " + rows.getValue());
        }
        session.execute("PRAGMA defer_foreign_keys = OFF");
    }
}
