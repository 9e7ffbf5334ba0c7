package xfer.core.file;

import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import xfer.core.Plugins;
import xfer.core.data.Batch;
import xfer.core.data.Column;

/** One data file, while it is written. */
public final class PartFile implements BatchWriter {

    private final String path;
    private final Layout layout;
    private final OutputStream out;
    private final BatchWriter writer;
    private final Crc32c checksum = new Crc32c();
    private long size;
    private long rows;

    public PartFile(Plugins plugins, Storage storage, String path, List<Column> columns, Layout layout, long memory)
            throws IOException {

        this.path = path;
        this.layout = layout;
        this.out = storage.create(path);
        try {
            this.writer = plugins.format(layout.format()).writer(new Summed(), columns, layout, memory);
        } catch (IOException | RuntimeException e) {
            out.close();
            throw e;
        }
    }

    @Override
    public void accept(Batch batch) throws IOException {
        if (batch.rows > 0) {
            rows += batch.rows;
            writer.accept(batch);
        }
    }

    @Override
    public void finish() throws IOException {
        writer.finish();
        out.close();
    }

    /** Once it is finished. */
    public Manifest.Part part() {
        return new Manifest.Part(Storage.name(path), size, rows, checksum.value(), layout, null);
    }

    @Override
    public Map<String, Long> counts() {
        return writer.counts();
    }

    @Override
    public void close() throws IOException {
        out.close();
    }

    /** The file's stream, which notes what passes. */
    private final class Summed extends OutputStream {
        @Override
        public void write(int oneByte) throws IOException {
            write(new byte[] {(byte) oneByte}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            checksum.update(bytes, offset, length);
            size += length;
            out.write(bytes, offset, length);
        }

        @Override
        public void close() throws IOException {
            out.close();
        }
    }
}
