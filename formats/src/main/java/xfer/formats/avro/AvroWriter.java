package xfer.formats.avro;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.util.List;
import xfer.api.data.Batch;
import xfer.api.data.Bytes;
import xfer.api.data.Column;
import xfer.api.data.Type;
import xfer.api.data.Vector;
import xfer.api.file.BatchWriter;
import xfer.api.file.Layout;
import xfer.formats.blocks.Blocks;
import xfer.formats.cells.Cursor;
import xfer.formats.cells.RowCoding;
import xfer.formats.codec.Codec;

/** Writes rows in blocks, each followed by the file's marker. */
final class AvroWriter implements BatchWriter {
    private static final int BLOCK = 256 << 10;

    private final OutputStream out;
    private final BlockCodec codec;
    private final RowCoding coding;
    private final byte[] marker = Blocks.marker();
    private final Bytes block = new Bytes(4096);
    private int rows;

    AvroWriter(OutputStream out, List<Column> columns, Layout layout) throws IOException {
        this.out = out;
        this.codec = new BlockCodec(Codec.of(layout));
        this.coding = new RowCoding("Avro", columns, AvroWriter::encoder, 2, 0);
        Bytes header = new Bytes(1024);
        header.add(AvroFormat.MAGIC);
        Varints.add(2, header);
        for (String text :
                List.of(AvroFormat.CODEC, codec.name(), AvroFormat.SCHEMA, AvroSchema.json(columns, layout))) {
            byte[] bytes = text.getBytes(UTF_8);
            Varints.addBytes(bytes, 0, bytes.length, header);
        }
        Varints.add(0, header);
        header.add(marker);
        out.write(header.array, 0, header.length);
    }

    private static RowCoding.Encoder encoder(Column column) {
        Type type = column.type();
        return switch (type.kind()) {
            case BOOLEAN -> (vector, row, out) -> out.add((int) vector.values[row]);
            case FLAG, INT, LONG, DATE, TIME, TIMESTAMP, INSTANT ->
                (vector, row, out) -> Varints.add(vector.values[row], out);
            case FLOAT ->
                (vector, row, out) ->
                        Cursor.addBigEndian(Integer.reverseBytes((int) vector.values[row]), Integer.BYTES, out);
            case DOUBLE ->
                (vector, row, out) -> Cursor.addBigEndian(Long.reverseBytes(vector.values[row]), Long.BYTES, out);
            case STRING, BINARY ->
                (vector, row, out) -> Varints.addBytes(vector.heap.array, vector.from(row), vector.to(row), out);
            case DECIMAL ->
                type.inline()
                        ? AvroWriter::narrowDecimal
                        : (vector, row, out) -> {
                            byte[] unscaled = new BigDecimal(vector.text(row))
                                    .setScale(type.scale())
                                    .unscaledValue()
                                    .toByteArray();
                            Varints.addBytes(unscaled, 0, unscaled.length, out);
                        };
        };
    }

    private static void narrowDecimal(Vector vector, int row, Bytes out) {
        long value = vector.values[row];
        int bytes = (Long.SIZE - Long.numberOfLeadingZeros(value ^ value >> 63)) / Byte.SIZE + 1;
        Varints.add(bytes, out);
        Cursor.addBigEndian(value, bytes, out);
    }

    @Override
    public void accept(Batch batch) throws IOException {
        for (int row = 0; row < batch.rows; row++) {
            coding.append(batch.vectors, row, block);
        }
        rows += batch.rows;
        if (block.length >= BLOCK) {
            finish();
        }
    }

    @Override
    public void finish() throws IOException {
        if (rows > 0) {
            Bytes packed = codec.compress(block);
            Bytes counts = new Bytes(32);
            Varints.add(rows, counts);
            Varints.add(packed.length, counts);
            packed.add(marker);
            out.write(counts.array, 0, counts.length);
            out.write(packed.array, 0, packed.length);
        }
        block.clear();
        rows = 0;
    }
}
