package xfer.databases.sqlite;

import java.math.BigInteger;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import xfer.api.database.Site;
import xfer.api.schema.Blueprint;
import xfer.api.schema.ColumnDefinition;
import xfer.api.schema.DataType;
import xfer.api.schema.Expression;
import xfer.api.schema.TableDefinition;
import xfer.databases.ddl.Drafter;
import xfer.values.sql.Sql;
import xfer.values.text.Lists;

/** Portable definitions in SQLite's SQL. */
final class SqliteDrafter extends Drafter {
    private static final String UUID =
            "lower(hex(randomblob(4)) || '-' || hex(randomblob(2)) || '-4' || substr(hex(randomblob(2)), 2) || '-'"
                    + " || substr('89AB', 1 + (random() & 3), 1) || substr(hex(randomblob(2)), 2) || '-' || hex(randomblob(6)))";

    SqliteDrafter(Site site) throws SQLException {
        super(site, SqliteDefinitions.FAMILY);
    }

    /** The statement after which a new table's AUTOINCREMENT goes on above this value. */
    static String counting(String table, BigInteger last) {
        return "INSERT INTO sqlite_sequence VALUES (" + Sql.literal(table) + ", " + last + ")";
    }

    @Override
    protected Blueprint.NewTable table(TableDefinition table) {
        List<String> items = new ArrayList<>();
        List<String> counter = new ArrayList<>();
        for (ColumnDefinition column : table.columns()) {
            String name = column.name();
            omitRefreshing(table, column);
            if (column.fill() instanceof ColumnDefinition.Identity identity) {
                if (table.primaryKey().equals(List.of(name)) && type(column).matches("(?i)\\w*int(eger)?")) {
                    items.add(session.quote(name) + " INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT");
                    counter.add(counting(table.name(), identity.next().subtract(BigInteger.ONE)));
                    continue;
                }
                omit(table, "the counter of column " + name);
            }
            // A decimal is a double or a text here, and neither computes as one.
            items.add(session.quote(name) + " " + type(column)
                    + (column.notNull() || table.primaryKey().contains(name) ? " NOT NULL" : "")
                    + fill(
                            table,
                            column,
                            value -> !(column.fill() instanceof ColumnDefinition.Generated)
                                    || (!table.primaryKey().contains(name)
                                            && !column.type().is(DataType.Name.DECIMAL)
                                            && value.parts().noneMatch(part -> part.sort() == Expression.Sort.DECIMAL)))
                    + (column.type().is(DataType.Name.ENUM)
                            ? " CHECK (" + session.quote(name) + " IN " + labels(column.type()) + ")"
                            : ""));
        }
        if (!table.primaryKey().isEmpty() && counter.isEmpty()) {
            items.add("PRIMARY KEY " + list(table.primaryKey()));
        }
        items.addAll(checks(table, condition -> true));
        table.foreignKeys().forEach(key -> items.add(foreignKey(table, key, reached(key.parent()))));
        if (!table.comment().isEmpty()
                || table.columns().stream().anyMatch(column -> !column.comment().isEmpty())) {
            omit(table, "the comments");
        }
        return new Blueprint.NewTable(
                table.name(),
                Lists.concat(List.of(create(table, items)), counter),
                table.indexes().stream()
                        .flatMap(index -> createIndex(table, index).stream())
                        .toList(),
                List.of(),
                List.of());
    }

    String type(ColumnDefinition column) {
        Optional<ColumnDefinition.Declared> declared = declared(column);
        if (declared.isPresent()) {
            return declared.get().sql()
                    + (declared.get().collation().isEmpty()
                            ? ""
                            : " COLLATE " + session.quote(declared.get().collation()));
        }
        DataType type = column.type();
        return switch (type.name()) {
            case BOOLEAN, TINYINT, SMALLINT, BIGINT, DATE, TIME, TIMESTAMP ->
                type.name().name();
            // As a primary key, INTEGER would be a counter.
            case INTEGER -> "INT";
            case DECIMAL ->
                type.size() > 0 && type.size() <= SqliteCatalog.EXACT_DIGITS
                        ? sized("DECIMAL", type.size(), type.scale())
                        : "TEXT";
            case REAL, DOUBLE -> "REAL";
            case CHAR -> sized("CHAR", type.size()) + " COLLATE RTRIM";
            case VARCHAR -> type.size() == 0 ? "TEXT" : sized("VARCHAR", type.size());
            case ENUM, UUID, JSON, PARSED_JSON, OTHER -> "TEXT";
            case BINARY -> "BLOB";
            case DURATION -> "TIME";
            case INSTANT, DISTANT_INSTANT -> "TIMESTAMP";
        };
    }

    @Override
    protected boolean has(Expression.Call call) {
        return call.sort() != Expression.Sort.DECIMAL || call.operator() == Expression.Operator.COALESCE;
    }

    @Override
    protected String defaultValue(ColumnDefinition column, Expression value) {
        return value instanceof Expression.Literal literal
                        && literal.sort() == Expression.Sort.DECIMAL
                        && type(column).equals("TEXT")
                ? string(literal.text())
                : super.defaultValue(column, value);
    }

    /** A wide decimal is text, which must not be compared as that. */
    @Override
    protected String sql(Expression value) {
        return value instanceof Expression.Reference && value.sort() == Expression.Sort.DECIMAL
                ? "CAST(" + super.sql(value) + " AS NUMERIC)"
                : super.sql(value);
    }

    @Override
    protected String call(Expression.Call call, List<String> operands) {
        return switch (call.operator()) {
            case LENGTH -> "LENGTH(" + operands.get(0) + ")";
            case RANDOM_UUID -> UUID;
            default -> super.call(call, operands);
        };
    }
}
