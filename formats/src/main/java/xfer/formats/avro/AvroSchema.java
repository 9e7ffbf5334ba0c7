package xfer.formats.avro;

import static java.util.Objects.requireNonNullElse;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.ToLongFunction;
import org.apache.avro.LogicalType;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import xfer.api.XferException;
import xfer.api.data.Column;
import xfer.api.data.Kind;
import xfer.api.data.Type;
import xfer.api.file.FileFormat;
import xfer.api.file.Layout;
import xfer.formats.cells.Cursor;
import xfer.formats.cells.RowCoding;
import xfer.values.text.Names;

/** A flat Avro record: its schema from columns, and the columns and their decoders from any program's schema. */
public final class AvroSchema {
    /** How Sqoop's schemas describe themselves. */
    private static final String SQOOP = "Sqoop import of ";

    /** A column, and how its cells are read. */
    record Field(Column column, RowCoding.Decoder decoder) {}

    private final List<Field> fields = new ArrayList<>();
    private final boolean sqoopTypes;

    AvroSchema(Schema record, String path) {
        if (record.getType() != Schema.Type.RECORD || record.getFields().isEmpty()) {
            throw XferException.failed(
                    path + " holds Avro values that are not records. Write it with a record schema.");
        }
        for (Schema.Field field : record.getFields()) {
            String name = requireNonNullElse(field.getProp("columnName"), field.name());
            fields.add(
                    field(name, field.schema())
                            .orElseThrow(
                                    () -> XferException.failed(
                                            "Column " + name + " of " + path
                                                    + " is a list, a map, a record, a union of types or in nanoseconds. Flatten it, or write it as text.")));
        }
        this.sqoopTypes = String.valueOf(record.getDoc()).startsWith(SQOOP);
    }

    FileFormat.Schema schema() {
        return new FileFormat.Schema(fields.stream().map(Field::column).toList(), sqoopTypes);
    }

    RowCoding.Decoder[] decoders() {
        return fields.stream().map(Field::decoder).toArray(RowCoding.Decoder[]::new);
    }

    public static String json(List<Column> columns, Layout layout) {
        return of(columns, layout).toString();
    }

    /** Each field has a name that Avro allows, and its column's own beside it. */
    static Schema of(List<Column> columns, Layout layout) {
        Set<String> taken = new HashSet<>();
        List<Schema.Field> fields = new ArrayList<>();
        for (Column column : columns) {
            Schema type = Schema.createUnion(Schema.create(Schema.Type.NULL), type(column.type()));
            Schema.Field field = new Schema.Field(
                    Names.unique(name(column.name()), taken), type, null, Schema.Field.NULL_DEFAULT_VALUE);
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

    private static Schema type(Type type) {
        return switch (type.kind()) {
            case FLAG -> Schema.create(Schema.Type.INT);
            case BINARY -> Schema.create(Schema.Type.BYTES);
            case BOOLEAN, INT, LONG, FLOAT, DOUBLE, STRING ->
                Schema.create(Schema.Type.valueOf(type.kind().name()));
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

    private static Optional<Field> field(String name, Schema type) {
        if (!type.isUnion()) {
            return plain(name, type);
        }
        List<Schema> others =
                type.getTypes().stream().filter(branch -> !branch.isNullable()).toList();
        int branches = type.getTypes().size();
        long absent = requireNonNullElse(type.getIndexNamed("null"), -1);
        return others.size() != 1
                ? Optional.empty()
                : plain(name, others.get(0))
                        .map(value -> new Field(value.column(), (in, out, row) -> {
                            if (Objects.checkIndex(Varints.read(in), branches) == absent) {
                                out.setNull(row);
                            } else {
                                value.decoder().read(in, out, row);
                            }
                        }));
    }

    private static Optional<Field> plain(String name, Schema type) {
        String logical = String.valueOf(type.getProp("logicalType"));
        BiFunction<Kind, RowCoding.Decoder, Field> of =
                (kind, decoder) -> new Field(new Column(name, Type.of(kind), ""), decoder);
        long unit = logical.endsWith("-millis") ? 1000 : 1;
        return Optional.ofNullable(
                switch (type.getType()) {
                    case NULL -> of.apply(Kind.STRING, (in, out, row) -> out.setNull(row));
                    case BOOLEAN ->
                        of.apply(Kind.BOOLEAN, (in, out, row) -> out.set(row, Objects.checkIndex(in.next(), 2)));
                    case INT, LONG ->
                        logical.endsWith("-nanos")
                                ? null
                                : of.apply(
                                        integerKind(logical, type.getType() == Schema.Type.INT),
                                        (in, out, row) -> out.set(row, Math.multiplyExact(Varints.read(in), unit)));
                    case FLOAT ->
                        of.apply(
                                Kind.FLOAT,
                                (in, out, row) ->
                                        out.set(row, Integer.reverseBytes((int) in.bigEndian(Integer.BYTES))));
                    case DOUBLE ->
                        of.apply(
                                Kind.DOUBLE,
                                (in, out, row) -> out.set(row, Long.reverseBytes(in.bigEndian(Long.BYTES))));
                    case STRING -> of.apply(Kind.STRING, (in, out, row) -> in.bytes(Varints.read(in), out, row));
                    case ENUM ->
                        of.apply(
                                Kind.STRING,
                                (in, out, row) ->
                                        out.setText(row, type.getEnumSymbols().get((int) Varints.read(in))));
                    case BYTES, FIXED -> bytes(name, type, logical);
                    case RECORD, ARRAY, MAP, UNION -> null;
                });
    }

    private static Kind integerKind(String logical, boolean narrow) {
        return switch (logical.replaceFirst("-(millis|micros)$", "")) {
            case "date" -> Kind.DATE;
            case "time" -> Kind.TIME;
            case "timestamp" -> Kind.INSTANT;
            case "local-timestamp" -> Kind.TIMESTAMP;
            default -> narrow ? Kind.INT : Kind.LONG;
        };
    }

    private static Field bytes(String name, Schema type, String logical) {
        ToLongFunction<Cursor> size = type.getType() == Schema.Type.FIXED ? in -> type.getFixedSize() : Varints::read;
        if (!logical.equals("decimal") || !(type.getObjectProp("precision") instanceof Integer precision)) {
            return new Field(
                    new Column(name, Type.of(Kind.BINARY), ""),
                    (in, out, row) -> in.bytes(size.applyAsLong(in), out, row));
        }
        int scale = type.getObjectProp("scale") instanceof Integer given ? given : 0;
        Type decimal = Type.decimal(precision, scale);
        return new Field(new Column(name, decimal, ""), (in, out, row) -> {
            long length = size.applyAsLong(in);
            if (decimal.inline() && length <= Long.BYTES) {
                out.set(row, in.bigEndian((int) length));
            } else {
                RowCoding.setDecimal(
                        new BigDecimal(new BigInteger(in.in, in.take(length), (int) length), scale), decimal, out, row);
            }
        });
    }
}
