package xfer.formats.avro;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.avro.LogicalType;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import xfer.api.data.Column;
import xfer.api.data.Type;
import xfer.api.file.Layout;
import xfer.values.Misfits;
import xfer.values.text.Names;

/** The Avro schema in which columns are written. */
public final class WrittenSchema {
    /** How Sqoop's schemas describe themselves. */
    static final String SQOOP = "Sqoop import of ";

    private WrittenSchema() {}

    public static String json(List<Column> columns, Layout layout) {
        return of(columns, layout).toString();
    }

    /** Each field has a name that Avro allows, and its column's own beside it. */
    static Schema of(List<Column> columns, Layout layout) {
        Set<String> taken = new HashSet<>();
        List<Schema.Field> fields = new ArrayList<>();
        for (Column column : columns) {
            Misfits.requireFlat(column, "Avro");
            Schema.Field field = new Schema.Field(
                    Names.unique(name(column.name()), taken),
                    nullable(column.type()),
                    null,
                    Schema.Field.NULL_DEFAULT_VALUE);
            field.addProp("columnName", column.name());
            fields.add(field);
        }
        String name = requireNonNullElse(layout.recordName(), "record");
        String doc = layout.sqoopTypes() ? SQOOP + name : null;
        return Schema.createRecord(name(name).replaceFirst("^(bytes|string|record)$", "_$1"), doc, null, false, fields);
    }

    private static String name(String text) {
        return Names.javaIdentifier(text).replaceAll("\\W", "_");
    }

    private static Schema nullable(Type type) {
        Type element = type.element();
        return Schema.createUnion(
                Schema.create(Schema.Type.NULL),
                element == null ? scalar(type) : Schema.createArray(nullable(element)));
    }

    private static Schema scalar(Type type) {
        return switch (type.kind()) {
            case FLAG -> Schema.create(Schema.Type.INT);
            case BINARY -> Schema.create(Schema.Type.BYTES);
            case BOOLEAN, INT, LONG, FLOAT, DOUBLE ->
                Schema.create(Schema.Type.valueOf(type.kind().name()));
            // Avro has no logical type for JSON, and tells readers to take one that they do not know as a plain string.
            case STRING ->
                type.shape() == null
                        ? Schema.create(Schema.Type.STRING)
                        : logical(Schema.Type.STRING, type.json() ? new LogicalType("json") : LogicalTypes.uuid());
            case DECIMAL -> logical(Schema.Type.BYTES, LogicalTypes.decimal(type.precision(), type.scale()));
            case DATE -> logical(Schema.Type.INT, LogicalTypes.date());
            case TIME -> logical(Schema.Type.LONG, LogicalTypes.timeMicros());
            case TIMESTAMP -> logical(Schema.Type.LONG, LogicalTypes.localTimestampMicros());
            case INSTANT -> logical(Schema.Type.LONG, LogicalTypes.timestampMicros());
        };
    }

    private static Schema logical(Schema.Type stored, LogicalType meaning) {
        return meaning.addToSchema(Schema.create(stored));
    }
}
