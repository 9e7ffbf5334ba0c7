package xfer.databases.postgresql;

import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import xfer.api.data.Column;
import xfer.api.data.Type;
import xfer.api.database.Ddl;
import xfer.api.database.Table;
import xfer.values.sql.Sql;

/** Makes tables in PostgreSQL, inside the transaction. */
record PostgresDdl(PostgresSession session) implements Ddl {

    @Override
    public String createStage(String table, String definitions, String key) {
        return "CREATE UNLOGGED TABLE " + table + " (" + definitions + ")";
    }

    @Override
    public String stageType(Column column) {
        return column.sqlType();
    }

    @Override
    public String sqlType(Column column, List<Column> key) {
        Type type = column.type();
        return switch (type.kind()) {
            case BOOLEAN -> "boolean";
            case FLAG, INT -> "integer";
            case LONG -> "bigint";
            case FLOAT -> "real";
            case DOUBLE -> "double precision";
            case DECIMAL -> type.precision() == 0 ? "numeric" : type.toString();
            case DATE, TIME, TIMESTAMP -> type.toString();
            case INSTANT -> "timestamptz";
            case STRING -> List.of("uuid", "json", "jsonb").contains(column.sqlType()) ? column.sqlType() : "text";
            case BINARY -> "bytea";
        };
    }

    @Override
    public Table create(@Nullable String schema, String name, String definitions) throws SQLException {
        Sql.execute(
                session.connection(),
                "CREATE TABLE " + (schema == null ? "" : session.quote(schema) + ".") + session.quote(name) + " ("
                        + definitions + ")");
        return session.table(schema, name);
    }
}
