package xfer.files.storage;

import java.io.IOException;
import java.io.OutputStream;
import org.jspecify.annotations.Nullable;
import xfer.api.file.Storage;
import xfer.values.process.BufferOutput;

/** The stream of a data file, which notes what passes. */
public final class MeasuredOutput extends BufferOutput {
    private final OutputStream out;
    private final @Nullable Crc32c checksum;
    private long size;

    /** It adds the bytes to the checksum, if there is one. */
    public MeasuredOutput(OutputStream out, @Nullable Crc32c checksum) {
        this.out = out;
        this.checksum = checksum;
    }

    public long size() {
        return size;
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        if (checksum != null) {
            checksum.update(bytes, offset, length);
        }
        size += length;
        out.write(bytes, offset, length);
    }

    /** Ends a file that may not be complete. Does nothing to one that is closed. */
    public void giveUp() throws IOException {
        if (out instanceof Storage.Abortable upload) {
            upload.abort();
        }
        out.close();
    }

    @Override
    public void close() throws IOException {
        out.close();
    }
}
