package xfer.warehouses.iceberg.types;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.IntSupplier;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.mapping.MappedField;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import xfer.api.data.Kind;
import xfer.api.data.Type;
import xfer.formats.cells.LogicalTypes;
import xfer.formats.parquet.TableField;

/** Iceberg's types in xfer's terms, and back. */
public final class TableTypes {
    private TableTypes() {}

    /** The type in which a table stores a column. It has no JSON, and no decimal of more than 38 digits. */
    public static Type stored(Type type) {
        Type element = type.element();
        return element != null
                ? (type.packed() ? type : Type.list(stored(element)))
                : type.equals(Type.JSON) ? Type.STRING : LogicalTypes.of(type);
    }

    /** Iceberg's type for a stored one. A list's element gets the next id. */
    public static org.apache.iceberg.types.Type iceberg(Type type, IntSupplier ids) {
        Type element = type.element();
        if (element != null) {
            return Types.ListType.ofOptional(ids.getAsInt(), iceberg(element, ids));
        }
        return switch (type.kind()) {
            case BOOLEAN -> Types.BooleanType.get();
            case FLAG, INT -> Types.IntegerType.get();
            case LONG -> Types.LongType.get();
            case FLOAT -> Types.FloatType.get();
            case DOUBLE -> Types.DoubleType.get();
            case DECIMAL -> Types.DecimalType.of(type.precision(), type.scale());
            case DATE -> Types.DateType.get();
            case TIME -> Types.TimeType.get();
            case TIMESTAMP -> Types.TimestampType.withoutZone();
            case INSTANT -> Types.TimestampType.withZone();
            case STRING -> type.equals(Type.UUID) ? Types.UUIDType.get() : Types.StringType.get();
            case BINARY -> Types.BinaryType.get();
        };
    }

    /** For a type whose ids do not matter. */
    public static org.apache.iceberg.types.Type iceberg(Type type) {
        return iceberg(type, () -> 0);
    }

    /** The type in which values of one of Iceberg's are read. */
    public static Type of(org.apache.iceberg.types.Type type) {
        return switch (type.typeId()) {
            case BOOLEAN -> Type.of(Kind.BOOLEAN);
            case INTEGER -> Type.of(Kind.INT);
            case LONG -> Type.of(Kind.LONG);
            case FLOAT -> Type.of(Kind.FLOAT);
            case DOUBLE -> Type.of(Kind.DOUBLE);
            case DECIMAL -> Type.decimal(((Types.DecimalType) type).precision(), ((Types.DecimalType) type).scale());
            case DATE -> Type.of(Kind.DATE);
            case TIME -> Type.of(Kind.TIME);
            case TIMESTAMP -> Type.of(((Types.TimestampType) type).shouldAdjustToUTC() ? Kind.INSTANT : Kind.TIMESTAMP);
            case TIMESTAMP_NANO ->
                Type.of(((Types.TimestampNanoType) type).shouldAdjustToUTC() ? Kind.INSTANT : Kind.TIMESTAMP);
            case STRING, UNKNOWN -> Type.STRING;
            case UUID -> Type.UUID;
            case FIXED, BINARY, GEOMETRY, GEOGRAPHY -> Type.of(Kind.BINARY);
            case LIST -> Type.list(of(type.asListType().elementType()));
            case MAP -> Type.MAP;
            case STRUCT -> Type.STRUCT;
            case VARIANT -> Type.JSON;
        };
    }

    /** Whether xfer writes values of this type: those that it gives new columns itself. */
    public static boolean writable(org.apache.iceberg.types.Type type) {
        org.apache.iceberg.types.Type value =
                type.isListType() ? type.asListType().elementType() : type;
        return value.isPrimitiveType() && iceberg(of(value)).equals(value);
    }

    /** The fields of a schema, with the names that the table's mapping gives them in files with no ids. */
    public static List<TableField> fields(List<NestedField> fields, Map<String, String> properties) {
        Optional<NameMapping> mapping = Optional.ofNullable(properties.get(TableProperties.DEFAULT_NAME_MAPPING))
                .map(NameMappingParser::fromJson);
        return fields.stream().map(field -> field(field, mapping)).toList();
    }

    private static TableField field(NestedField field, Optional<NameMapping> mapping) {
        List<NestedField> children =
                field.type().isNestedType() ? field.type().asNestedType().fields() : List.of();
        return new TableField(
                field.fieldId(),
                field.name(),
                of(field.type()),
                field.isRequired(),
                children.stream().map(child -> field(child, mapping)).toList(),
                mapping.map(names -> names.find(field.fieldId()))
                        .map(MappedField::names)
                        .map(List::copyOf)
                        .orElse(List.of()));
    }
}
