package xfer.warehouses.iceberg.write;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.MetricsModes;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.BinaryUtil;
import org.apache.iceberg.util.UnicodeUtil;
import org.jspecify.annotations.Nullable;
import xfer.api.file.Storage;
import xfer.api.pipeline.Fragment;
import xfer.formats.cells.Cursor;
import xfer.formats.parquet.TableFileWriter;
import xfer.warehouses.iceberg.types.TableTypes;
import xfer.warehouses.iceberg.types.Values;

/**
 * A finished data file.
 *
 * @param partition as {@link TablePartitions} names it
 * @param groups where its row groups start
 */
public record WrittenFile(
        String path, long size, long rows, String partition, List<Long> groups, List<TableFileWriter.Summary> columns)
        implements Fragment.File {
    /** As a manifest lists it. Its metrics are as detailed as the table's settings say. */
    public DataFile listed(String folder, PartitionSpec spec, MetricsConfig settings) {
        DataFiles.Builder file = DataFiles.builder(spec)
                .withPath(Storage.child(folder, path))
                .withFormat(org.apache.iceberg.FileFormat.PARQUET)
                .withFileSizeInBytes(size)
                .withMetrics(metrics(spec.schema(), settings))
                .withSplitOffsets(groups);
        return (spec.fields().isEmpty() ? file : file.withPartition(TablePartitions.values(partition, spec))).build();
    }

    private Metrics metrics(Schema schema, MetricsConfig settings) {
        Metrics metrics = new Metrics(
                rows,
                new HashMap<>(),
                new HashMap<>(),
                new HashMap<>(),
                new HashMap<>(),
                new HashMap<>(),
                new HashMap<>());
        for (TableFileWriter.Summary column : columns) {
            int id = column.id();
            org.apache.iceberg.types.Type type = schema.findType(id);
            MetricsModes.MetricsMode mode = type == null ? MetricsModes.None.get() : settings.columnMode(id);
            if (type == null || mode.equals(MetricsModes.None.get())) {
                continue;
            }
            metrics.columnSizes().put(id, column.bytes());
            metrics.valueCounts().put(id, rows);
            if (column.nulls() >= 0) {
                metrics.nullValueCounts().put(id, column.nulls());
            }
            if (TableTypes.of(type).floating()) {
                metrics.nanValueCounts().put(id, column.nans());
            }

            if (column.lowest() != null && column.highest() != null && !mode.equals(MetricsModes.Counts.get())) {
                int length = mode instanceof MetricsModes.Truncate cut ? cut.length() : Integer.MAX_VALUE;
                metrics.lowerBounds().put(id, lower(type, bytes(type, column.lowest()), length));
                Optional.ofNullable(upper(type, bytes(type, column.highest()), length))
                        .ifPresent(bound -> metrics.upperBounds().put(id, bound));
            }
        }
        return metrics;
    }

    /** Parquet's plain bytes are Iceberg's own, but for a decimal's. */
    private static ByteBuffer bytes(org.apache.iceberg.types.Type type, String hex) {
        byte[] plain = HexFormat.of().parseHex(hex);
        if (!(type instanceof Types.DecimalType)) {
            return ByteBuffer.wrap(plain);
        }
        BigInteger unscaled = TableTypes.of(type).inline()
                ? BigInteger.valueOf(new Cursor(plain).littleEndian(plain.length))
                : new BigInteger(plain);
        return ByteBuffer.wrap(unscaled.toByteArray());
    }

    private static ByteBuffer lower(org.apache.iceberg.types.Type type, ByteBuffer value, int length) {
        if (type instanceof Types.StringType) {
            return Conversions.toByteBuffer(
                    type,
                    UnicodeUtil.truncateStringMin(Values.decode(type, value).toString(), length));
        }
        return type instanceof Types.BinaryType ? BinaryUtil.truncateBinaryMin(value, length) : value;
    }

    /** Null if nothing of that length is above the value. */
    private static @Nullable ByteBuffer upper(org.apache.iceberg.types.Type type, ByteBuffer value, int length) {
        if (type instanceof Types.StringType) {
            return Conversions.toByteBuffer(
                    type,
                    UnicodeUtil.truncateStringMax(Values.decode(type, value).toString(), length));
        }
        return type instanceof Types.BinaryType ? BinaryUtil.truncateBinaryMax(value, length) : value;
    }
}
