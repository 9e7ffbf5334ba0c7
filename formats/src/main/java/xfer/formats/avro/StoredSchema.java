package xfer.formats.avro;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Optional;
import org.apache.avro.Schema;
import xfer.api.data.Column;
import xfer.api.data.Type;
import xfer.api.file.FileFormat;
import xfer.formats.cells.Elements;
import xfer.formats.cells.NestedText;

/** The columns of any program's Avro schema. A schema that is not a record has one, named as Spark names it. */
record StoredSchema(Schema root, Elements elements) {
    /** @param scalar empty if its values are nested */
    record Field(Column column, Schema schema, Optional<Scalar> scalar) {}

    List<Field> fields() {
        return root.getType() != Schema.Type.RECORD
                ? List.of(field("value", root))
                : root.getFields().stream()
                        .map(field ->
                                field(requireNonNullElse(field.getProp("columnName"), field.name()), field.schema()))
                        .toList();
    }

    FileFormat.Schema describe() {
        return new FileFormat.Schema(
                fields().stream().map(Field::column).toList(),
                String.valueOf(root.getDoc()).startsWith(WrittenSchema.SQOOP));
    }

    private Field field(String name, Schema schema) {
        Optional<Scalar> scalar = Scalar.of(schema);
        return new Field(
                scalar.map(plain -> new Column(name, plain.type(), plain.sqlType()))
                        .orElseGet(() -> new Column(name, nested(schema, 0), "")),
                schema,
                scalar);
    }

    private Type nested(Schema schema, int depth) {
        List<Schema> branches = (schema.isUnion() ? schema.getTypes() : List.of(schema))
                .stream().filter(branch -> branch.getType() != Schema.Type.NULL).toList();
        if (branches.size() != 1 || depth == NestedText.MAX_DEPTH) {
            return Type.JSON;
        }
        Schema only = branches.get(0);
        return switch (only.getType()) {
            case ARRAY ->
                Type.list(Scalar.of(only.getElementType())
                        .map(plain -> elements.type(plain.type()))
                        .orElseGet(() -> nested(only.getElementType(), depth + 1)));
            case MAP -> Type.MAP;
            default -> Type.STRUCT;
        };
    }
}
