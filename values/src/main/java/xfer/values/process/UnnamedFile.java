package xfer.values.process;

import java.io.Closeable;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import xfer.api.file.Storage;

/** A private file on this machine, which has no name and so cannot outlive the process. It can be read while it is written. */
public final class UnnamedFile implements Closeable {
    private final OutputStream out;

    /** Not a channel, which the interruption of any reader would close. */
    private final RandomAccessFile in;

    public UnnamedFile() throws IOException {
        Path path = Files.createTempFile(Path.of(folder()), "xfer", null);
        try {
            this.in = new RandomAccessFile(path.toFile(), "r");
            this.out = new FileOutputStream(path.toFile());
        } finally {
            Files.delete(path);
        }
    }

    public static String folder() {
        return Environment.variable("TMPDIR").orElse(System.getProperty("java.io.tmpdir"));
    }

    /** The caller closes it. */
    public OutputStream out() {
        return out;
    }

    /** Closing it leaves the file open. */
    public Storage.Input input() {
        return position -> new PositionedStream(this::read, position);
    }

    public synchronized int read(long position, byte[] into, int offset, int length) throws IOException {
        in.seek(position);
        return in.read(into, offset, length);
    }

    @Override
    public void close() throws IOException {
        in.close();
    }
}
