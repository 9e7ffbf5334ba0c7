package xfer.values.rows;

import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import xfer.api.data.Batch;
import xfer.api.data.BatchConsumer;
import xfer.api.data.Bytes;
import xfer.api.data.Column;
import xfer.values.RowHash;

/** Deals rows out to parts by the hash of a key, in blocks of encoded rows. Serves one thread. */
public final class Scatter implements BatchConsumer {
    private static final int BLOCK = 64 << 10;

    /** Takes a block, which is reused once the call returns. */
    @FunctionalInterface
    public interface Blocks {
        void accept(int part, byte[] block, int length) throws IOException;
    }

    private final PackedRows packed;
    private final RowHash hash;
    private final int[] key;
    private final long salt;
    private final Bytes[] open;
    private final Blocks blocks;

    /** Each level hashes differently, so that the rows of one part spread out at the next. */
    public Scatter(List<Column> columns, int[] key, int level, int parts, Blocks blocks) {
        this.packed = new PackedRows(columns);
        this.hash = new RowHash(columns);
        this.key = key;
        this.salt = level;
        this.open = Stream.generate(() -> new Bytes(0)).limit(parts).toArray(Bytes[]::new);
        this.blocks = blocks;
    }

    @Override
    public void accept(Batch batch) throws IOException {
        packed.pack(batch);
        for (int row = 0; row < batch.rows; row++) {
            int part = Math.floorMod(RowHash.mix(hash.row(key, batch.vectors, row) + salt), open.length);
            packed.copy(row, open[part]);
            if (open[part].length >= BLOCK) {
                flush(part);
            }
        }
    }

    private void flush(int part) throws IOException {
        if (open[part].length > 0) {
            blocks.accept(part, open[part].array, open[part].length);
        }
        open[part] = new Bytes(0); // one huge row must not pin its buffer in every part
    }

    public void finish() throws IOException {
        for (int part = 0; part < open.length; part++) {
            flush(part);
        }
    }
}
