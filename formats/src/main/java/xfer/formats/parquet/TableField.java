package xfer.formats.parquet;

import java.util.List;
import xfer.api.data.Column;
import xfer.api.data.Type;

/**
 * A field of a table whose files know their fields by ids, so that it can be renamed.
 *
 * @param children a struct's fields, a list's element, or a map's key and value
 * @param aliases its names in files that have no ids
 */
public record TableField(
        int id, String name, Type type, boolean required, List<TableField> children, List<String> aliases) {
    /** A field that is always there, and has a plain value. */
    public static TableField plain(int id, String name, Type type) {
        return new TableField(id, name, type, true, List.of(), List.of());
    }

    public Column column() {
        return new Column(name, type, "");
    }

    public static List<Column> columns(List<TableField> fields) {
        return fields.stream().map(TableField::column).toList();
    }
}
