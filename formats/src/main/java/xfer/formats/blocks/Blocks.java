package xfer.formats.blocks;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.util.concurrent.ThreadLocalRandom;
import xfer.api.data.Batch;
import xfer.api.data.Bytes;

/** What the formats that are made of blocks do alike. */
public final class Blocks {
    /** The size of the random marker between two blocks. */
    public static final int MARKER_BYTES = 16;

    private Blocks() {}

    public static byte[] marker() {
        byte[] marker = new byte[MARKER_BYTES];
        ThreadLocalRandom.current().nextBytes(marker);
        return marker;
    }

    public static boolean atEnd(BufferedInputStream in) throws IOException {
        in.mark(1);
        boolean ended = in.read() < 0;
        in.reset();
        return ended;
    }

    /** Returns an empty batch for a block's rows. Its cells point into the block, so that no text is copied. */
    public static Batch batch(int columns, long rows, byte[] block) throws IOException {
        if (rows < 0 || rows * columns > 2L * block.length) {
            throw new IOException("a block is shorter than its records");
        }
        Bytes heap = new Bytes(0);
        heap.array = block;
        heap.length = block.length;
        return new Batch(columns, (int) rows, heap);
    }
}
