package xfer.databases.postgresql;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import xfer.api.database.Pruner;
import xfer.api.database.Table;

/** Prunes PostgreSQL's tables. The server joins by hashes, so a scratch table needs statistics more than an index. */
record PostgresPruner(PostgresSession session) implements Pruner {
    @Override
    public Table scratch(String name, Table like, List<String> columns) throws SQLException {
        session.execute("CREATE TEMPORARY TABLE " + name + " ON COMMIT DROP AS SELECT "
                + session.each(columns, "@", ", ") + " FROM " + like.sql() + " WITH NO DATA");
        return Table.of("pg_temp", name, "pg_temp." + name, columns);
    }

    @Override
    public void analyze(Table scratch) throws SQLException {
        session.execute("ANALYZE " + scratch.sql());
    }

    @Override
    public String identical(String one, String other) {
        return one + "::text COLLATE \"C\" = " + other + "::text COLLATE \"C\"";
    }

    /** Without statistics on its rows the planner might read the whole table for a few keys. */
    @Override
    public void deleteKeys(Table table, Table scratch) throws SQLException {
        session.execute(
                "ANALYZE " + scratch.sql() + "; DELETE FROM " + table.rows() + " t USING " + scratch.sql() + " s WHERE "
                        + session.each(scratch.columns(), "t.@ = s.@", " AND ") + "; DROP TABLE " + scratch.sql());
    }

    /** One statement, since the server checks references as each statement ends. */
    @Override
    public void delete(Map<Table, String> conditions) throws SQLException {
        List<String> deletes = new ArrayList<>();
        conditions.forEach((table, condition) ->
                deletes.add("d" + deletes.size() + " AS (DELETE FROM " + table.rows() + " WHERE " + condition + ")"));
        // A table with rules takes no DELETE inside WITH.
        Map.Entry<Table, String> first = conditions.entrySet().iterator().next();
        session.execute(
                conditions.size() == 1
                        ? "DELETE FROM " + first.getKey().rows() + " WHERE " + first.getValue()
                        : "WITH " + String.join(", ", deletes) + " SELECT");
    }
}
