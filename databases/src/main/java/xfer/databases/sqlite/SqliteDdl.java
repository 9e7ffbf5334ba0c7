package xfer.databases.sqlite;

import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import xfer.api.data.Column;
import xfer.api.data.Type;
import xfer.api.database.Ddl;
import xfer.api.database.Table;
import xfer.values.sql.Sql;

/** Makes tables in SQLite, inside the transaction. */
record SqliteDdl(SqliteSession session) implements Ddl {

    @Override
    public String sqlType(Column column, List<Column> key) {
        Type type = column.type();
        return switch (type.kind()) {
            case BOOLEAN -> "BOOLEAN";
            case FLAG, INT, LONG -> "BIGINT";
            case FLOAT, DOUBLE -> "REAL";
            case DECIMAL ->
                type.precision() > 0 && type.precision() <= SqliteCatalog.EXACT_DIGITS ? type.toString() : "TEXT";
            case DATE, TIME, TIMESTAMP -> type.toString();
            case INSTANT -> "TIMESTAMP";
            case STRING -> "TEXT";
            case BINARY -> "BLOB";
        };
    }

    @Override
    public Table create(@Nullable String schema, String name, String definitions) throws SQLException {
        Sql.execute(session.connection(), "CREATE TABLE " + session.quote(name) + " (" + definitions + ")");
        return session.table(schema, name);
    }
}
