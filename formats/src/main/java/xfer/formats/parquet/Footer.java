package xfer.formats.parquet;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.Util;
import shaded.parquet.org.apache.thrift.protocol.TProtocolUtil;
import xfer.api.XferException;
import xfer.api.data.Bytes;
import xfer.api.data.Column;
import xfer.api.data.Type;
import xfer.api.file.FileFormat;
import xfer.api.file.Storage;
import xfer.formats.cells.Elements;

/** A Parquet file's description of itself. */
record Footer(FileMetaData metadata, Field.Struct row) {
    private static final int TAIL = 8;
    private static final int MAX_LENGTH = 256 << 20;

    static {
        // Thrift skips a field that it does not know by recursion, to any depth.
        TProtocolUtil.setMaxSkipDepth(64);
    }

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
        byte[] packed = input.from(file.size() - TAIL - length).readNBytes(length);
        try {
            FileMetaData metadata = Util.readFileMetaData(new ByteArrayInputStream(packed), length + 1);
            return new Footer(metadata, Fields.of(metadata));
        } catch (IOException | RuntimeException e) {
            throw XferException.failed("Cannot read " + file.path() + ": its footer is damaged.", e);
        }
    }

    Map<String, String> notes() {
        return requireNonNullElse(metadata.getKey_value_metadata(), List.<KeyValue>of()).stream()
                .collect(toMap(KeyValue::getKey, note -> String.valueOf(note.getValue()), (first, again) -> first));
    }

    FileFormat.Schema schema() {
        boolean sqoop = notes().entrySet().stream()
                .anyMatch(note ->
                        note.getKey().endsWith("avro.schema") && note.getValue().contains("Sqoop import"));
        Elements elements = new Elements(notes());
        List<Column> columns = IntStream.range(0, row.fields().size())
                .mapToObj(i -> row.fields().get(i) instanceof Field.Leaf plain
                        ? plain.stored().column()
                        : new Column(row.names().get(i), type(row.fields().get(i), elements), ""))
                .toList();
        return new FileFormat.Schema(columns, sqoop);
    }

    private static Type type(Field field, Elements elements) {
        if (field instanceof Field.Leaf leaf) {
            return elements.type(leaf.stored().column().type());
        }
        if (field instanceof Field.Repeated many) {
            return many.key() == null ? Type.list(type(many.element(), elements)) : Type.MAP;
        }
        return field instanceof Field.Struct ? Type.STRUCT : Type.JSON;
    }
}
