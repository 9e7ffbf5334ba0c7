package xfer.files.read;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import xfer.api.Run;
import xfer.api.data.BatchConsumer;
import xfer.api.data.Column;
import xfer.api.data.Origin;
import xfer.api.file.Chunk;
import xfer.api.file.ReadOptions;
import xfer.api.file.SourceFile;
import xfer.api.file.Storage;
import xfer.api.pipeline.Attempt;
import xfer.api.pipeline.Context;
import xfer.api.pipeline.Footprint;
import xfer.api.pipeline.Plugins;
import xfer.api.pipeline.Rejects;
import xfer.api.pipeline.Split;
import xfer.values.process.Threads;
import xfer.values.text.Failures;

/** Files that are read in order, as rows of the wanted columns. */
public record FileSplit(List<SourceFile> files, List<Column> wanted, ReadOptions options, BadRecords badRecords)
        implements Split {
    /** What becomes of a record that does not fit. */
    public enum BadRecords {
        FAIL,
        /** It is left in its batch's origin, for the sink. */
        PASS_ON
    }

    public FileSplit(List<SourceFile> files, List<Column> wanted, ReadOptions options) {
        this(files, wanted, options, BadRecords.FAIL);
    }

    FileSplit passingBadRecordsOn() {
        return new FileSplit(files, wanted, options, BadRecords.PASS_ON);
    }

    public FileSplit only(List<SourceFile> some) {
        return new FileSplit(some, wanted, options, badRecords);
    }

    @Override
    public Footprint footprint() {
        return new Footprint(
                List.of(),
                files.stream().map(SourceFile::path).toList(),
                files.stream().mapToLong(SourceFile::recordedRows).sum(),
                files.stream().mapToLong(SourceFile::size).sum());
    }

    /** Each file goes to the share in which its middle falls, so that shares are runs of files of about equal size. */
    @Override
    public List<Split> divide(int most) {
        Map<Long, List<SourceFile>> shares = new TreeMap<>();
        double total = footprint().bytes() + 1.0;
        long before = 0;
        for (int i = 0; i < files.size(); before += files.get(i++).size()) {
            long share = most >= files.size()
                    ? i
                    : (long) (most * (before + files.get(i).size() / 2.0) / total);
            shares.computeIfAbsent(share, first -> new ArrayList<>()).add(files.get(i));
        }
        return shares.values().stream().<Split>map(this::only).toList();
    }

    @Override
    public Optional<Summary> read(Attempt attempt, List<BatchConsumer> out) throws IOException {
        read(attempt.plugins(), attempt.storage(), attempt.run(), out);
        return Optional.empty();
    }

    void read(Plugins plugins, Storage storage, Run run, List<BatchConsumer> out) throws IOException {
        try (ChunkQueue chunks = new ChunkQueue(this, plugins, storage, Integer.MAX_VALUE, run)) {
            if (out.size() == 1) {
                drain(chunks, out.get(0));
                return;
            }
            Threads.each("xfer-scan", out.size(), out, consumer -> {
                try {
                    drain(chunks, consumer);
                } catch (IOException | RuntimeException e) {
                    throw run.fail(Failures.of(e));
                }
            });
        }
    }

    private void drain(ChunkQueue chunks, BatchConsumer consumer) throws IOException {
        for (Optional<Chunk> next = chunks.next(); next.isPresent(); next = chunks.next()) {
            Chunk chunk = next.get();
            Origin.Bad bad = chunk.bad().isEmpty() ? chunk.fatal() : chunk.bad().get(0);
            if (bad != null && badRecords == BadRecords.FAIL) {
                throw Rejects.failure(chunk, bad);
            }
            consumer.accept(chunk.batch());
        }
    }

    /** The first chunks, until they hold so many records. */
    public List<Chunk> head(Context context, int records) {
        List<Chunk> head = new ArrayList<>();
        try (ChunkQueue chunks = new ChunkQueue(this, context.plugins(), context.storage(), 1, new Run(line -> {}))) {
            for (int held = 0;
                    held < records && head.addAll(chunks.next().stream().toList()); ) {
                held += head.get(head.size() - 1).records();
            }
        }
        return head;
    }
}
