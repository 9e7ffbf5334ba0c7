package xfer.formats.avro;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.file.DataFileConstants;
import org.apache.avro.file.DataFileStream;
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
    private final GuardedInput in;
    private final PackedBlocks blocks;
    private final AvroSchema schema;
    private final BlockCodec codec;
    private final SparkCalendar calendar;

    AvroBlocks(Storage storage, String path, int maxBlock) throws IOException {
        this.in = new GuardedInput(storage.open(path), maxBlock);
        try {
            in.checkHeader();
            this.blocks = PackedBlocks.open(in);
            Map<String, String> metadata = new HashMap<>();
            blocks.getMetaKeys().forEach(key -> metadata.put(key, new String(blocks.getMeta(key), UTF_8)));
            this.calendar = new SparkCalendar(metadata);
            this.codec = BlockCodec.named(metadata.getOrDefault(DataFileConstants.CODEC, "null"));
            this.schema = new AvroSchema(blocks.getSchema(), path);
        } catch (IOException | RuntimeException e) {
            in.close();
            throw e;
        }
    }

    FileFormat.Schema schema() {
        return schema.schema();
    }

    ChunkReader chunks(TypedChunks chunks) {
        RowCoding.Decoder[] decoders = schema.decoders();
        return new ChunkReader() {
            @Override
            public @Nullable Pending next() throws IOException {
                if (!in.takeBlock()) {
                    return null;
                }
                byte[] packed = blocks.copyOfNext();
                long rows = blocks.getBlockCount();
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

    /** The library's reader, told that there is no codec, so that it leaves blocks packed. */
    private static final class PackedBlocks extends DataFileStream<Object> {
        private PackedBlocks(GuardedInput in) throws IOException {
            super(in, NoDatums.INSTANCE);
        }

        static PackedBlocks open(GuardedInput in) throws IOException {
            try {
                return new PackedBlocks(in);
            } catch (IOException | RuntimeException e) {
                boolean schema = e instanceof RuntimeException
                        || String.valueOf(e.getMessage()).endsWith(DataFileConstants.SCHEMA);
                throw new IOException(schema ? "its schema is damaged" : e.getMessage(), e);
            }
        }

        @Override
        public @Nullable String getMetaString(String key) {
            return key.equals(DataFileConstants.CODEC) ? null : super.getMetaString(key);
        }

        /** The library takes a block of no records for the end of the file, so the input decides where that is. */
        @Override
        @SuppressWarnings("ReturnValueIgnored") // called to read the block
        public boolean hasNext() {
            super.hasNext();
            return true;
        }

        byte[] copyOfNext() throws IOException {
            try {
                ByteBuffer reused = nextBlock();
                int from = reused.arrayOffset() + reused.position();
                return Arrays.copyOfRange(reused.array(), from, from + reused.remaining());
            } catch (AvroRuntimeException e) {
                String reason =
                        String.valueOf(requireNonNullElse(e.getCause(), e).getMessage());
                throw new IOException(
                        reason.replace("Invalid sync!", "it is damaged: a block does not end with the file's marker"),
                        e);
            }
        }
    }
}
