package xfer.files.pipe;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import xfer.api.Run;
import xfer.api.XferException;
import xfer.api.file.Pipe;
import xfer.api.file.Storage;
import xfer.files.storage.RoutedStorage;

/** A file system with one more file, which is a pipe. */
public final class PipedStorage extends RoutedStorage implements Closeable {
    /** How many bytes {@link #find} waits for. That is enough to describe the file, so no table is locked while its first bytes are awaited. */
    private static final int HEAD = 1 << 20;

    private static final byte[] PARQUET = "PAR1".getBytes(US_ASCII);

    private final Storage files;
    private final String name;
    private final OutputStream out;
    private final AtomicBoolean written = new AtomicBoolean();
    private final @Nullable Spool spool;

    /** Of the two streams it uses the one that has the pipe's direction, and leaves it open. */
    public PipedStorage(Storage files, Pipe pipe, InputStream in, OutputStream out, Run run) {
        this.files = files;
        this.name = pipe.name();
        this.out = out;
        this.spool = pipe.direction() == Pipe.Direction.IN ? new Spool(in, name, run) : null;
    }

    /** Parquet is read from its end, and so has to be whole. The other formats need not know their size. */
    @Override
    public Optional<Entry> find(String path) throws IOException {
        if (spool == null || !path.equals(name)) {
            return files.find(path);
        }
        long needed = Arrays.equals(spool.from(0).readNBytes(PARQUET.length), PARQUET) ? Long.MAX_VALUE : HEAD;
        long size = Math.min(needed, spool.await(needed));
        if (size == 0) {
            throw XferException.failed(
                    "Nothing came from " + name + ", so nothing was loaded. Check the program that writes it.");
        }
        return Optional.of(new Entry(name, false, size, 0));
    }

    @Override
    public InputStream open(String path) throws IOException {
        return spool != null && path.equals(name) ? spool.from(0) : files.open(path);
    }

    @Override
    public Input openAnywhere(String path) throws IOException {
        return spool != null && path.equals(name) ? spool::from : files.openAnywhere(path);
    }

    @Override
    public OutputStream create(String path) throws IOException {
        if (!path.equals(name)) {
            return files.create(path);
        }
        if (written.getAndSet(true)) {
            throw XferException.failed("The transfer had to start again, but some rows had gone to " + name
                    + " already. Run the command again, or name a folder.");
        }
        return out;
    }

    @Override
    protected Storage of(String path) {
        return files;
    }

    @Override
    public String resolve(String path) throws IOException {
        return path.equals(name) ? name : files.resolve(path);
    }

    @Override
    public void close() throws IOException {
        if (spool != null) {
            spool.close();
        }
    }
}
