package xfer.databases.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.sql.SQLException;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import xfer.api.XferException;
import xfer.api.data.Column;
import xfer.api.data.Kind;
import xfer.api.data.Type;
import xfer.api.database.Ddl;
import xfer.api.database.Table;
import xfer.values.sql.Sql;
import xfer.values.text.Failures;

/** Makes tables in MySQL and MariaDB. */
record MySqlDdl(MySqlSession session) implements Ddl {

    /** InnoDB's limit for an index's columns. */
    static final int KEY_BYTES = 3072;

    @Override
    public String createStage(String table, String definitions, String key) {
        return "CREATE TABLE " + table + " (" + definitions + ", PRIMARY KEY (" + key + ")) ENGINE = InnoDB";
    }

    @Override
    public String sqlType(Column column, List<Column> index) {
        Type type = column.type();
        boolean key = index.contains(column);
        return switch (type.kind()) {
            case BOOLEAN, FLAG -> "TINYINT(1)";
            case INT -> "INT";
            case LONG -> "BIGINT";
            case FLOAT -> "FLOAT";
            case DOUBLE -> "DOUBLE";
            case DECIMAL ->
                type.precision() == 0 || type.precision() > 65 || type.scale() > 30
                        ? "DECIMAL(65,30)"
                        : type.toString();
            case DATE -> "DATE";
            case TIME -> "TIME(6)";
            case TIMESTAMP -> "DATETIME(6)";
            case INSTANT -> key ? "TIMESTAMP(6) DEFAULT CURRENT_TIMESTAMP(6)" : "TIMESTAMP(6) NULL";
            case STRING ->
                key
                        ? "VARCHAR("
                                + Math.min(type.precision() > 0 ? type.precision() : KEY_BYTES, keyBytes(index) / 4)
                                + ") CHARACTER SET utf8mb4 COLLATE " + exactCollation()
                        : "LONGTEXT CHARACTER SET utf8mb4";
            case BINARY -> key ? "VARBINARY(" + keyBytes(index) + ")" : "LONGBLOB";
        };
    }

    /** How many bytes each text of an index may have. No other value takes more than a decimal's 30. */
    static int keyBytes(List<Column> index) {
        int texts = (int) index.stream()
                .filter(column -> column.kind() == Kind.STRING || column.kind() == Kind.BINARY)
                .count();
        return (KEY_BYTES - 30 * (index.size() - texts)) / Math.max(1, texts);
    }

    /** Keys that differ only in case, or in spaces at their end, must stay two keys. */
    private String exactCollation() {
        try {
            return Sql.strings(
                            session.connection(),
                            "SELECT collation_name FROM information_schema.collations WHERE collation_name IN ('utf8mb4_0900_bin', 'utf8mb4_nopad_bin')")
                    .stream()
                    .findFirst()
                    .orElse("utf8mb4_bin");
        } catch (SQLException e) {
            throw Failures.of(e);
        }
    }

    /** CREATE TABLE cannot be rolled back here, so the table has another name until it is full. The next run drops a dead run's. */
    @Override
    public Table create(@Nullable String schema, String name, String definitions) throws SQLException {
        String hidden = "_xfer_"
                + UUID.nameUUIDFromBytes((session.database(schema) + "." + name).getBytes(UTF_8))
                        .toString()
                        .replace("-", "");
        if (Sql.number(session.connection(), "SELECT GET_LOCK(?, 10)", hidden) != 1) {
            throw XferException.failed("Another run is creating table " + name + ". Wait for it to end.");
        }
        String sql = session.quote(session.database(schema)) + "." + session.quote(hidden);
        Sql.execute(session.connection(), "DROP TABLE IF EXISTS " + sql);
        Sql.execute(session.connection(), "CREATE TABLE " + sql + " (" + definitions + ") ENGINE = InnoDB");
        return session.table(schema, hidden);
    }

    @Override
    public void publish(Table created, String name) throws SQLException {
        Sql.execute(
                session.connection(),
                "RENAME TABLE " + created.sql() + " TO " + session.quote(created.schema()) + "." + session.quote(name));
    }

    @Override
    public void discard(Table created) throws SQLException {
        if (Sql.number(session.connection(), "SELECT GET_LOCK(?, 30)", created.name()) == 1) {
            Sql.execute(session.connection(), "DROP TABLE IF EXISTS " + created.sql());
        }
    }
}
