package xfer.formats.avro;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.regex.Pattern;
import org.apache.avro.file.DataFileConstants;
import xfer.formats.blocks.Blocks;
import xfer.formats.cells.Cursor;

/**
 * Checks each length that a container file declares before Avro's reader sees it. That reader allocates whatever is declared, and takes a
 * file that is cut short for one that has ended.
 */
final class GuardedInput extends BufferedInputStream {
    /** As the limit, ends the stream before the first block. */
    static final int HEADER_ONLY = -1;

    /** The library's time to resolve records that refer to each other grows with the square of their number. */
    private static final int MAX_RECORD_TYPES = 5000;

    private static final Pattern RECORD_TYPE = Pattern.compile("\"fields\"\\s*+:");

    private final int maxBlock;
    /** Bytes to the end of the header or of the last block that was checked. */
    private long left;
    /** Blocks that were checked and not yet taken, since the library reads ahead. */
    private int ahead;

    GuardedInput(InputStream in, int maxBlock) {
        super(in);
        this.maxBlock = maxBlock;
    }

    void checkHeader() throws IOException {
        lookAhead();
        Cursor.read(this, AvroFormat.MAGIC.length);
        for (long count = Varints.read(this); count != 0; count = Varints.read(this)) {
            if (count < 0) {
                Varints.read(this); // the entries' size in bytes
            }
            for (long i = 0; i < Math.abs(count); i++) {
                String key = new String(Cursor.read(this, Varints.read(this)), UTF_8);
                byte[] value = Cursor.read(this, Varints.read(this));
                if (key.equals(DataFileConstants.SCHEMA)
                        && RECORD_TYPE
                                        .matcher(new String(value, UTF_8))
                                        .results()
                                        .count()
                                > MAX_RECORD_TYPES) {
                    throw new IOException("its schema has more than " + MAX_RECORD_TYPES + " types of record");
                }
            }
        }
        rewind(0);
    }

    /** Whether there is another block, which the caller must then read. */
    boolean takeBlock() throws IOException {
        return (ahead > 0 || checkBlock()) && ahead-- > 0;
    }

    private boolean checkBlock() throws IOException {
        if (maxBlock == HEADER_ONLY || Blocks.atEnd(this)) {
            return false;
        }
        lookAhead();
        Varints.read(this); // the number of records
        long size = Varints.read(this);
        if (size < 0 || size > Math.min(maxBlock, 1 << 30)) {
            Cursor.block(this, size, maxBlock); // refuses it unread, and says why
        }
        rewind(size);
        ahead++;
        return true;
    }

    private void lookAhead() {
        mark(Integer.MAX_VALUE);
        left = Long.MAX_VALUE;
    }

    /** Lets through what was looked at, so many bytes more, and the marker after them. */
    private void rewind(long more) throws IOException {
        left = pos - markpos + more + Blocks.MARKER_BYTES;
        reset();
        markpos = -1;
    }

    @Override
    public synchronized int read(byte[] into, int offset, int length) throws IOException {
        if (left == 0 && !checkBlock()) {
            return -1;
        }
        int count = super.read(into, offset, (int) Math.min(length, left));
        if (count < 0) { // not an EOFException, which the library would swallow
            throw new IOException("it was cut short, or is still being written");
        }
        left -= count;
        return count;
    }
}
