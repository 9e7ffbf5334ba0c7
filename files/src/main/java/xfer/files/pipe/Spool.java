package xfer.files.pipe;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import xfer.api.Run;
import xfer.api.XferException;
import xfer.values.process.PositionedStream;
import xfer.values.process.Threads;
import xfer.values.process.UnnamedFile;
import xfer.values.text.Failures;

/**
 * A stream that can be read again and at any position, while it is still arriving. A thread copies it to a file.
 */
final class Spool implements Closeable {
    private final Run run;

    private final UnnamedFile file;

    private long size;
    private boolean whole;
    private @Nullable XferException failure;

    Spool(InputStream in, String name, Run run) {
        this.run = run;

        Function<IOException, XferException> noRoom = e -> XferException.failed(
                "Cannot keep a copy of " + name + " in " + UnnamedFile.folder() + ": " + Failures.reason(e)
                        + " Set TMPDIR to a folder with room for it.",
                e);
        try {
            this.file = new UnnamedFile();
        } catch (IOException e) {
            throw noRoom.apply(e);
        }
        Threads.detach("xfer-spool", () -> copy(in, name, file.out(), noRoom));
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
            throw Failures.unreadable(name, e);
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
        return file.read(position, into, offset, length);
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
