package xfer.formats.blocks;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import xfer.api.XferException;
import xfer.api.data.Batch;
import xfer.api.data.Column;
import xfer.api.data.Type;
import xfer.api.file.Chunk;
import xfer.api.file.ChunkReader;
import xfer.api.file.ReadOptions;
import xfer.api.file.SourceFile;
import xfer.formats.text.CsvRecords;
import xfer.values.BatchCast;
import xfer.values.Cast;
import xfer.values.Misfits;
import xfer.values.SqoopTypes;
import xfer.values.text.Failures;

/** Turns the batches of a file that has its own types into chunks in the types of the sink's columns. */
public final class TypedChunks {
    private final SourceFile file;
    private final List<Column> columns;
    private final int maxBlock;
    private final ThreadLocal<BatchCast> casts;

    public TypedChunks(SourceFile file, List<Column> columns, ReadOptions options) {
        this.file = file;
        this.columns = columns;
        this.maxBlock = maxBlock(file, options);
        this.casts = ThreadLocal.withInitial(() -> new BatchCast(
                file.fields(), file.mapping(), columns, file.layout().zoneId(), (from, to) -> cast(from, to, options)));
    }

    /** The most that a block of rows may take once it is unpacked. */
    public static int maxBlock(SourceFile file, ReadOptions options) {
        return options.maxBlockBytes(file, 2);
    }

    public int maxBlock() {
        return maxBlock;
    }

    private Cast cast(Type from, Type to, ReadOptions options) {
        Cast millis = file.layout().sqoopTypes() ? SqoopTypes.cast(from, to, options.conventions(file.layout())) : null;
        return millis != null ? millis : Cast.of(from, to, options.conventions(file.layout()));
    }

    /** A chunk for rows that are decoded already. It keeps the batch, which the caller must not reuse. */
    public ChunkReader.Pending pending(Batch read) {
        return new ChunkReader.Pending(2 * read.memory(), () -> convert(read));
    }

    /** A chunk for a block of so many rows and about so many bytes, which is decoded on a parser's thread. */
    public ChunkReader.Pending pending(long rows, long bytes, Callable<Batch> decode) throws IOException {
        if (rows > maxBlock / 4 / Math.max(1, file.fieldCount())) {
            throw Failures.tooLarge("a block of " + rows + " records", maxBlock);
        }
        return new ChunkReader.Pending(
                bytes + 18 * Math.max(0, Math.min(rows, Integer.MAX_VALUE)) * file.fieldCount(), () -> {
                    try {
                        return convert(decode.call());
                    } catch (XferException e) {
                        throw e;
                    } catch (IOException | RuntimeException e) {
                        throw XferException.failed(
                                "Cannot read " + file.path() + ": it is damaged: " + Failures.reason(e), e);
                    }
                });
    }

    private Chunk convert(Batch read) {
        Map<Integer, String> refused = new HashMap<>();
        Batch batch = casts.get()
                .apply(
                        read,
                        (row, field, shown, fault) -> refused.putIfAbsent(
                                row,
                                Misfits.inRecord(
                                        fault,
                                        columns.get(file.mapping().get(field)).name(),
                                        shown)));
        batch.rows = 0;

        Chunk chunk =
                new Chunk(file, batch, read.rows, record -> CsvRecords.record(file, columns, read.vectors, record));
        for (int row = 0; row < read.rows; row++) {
            chunk.begin(row);
            chunk.accept();
        }
        if (!refused.isEmpty()) {
            chunk.screen(refused::get);
        }
        chunk.end(read.rows, 0);
        return chunk;
    }
}
