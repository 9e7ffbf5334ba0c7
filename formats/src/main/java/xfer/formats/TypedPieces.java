package xfer.formats;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import xfer.core.XferException;
import xfer.core.data.BadValue;
import xfer.core.data.Batch;
import xfer.core.data.Cast;
import xfer.core.data.CellText;
import xfer.core.data.Column;
import xfer.core.data.SqoopTypes;
import xfer.core.data.Type;
import xfer.core.data.Vector;
import xfer.core.load.Piece;
import xfer.core.load.PieceReader;
import xfer.core.load.ReadOptions;
import xfer.core.load.SourceFile;
import xfer.formats.text.CsvRecords;

/** Turns the batches of a file that has its own types into pieces in the types of the load's columns. */
public final class TypedPieces {
    private final SourceFile file;
    private final List<Column> columns;
    private final int maxBlock;
    private final ThreadLocal<@Nullable Cast[]> casts;

    public TypedPieces(SourceFile file, List<Column> columns, ReadOptions options) {
        this.file = file;
        this.columns = columns;
        this.maxBlock = options.maxBlockBytes(file, 2);
        this.casts = ThreadLocal.withInitial(() -> IntStream.range(0, file.fieldCount())
                .mapToObj(i -> file.mapping().get(i) < 0
                        ? null
                        : cast(
                                file.fields().get(i).type(),
                                columns.get(file.mapping().get(i)).type(),
                                options))
                .toArray(Cast[]::new));
    }

    /** The most that a block of rows may take once it is unpacked. */
    public int maxBlock() {
        return maxBlock;
    }

    private Cast cast(Type from, Type to, ReadOptions options) {
        Cast millis = file.layout().sqoopTypes() ? SqoopTypes.cast(from, to, options.conventions(file.layout())) : null;
        return millis != null ? millis : Cast.of(from, to, options.conventions(file.layout()));
    }

    /** The batch is the piece's from now on. */
    public PieceReader.Pending pending(Batch read) {
        return new PieceReader.Pending(2 * read.memory(), () -> convert(read));
    }

    /** For a block of so many rows and about so many bytes, which is decoded along with its conversion. */
    public PieceReader.Pending pending(long rows, long bytes, Callable<Batch> decode) throws IOException {
        if (rows > maxBlock / 4 / Math.max(1, file.fieldCount())) {
            throw Formats.tooLarge("a block of " + rows + " records", maxBlock);
        }
        return new PieceReader.Pending(
                bytes + 18 * Math.max(0, Math.min(rows, Integer.MAX_VALUE)) * file.fieldCount(), () -> {
                    try {
                        return convert(decode.call());
                    } catch (XferException e) {
                        throw e;
                    } catch (IOException | RuntimeException e) {
                        throw XferException.failed(
                                "Cannot read " + file.path() + ": it is damaged: " + XferException.reason(e), e);
                    }
                });
    }

    private Piece convert(Batch read) {
        Batch batch = new Batch(columns.size(), read.rows, read.heap);
        Map<Integer, String> refused = new HashMap<>();
        @Nullable Cast[] all = casts.get();
        for (int field = 0; field < all.length; field++) {
            Cast cast = all[field];
            if (cast != null) {
                convert(field, cast, read, batch.vectors[file.mapping().get(field)], refused);
            }
        }
        for (int column = 0; column < batch.vectors.length; column++) {
            if (!file.mapping().contains(column)) { // it was added to the folder after this file was written
                Arrays.fill(batch.vectors[column].states, Vector.NULL);
            }
        }

        Piece piece =
                new Piece(file, batch, read.rows, record -> CsvRecords.record(file.fields(), read.vectors, record));
        for (int row = 0; row < read.rows; row++) {
            piece.begin(row);
            String reason = refused.isEmpty() ? null : refused.get(row);
            if (reason != null) {
                piece.reject(reason);
                continue;
            }
            for (int column = 0; batch.rows < row && column < batch.vectors.length; column++) { // closes the gaps
                batch.vectors[column].states[batch.rows] = batch.vectors[column].states[row];
                batch.vectors[column].values[batch.rows] = batch.vectors[column].values[row];
            }
            piece.accept();
        }
        piece.end(read.rows, 0);
        return piece;
    }

    private void convert(int field, Cast cast, Batch read, Vector out, Map<Integer, String> refused) {
        Vector in = read.vectors[field];
        Type type = file.fields().get(field).type();
        Column column = columns.get(file.mapping().get(field));
        byte unchanged = Cast.holds(column.type(), type) ? Vector.VALUE : Vector.NULL;
        System.arraycopy(in.states, 0, out.states, 0, read.rows);
        System.arraycopy(in.values, 0, out.values, 0, read.rows);
        for (int row = 0; row < read.rows; row++) {
            if (in.states[row] != unchanged && in.states[row] != Vector.NULL) {
                try {
                    cast.apply(in, row, out, row);
                } catch (BadValue e) {
                    String value =
                            requireNonNull(new CellText(type, file.layout().zoneId()).text(in, row));
                    refused.putIfAbsent(row, e.inRecord(column.name(), BadValue.show(value)));
                }
            }
        }
    }
}
