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
    public record Written(Manifest.Part part) implements Fragment.File {
        @Override
        public String path() {
            return part.name();
        }

        @Override
        public long size() {
            return part.size();
        }
    }

    private final String name;
    private final KeyRanges key;
    private final Layout layout;
    private final OutputStream out;
    private final BatchWriter writer;
    private final Crc32c checksum = new Crc32c();
    private long size;
    private long rows;

    public PartFile(Attempt attempt, String path, List<Column> columns, Layout layout) throws IOException {
        this(attempt, Storage.parent(path), Storage.name(path), columns, layout, List.of(), attempt.memory());
    }

    /** The name is a path from the folder on. */
    PartFile(
            Attempt attempt,
            String folder,
            String name,
            List<Column> columns,
            Layout layout,
            List<String> key,
            long memory)
            throws IOException {
        String path = Storage.child(folder, name);
        if (name.contains("/")) {
            attempt.storage().makeFolders(Storage.parent(path));
        }
        this.name = name;
        this.key = new KeyRanges(columns, key);
        this.layout = layout;
        this.out = attempt.storage().create(path);
        try {
            this.writer = attempt.plugins().format(layout.format()).writer(new Summed(), columns, layout, memory);
        } catch (IOException | RuntimeException e) {
            giveUp(out);
            throw e;
        }
    }

    @Override
    public void accept(Batch batch) throws IOException {
        if (batch.rows > 0) {
            rows += batch.rows;
            key.accept(batch);
            writer.accept(batch);
        }
    }

    /** The bytes that have left the format's buffers. */
    long size() {
        return size;
    }

    @Override
    public List<Written> finish() throws IOException {
        writer.finish();
        out.close();
        return List.of(
                new Written(new Manifest.Part(name, size, rows, checksum.value(), layout, null).with(key.ranges())));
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
        giveUp(out);
    }

    private static void giveUp(OutputStream out) throws IOException {
        if (out instanceof Storage.Abortable upload) {
            upload.abort();
        }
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
