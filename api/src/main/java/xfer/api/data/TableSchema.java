package xfer.api.data;

import java.util.List;

/**
 * What a source's rows are.
 *
 * @param origin the database, with no login, and the table or query that they were first read from
 */
public record TableSchema(String name, String origin, List<Column> columns, List<String> primaryKey) {
    public List<String> names() {
        return Column.names(columns);
    }

    public TableSchema with(List<Column> others) {
        return new TableSchema(name, origin, others, primaryKey);
    }
}
