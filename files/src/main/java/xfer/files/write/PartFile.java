package xfer.files.write;

import java.io.IOException;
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
import xfer.files.storage.Crc32c;
import xfer.files.storage.MeasuredOutput;

/** One data file, while it is written. */
public final class PartFile implements Filing.OpenFile {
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
    private final MeasuredOutput out;
    private final BatchWriter writer;
    private final Crc32c checksum = new Crc32c();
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
        this.out = new MeasuredOutput(attempt.storage().create(path), checksum);
        try {
            this.writer = attempt.plugins().format(layout).writer(out, columns, layout, memory);
        } catch (IOException | RuntimeException e) {
            out.giveUp();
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

    @Override
    public long size() {
        return out.size();
    }

    @Override
    public List<Written> finish() throws IOException {
        writer.finish();
        out.close();
        return List.of(new Written(
                new Manifest.Part(name, out.size(), rows, checksum.value(), layout, null).with(key.ranges())));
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
        out.giveUp();
    }
}
