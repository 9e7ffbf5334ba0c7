package xfer.files.s3;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;

/** Reads an object in pieces, each with a call of its own, so that a lost connection costs only one. The next pieces are fetched ahead. */
final class RangeStream extends InputStream {
    /** Most readers want only a file's first or last bytes. */
    private static final int FIRST_PIECE = 64 << 10;

    private static final int LARGEST_PIECE = 4 << 20;

    /** What the streams of one file may hold between them. */
    private static final int BUDGET = 32 << 20;

    private static final int MOST_AT_ONCE = 128;

    private final Bucket bucket;
    private final String path;
    private final int largest;
    private final int depth;
    private final Deque<CompletableFuture<Bucket.Piece>> ahead = new ArrayDeque<>();
    private byte[] piece = new byte[0];
    private int at;

    /** Where the next piece that is asked for starts, and how long it is. */
    private long asked;

    private int step;

    /** Nothing is fetched ahead from here on. */
    private final long expectedEnd;

    private long objectSize = Long.MAX_VALUE;

    private RangeStream(
            Bucket bucket, String path, long position, long expectedEnd, int first, int largest, int depth) {
        this.bucket = bucket;
        this.path = path;
        this.asked = position;
        this.expectedEnd = expectedEnd;
        this.step = first;
        this.largest = largest;
        this.depth = depth;
    }

    /** Fails at once if there is no such object. */
    static InputStream whole(Bucket bucket, String path) throws IOException {
        RangeStream stream = from(bucket, path, 0);
        stream.advance();
        return stream;
    }

    static RangeStream from(Bucket bucket, String path, long position) {
        return new RangeStream(bucket, path, position, Long.MAX_VALUE, FIRST_PIECE, LARGEST_PIECE, 3);
    }

    /** One of so many streams that are read in turns. Each asks for its first piece at once, so that they wait together. */
    static InputStream oneOf(int streams, Bucket bucket, String path, long position, long length) {
        int size = Math.max(FIRST_PIECE / 2, Math.min(LARGEST_PIECE, BUDGET / 2 / streams));
        RangeStream stream = new RangeStream(bucket, path, position, position + length, size, size, 1);
        if (streams <= MOST_AT_ONCE) {
            stream.ask();
        }
        return stream;
    }

    private void ask() {
        long position = asked;
        int length =
                (int) (position < expectedEnd ? Math.min(step, expectedEnd - position) : Math.min(step, FIRST_PIECE));
        ahead.add(Transfers.start(() -> bucket.read(path, position, length)));
        asked += length;
        step = Math.min(largest, 8 * step);
    }

    /** Returns false at the end. */
    private boolean advance() throws IOException {
        if (ahead.isEmpty()) {
            if (asked >= objectSize) {
                return false;
            }
            ask();
        }
        boolean first = objectSize == Long.MAX_VALUE;
        Bucket.Piece next = Transfers.await(ahead.remove());
        objectSize = Math.min(objectSize, next.whole());
        piece = next.bytes();
        at = 0;
        while (ahead.size() < depth
                && asked < Math.min(expectedEnd, objectSize)
                && (!first || expectedEnd < Long.MAX_VALUE)) {
            ask();
        }
        return piece.length > 0;
    }

    @Override
    public int read() throws IOException {
        return at < piece.length || advance() ? piece[at++] & 0xff : -1;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        if (length == 0) {
            return 0;
        }
        if (at == piece.length && !advance()) {
            return -1;
        }
        int count = Math.min(length, piece.length - at);
        System.arraycopy(piece, at, into, offset, count);
        at += count;
        return count;
    }

    /** Never 0 before the end, which Java's gzip takes for the end of a file of several members. */
    @Override
    public int available() {
        return at < piece.length ? piece.length - at : !ahead.isEmpty() || asked < objectSize ? 1 : 0;
    }
}
