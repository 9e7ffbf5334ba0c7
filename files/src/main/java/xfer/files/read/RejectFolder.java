package xfer.files.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import xfer.api.XferException;
import xfer.api.data.Origin;
import xfer.api.data.TableSchema;
import xfer.api.file.BatchWriter;
import xfer.api.file.Chunk;
import xfer.api.file.Constant;
import xfer.api.file.FileFormat;
import xfer.api.file.Layout;
import xfer.api.file.Manifest;
import xfer.api.file.ReadOptions;
import xfer.api.file.SourceFile;
import xfer.api.file.Storage;
import xfer.api.pipeline.Context;
import xfer.api.pipeline.Plugins;
import xfer.api.pipeline.Rejects;
import xfer.api.pipeline.WriteMode;
import xfer.api.pipeline.WritePlan;
import xfer.files.commit.Folder;
import xfer.files.commit.Target;
import xfer.values.RowOrigin;

/**
 * Sets refused records aside as they were, in a file for each source file, so that once mended they can be exported with the same flags.
 * A database's rows are set aside as JSON Lines. Beside each file is a hidden list of the reasons.
 */
public final class RejectFolder implements Rejects {

    private record Open(String source, Charset charset, OutputStream records, OutputStream reasons) {}

    private final Plugins plugins;
    private final Storage storage;
    private final Target target;
    private final String table;
    private final long limit;
    private final ReadOptions options;
    private final List<Manifest.Part> parts = new ArrayList<>();

    /** The open files. Only those for the latest source file are open, however many source files have refused records. */
    private @Nullable Open open;

    private long count;
    private int firstPart;

    public RejectFolder(Context context, String path, long limit, ReadOptions options, String table)
            throws IOException {
        this.plugins = context.plugins();
        this.storage = context.storage();
        this.target = Target.open(context, path, WriteMode.APPEND);
        this.table = table;
        this.limit = limit;
        this.options = options;
    }

    @Override
    public synchronized void add(Origin origin, Origin.Bad bad) throws IOException {

        int record = bad.record();
        String reason = bad.reason();
        if (++count > limit) {
            throw XferException.failed(
                    "More than " + limit + " records were refused, the limit that --max-rejects sets. The last was "
                            + origin.place(record) + ": " + reason);
        }
        Open files = origin instanceof Chunk chunk ? add(chunk, record) : add((RowOrigin) origin, record);
        files.reasons().write((origin.place(record) + ": " + reason + "\n").getBytes(UTF_8));
    }

    private Open add(Chunk chunk, int record) throws IOException {
        SourceFile source = chunk.file();
        Open files = open != null && open.source().equals(source.path())
                ? open
                : start(source.path(), plugins.format(source.layout()).rejects(source, options), source.constants());
        files.records()
                .write(
                        files.charset().equals(UTF_8)
                                ? chunk.text(record)
                                : new String(chunk.text(record), UTF_8).getBytes(files.charset()));
        return files;
    }

    private Open add(RowOrigin rows, int record) throws IOException {
        Layout layout = Layout.of("jsonl", null, rows.zone().getId(), false);
        FileFormat format = plugins.format(layout);
        Open files = open != null
                ? open
                : start("", new FileFormat.RejectTemplate(format.suffix(layout), "", UTF_8, layout), List.of());
        BatchWriter writer = format.writer(
                files.records(),
                rows.columns().stream()
                        .map(column -> column.as(format.stored(column.type())))
                        .toList(),
                layout,
                0);
        writer.accept(rows.row(record));
        writer.finish();
        return files;
    }

    private Open start(String source, FileFormat.RejectTemplate template, List<Constant> constants) throws IOException {
        closeFiles();
        String staging = target.staging();
        firstPart = parts.isEmpty() ? Target.nextPart(Folder.read(storage, target.path())) : firstPart;
        String name = WritePlan.numbered(firstPart + parts.size()) + template.suffix();
        Open files = new Open(
                source,
                template.charset(),
                new BufferedOutputStream(storage.create(Storage.child(staging, name))),
                new BufferedOutputStream(storage.create(Storage.child(staging, "_" + name + ".reasons"))));
        open = files;
        parts.add(Manifest.Part.editable(name, template.layout(), constants.isEmpty() ? null : constants));
        files.records().write(template.header().getBytes(template.charset()));
        return files;
    }

    /** Adds this run's rejects to the folder, all at once. */
    @Override
    public synchronized Optional<String> commit() throws IOException {
        closeFiles();
        if (parts.isEmpty()) {
            return Optional.empty();
        }
        TableSchema refused = new TableSchema(table, "records refused by " + table, List.of(), List.of());
        target.commit(Manifest.of(refused, parts, null)
                .with(Folder.read(storage, target.path()).parts()));
        return Optional.of(target.path());
    }

    @Override
    public synchronized void close() throws IOException {
        try (target) {
            closeFiles();
        }
    }

    private void closeFiles() throws IOException {
        Open files = open;
        open = null;
        if (files != null) {
            try (OutputStream reasons = files.reasons()) {
                files.records().close();
            }
        }
    }
}
