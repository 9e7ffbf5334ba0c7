package xfer.files.write;

import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import xfer.api.data.Batch;
import xfer.api.data.Column;
import xfer.api.file.BatchWriter;
import xfer.api.file.Layout;
import xfer.api.file.Manifest;
import xfer.api.file.Storage;
import xfer.api.pipeline.Attempt;
import xfer.api.pipeline.Fragment;
import xfer.api.pipeline.SinkWriter;
import xfer.files.storage.Crc32c;

/** One data file, while it is written. */
public final class PartFile implements SinkWriter {
    /** A finished file. */
    public record Written(Manifest.Part part) implements Fragment {}

    private final String path;
    private final Layout layout;
    private final OutputStream out;
    private final BatchWriter writer;
    private final Crc32c checksum = new Crc32c();
    private long size;
    private long rows;

    public PartFile(Attempt attempt, String path, List<Column> columns, Layout layout) throws IOException {

        this.path = path;
        this.layout = layout;
        this.out = attempt.storage().create(path);
        try {
            this.writer =
                    attempt.plugins().format(layout.format()).writer(new Summed(), columns, layout, attempt.memory());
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
    public List<Written> finish() throws IOException {
        writer.finish();
        out.close();
        return List.of(new Written(new Manifest.Part(Storage.name(path), size, rows, checksum.value(), layout, null)));
    }

    static List<Manifest.Part> parts(List<Fragment> written) {
        return Fragment.all(Written.class, written).stream().map(Written::part).toList();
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
