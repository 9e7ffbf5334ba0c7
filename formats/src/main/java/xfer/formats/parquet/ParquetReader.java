package xfer.formats.parquet;

import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.UUID;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.values.ValuesReader;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.PrimitiveType;
import org.jspecify.annotations.Nullable;
import xfer.api.data.Batch;
import xfer.api.data.Bytes;
import xfer.api.data.Column;
import xfer.api.data.Kind;
import xfer.api.data.Type;
import xfer.api.data.Vector;
import xfer.api.file.ChunkReader;
import xfer.api.file.ReadOptions;
import xfer.api.file.SourceFile;
import xfer.api.file.Storage;
import xfer.formats.blocks.TypedChunks;
import xfer.formats.cells.SparkCalendar;
import xfer.formats.parquet.ColumnChunkReader.ValueReader;
import xfer.values.Calendars;
import xfer.values.text.Failures;

/** Reads a Parquet file a batch at a time, and each batch a column at a time. */
final class ParquetReader implements ChunkReader {
    private static final int BATCH_BYTES = 256 << 10;
    private static final int JULIAN_DAY_OF_1970 = 2_440_588;

    private final Storage.Input input;
    private final Footer footer;
    private final TypedChunks chunks;
    private final SparkCalendar calendar;
    private final int maxPages;
    private final Iterator<RowGroup> groups;
    private final ValueReader[] values;
    private final List<ColumnChunkReader> readers = new ArrayList<>();
    private long rowsLeft;
    /** Starts small and doubles, as the rows' size is not known until some are read. */
    private int batchRows = 1;

    static ChunkReader open(Storage.Input input, SourceFile file, List<Column> columns, ReadOptions options)
            throws IOException {
        Footer footer = Footer.read(input, file.entry());
        String hivesZone = footer.notes().get(HiveTimes.ZONE);
        return hivesZone == null
                ? new ParquetReader(input, footer, file, columns, options)
                : new HiveTimes(
                        new ParquetReader(input, footer, HiveTimes.inWritersZone(file, hivesZone), columns, options),
                        columns,
                        footer.notes());
    }

    private ParquetReader(
            Storage.Input input, Footer footer, SourceFile file, List<Column> columns, ReadOptions options) {
        this.input = input;
        this.footer = footer;
        this.calendar = new SparkCalendar(footer.notes());
        this.maxPages = options.maxBlockBytes(file, 16);
        this.chunks = new TypedChunks(file, columns, options);
        this.groups = footer.metadata().getRow_groups().iterator();
        this.values = footer.columns().stream().map(ParquetReader::valueReader).toArray(ValueReader[]::new);
    }

    @Override
    public @Nullable Pending next() throws IOException {
        try {
            while (rowsLeft == 0) {
                if (!groups.hasNext()) {
                    return null;
                }
                open(groups.next());
            }
            return chunks.pending(read((int) Math.min(rowsLeft, batchRows)));
        } catch (RuntimeException e) {
            throw new IOException("it is damaged: " + Failures.reason(e), e);
        }
    }

    private void open(RowGroup group) {
        readers.clear();
        rowsLeft = group.getNum_rows();
        ColumnChunkReader.Budget budget = new ColumnChunkReader.Budget(maxPages);
        for (int i = 0; i < values.length && rowsLeft > 0; i++) {
            SchemaElement element = footer.columns().get(i).element();
            boolean optional = element.getRepetition_type() == FieldRepetitionType.OPTIONAL;
            PrimitiveType type = new PrimitiveType(
                    optional ? PrimitiveType.Repetition.OPTIONAL : PrimitiveType.Repetition.REQUIRED,
                    PrimitiveType.PrimitiveTypeName.valueOf(
                            element.getType().name().replaceFirst("^BYTE_ARRAY", "BINARY")),
                    element.getType_length(),
                    element.getName());
            readers.add(new ColumnChunkReader(
                    input,
                    group.getColumns().get(i).getMeta_data(),
                    new ColumnDescriptor(new String[] {element.getName()}, type, 0, optional ? 1 : 0),
                    values[i],
                    footer.columns().get(i).column().type(),
                    budget));
        }
    }

    private Batch read(int rows) throws IOException {
        Batch batch = new Batch(values.length, rows, new Bytes(Math.min(BATCH_BYTES / 2, 64 * rows)));
        for (int column = 0; column < values.length; column++) {
            readers.get(column).read(batch.vectors[column], rows);
            StoredColumn stored = footer.columns().get(column);
            if (stored.element().getType() == org.apache.parquet.format.Type.INT96
                    ? calendar.legacyInt96()
                    : calendar.legacy()) {
                calendar.restore(stored.column().kind(), batch.vectors[column], rows);
            }
        }
        batch.rows = rows;
        rowsLeft -= rows;
        batchRows = (int) Math.max(
                1,
                Math.min(
                        Math.min(2L * batchRows, Batch.capacity(values.length)),
                        (long) rows * BATCH_BYTES / Math.max(1, batch.heap.length)));
        return batch;
    }

    private static ValueReader valueReader(StoredColumn stored) {
        Type type = stored.column().type();
        boolean timed = type.kind() == Kind.TIME || type.kind() == Kind.TIMESTAMP || type.kind() == Kind.INSTANT;
        int nanos = stored.nanosPerUnit();
        return switch (stored.element().getType()) {
            case BOOLEAN -> (in, out, row) -> out.set(row, in.readBoolean() ? 1 : 0);
            case FLOAT -> (in, out, row) -> out.set(row, Float.floatToRawIntBits(in.readFloat()));
            case DOUBLE -> (in, out, row) -> out.set(row, Double.doubleToRawLongBits(in.readDouble()));
            case INT32 ->
                stored.unsigned()
                        ? (in, out, row) -> out.set(row, Integer.toUnsignedLong(in.readInteger()))
                        : (in, out, row) -> out.set(row, in.readInteger() * (timed ? 1000L : 1));
            case INT64 ->
                stored.unsigned()
                        ? (in, out, row) -> out.setText(row, Long.toUnsignedString(in.readLong()))
                        : !timed || nanos == 1000
                                ? (in, out, row) -> out.set(row, in.readLong())
                                : nanos > 1000
                                        ? (in, out, row) -> out.set(row, Math.multiplyExact(in.readLong(), 1000))
                                        : (in, out, row) -> {
                                            long all = in.readLong();
                                            out.setTime(
                                                    row,
                                                    type.kind(),
                                                    Math.floorDiv(all, 1000),
                                                    Math.floorMod(all, 1000));
                                        };
            case INT96 ->
                (in, out, row) -> {
                    ByteBuffer parts = in.readBytes().toByteBuffer().order(ByteOrder.LITTLE_ENDIAN);
                    long nanosOfDay = parts.getLong();
                    out.setTime(
                            row,
                            type.kind(),
                            (parts.getInt() - JULIAN_DAY_OF_1970) * Calendars.MICROS_PER_DAY
                                    + Math.floorDiv(nanosOfDay, 1000),
                            Math.floorMod(nanosOfDay, 1000));
                };
            case BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY ->
                type.kind() == Kind.DECIMAL
                        ? (in, out, row) -> decimal(in.readBytes().getBytes(), type, out, row)
                        : stored.column().sqlType().equals("uuid")
                                ? ParquetReader::uuid
                                : (in, out, row) -> bytes(in.readBytes(), out, row);
        };
    }

    private static void decimal(byte[] twosComplement, Type type, Vector out, int row) {
        BigInteger unscaled = new BigInteger(twosComplement);
        if (type.inline()) {
            out.set(row, unscaled.longValueExact());
        } else {
            out.setText(row, new BigDecimal(unscaled, type.scale()).toPlainString());
        }
    }

    private static void uuid(ValuesReader in, Vector out, int row) {
        ByteBuffer halves = in.readBytes().toByteBuffer();
        out.setText(row, new UUID(halves.getLong(), halves.getLong()).toString());
    }

    private static void bytes(Binary value, Vector out, int row) {
        int start = out.heap.length;
        value.toByteBuffer().get(out.heap.reserve(value.length()), start, value.length());
        out.heap.length += value.length();
        out.setTail(row, start);
    }

    @Override
    public void close() throws IOException {
        input.close();
    }
}
