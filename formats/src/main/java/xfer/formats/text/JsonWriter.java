package xfer.formats.text;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.time.ZoneOffset;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import xfer.api.data.Batch;
import xfer.api.data.Bytes;
import xfer.api.data.Column;
import xfer.api.data.Kind;
import xfer.api.data.Type;
import xfer.api.data.Vector;
import xfer.api.file.BatchWriter;
import xfer.formats.cells.RowCoding;
import xfer.values.Calendars;
import xfer.values.CellText;
import xfer.values.text.Json;

/** Writes each row as an object on a line: numbers exactly, times as ISO 8601, and bytes as Base64. */
final class JsonWriter implements BatchWriter {
    private static final int FLUSH_AT = 256 << 10;
    private static final byte[] NULL = "null".getBytes(US_ASCII);

    private final OutputStream out;
    private final Bytes buffer = new Bytes(8192);
    private final byte[][] keys;
    private final RowCoding.Encoder[] encoders;

    JsonWriter(OutputStream out, List<Column> columns) {
        this.out = out;
        this.keys = IntStream.range(0, columns.size())
                .mapToObj(i -> ((i == 0 ? "{" : ",") + Json.line(columns.get(i).name()) + ":").getBytes(UTF_8))
                .toArray(byte[][]::new);
        this.encoders = columns.stream().map(column -> encoder(column.type())).toArray(RowCoding.Encoder[]::new);
    }

    private static RowCoding.Encoder encoder(Type type) {
        CellText text = new CellText(type.kind() == Kind.INSTANT ? Type.of(Kind.TIMESTAMP) : type, ZoneOffset.UTC);
        return switch (type.kind()) {
            case BOOLEAN, FLAG, INT, LONG, DECIMAL -> text::append;
            case FLOAT, DOUBLE ->
                (vector, row, out) -> {
                    long bits = vector.values[row];
                    if (Double.isFinite(
                            type.kind() == Kind.FLOAT
                                    ? Float.intBitsToFloat((int) bits)
                                    : Double.longBitsToDouble(bits))) {
                        text.append(vector, row, out);
                    } else {
                        out.add("\"" + text.text(vector, row) + "\"");
                    }
                };
            case DATE, TIME, TIMESTAMP, INSTANT -> (vector, row, out) -> time(type.kind(), text, vector, row, out);
            case STRING -> JsonWriter::string;
            case BINARY ->
                (vector, row, out) -> {
                    ByteBuffer encoded = Base64.getEncoder()
                            .encode(ByteBuffer.wrap(
                                    vector.heap.array, vector.from(row), vector.to(row) - vector.from(row)));
                    out.add('"');
                    out.add(encoded.array(), 0, encoded.limit());
                    out.add('"');
                };
        };
    }

    private static void time(Kind kind, CellText text, Vector vector, int row, Bytes out) {
        out.add('"');
        int at = out.length;
        text.append(vector, row, out);
        if (kind == Kind.TIMESTAMP || kind == Kind.INSTANT) {
            while (out.array[at] != ' ') {
                at++;
            }
            out.array[at] = 'T';
            boolean bc = out.array[out.length - 1] == 'C';
            out.length -= bc ? " BC".length() : 0;
            out.length -= Math.floorMod(vector.values[row], Calendars.MICROS_PER_SECOND) == 0 ? ".0".length() : 0;
            out.add((kind == Kind.INSTANT ? "Z" : "") + (bc ? " BC" : ""));
        }
        out.add('"');
    }

    private static void string(Vector vector, int row, Bytes out) {
        byte[] in = vector.heap.array;
        int copied = vector.from(row);
        int to = vector.to(row);
        out.add('"');
        for (int at = copied; at < to; at++) {
            byte b = in[at];
            if (b == '"' || b == '\\' || (b >= 0 && b < ' ')) {
                int brief = "\"\\\n\r\t".indexOf(b);
                out.add(in, copied, at);
                out.add(
                        brief >= 0
                                ? "\\" + "\"\\nrt".charAt(brief)
                                : "\\u00" + HexFormat.of().toHexDigits(b));
                copied = at + 1;
            }
        }
        out.add(in, copied, to);
        out.add('"');
    }

    @Override
    public void accept(Batch batch) throws IOException {
        for (int row = 0; row < batch.rows; row++) {
            for (int column = 0; column < keys.length; column++) {
                Vector vector = batch.vectors[column];
                buffer.add(keys[column]);
                switch (vector.states[row]) {
                    case Vector.VALUE -> encoders[column].append(vector, row, buffer);
                    case Vector.NULL -> buffer.add(NULL);
                    default -> string(vector, row, buffer);
                }
            }
            buffer.add('}');
            buffer.add('\n');
        }
        if (buffer.length >= FLUSH_AT) {
            flush();
        }
    }

    private void flush() throws IOException {
        out.write(buffer.array, 0, buffer.length);
        buffer.clear();
    }

    @Override
    public void finish() throws IOException {
        flush();
        out.close();
    }
}
