package xfer.warehouses.hive;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import xfer.api.XferException;
import xfer.api.data.Column;
import xfer.api.data.Kind;
import xfer.api.data.Type;
import xfer.api.file.Layout;
import xfer.api.file.TextDialect;
import xfer.formats.cells.LogicalTypes;
import xfer.values.text.Names;

/**
 * A table, or one of its partitions, as the catalog has it. A column's SQL type is Hive's.
 *
 * @param serde the class that reads its rows
 * @param properties those of the table and of its SerDe; where both have one, the table's counts
 */
record HiveTable(
        String database,
        String name,
        List<Column> columns,
        List<Column> partitionKeys,
        String location,
        String serde,
        String inputFormat,
        Map<String, String> properties,
        boolean bucketed) {
    private static final Pattern SIZED = Pattern.compile("(decimal|varchar|char)(?:\\((\\d+)(?:,(\\d+))?\\))?");

    /** What Hive escapes in the name of a partition's folder. */
    private static final Pattern UNSAFE = Pattern.compile("[\\p{Cntrl}\"#%'*/:=?\\\\{\\[\\]^]");

    /** The ways of storing that xfer writes and reads. */
    enum Storing {
        TEXT(
                "hive-text",
                "serde2.lazy.LazySimpleSerDe",
                "org.apache.hadoop.mapred.TextInputFormat",
                "ql.io.HiveIgnoreKeyTextOutputFormat"),
        PARQUET(
                "parquet",
                "ql.io.parquet.serde.ParquetHiveSerDe",
                "org.apache.hadoop.hive.ql.io.parquet.MapredParquetInputFormat",
                "ql.io.parquet.MapredParquetOutputFormat"),
        ORC(
                "orc",
                "ql.io.orc.OrcSerde",
                "org.apache.hadoop.hive.ql.io.orc.OrcInputFormat",
                "ql.io.orc.OrcOutputFormat"),
        /** Only read. */
        AVRO(
                "avro",
                "serde2.avro.AvroSerDe",
                "org.apache.hadoop.hive.ql.io.avro.AvroContainerInputFormat",
                "ql.io.avro.AvroContainerOutputFormat");

        final String format;
        final String serde;
        final String input;
        final String output;

        Storing(String format, String serde, String input, String output) {
            this.format = format;
            this.serde = "org.apache.hadoop.hive." + serde;
            this.input = input;
            this.output = "org.apache.hadoop.hive." + output;
        }
    }

    String title() {
        return "Hive table " + database + "." + name;
    }

    /** Whether Hive deletes its files along with it. */
    boolean ownsFiles() {
        return !Boolean.parseBoolean(properties.get("EXTERNAL"))
                || Boolean.parseBoolean(properties.get("external.table.purge"));
    }

    /** Fails unless plain files in its folder are all that the table is. */
    Storing storing() {
        if (Boolean.parseBoolean(properties.get("transactional"))) {
            throw XferException.failed(
                    title()
                            + " is transactional, so only Hive may touch its files. Use another table, and INSERT ... SELECT between the two.");
        }
        if (serde.equals(Storing.AVRO.serde)
                && (properties.containsKey("avro.schema.url") || properties.containsKey("avro.schema.literal"))) {
            throw XferException.failed(title() + " has an Avro schema of its own, which Hive's catalog does not follow."
                    + " To read its files as they are, pass --export-dir " + location + ".");
        }
        return Stream.of(Storing.values())
                .filter(each -> each.serde.equals(serde)
                        && each.input.equals(inputFormat)
                        && !properties.containsKey("storage_handler"))
                .findFirst()
                .orElseThrow(() -> XferException.failed(title() + " is a view, or is stored by " + serde
                        + ". xfer knows delimited text, Parquet, ORC and Avro."));
    }

    /** Fails for a table that xfer can only read. */
    void requireWritable() {
        if (storing() == Storing.AVRO) {
            throw XferException.failed(
                    title() + " is stored by " + serde + ". xfer writes delimited text, Parquet and ORC.");
        }
        columns.forEach(column -> column(column.name(), column.sqlType()));
    }

    /** Hive's timestamps have no zone, so zoned values are in UTC. */
    Layout layout(@Nullable String codec) {
        if (storing() != Storing.TEXT) {
            String own = properties.get(storing() == Storing.ORC ? "orc.compress" : "parquet.compression");
            return Layout.of(storing().format, null, "UTC", false).compressed(codec != null ? codec : own);
        }
        if (!properties.getOrDefault("serialization.encoding", "UTF-8").equalsIgnoreCase("UTF-8")
                || Stream.of("header", "footer")
                        .anyMatch(end -> !properties
                                .getOrDefault("skip." + end + ".line.count", "0")
                                .equals("0"))) {
            throw XferException.failed(
                    title() + " skips lines of its files, or is not UTF-8. Use a table that does neither.");
        }
        String marker = properties.getOrDefault("serialization.null.format", "\\N");
        String escape = properties.containsKey("escape.delim") ? character(properties.get("escape.delim")) : "";
        // Hive's text has no quotes, so HiveText reads the quoting OPTIONAL as "line breaks are escaped as \n and \r".
        TextDialect.Quoting breaks = Boolean.parseBoolean(properties.get("serialization.escape.crlf"))
                ? TextDialect.Quoting.OPTIONAL
                : TextDialect.Quoting.NEVER;
        String separator =
                character(properties.getOrDefault("field.delim", properties.getOrDefault("serialization.format", "1")));
        TextDialect dialect = new TextDialect(separator, "\n", breaks, "", escape, marker, marker, false, null);
        return Layout.of(storing().format, dialect, "UTC", false).compressed(codec);
    }

    /** For reading. A text table's field separator is followed by those of the first two levels within nested values. */
    Layout storedLayout() {
        Layout layout = layout(null);
        TextDialect flat = layout.dialect();
        if (flat == null || columns.stream().noneMatch(column -> NestedTypes.named(column.sqlType()))) {
            return layout;
        }
        // Hive misspelled the key before version 3.
        String items = properties.getOrDefault("collection.delim", properties.getOrDefault("colelction.delim", "2"));
        String separators =
                flat.fieldSeparator() + character(items) + character(properties.getOrDefault("mapkey.delim", "3"));
        return Layout.of(layout.format(), flat.withSeparator(separators), layout.zone(), false);
    }

    /** Hive takes a number for the byte's code, and otherwise the first character. */
    private String character(String setting) {
        int code =
                setting.matches("-?\\d{1,3}") ? Integer.parseInt(setting) : setting.isEmpty() ? 1 : setting.charAt(0);
        if (code < 0 || code > 127) {
            throw XferException.failed(
                    title() + " has a separator that is not ASCII, which would cut characters of UTF-8 apart.");
        }
        return Character.toString(code);
    }

    /** A column of a table or a file that exists, whatever its type. One that xfer does not know is text. */
    static Column existing(String name, String hiveType) {
        try {
            return NestedTypes.named(hiveType) ? NestedTypes.column(name, hiveType) : column(name, hiveType);
        } catch (XferException unknown) {
            return new Column(name, Type.STRING, hiveType);
        }
    }

    /** A column that xfer can write, in the type that holds exactly what Hive's does. */
    static Column column(String name, String hiveType) {
        String plain = hiveType.toLowerCase(Locale.ROOT).replace(" ", "");
        Matcher sized = SIZED.matcher(plain);
        Type type = sized.matches()
                ? (sized.group(1).equals("decimal")
                        ? Type.decimal(
                                Integer.parseInt(requireNonNullElse(sized.group(2), "10")),
                                Integer.parseInt(requireNonNullElse(sized.group(3), "0")))
                        : new Type(Kind.STRING, Integer.parseInt(requireNonNullElse(sized.group(2), "0")), 0))
                : Type.of(
                        switch (plain) {
                            case "tinyint", "smallint", "int", "integer" -> Kind.INT;
                            case "bigint" -> Kind.LONG;
                            case "boolean", "float", "double", "date", "timestamp", "string", "binary" ->
                                Kind.valueOf(plain.toUpperCase(Locale.ROOT));
                            default ->
                                throw XferException.failed("Column " + name + " has the Hive type " + hiveType
                                        + ", which xfer does not write. Use a plain type, such as string.");
                        });
        return new Column(name, type, plain.equals("integer") ? "int" : plain);
    }

    static String typeOf(Type source) {
        Type type = LogicalTypes.of(source.plain());
        return switch (type.kind()) {
            case LONG -> "bigint";
            case TIME -> "string";
            case INSTANT -> "timestamp";
            default -> type.toString();
        };
    }

    /** The folder of a new partition, with the characters escaped that Hive escapes. */
    String folder(List<String> values) {
        return location
                + IntStream.range(0, values.size())
                        .mapToObj(i ->
                                "/" + partitionKeys.get(i).name() + "=" + Names.percentEncoded(values.get(i), UNSAFE))
                        .collect(joining());
    }
}
