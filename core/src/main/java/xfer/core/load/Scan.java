package xfer.core.load;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import xfer.core.Plugins;
import xfer.core.Run;
import xfer.core.Threads;
import xfer.core.data.BatchConsumer;
import xfer.core.data.Column;
import xfer.core.data.RowSource;
import xfer.core.file.Storage;

/** Files that are read as rows of these columns. The first record that does not fit fails the run. */
public record Scan(List<SourceFile> files, List<Column> columns, ReadOptions options) {
    private static final long STEP = 1 << 20;

    public long bytes() {
        return files.stream().mapToLong(SourceFile::size).sum();
    }

    public Scan only(List<SourceFile> some) {
        return new Scan(some, columns, options);
    }

    /** With only some of the columns, by their indexes. */
    public Scan keeping(List<Integer> some) {
        return new Scan(
                files.stream()
                        .map(file -> file.mapped(file.mapping().stream()
                                .map(column -> column < 0 ? column : some.indexOf(column))
                                .toList()))
                        .toList(),
                some.stream().map(columns::get).toList(),
                options);
    }

    public RowSource rows(Plugins plugins, Storage storage, Run run) {
        return consumers -> {
            try (Pieces pieces = new Pieces(this, plugins, storage, Integer.MAX_VALUE, run)) {
                if (consumers.size() == 1) {
                    drain(pieces, consumers.get(0));
                    return;
                }
                CompletableFuture.allOf(consumers.stream()
                                .map(consumer -> Threads.start("xfer-scan", () -> {
                                    try {
                                        drain(pieces, consumer);
                                        return true;
                                    } catch (IOException | RuntimeException e) {
                                        throw run.fail(e);
                                    }
                                }))
                                .toArray(CompletableFuture<?>[]::new))
                        .join();
            }
        };
    }

    /** The first pieces, until they hold so many records. */
    public List<Piece> head(Plugins plugins, Storage storage, int records) {
        List<Piece> head = new ArrayList<>();
        try (Pieces pieces = new Pieces(this, plugins, storage, 1, new Run(line -> {}))) {
            for (int held = 0; held < records && head.addAll(pieces.take(1)); ) {
                held += head.get(head.size() - 1).records();
            }
        }
        return head;
    }

    /** Counts the records, whether or not they fit the columns. */
    public long count(Plugins plugins, Storage storage, Run run) throws IOException {
        long records = 0;
        try (Pieces pieces = new Pieces(this, plugins, storage, Integer.MAX_VALUE, run)) {
            for (List<Piece> taken = pieces.take(STEP); !taken.isEmpty(); taken = pieces.take(STEP)) {
                for (Piece piece : taken) {
                    Piece.Bad fatal = piece.fatal();
                    if (fatal != null) {
                        Rejects.NONE.add(piece, fatal.record(), fatal.reason());
                    }
                    records += piece.records();
                }
            }
        }
        return records;
    }

    private static void drain(Pieces pieces, BatchConsumer consumer) throws IOException {
        for (List<Piece> taken = pieces.take(STEP); !taken.isEmpty(); taken = pieces.take(STEP)) {
            for (Piece piece : taken) {
                Piece.Bad bad =
                        piece.bad().isEmpty() ? piece.fatal() : piece.bad().get(0);
                if (bad != null) {
                    Rejects.NONE.add(piece, bad.record(), bad.reason());
                }
                consumer.accept(piece.batch());
            }
        }
    }
}
