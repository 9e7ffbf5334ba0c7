package xfer.engine.merge;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import xfer.api.data.Batch;
import xfer.api.data.BatchConsumer;
import xfer.api.data.Bytes;
import xfer.api.data.Column;
import xfer.api.data.RowSource;
import xfer.api.file.Storage;
import xfer.values.RowCodec;

/** Rows that do not fit in memory, in a number of parts. They share one scratch file, so that only one is ever open. */
public final class Spill implements Scatter.Blocks, Closeable {
    /** How many parts a spill has. Two levels of spilling hold about a thousand times what fits in memory. */
    public static final int PARTS = 32;

    private record Block(long position, int length) {}

    private final Storage storage;
    private final String path;
    private final List<Column> columns;
    private final OutputStream out;
    private final Map<Integer, List<Block>> blocks = new HashMap<>();
    private long size;

    public Spill(Storage storage, String scratchFolder, List<Column> columns) throws IOException {
        storage.makeFolders(scratchFolder);
        this.storage = storage;
        this.path = Storage.child(scratchFolder, "spill-" + UUID.randomUUID());
        this.columns = columns;
        this.out = storage.create(path);
    }

    /** Takes all the rows, and keeps their order within each part. */
    public void scatter(RowSource rows, int[] key, int level) throws IOException, SQLException {
        Scatter scatter = new Scatter(columns, key, level, PARTS, this);
        rows.read(List.of(scatter));
        scatter.finish();
    }

    @Override
    public void accept(int part, byte[] block, int length) throws IOException {
        out.write(block, 0, length);
        blocks.computeIfAbsent(part, first -> new ArrayList<>()).add(new Block(size, length));
        size += length;
    }

    /** The rows of one part. Nothing can be written once a part has been read. */
    public RowSource part(int part) {
        return consumers -> {
            out.close();
            RowCodec codec = new RowCodec(columns);
            Batch batch = new Batch(columns.size());
            Bytes bytes = new Bytes(0);
            BatchConsumer consumer = consumers.get(part % consumers.size());
            try (Storage.Input input = storage.openAnywhere(path)) {
                for (Block block : blocks.getOrDefault(part, List.of())) {
                    byte[] in = bytes.reserve(block.length() + (long) Long.BYTES);
                    if (input.from(block.position()).readNBytes(in, 0, block.length()) < block.length()) {
                        throw new EOFException(path + " was cut short");
                    }
                    for (int at = 0; at < block.length(); batch.endRow(consumer)) {
                        at = codec.decode(in, at, batch);
                    }
                }
            }
            batch.drain(consumer);
        };
    }

    @Override
    public void close() throws IOException {
        try {
            out.close();
        } finally {
            storage.delete(path);
        }
    }
}
