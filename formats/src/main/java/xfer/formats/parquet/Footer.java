package xfer.formats.parquet;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Util;
import xfer.api.XferException;
import xfer.api.data.Bytes;
import xfer.api.file.FileFormat;
import xfer.api.file.Storage;

/** A Parquet file's description of itself. */
record Footer(FileMetaData metadata, List<StoredColumn> columns) {
    private static final int TAIL = 8;
    private static final int MAX_LENGTH = 256 << 20;

    static Footer read(Storage.Input input, Storage.Entry file) throws IOException {
        byte[] tail = input.from(Math.max(0, file.size() - TAIL)).readNBytes(TAIL);
        int length = tail.length < TAIL
                ? 0
                : ByteBuffer.wrap(tail).order(ByteOrder.LITTLE_ENDIAN).getInt();
        if (!Bytes.startsWith(tail, 4, tail.length, ParquetFormat.MAGIC)
                || length <= 0
                || length > Math.min(MAX_LENGTH, file.size() - TAIL)) {
            throw XferException.failed(
                    file.path() + " has no Parquet footer. It was cut short, or is still being written.");
        }
        FileMetaData metadata = Util.readFileMetaData(
                new ByteArrayInputStream(input.from(file.size() - TAIL - length).readNBytes(length)));
        List<StoredColumn> columns = new ArrayList<>();
        for (SchemaElement element : metadata.getSchema().subList(1, metadata.getSchemaSize())) {
            columns.add(StoredColumn.of(element, file));
        }
        return new Footer(metadata, columns);
    }

    Map<String, String> notes() {
        return requireNonNullElse(metadata.getKey_value_metadata(), List.<KeyValue>of()).stream()
                .collect(toMap(KeyValue::getKey, note -> String.valueOf(note.getValue()), (first, again) -> first));
    }

    FileFormat.Schema schema() {
        boolean sqoop = notes().entrySet().stream()
                .anyMatch(note ->
                        note.getKey().endsWith("avro.schema") && note.getValue().contains("Sqoop import"));
        return new FileFormat.Schema(columns.stream().map(StoredColumn::column).toList(), sqoop);
    }
}
