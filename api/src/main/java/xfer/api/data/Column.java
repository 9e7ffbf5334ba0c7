package xfer.api.data;

import java.util.List;

/**
 * A named, typed column.
 *
 * @param sqlType the database's own name for the type
 */
public record Column(String name, Type type, String sqlType) {
    public static List<String> names(List<Column> columns) {
        return columns.stream().map(Column::name).toList();
    }

    public Column as(Type other) {
        return new Column(name, other, sqlType);
    }

    /** Whether JDBC knows it as a BLOB or a CLOB, which Sqoop's records store in a way of their own. */
    public boolean largeObject() {
        return kind() == Kind.BINARY
                ? sqlType.matches("(medium|long)?blob|image|long raw")
                : kind() == Kind.STRING && sqlType.matches("n?clob");
    }

    public Kind kind() {
        return type.kind();
    }

    @Override
    public String toString() {
        return name + " " + type;
    }
}
