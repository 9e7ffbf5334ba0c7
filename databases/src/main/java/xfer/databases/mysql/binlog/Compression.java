package xfer.databases.mysql.binlog;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Objects;
import java.util.zip.InflaterInputStream;
import java.util.zip.ZipException;

/** The compressed parts of a log. */
final class Compression {
    /** No server takes a larger packet, and so none logs a larger event. */
    static final int MAX_EVENT = 1 << 30;

    private static final int COMPRESSION_FIELD = 2;
    private static final int NOT_COMPRESSED = 255;

    private Compression() {}

    /** MariaDB's: the rest of an event, after its length. */
    static EventBytes inflated(EventBytes event) throws IOException {
        int lengthBytes = event.oneByte() & 7;
        long length = EventBytes.bigEndian(event.in, event.skip(lengthBytes), lengthBytes);
        try (InputStream in = new InflaterInputStream(new ByteArrayInputStream(event.in, event.at, event.left()))) {
            return exactly(in, length);
        } catch (ZipException | EOFException e) {
            throw new IllegalArgumentException(e);
        }
    }

    static EventBytes exactly(InputStream in, long length) throws IOException {
        byte[] bytes = in.readNBytes((int) Objects.checkIndex(length, MAX_EVENT + 1L));
        return new EventBytes(bytes, 0, (int) length);
    }

    /** MySQL's: the events of a whole transaction, after some numbered fields. */
    static InputStream transaction(EventBytes event) throws IOException {
        long method = NOT_COMPRESSED;
        for (long field = event.packed(); field != 0; field = event.packed()) {
            EventBytes value = event.part(event.packed());
            method = field == COMPRESSION_FIELD ? value.packed() : method;
        }
        InputStream stored = new ByteArrayInputStream(event.in, event.at, event.left());
        if (method != 0 && method != NOT_COMPRESSED) {
            throw new IllegalArgumentException("compression " + method);
        }
        return method == 0 ? new BufferedInputStream(new ZstdInputStreamNoFinalizer(stored), 64 << 10) : stored;
    }
}
