package xfer.databases.sqlite;

import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Optional;
import xfer.api.data.Kind;
import xfer.api.data.Type;
import xfer.api.database.Selected;
import xfer.api.database.Table;
import xfer.api.database.Watermarks;
import xfer.values.sql.Sql;

/**
 * Watermarks for SQLite. Times are stored in many spellings, so they are normalized before they are compared. No open
 * transaction is waited for: the gaps and the overlap catch the rows of its single writer.
 */
record SqliteWatermarks(SqliteSession session) implements Watermarks {
    private static String normal(String time) {
        return "strftime('%Y-%m-%d %H:%M:%f', " + time + ", 'auto')";
    }

    @Override
    public Selected checked(Selected column) {
        Kind kind = column.declared().kind();
        String normal = normal(column.reference());
        return kind == Kind.DATE || kind == Kind.TIMESTAMP
                ? new Selected(column.column().as(Type.of(Kind.TIMESTAMP)), normal, normal)
                : column.asDeclared();
    }

    @Override
    public String compare(Selected checked, String operator, LocalDateTime moment) {
        return checked.reference() + " || '000' " + operator + " " + Sql.literal(Watermarks.text(moment));
    }

    @Override
    public String now(Kind kind) {
        return normal("'now'");
    }

    /** Only AUTOINCREMENT keeps a counter. Without it the highest number is handed out again once its row is gone. */
    @Override
    public Optional<BigDecimal> counter(Table table, String column) throws SQLException {
        return table.primaryKey().equals(List.of(column))
                ? SqliteDefinitions.counter(session, table).map(BigDecimal::new)
                : Optional.empty();
    }

    /** A table has no number of its own, so any change to the file's schema counts. */
    @Override
    public String generation(Table table) throws SQLException {
        return session.string("PRAGMA schema_version");
    }
}
