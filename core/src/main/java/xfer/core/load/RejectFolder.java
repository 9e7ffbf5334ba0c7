package xfer.core.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import xfer.core.Plugins;
import xfer.core.XferException;
import xfer.core.file.Layout;
import xfer.core.file.Manifest;
import xfer.core.file.Storage;
import xfer.core.file.Target;

/**
 * Sets refused records aside as they were, in a file for each source file, so that once mended they can be exported with the same flags.
 * Beside each is a hidden list of the reasons.
 */
public final class RejectFolder implements Rejects, Closeable {
    /** A reject file's start, and how it is to be read. Its dialect is null unless a manifest must say it. */
    public record Template(String suffix, String header, Charset charset, Layout layout) {}

    private record Open(String source, Charset charset, OutputStream records, OutputStream reasons) {}

    private final Plugins plugins;
    private final Storage storage;
    private final String staging;
    private final int firstPart;
    private final long limit;
    private final ReadOptions options;
    private final List<Manifest.Part> parts = new ArrayList<>();

    /** Only the last source file's are open, however many have refused records. */
    private @Nullable Open open;

    private long count;

    public RejectFolder(
            Plugins plugins, Storage storage, String staging, int firstPart, long limit, ReadOptions options) {
        this.plugins = plugins;
        this.storage = storage;
        this.staging = staging;
        this.firstPart = firstPart;
        this.limit = limit;
        this.options = options;
    }

    @Override
    public synchronized void add(Piece piece, int record, String reason) throws IOException {
        if (++count > limit) {
            throw XferException.failed(
                    "More than " + limit + " records were refused, the limit that --max-rejects sets. The last was "
                            + piece.place(record) + ": " + reason);
        }
        Open files = open != null && open.source().equals(piece.file().path()) ? open : start(piece.file());
        files.records()
                .write(
                        files.charset().equals(UTF_8)
                                ? piece.text(record)
                                : new String(piece.text(record), UTF_8).getBytes(files.charset()));
        files.reasons().write((piece.place(record) + ": " + reason + "\n").getBytes(UTF_8));
    }

    private Open start(SourceFile source) throws IOException {
        close();
        Template template = plugins.format(source.layout().format()).rejects(source, options);
        String name = Target.partName(firstPart + parts.size()) + template.suffix();
        Open files = new Open(
                source.path(),
                template.charset(),
                new BufferedOutputStream(storage.create(Storage.child(staging, name))),
                new BufferedOutputStream(storage.create(Storage.child(staging, "_" + name + ".reasons"))));
        open = files;
        parts.add(Manifest.Part.editable(
                name, template.layout(), source.constants().isEmpty() ? null : source.constants()));
        files.records().write(template.header().getBytes(template.charset()));
        return files;
    }

    /** Closes the files and lists them. */
    public synchronized List<Manifest.Part> finish() throws IOException {
        close();
        return List.copyOf(parts);
    }

    @Override
    public synchronized void restart() throws IOException {
        close();
        for (Storage.Entry file : storage.list(staging)) {
            if (!file.folder()) {
                storage.delete(file.path());
            }
        }
        parts.clear();
        count = 0;
    }

    @Override
    public synchronized void close() throws IOException {
        Open files = open;
        open = null;
        if (files != null) {
            try (OutputStream reasons = files.reasons()) {
                files.records().close();
            }
        }
    }
}
