package xfer.files.pipe;

import java.io.Closeable;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import xfer.api.Run;
import xfer.api.XferException;
import xfer.files.storage.PositionedStream;
import xfer.values.process.Threads;
import xfer.values.text.Failures;

/**
 * A stream that can be read again and at any position, while it is still arriving. A thread copies it to a private
 * file, which has no name and so cannot outlive the process.
 */
final class Spool implements Closeable {
    private final Run run;

    /** Not a channel, which the interruption of any reader would close. */
    private final RandomAccessFile file;

    private long size;
    private boolean whole;
    private @Nullable XferException failure;

    Spool(InputStream in, String name, Run run) {
        this.run = run;
        String folder = Optional.ofNullable(System.getenv("TMPDIR"))
                .filter(set -> !set.isEmpty())
                .orElse("/tmp");
        Function<IOException, XferException> noRoom = e -> XferException.failed(
                "Cannot keep a copy of " + name + " in " + folder + ": " + Failures.reason(e)
                        + " Set TMPDIR to a folder with room for it.",
                e);
        try {
            Path path = Files.createTempFile(Path.of(folder), "xfer", null);
            try {
                this.file = new RandomAccessFile(path.toFile(), "r");
                OutputStream out = new FileOutputStream(path.toFile());
                Threads.daemon("xfer-spool", () -> copy(in, name, out, noRoom)).start();
            } finally {
                Files.delete(path);
            }
        } catch (IOException e) {
            throw noRoom.apply(e);
        }
    }

    private void copy(InputStream in, String name, OutputStream out, Function<IOException, XferException> noRoom) {
        byte[] buffer = new byte[64 << 10];
        try (out) {
            for (int count = take(in, name, buffer); count >= 0; count = take(in, name, buffer)) {
                out.write(buffer, 0, count);
                grow(count);
            }
            end(null);
        } catch (Throwable e) {
            end(e instanceof IOException io ? noRoom.apply(io) : Failures.of(e));
        }
    }

    private static int take(InputStream in, String name, byte[] buffer) {
        try {
            return in.read(buffer);
        } catch (IOException e) {
            throw XferException.failed("Cannot read " + name + ": " + Failures.reason(e), e);
        }
    }

    private synchronized void grow(int count) {
        size += count;
        notifyAll();
    }

    private synchronized void end(@Nullable XferException cause) {
        failure = cause;
        whole = cause == null;
        notifyAll();
    }

    /** Waits for so many bytes, or for the end. Returns how many there are. */
    synchronized long await(long wanted) throws IOException {
        for (; size < wanted && !whole; run.check()) {
            if (failure != null) {
                throw failure;
            }
            try {
                wait(100);
            } catch (InterruptedException e) {
                throw new InterruptedIOException();
            }
        }
        return size;
    }

    InputStream from(long start) {
        return new PositionedStream(this::read, start);
    }

    private int read(long position, byte[] into, int offset, int length) throws IOException {
        await(position + 1);
        synchronized (file) {
            file.seek(position);
            return file.read(into, offset, length);
        }
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
