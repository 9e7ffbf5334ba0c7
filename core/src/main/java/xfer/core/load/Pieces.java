package xfer.core.load;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import xfer.core.Plugins;
import xfer.core.Run;
import xfer.core.Threads;
import xfer.core.XferException;
import xfer.core.data.BadValue;
import xfer.core.data.Batch;
import xfer.core.data.Column;
import xfer.core.data.Conventions;
import xfer.core.data.Parser;
import xfer.core.data.Vector;
import xfer.core.file.FolderChecks;
import xfer.core.file.Storage;

/** The parsed pieces of some files, in file order. One thread cuts, several parse, and what is in flight is bounded in bytes. */
final class Pieces implements AutoCloseable {
    private static final int BUDGET = 16 << 20;

    /** A null piece marks the end of the file, and a null file the end of all. */
    private record Item(@Nullable SourceFile file, @Nullable Future<Piece> piece, int permits) {}

    private final BlockingQueue<Item> queue = new LinkedBlockingQueue<>();
    private final Semaphore room = new Semaphore(BUDGET);
    private final ExecutorService parsers;
    private final Thread cutter;
    private final Run run;
    private long linesRead;
    private long records;
    private long skipped;
    private boolean ended;

    Pieces(Scan scan, Plugins plugins, Storage storage, int threads, Run run) {
        this(scan, piece -> {}, plugins, storage, threads, run);
    }

    /** The screen sees each piece once it is parsed, on any thread. */
    Pieces(Scan scan, Consumer<Piece> screen, Plugins plugins, Storage storage, int threads, Run run) {
        this.run = run;
        this.parsers = Executors.newFixedThreadPool(
                Math.min(threads, Runtime.getRuntime().availableProcessors()),
                work -> Threads.daemon("xfer-parser", work));
        this.cutter = Threads.daemon("xfer-cutter", () -> cut(scan, screen, plugins, storage));
        cutter.start();
    }

    private void cut(Scan scan, Consumer<Piece> screen, Plugins plugins, Storage storage) {
        for (SourceFile file : scan.files()) {
            try {
                file.requireChecksum(storage, run);
                try (PieceReader reader =
                        plugins.format(file.layout().format()).reader(storage, file, scan.columns(), scan.options())) {
                    for (PieceReader.Pending next = reader.next(); next != null; next = reader.next()) {
                        int permits = (int) Math.min(BUDGET, next.memory());
                        Callable<Piece> parse = next.parse();
                        room.acquire(permits);
                        queue.add(new Item(
                                file,
                                parsers.submit(() -> {
                                    Piece piece = withConstants(parse.call(), scan);
                                    screen.accept(piece);
                                    return piece;
                                }),
                                permits));
                    }
                }
                SourceFile.requireUnchanged(storage, file.entry());
                queue.add(new Item(file, null, 0));
            } catch (Throwable e) { // reported in its turn, after any bad record that precedes it
                Throwable failure = e instanceof IOException
                        ? XferException.failed("Cannot read " + file.path() + ": " + XferException.reason(e), e)
                        : e;
                queue.add(new Item(file, CompletableFuture.failedFuture(failure), 0));
                return;
            }
        }
        queue.add(new Item(null, null, 0));
    }

    private static Piece withConstants(Piece piece, Scan scan) {
        SourceFile file = piece.file();
        Batch batch = piece.batch();
        for (int i = 0; i < file.constants().size() && batch.rows > 0; i++) {
            int index = file.mapping().get(file.fieldCount() + i);
            if (index < 0) {
                continue;
            }
            Column column = scan.columns().get(index);
            Vector out = batch.vectors[index];
            String value = file.constants().get(i).value();
            byte[] text = requireNonNullElse(value, "").getBytes(UTF_8);
            try {
                if (value == null) {
                    out.setNull(0);
                } else {
                    Parser.of(column.type(), Conventions.standard(file.layout().zoneId()))
                            .parse(text, 0, text.length, out, 0);
                }
            } catch (BadValue e) {
                throw XferException.failed(file.path() + ": column " + column.name() + " holds "
                        + BadValue.show(text, 0, text.length) + ", which " + e.reason() + ".");
            }
            Arrays.fill(out.states, 0, batch.rows, out.states[0]);
            Arrays.fill(out.values, 0, batch.rows, out.values[0]);
        }
        return piece;
    }

    /** Pieces up to about so many bytes, or none at the end. It stops early after a bad record, so that it is reported soon. */
    synchronized List<Piece> take(long bytes) {
        List<Piece> taken = new ArrayList<>();
        try {
            for (long memory = 0; memory < bytes && !ended; run.check()) {
                Item item = queue.poll(100, TimeUnit.MILLISECONDS);
                if (item != null && item.piece() != null) {
                    Piece piece = item.piece().get();
                    room.release(item.permits());
                    linesRead = piece.placeAt(piece.file().start().lines() + 1 + linesRead)
                            - piece.file().start().lines()
                            - 1;
                    records += piece.records();
                    skipped += piece.skipped();
                    taken.add(piece);
                    memory += piece.fatal() != null
                            ? bytes
                            : item.permits() + 200L * piece.bad().size();
                } else if (item != null && item.file() != null) {
                    endFile(item.file());
                } else {
                    ended = item != null;
                }
            }
        } catch (InterruptedException | ExecutionException e) {
            throw run.fail(e);
        }
        return taken;
    }

    private void endFile(SourceFile file) {
        if (records < file.recordedRows()) {
            throw FolderChecks.changed(
                    file.path(), "has " + records + " records, but its manifest lists " + file.recordedRows());
        }
        if (skipped > 0) {
            run.note("Skipped " + skipped + (skipped == 1 ? " line" : " lines") + " of " + file.path()
                    + " with no values, or with the header again.");
        }
        linesRead = 0;
        records = 0;
        skipped = 0;
    }

    @Override
    public void close() {
        cutter.interrupt();
        parsers.shutdownNow();
    }
}
