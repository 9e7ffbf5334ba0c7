package xfer.values.sql;

import xfer.api.data.Column;
import xfer.api.data.Type;
import xfer.api.schema.DataType;

/** The portable types of columns that no catalog describes: those of a query, or of a manifest. */
public final class DataTypes {
    private DataTypes() {}

    /** A database's name for a type counts only where it says more than the cells do, and means one thing everywhere. */
    public static DataType of(Column column) {
        Type element = column.type().element();
        if (element != null && !element.json()) {
            // PostgreSQL names an array after its elements.
            return DataType.listOf(
                    of(new Column(column.name(), element, column.sqlType().replaceFirst("^_", ""))));
        }
        return switch (column.kind() + " " + column.sqlType()) {
            case "INT int2", "INT tinyint" -> DataType.of(DataType.Name.SMALLINT);
            case "FLAG tinyint" -> DataType.of(DataType.Name.TINYINT);
            case "STRING duration" -> DataType.INTERVAL; // of Parquet and Avro
            case "STRING uuid" -> DataType.of(DataType.Name.UUID);
            case "STRING json" -> DataType.of(DataType.Name.JSON);
            case "STRING jsonb" -> DataType.of(DataType.Name.PARSED_JSON);
            default -> column.type().shape() == null ? DataType.of(column.type()) : DataType.of(shaped(column.type()));
        };
    }

    private static DataType.Name shaped(Type type) {
        return !type.json()
                ? DataType.Name.UUID
                : type.equals(Type.JSON) ? DataType.Name.JSON : DataType.Name.PARSED_JSON;
    }
}
