package xfer.warehouses.hive;

import static java.util.Objects.requireNonNullElse;

import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import xfer.api.XferException;
import xfer.api.data.Column;
import xfer.api.file.Layout;
import xfer.api.pipeline.WarehouseOptions;
import xfer.values.text.Names;

/** The flags of --hive-import and of HCatalog, which say the same things in two ways. */
record HiveOptions(WarehouseOptions options, String source, Layout asked) {
    private static final Pattern STANZA = Pattern.compile(
            "(?is)\\s*stored\\s+as\\s+(orc|parquet|text)(?:file)?\\s*(?:tblproperties\\s*\\((.*)\\))?\\s*");
    private static final Pattern PROPERTY = Pattern.compile("[\"']([^\"']+)[\"']\\s*=\\s*[\"']([^\"']*)[\"']");

    boolean hcatalog() {
        return options.has("--hcatalog-table");
    }

    private List<String> names() {
        String full = options.get("--hcatalog-table")
                .or(() -> options.get("--hive-table"))
                .orElse(source.substring(source.lastIndexOf('.') + 1))
                .replace("`", "")
                .toLowerCase(Locale.ROOT);
        String qualified = full.contains(".")
                ? full
                : options.get("--hcatalog-database")
                                .or(() -> options.get("--hive-database"))
                                .orElse("default")
                                .toLowerCase(Locale.ROOT)
                        + "." + full;
        if (!qualified.matches("\\w+\\.\\w+")) {
            throw XferException.usage("Hive allows only letters, digits and _ in the name " + qualified
                    + ". Choose another with --hive-table.");
        }
        return List.of(qualified.split("\\."));
    }

    String database() {
        return names().get(0);
    }

    String table() {
        return names().get(1);
    }

    boolean mustBeNew() {
        return options.has("--create-hive-table") || options.has("--create-hcatalog-table");
    }

    boolean recreates() {
        return options.has("--drop-and-create-hcatalog-table");
    }

    boolean overwrites() {
        return options.has("--hive-overwrite") || recreates();
    }

    /** The folder of an external table. If there are several tables, each gets a folder inside the one that was named. */
    Optional<String> externalFolder() {
        return options.get("--external-table-dir")
                .map(folder -> options.has(HiveSink.ALL_TABLES) ? folder + "/" + table() : folder);
    }

    /** The partition's keys and values that the flags fix. */
    Map<String, String> partition() {
        boolean several = options.has("--hcatalog-partition-keys");
        List<String> keys = options.list(several ? "--hcatalog-partition-keys" : "--hive-partition-key");
        List<String> values = several
                ? options.list("--hcatalog-partition-values")
                : options.get("--hive-partition-value").stream()
                        .filter(value -> !value.isEmpty())
                        .toList();
        if (keys.size() != values.size() && !(values.isEmpty() && options.has(HiveSink.SCHEMA_ONLY))) {
            throw XferException.usage("Each partition key needs one value, and each value a key.");
        }
        Map<String, String> partition = new LinkedHashMap<>();
        IntStream.range(0, keys.size())
                .forEach(i ->
                        partition.put(keys.get(i).toLowerCase(Locale.ROOT), values.isEmpty() ? "-" : values.get(i)));
        return partition;
    }

    /** The partition values that the flags fix, in the order of the table's keys. The keys after them are dynamic. */
    List<String> staticValues(HiveTable table) {
        Map<String, String> partition = partition();
        List<String> keys = Column.names(table.partitionKeys());
        List<String> values = keys.stream()
                .takeWhile(partition::containsKey)
                .map(partition::get)
                .toList();
        if (values.size() < partition.size()) {
            throw XferException.failed(table.title()
                    + (keys.isEmpty() ? " has no partitions" : " is partitioned by " + String.join(", ", keys))
                    + ", so " + String.join(", ", partition.keySet()) + " cannot name one.");
        }
        return values;
    }

    /** The table that an import would make. Its columns are added once the source is known. */
    HiveTable fresh(List<Column> columns, String location) {
        Map<String, String> properties = new TreeMap<>(Map.of(
                "external.table.purge",
                Boolean.toString(!options.has("--external-table-dir") && !options.has("--hcatalog-external-table"))));
        HiveTable.Storing storing = asked.format().equals("parquet")
                ? HiveTable.Storing.PARQUET
                : hcatalog() ? HiveTable.Storing.ORC : HiveTable.Storing.TEXT;
        if (!asked.format().matches("text|parquet")) {
            throw XferException.usage(
                    "Hive tables are written as text, Parquet or ORC, not as " + asked.format() + ".");
        }
        if (options.has("--hcatalog-storage-stanza")) {
            Matcher stanza = STANZA.matcher(options.required("--hcatalog-storage-stanza"));
            if (!stanza.matches()) {
                throw XferException.usage(
                        "--hcatalog-storage-stanza takes \"stored as\" orc, parquet or textfile, then perhaps tblproperties. For more, make the table in Hive first.");
            }
            storing = HiveTable.Storing.valueOf(stanza.group(1).toUpperCase(Locale.ROOT));
            PROPERTY.matcher(requireNonNullElse(stanza.group(2), ""))
                    .results()
                    .forEach(property -> properties.put(property.group(1), property.group(2)));
        }
        if (storing == HiveTable.Storing.TEXT) {
            String separator = options.get("--fields-terminated-by").orElse("\u0001");
            if (!separator.matches("[\\p{ASCII}&&[^\\p{Alnum}\\\\\\r\\n]]")) {
                throw XferException.usage(
                        "Hive takes one character as the field separator, and no letter, digit or backslash.");
            }
            properties.putAll(
                    Map.of("field.delim", separator, "escape.delim", "\\", "serialization.escape.crlf", "true"));
        }
        List<Column> keys = partition().keySet().stream()
                .map(key -> HiveTable.column(key, mapped().getOrDefault(key, "string")))
                .toList();
        return new HiveTable(
                database(), table(), columns, keys, location, storing.serde, storing.input, properties, false);
    }

    /** A partition's key is not a column too, so a source's column of its name is left out. */
    List<Column> columns(List<Column> source) {
        Map<String, String> mapped = mapped();
        Set<String> taken = new HashSet<>();
        List<Column> columns = source.stream()
                .map(column -> HiveTable.column(
                        Names.unique(spelled(column.name()), taken),
                        mapped.getOrDefault(column.name().toLowerCase(Locale.ROOT), HiveTable.typeOf(column.type()))))
                .toList();
        if (!options.has(HiveSink.ALL_TABLES)) {
            mapped.keySet().stream()
                    .filter(name -> !partition().containsKey(name))
                    .forEach(name -> Names.column("--map-column-hive", name, source, Column::name));
        }
        return columns.stream()
                .filter(column -> !partition().containsKey(column.name()))
                .toList();
    }

    /** For each of the table's columns that a load writes, the index of the source's, or -1 for NULL. */
    List<Integer> picks(List<Column> source, List<Column> written, HiveTable table) {
        List<String> wanted = Column.names(columns(source));
        List<Column> offered = source.stream()
                .filter(column -> !partition().containsKey(column.name().toLowerCase(Locale.ROOT)))
                .toList();
        List<Integer> picks = written.stream()
                .map(column -> wanted.indexOf(column.name()))
                .map(i -> i < 0 || i >= offered.size() ? -1 : source.indexOf(offered.get(i)))
                .toList();
        // HCatalog fills a column that the source lacks with NULL. Under --hive-import that is an error.
        if (picks.stream().filter(pick -> pick >= 0).count() < offered.size()
                || picks.subList(hcatalog() ? table.columns().size() : 0, picks.size())
                        .contains(-1)) {
            throw XferException.failed(table.title() + " has the columns " + String.join(", ", Column.names(written))
                    + ", but the source has " + String.join(", ", wanted)
                    + ". Match them with --columns, or with AS in a --query.");
        }
        return picks;
    }

    /** A column's name as Hive can have it. */
    static String spelled(String name) {
        return name.toLowerCase(Locale.ROOT).replaceAll("\\W", "_");
    }

    /** Sqoop wants the comma of decimal(9,2) written as %2C. Both work. */
    private Map<String, String> mapped() {
        Map<String, String> types = new HashMap<>();
        for (String pair : options.get("--map-column-hive")
                .map(text -> text.split(",(?![^()]*\\))"))
                .orElse(new String[0])) {
            String[] sides = pair.replaceAll("(?i)%2C", ",").split("=");
            if (sides.length != 2) {
                throw XferException.usage(
                        "--map-column-hive takes column=TYPE pairs, such as price=DECIMAL(9,2), not " + pair + ".");
            }
            types.put(sides[0].strip().toLowerCase(Locale.ROOT), sides[1]);
        }
        return types;
    }
}
