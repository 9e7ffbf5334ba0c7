package xfer.warehouses.iceberg;

import java.io.IOException;
import java.io.PrintWriter;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableScan;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.util.SnapshotUtil;
import org.jspecify.annotations.Nullable;
import xfer.api.XferException;
import xfer.api.data.Column;
import xfer.api.data.TableSchema;
import xfer.api.file.Manifest;
import xfer.api.file.ReadOptions;
import xfer.api.file.SourceFile;
import xfer.api.pipeline.Context;
import xfer.files.read.FolderSource;
import xfer.files.read.Inspector;
import xfer.formats.parquet.TableField;
import xfer.warehouses.iceberg.catalog.OpenTable;
import xfer.warehouses.iceberg.commit.Stamp;
import xfer.warehouses.iceberg.commit.Stamps;
import xfer.warehouses.iceberg.read.IcebergFormat;
import xfer.warehouses.iceberg.read.TableFiles;
import xfer.warehouses.iceberg.types.TableTypes;
import xfer.warehouses.iceberg.write.Partitioning;

/** A table as of one snapshot, to be read. The snapshot is null if the table has never had a row. */
record TableView(Context context, OpenTable table, @Nullable Snapshot snapshot, TableScan scan, TableFiles files) {
    private static final int SHOWN_SNAPSHOTS = 10;

    /** The snapshot is named by its id, by a branch or a tag, or by a time. Without one it is the current one. */
    static TableView of(Context context, OpenTable table, Optional<String> named) throws IOException {
        TableScan scan = named.map(text -> at(table, text.strip()))
                .orElseGet(() -> table.table().newScan());
        return new TableView(context, table, scan.snapshot(), scan, TableFiles.of(scan, table.io()));
    }

    private static TableScan at(OpenTable table, String named) {
        TableMetadata metadata = table.metadata();
        TableScan scan = table.table().newScan();
        if (metadata.ref(named) != null) {
            return scan.useRef(named);
        }
        Optional<Long> id = metadata.snapshots().stream()
                .map(Snapshot::snapshotId)
                .filter(own -> own.toString().equals(named))
                .findFirst()
                .or(() -> time(named).map(millis -> SnapshotUtil.nullableSnapshotIdAsOfTime(table.table(), millis)));
        return scan.useSnapshot(id.orElseThrow(() -> XferException.failed(table.name() + " has no snapshot " + named
                + ". Give an id that xfer inspect shows, a branch, a tag, or a time such as 2026-03-01T12:00:00Z.")));
    }

    private static Optional<Long> time(String text) {
        try {
            return Optional.of(
                    OffsetDateTime.parse(text.replace(' ', 'T')).toInstant().toEpochMilli());
        } catch (DateTimeParseException noTime) {
            return Optional.empty();
        }
    }

    FolderSource source(ReadOptions reading) throws IOException {
        TableMetadata metadata = table.metadata();
        Schema schema = scan.schema();
        List<TableField> fields = TableTypes.fields(schema.columns(), metadata.properties());
        List<Column> columns = TableField.columns(fields);
        Map<String, String> refusals = new HashMap<>();
        schema.columns()
                .forEach(column -> refusal(column)
                        .ifPresent(reason -> refusals.put(
                                column.name(), "Column " + column.name() + " of " + table.name() + reason)));
        Optional<Stamp> stamp = new Stamps(context, table).of(metadata, snapshot);
        Manifest manifest = Manifest.of(
                        new TableSchema(
                                table.name(),
                                stamp.map(Stamp::source).orElse(""),
                                columns,
                                schema.columns().stream()
                                        .filter(column ->
                                                schema.identifierFieldIds().contains(column.fieldId()))
                                        .map(NestedField::name)
                                        .toList()),
                        List.of(),
                        stamp.map(Stamp::mark).orElse(null))
                .dropping(stamp.stream()
                        .flatMap(own -> own.fields().absent().stream())
                        .flatMap(id -> Stream.ofNullable(schema.findColumnName(id)))
                        .toList())
                .readAt(stamp.map(Stamp::moments).orElse(List.of()));
        return new FolderSource(
                context,
                table.name(),
                manifest,
                files.files().stream()
                        .map(file -> SourceFile.typed(file.entry(), IcebergFormat.layout(null), columns)
                                .with(new SourceFile.Recorded(
                                        file.deletes().isEmpty() ? file.rows() : 0,
                                        null,
                                        List.of(),
                                        new IcebergFormat.Shown(file, fields, refusals))))
                        .toList(),
                reading);
    }

    /** What completes the sentence for a column that cannot be read. */
    private static Optional<String> refusal(NestedField column) {
        for (NestedField field : TypeUtil.indexById(Types.StructType.of(column)).values()) {
            if (field.type() instanceof Types.GeometryType || field.type() instanceof Types.GeographyType) {
                return Optional.of(" has the type " + field.type());
            }
            if (field.initialDefaultLiteral() != null
                    && (field.fieldId() != column.fieldId() || field.type().isNestedType())) {
                return Optional.of(" has a default within it");
            }
        }
        return Optional.empty();
    }

    void inspect(int records, PrintWriter out) throws IOException {
        TableMetadata metadata = table.metadata();
        out.println("Table:   " + table.name() + ", format version " + metadata.formatVersion());
        out.println("Path:    " + metadata.location());
        if (metadata.spec().isPartitioned()) {
            out.println("Spec:    partitioned by " + Partitioning.of(metadata.spec()));
        }
        out.println("Deletes: "
                + files.tasks().stream()
                        .flatMap(task -> task.deletes().stream())
                        .map(DeleteFile::location)
                        .distinct()
                        .count()
                + " files");
        out.println("Snapshots, the newest first:");
        for (Snapshot each : metadata.snapshots().stream()
                .sorted(Comparator.comparingLong(Snapshot::timestampMillis).reversed())
                .limit(SHOWN_SNAPSHOTS)
                .toList()) {
            out.println("  " + each.snapshotId() + " " + Instant.ofEpochMilli(each.timestampMillis()) + " "
                    + each.operation() + (each.equals(snapshot) ? " (shown)" : ""));
        }
        new Inspector(context, out).run(source(ReadOptions.of(context.checks())), records);
    }
}
