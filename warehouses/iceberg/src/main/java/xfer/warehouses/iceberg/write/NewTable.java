package xfer.warehouses.iceberg.write;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;
import xfer.api.data.Kind;
import xfer.api.data.TableSchema;
import xfer.api.file.Storage;
import xfer.api.pipeline.Context;
import xfer.api.pipeline.WarehouseOptions;
import xfer.formats.codec.Codec;
import xfer.warehouses.iceberg.catalog.IcebergOptions;
import xfer.warehouses.iceberg.catalog.OpenTable;
import xfer.warehouses.iceberg.types.TableTypes;

/**
 * The table that a source's rows get if there is none. Only the columns of its key are required, so that the source may relax or drop any other.
 *
 * @param metadata with no location of its own yet
 */
public record NewTable(TableMetadata metadata, Optional<String> location, Map<String, String> properties) {
    /** The codec is null if the user named none. */
    public static NewTable of(
            TableIdentifier id,
            TableSchema source,
            List<String> key,
            IcebergOptions options,
            @Nullable String codec,
            Context context)
            throws IOException {
        boolean identifies = source.columns().stream()
                .filter(column -> key.contains(column.name()))
                .noneMatch(column -> column.type().floating() || column.type().element() != null);
        if (!identifies) {
            context.notes().add(id + " has no identifier fields, since Iceberg takes no float and no list as one.");
        }
        List<String> times = source.columns().stream()
                .filter(column -> requireNonNullElse(column.type().element(), column.type())
                                .kind()
                        == Kind.TIME)
                .map(column -> column.name() + "=String")
                .toList();
        if (!times.isEmpty()) {
            context.notes()
                    .add(
                            "Spark does not read a table that has Iceberg's time. For Spark, load a new one with --map-column-java "
                                    + String.join(",", times) + ".");
        }
        AtomicInteger ids = new AtomicInteger();
        List<NestedField> fields = source.columns().stream()
                .map(column -> NestedField.builder()
                        .withId(ids.incrementAndGet())
                        .withName(column.name())
                        .isOptional(!identifies || !key.contains(column.name()))
                        .ofType(TableTypes.iceberg(column.type(), ids::incrementAndGet))
                        .build())
                .toList();
        Schema schema = new Schema(
                fields,
                fields.stream()
                        .filter(NestedField::isRequired)
                        .map(NestedField::fieldId)
                        .collect(toSet()));
        Map<String, String> properties = asked(options, codec);
        properties.putIfAbsent(TableProperties.PARQUET_COMPRESSION, "snappy");
        PartitionSpec spec = options.given()
                .get("--partition-by")
                .map(text -> Partitioning.parse(text).spec(schema))
                .orElse(PartitionSpec.unpartitioned());
        TableMetadata metadata = TableMetadata.newTableMetadata(schema, spec, "file:///", properties);
        OpenTable.requireKnown(metadata, id.toString());
        return new NewTable(metadata, location(id, options.given(), context.storage()), properties);
    }

    /** The properties that the user's flags stand for. */
    public static Map<String, String> asked(IcebergOptions options, @Nullable String codec) {
        Map<String, String> properties = new TreeMap<>();
        Optional.ofNullable(codec).ifPresent(name -> properties.put(TableProperties.PARQUET_COMPRESSION, named(name)));
        options.given()
                .get("--max-file-size")
                .ifPresent(bytes -> properties.put(TableProperties.WRITE_TARGET_FILE_SIZE_BYTES, bytes));
        properties.putAll(options.tableProperties());
        return properties;
    }

    /** As Iceberg's writers know it. */
    private static String named(String codec) {
        Codec known = Codec.named(codec);
        return known == Codec.NONE
                ? "uncompressed"
                : known == Codec.DEFLATE ? "gzip" : known.name().toLowerCase(Locale.ROOT);
    }

    /** Empty if it is left to the catalog. A local one has its scheme, or an engine on a cluster would look for it there. */
    private static Optional<String> location(TableIdentifier id, WarehouseOptions flags, Storage storage)
            throws IOException {
        Optional<String> named = flags.get("--target-dir")
                .or(() -> flags.get("--warehouse-dir")
                        .map(parent -> Storage.child(
                                parent, String.join("/", id.namespace().levels()) + "/" + id.name())));
        return named.isEmpty()
                ? named
                : Optional.of(storage.resolve(named.get()).replaceFirst("^/", "file:///"));
    }
}
