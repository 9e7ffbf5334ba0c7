package xfer.warehouses.iceberg.read;

import java.io.IOException;
import java.nio.BufferUnderflowException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.deletes.PositionDeleteIndex;
import org.roaringbitmap.RoaringBitmap;
import xfer.api.data.Batch;
import xfer.api.data.BatchConsumer;
import xfer.api.data.Bytes;
import xfer.api.data.Vector;
import xfer.api.file.Storage;
import xfer.formats.cells.Cursor;
import xfer.formats.parquet.TableField;
import xfer.formats.parquet.TableFileReader;
import xfer.values.KeyCodec;
import xfer.values.rows.KeyTable;
import xfer.warehouses.iceberg.types.TableTypes;

/** Reads delete files. It keeps those of the partition that it is in, since that partition's data files share them. Serves one thread. */
public final class DeletedRows {
    /** The fields of a file of position deletes. */
    public static final List<TableField> POSITION_FIELDS =
            TableTypes.fields(List.of(MetadataColumns.DELETE_FILE_PATH, MetadataColumns.DELETE_FILE_POS), Map.of());

    /** The most that the equality deletes of one partition may take: some five million keys. */
    private static final long MAX_KEY_BYTES = 256 << 20;

    private final Storage storage;
    private String partition = "";

    /** By the delete file's path, and then by the data file's location. */
    private final Map<String, Map<String, RoaringBitmap>> positions = new HashMap<>();

    /** By the fields that are compared. Each key has the sequence number of its latest deletion. */
    private final Map<List<TableField>, KeyTable> keys = new HashMap<>();

    private final Set<String> loaded = new HashSet<>();

    public DeletedRows(Storage storage) {
        this.storage = storage;
    }

    private void enter(StoredFile file) {
        if (!file.partition().equals(partition)) {
            partition = file.partition();
            positions.clear();
            keys.clear();
            loaded.clear();
        }
    }

    /** The positions that are deleted from a file. The bitmap is the caller's. */
    public RoaringBitmap positions(StoredFile file) throws IOException {
        enter(file);
        RoaringBitmap all = new RoaringBitmap();
        for (StoredFile.Deletes deletes : file.deletes()) {
            if (deletes instanceof StoredFile.Bitmap vector) {
                addVector(vector, file, all);
            } else if (deletes instanceof StoredFile.Positions listed) {
                Map<String, RoaringBitmap> byFile =
                        positions.containsKey(listed.entry().path())
                                ? positions.get(listed.entry().path())
                                : readPositions(listed.entry());
                if (byFile.size() > 1) {
                    positions.put(listed.entry().path(), byFile);
                }
                all.or(byFile.getOrDefault(file.location(), new RoaringBitmap()));
            }
        }
        return all;
    }

    private void addVector(StoredFile.Bitmap vector, StoredFile file, RoaringBitmap all) throws IOException {
        DeleteFile described = FileMetadata.deleteFileBuilder(PartitionSpec.unpartitioned())
                .ofPositionDeletes()
                .withFormat(org.apache.iceberg.FileFormat.PUFFIN)
                .withPath(vector.entry().path())
                .withFileSizeInBytes(vector.entry().size())
                .withRecordCount(vector.rows())
                .withReferencedDataFile(file.location())
                .withContentOffset(vector.offset())
                .withContentSizeInBytes(vector.length())
                .build();
        try (Storage.Input input = storage.openAnywhere(vector.entry().path())) {
            PositionDeleteIndex.deserialize(
                            Cursor.read(input.from(vector.offset(), vector.length(), 1), vector.length()), described)
                    .forEach(position -> all.add(Math.toIntExact(position)));
        } catch (IllegalArgumentException | ArithmeticException | BufferUnderflowException e) {
            throw new IOException("its deletion vector in " + vector.entry().path() + " is damaged", e);
        }
    }

    private Map<String, RoaringBitmap> readPositions(Storage.Entry file) throws IOException {
        Map<String, RoaringBitmap> byFile = new HashMap<>();
        read(file, POSITION_FIELDS, batch -> {
            Vector paths = batch.vectors[0];
            byte[] path = new byte[0];
            RoaringBitmap bitmap = new RoaringBitmap();
            for (int row = 0; row < batch.rows; row++) {
                if (!Bytes.equal(paths.heap.array, paths.from(row), paths.to(row), path)) {
                    path = paths.bytes(row);
                    bitmap = byFile.computeIfAbsent(paths.text(row), first -> new RoaringBitmap());
                }
                bitmap.add(Math.toIntExact(batch.vectors[1].values[row]));
            }
        });
        return byFile;
    }

    /** The keys that are deleted from a file's partition, by their fields. One counts for the file if its value is above the file's sequence number. */
    Map<List<TableField>, KeyTable> keys(StoredFile file) throws IOException {
        enter(file);
        Map<List<TableField>, KeyTable> own = new HashMap<>();
        for (StoredFile.Deletes deletes : file.deletes()) {
            if (deletes instanceof StoredFile.Equal equal) {
                KeyTable table = keys.computeIfAbsent(equal.fields(), first -> new KeyTable());
                own.put(equal.fields(), table);
                if (loaded.add(equal.entry().path())) {
                    readKeys(equal, table);
                }
            }
        }
        return own;
    }

    private void readKeys(StoredFile.Equal file, KeyTable table) throws IOException {
        KeyCodec codec = new KeyCodec(TableField.columns(file.fields()));
        Bytes key = new Bytes(64);
        read(file.entry(), file.fields(), batch -> {
            for (int row = 0; row < batch.rows; row++) {
                key.clear();
                codec.encode(batch.vectors, row, key);
                int known = table.find(key);
                table.put(key, known < 0 ? file.sequence() : Math.max(file.sequence(), table.value(known)));
            }
            if (table.memory() > MAX_KEY_BYTES) {
                throw new IOException("the equality deletes of its partition take more than the limit of "
                        + (MAX_KEY_BYTES >> 20) + " MB. Compact the table first");
            }
        });
    }

    private void read(Storage.Entry file, List<TableField> fields, BatchConsumer consumer) throws IOException {
        try (TableFileReader reader = TableFileReader.open(storage, file, fields, field -> true, LiveRows.MAX_RECORD)) {
            if (!IntStream.range(0, fields.size()).allMatch(reader::has)) {
                throw new IOException("its delete file " + file.path() + " lacks a column");
            }
            for (Batch batch = reader.next(); batch != null; batch = reader.next()) {
                consumer.accept(batch);
            }
        }
    }
}
