package xfer.formats.avro;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import xfer.api.data.Batch;
import xfer.api.data.Column;
import xfer.api.file.ChunkReader;
import xfer.api.file.FileFormat;
import xfer.api.file.Storage;
import xfer.formats.blocks.Blocks;
import xfer.formats.blocks.TypedChunks;
import xfer.formats.cells.Cursor;
import xfer.formats.cells.RowCoding;
import xfer.formats.cells.SparkCalendar;

/** Reads a container file's header, then its blocks, whose records any thread may decode. */
final class AvroBlocks implements Closeable {
    private final BufferedInputStream in;
    private final AvroSchema schema;
    private final BlockCodec codec;
    private final byte[] marker;
    private final SparkCalendar calendar;

    AvroBlocks(Storage storage, String path) throws IOException {
        this.in = new BufferedInputStream(storage.open(path));
        try {
            Cursor.read(in, AvroFormat.MAGIC.length);
            Map<String, String> metadata = new HashMap<>();
            for (long count = Varints.read(in); count != 0; count = Varints.read(in)) {
                if (count < 0) {
                    Varints.read(in); // the entries' size in bytes
                }
                for (long i = 0; i < Math.abs(count); i++) {
                    metadata.put(text(), text());
                }
            }
            this.calendar = new SparkCalendar(metadata);
            this.marker = Cursor.read(in, Blocks.MARKER_BYTES);
            this.codec = BlockCodec.named(metadata.getOrDefault(AvroFormat.CODEC, "null"));
            this.schema = new AvroSchema(metadata.getOrDefault(AvroFormat.SCHEMA, ""), path);
        } catch (IOException | RuntimeException e) {
            in.close();
            throw e;
        }
    }

    private String text() throws IOException {
        return new String(Cursor.read(in, Varints.read(in)), UTF_8);
    }

    FileFormat.Schema schema() {
        return schema.schema();
    }

    ChunkReader chunks(TypedChunks chunks) {
        RowCoding.Decoder[] decoders = schema.decoders();
        return new ChunkReader() {
            @Override
            public @Nullable Pending next() throws IOException {
                if (Blocks.atEnd(in)) {
                    return null;
                }
                long rows = Varints.read(in);
                byte[] packed = Cursor.block(in, Varints.read(in), chunks.maxBlock());
                if (!Arrays.equals(Cursor.read(in, marker.length), marker)) {
                    throw new IOException("it is damaged: a block does not end with the file's marker");
                }
                // Unpacked here, since only then is it known how much of the readers' memory it takes.
                byte[] block = codec.decompress(packed, chunks.maxBlock());
                return chunks.pending(rows, block.length, () -> decode(decoders, block, rows));
            }

            @Override
            public void close() throws IOException {
                in.close();
            }
        };
    }

    private Batch decode(RowCoding.Decoder[] decoders, byte[] block, long rows) throws IOException {
        Cursor cursor = new Cursor(block);
        Batch batch = Blocks.batch(decoders.length, rows, block);
        while (batch.rows < rows) {
            RowCoding.read(decoders, cursor, batch);
        }
        if (cursor.at != block.length) {
            throw new IOException("a block is longer than its records");
        }
        if (calendar.legacy()) {
            List<Column> columns = schema().columns();
            for (int column = 0; column < decoders.length; column++) {
                calendar.restore(columns.get(column).kind(), batch.vectors[column], batch.rows);
            }
        }
        return batch;
    }

    @Override
    public void close() throws IOException {
        in.close();
    }
}
