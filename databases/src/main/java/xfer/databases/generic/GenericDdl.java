package xfer.databases.generic;

import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import xfer.api.data.Column;
import xfer.api.database.Ddl;
import xfer.api.database.Table;
import xfer.values.sql.Sql;
import xfer.values.text.Failures;

/** Makes tables in any database. */
record GenericDdl(GenericSession session) implements Ddl {

    @Override
    public String sqlType(Column column, List<Column> key) {
        return session.vendor().sqlType(column.type(), key.contains(column));
    }

    /** Most databases commit a CREATE TABLE, so the table is visible, and empty, until the load commits. */
    @Override
    public Table create(@Nullable String schema, String name, String definitions) throws SQLException {
        Sql.execute(
                session.connection(),
                "CREATE TABLE " + session.qualified(session.schema(schema), name) + " (" + definitions + ")");
        session.connection().commit();
        return session.table(schema, name);
    }

    @Override
    public void discard(Table created) throws SQLException {
        for (String sql : drop(session.qualified(created.schema(), created.name())).stream()
                .toList()) {
            Sql.execute(session.connection(), sql);
        }
        session.connection().commit();
    }

    @Override
    public Optional<String> drop(String table) {
        try {
            session.describe("SELECT * FROM " + table);
        } catch (SQLException missing) {
            if (!Failures.lostConnection(missing)) {
                return Optional.empty();
            }
        }
        return Optional.of("DROP TABLE " + table);
    }
}
