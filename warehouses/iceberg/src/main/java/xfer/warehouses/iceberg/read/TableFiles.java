package xfer.warehouses.iceberg.read;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableScan;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.util.ContentFileUtil;
import org.apache.iceberg.util.PartitionUtil;
import xfer.api.file.Storage;
import xfer.warehouses.iceberg.catalog.OpenTable;
import xfer.warehouses.iceberg.catalog.StorageIO;
import xfer.warehouses.iceberg.types.TableTypes;
import xfer.warehouses.iceberg.types.Values;

/** The data files of a snapshot, each as the library plans it and as xfer reads it. */
public record TableFiles(List<FileScanTask> tasks, List<StoredFile> files) {
    /** Those of one partition come together, since they share delete files. */
    public static TableFiles of(TableScan scan, StorageIO io) throws IOException {
        List<FileScanTask> tasks = new ArrayList<>();
        try (CloseableIterable<FileScanTask> planned = scan.planFiles()) {
            planned.forEach(tasks::add);
        }
        tasks.sort(Comparator.comparing(TableFiles::partition)
                .thenComparing(task -> task.file().dataSequenceNumber())
                .thenComparing(task -> task.file().location()));
        List<StoredFile> files = new ArrayList<>();
        for (FileScanTask task : tasks) {
            List<StoredFile.Deletes> deletes = new ArrayList<>();
            for (DeleteFile delete : task.deletes()) {
                deletes.add(deletes(delete, scan.table(), io));
            }
            DataFile file = task.file();
            files.add(new StoredFile(
                    file.location(),
                    entry(file, scan.table(), io),
                    file.recordCount(),
                    partition(task),
                    file.dataSequenceNumber(),
                    fixed(task, scan.schema()),
                    deletes));
        }
        return new TableFiles(tasks, files);
    }

    private static String partition(FileScanTask task) {
        return task.spec().specId() + "/" + task.spec().partitionToPath(task.partition())
                // The path spells NULL and the text "null" alike, so these flags tell them apart.
                + IntStream.range(0, task.partition().size())
                        .mapToObj(i -> task.partition().get(i, Object.class) == null)
                        .toList();
    }

    private static Storage.Entry entry(ContentFile<?> file, Table table, StorageIO io) throws IOException {
        if (file.keyMetadata() != null) {
            throw OpenTable.unsupported(table.name(), "has encrypted files");
        }
        if (file.format() != org.apache.iceberg.FileFormat.PARQUET
                && file.format() != org.apache.iceberg.FileFormat.PUFFIN) {
            throw OpenTable.unsupported(table.name(), "has " + file.format() + " files");
        }
        return new Storage.Entry(io.path(file.location()), false, file.fileSizeInBytes(), 0);
    }

    private static StoredFile.Deletes deletes(DeleteFile file, Table table, StorageIO io) throws IOException {
        Storage.Entry entry = entry(file, table, io);
        if (ContentFileUtil.isDV(file)) {
            return new StoredFile.Bitmap(entry, file.contentOffset(), file.contentSizeInBytes(), file.recordCount());
        }
        return file.content() == FileContent.POSITION_DELETES
                ? new StoredFile.Positions(entry)
                : new StoredFile.Equal(
                        entry,
                        file.dataSequenceNumber(),
                        TableTypes.fields(
                                file.equalityFieldIds().stream()
                                        .map(id -> compared(id, table))
                                        .toList(),
                                table.properties()));
    }

    /** In its latest type, even if the column was dropped since. */
    private static NestedField compared(int id, Table table) {
        return Stream.concat(
                        Stream.of(table.schema()),
                        table.schemas().values().stream()
                                .sorted(Comparator.comparingInt(Schema::schemaId)
                                        .reversed()))
                .flatMap(schema -> Stream.ofNullable(schema.asStruct().field(id)))
                .findFirst()
                .orElseThrow(
                        () -> OpenTable.unsupported(table.name(), "has equality deletes on a field within a struct"));
    }

    /** A partition's value comes before a default. */
    private static List<StoredFile.Fixed> fixed(FileScanTask task, Schema schema) {
        Map<Integer, ?> partition = PartitionUtil.constantsMap(task);
        List<StoredFile.Fixed> fixed = new ArrayList<>();
        for (NestedField field : schema.columns()) {
            Object value =
                    partition.containsKey(field.fieldId()) ? partition.get(field.fieldId()) : field.initialDefault();
            if (value != null) {
                org.apache.iceberg.types.Type type = partition.containsKey(field.fieldId())
                        ? task.spec().schema().findType(field.fieldId())
                        : field.type();
                fixed.add(new StoredFile.Fixed(field.fieldId(), type.toString(), Values.encode(type, value)));
            }
        }
        return fixed;
    }
}
