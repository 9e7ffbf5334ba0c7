package xfer.formats.avro;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;
import xfer.api.XferException;
import xfer.api.data.Column;
import xfer.api.data.Kind;
import xfer.api.data.Type;
import xfer.api.file.FileFormat;
import xfer.api.file.Layout;
import xfer.formats.cells.Cursor;
import xfer.formats.cells.RowCoding;
import xfer.values.text.Json;
import xfer.values.text.Names;

/** A flat Avro record: its JSON from columns, and the columns and their decoders from any program's JSON. */
public final class AvroSchema {
    /** How Sqoop's schemas describe themselves. */
    private static final String SQOOP = "Sqoop import of ";

    /** A column, and how its cells are read. */
    record Field(Column column, RowCoding.Decoder decoder) {}

    private final List<Field> fields = new ArrayList<>();
    private final boolean sqoopTypes;

    /** Enums and fixed types are described once, and named after that. A name may leave out the namespace that it is used in. */
    private final Map<String, Map<?, ?>> named = new HashMap<>();

    private final String namespace;

    AvroSchema(String json, String path) throws IOException {
        Map<String, Object> record = json.strip().startsWith("{") ? Json.readMap(json) : Map.of();
        if (!(record.get("fields") instanceof List<?> all) || all.isEmpty()) {
            throw XferException.failed(
                    path + " holds Avro values that are not records. Write it with a record schema.");
        }
        this.namespace = fullName(record, "").replaceFirst("\\.?[^.]*$", "");
        for (Object each : all) {
            if (!(each instanceof Map<?, ?> field)) {
                throw new IOException("its schema is damaged");
            }
            String name = String.valueOf(field.containsKey("columnName") ? field.get("columnName") : field.get("name"));
            fields.add(
                    field(name, field.get("type"))
                            .orElseThrow(
                                    () -> XferException.failed(
                                            "Column " + name + " of " + path
                                                    + " is a list, a map, a record, a union of types or in nanoseconds. Flatten it, or write it as text.")));
        }
        this.sqoopTypes = String.valueOf(record.get("doc")).startsWith(SQOOP);
    }

    FileFormat.Schema schema() {
        return new FileFormat.Schema(fields.stream().map(Field::column).toList(), sqoopTypes);
    }

    RowCoding.Decoder[] decoders() {
        return fields.stream().map(Field::decoder).toArray(RowCoding.Decoder[]::new);
    }

    /** Each field has a name that Avro allows, and its column's own beside it. */
    public static String json(List<Column> columns, Layout layout) {
        Set<String> taken = new HashSet<>();
        List<Map<String, @Nullable Object>> fields = new ArrayList<>();
        for (Column column : columns) {
            fields.add(new TreeMap<>(Map.of(
                    "name",
                    Names.unique(name(column.name()), taken),
                    "type",
                    List.of("null", type(column.type())),
                    "columnName",
                    column.name())));
        }
        String name = requireNonNullElse(layout.recordName(), "record");
        return "{\"type\":\"record\",\"name\":" + Json.line(name(name).replaceFirst("^(bytes|string|record)$", "_$1"))
                + (layout.sqoopTypes() ? ",\"doc\":" + Json.line(SQOOP + name) : "")
                + fields.stream()
                        .map(field -> Json.line(field).replaceFirst("}$", ",\"default\":null}"))
                        .collect(joining(",", ",\"fields\":[", "]}"));
    }

    private static String name(String text) {
        return Names.javaIdentifier(text).replaceAll("\\W", "_");
    }

    private static Object type(Type type) {
        return switch (type.kind()) {
            case FLAG -> "int";
            case BINARY -> "bytes";
            case BOOLEAN, INT, LONG, FLOAT, DOUBLE, STRING -> type.toString();
            case DECIMAL ->
                new TreeMap<>(Map.of(
                        "type",
                        "bytes",
                        "logicalType",
                        "decimal",
                        "precision",
                        type.precision(),
                        "scale",
                        type.scale()));
            case DATE -> logical("int", "date");
            case TIME -> logical("long", "time-micros");
            case TIMESTAMP -> logical("long", "local-timestamp-micros");
            case INSTANT -> logical("long", "timestamp-micros");
        };
    }

    private static Map<String, String> logical(String type, String name) {
        return new TreeMap<>(Map.of("type", type, "logicalType", name));
    }

    private static String fullName(Map<?, ?> type, String enclosing) {
        String name = String.valueOf(type.get("name"));
        String space = type.get("namespace") instanceof String own ? own : enclosing;
        return name.contains(".") || space.isEmpty() ? name : space + "." + name;
    }

    private Optional<Field> field(String name, @Nullable Object type) {
        if (type instanceof Map<?, ?> described) {
            if (described.containsKey("name")) {
                named.put(fullName(described, namespace), described);
            }
            return plain(name, described);
        }
        if (!(type instanceof List<?> union)) {
            return plain(
                    name,
                    named.getOrDefault(
                            namespace + "." + type,
                            named.getOrDefault(String.valueOf(type), Map.of("type", String.valueOf(type)))));
        }
        List<?> others = union.stream().filter(branch -> !"null".equals(branch)).toList();
        long absent = union.indexOf("null");
        return others.size() != 1
                ? Optional.empty()
                : field(name, others.get(0))
                        .map(value -> new Field(value.column(), (in, out, row) -> {
                            if (Objects.checkIndex(Varints.read(in), union.size()) == absent) {
                                out.setNull(row);
                            } else {
                                value.decoder().read(in, out, row);
                            }
                        }));
    }

    private static Optional<Field> plain(String name, Map<?, ?> type) {
        String logical = String.valueOf(type.get("logicalType"));
        BiFunction<Kind, RowCoding.Decoder, Field> of =
                (kind, decoder) -> new Field(new Column(name, Type.of(kind), ""), decoder);
        long unit = logical.endsWith("-millis") ? 1000 : 1;
        return Optional.ofNullable(
                switch (String.valueOf(type.get("type"))) {
                    case "null" -> of.apply(Kind.STRING, (in, out, row) -> out.setNull(row));
                    case "boolean" ->
                        of.apply(Kind.BOOLEAN, (in, out, row) -> out.set(row, Objects.checkIndex(in.next(), 2)));
                    case "int", "long" ->
                        logical.endsWith("-nanos")
                                ? null
                                : of.apply(
                                        integerKind(logical, "int".equals(type.get("type"))),
                                        (in, out, row) -> out.set(row, Math.multiplyExact(Varints.read(in), unit)));
                    case "float" ->
                        of.apply(
                                Kind.FLOAT,
                                (in, out, row) ->
                                        out.set(row, Integer.reverseBytes((int) in.bigEndian(Integer.BYTES))));
                    case "double" ->
                        of.apply(
                                Kind.DOUBLE,
                                (in, out, row) -> out.set(row, Long.reverseBytes(in.bigEndian(Long.BYTES))));
                    case "string" -> of.apply(Kind.STRING, (in, out, row) -> in.bytes(Varints.read(in), out, row));
                    case "enum" ->
                        type.get("symbols") instanceof List<?> symbols
                                ? of.apply(
                                        Kind.STRING,
                                        (in, out, row) ->
                                                out.setText(row, String.valueOf(symbols.get((int) Varints.read(in)))))
                                : null;
                    case "bytes", "fixed" -> bytes(name, type, logical);
                    default -> null;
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

    private static Field bytes(String name, Map<?, ?> type, String logical) {
        ToLongFunction<Cursor> size = type.get("size") instanceof Integer fixed ? in -> fixed : Varints::read;
        if (!logical.equals("decimal") || !(type.get("precision") instanceof Integer precision)) {
            return new Field(
                    new Column(name, Type.of(Kind.BINARY), ""),
                    (in, out, row) -> in.bytes(size.applyAsLong(in), out, row));
        }
        int scale = type.get("scale") instanceof Integer given ? given : 0;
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
