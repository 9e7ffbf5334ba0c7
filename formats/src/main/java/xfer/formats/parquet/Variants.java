package xfer.formats.parquet;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import xfer.api.data.Kind;
import xfer.api.data.Type;
import xfer.api.data.Vector;
import xfer.formats.cells.Cursor;
import xfer.formats.cells.NestedText;
import xfer.formats.cells.PackedCells;
import xfer.values.JsonCells;

/** Decodes Parquet's binary encoding of semi-structured values into JSON text. Serves one thread. */
final class Variants {
    private static final int SHORT_STRING = 1;
    private static final int OBJECT = 2;
    private static final int ARRAY = 3;

    /** The encoding's plain types, in the order of their numbers. */
    private enum Primitive {
        NULL(Kind.STRING, 0),
        TRUE(Kind.BOOLEAN, 0),
        FALSE(Kind.BOOLEAN, 0),
        INT8(Kind.LONG, 1),
        INT16(Kind.LONG, 2),
        INT32(Kind.LONG, 4),
        INT64(Kind.LONG, 8),
        DOUBLE(Kind.DOUBLE, 8),
        DECIMAL4(Kind.DECIMAL, 4),
        DECIMAL8(Kind.DECIMAL, 8),
        DECIMAL16(Kind.DECIMAL, 16),
        DATE(Kind.DATE, 4),
        INSTANT(Kind.INSTANT, 8),
        TIMESTAMP(Kind.TIMESTAMP, 8),
        FLOAT(Kind.FLOAT, 4),
        BINARY(Kind.BINARY, 4),
        STRING(Kind.STRING, 4),
        TIME(Kind.TIME, 8),
        INSTANT_NANOS(Kind.INSTANT, 8),
        TIMESTAMP_NANOS(Kind.TIMESTAMP, 8),
        UUID(Kind.STRING, 16);

        private static final Primitive[] ALL = values();

        private final Kind kind;

        /** The bytes of the value, or of its length. */
        private final int width;

        Primitive(Kind kind, int width) {
            this.kind = kind;
            this.width = width;
        }
    }

    private final NestedText text;
    private final Map<Kind, JsonCells> spellings = new EnumMap<>(Kind.class);
    private final NestedText.Value<Integer> key = this::addName;

    /** The current variant's dictionary of keys. */
    private Cursor names = new Cursor(new byte[0]);

    Variants(NestedText text) {
        this.text = text;
        Stream.of(Kind.values()).forEach(kind -> spellings.put(kind, new JsonCells(Type.of(kind))));
    }

    void start(byte[] metadata) throws IOException {
        if ((metadata[0] & 0xf) != 1) {
            throw new IOException("it holds a variant in a later version of the encoding");
        }
        names = new Cursor(metadata);
    }

    void add(Cursor in) throws IOException {
        int header = (in.in[in.at] & 0xff) >> 2;
        switch (in.in[in.at] & 3) {
            case OBJECT -> {
                text.open('{');
                addFields(in);
                text.close('}');
            }
            case ARRAY -> {
                in.next();
                text.open('[');
                addItems(in, unsigned(in, (header & 4) == 0 ? 1 : 4), 0, (header & 3) + 1);
                text.close(']');
            }
            case SHORT_STRING -> {
                in.next();
                in.bytes(header, text.scratch(), 0);
                add(Kind.STRING);
            }
            default -> {
                in.next();
                decode(Primitive.ALL[header], in, text.scratch());
                add(Primitive.ALL[header].kind);
            }
        }
    }

    /** Adds an object's fields to the object that is open. */
    void addFields(Cursor in) throws IOException {
        int first = in.next();
        if ((first & 3) != OBJECT) {
            throw new IOException("it is damaged: a variant is both an object and another value");
        }
        addItems(in, unsigned(in, (first & 0x40) == 0 ? 1 : 4), (first >> 4 & 3) + 1, (first >> 2 & 3) + 1);
    }

    /** The ids of an object's keys are followed by the offsets of the values and of their end, and then by the values. */
    private void addItems(Cursor in, int count, int idWidth, int offsetWidth) throws IOException {
        int ids = in.take((long) count * idWidth);
        int offsets = in.take((count + 1L) * offsetWidth);
        int values = in.at;
        for (int i = 0; i < count; i++) {
            if (idWidth > 0) {
                in.at = ids + i * idWidth;
                text.addKey(key, unsigned(in, idWidth));
            }
            in.at = offsets + i * offsetWidth;
            in.at = values + unsigned(in, offsetWidth);
            add(in);
        }
    }

    private void addName(int id) throws IOException {
        int width = (names.in[0] >> 6 & 3) + 1;
        names.at = 1;
        int count = unsigned(names, width);
        names.take((long) Objects.checkIndex(id, count) * width);
        int from = unsigned(names, width);
        int to = unsigned(names, width);
        names.take((count - id - 1L) * width + from);
        names.bytes((long) to - from, text.scratch(), 0);
        add(Kind.STRING);
    }

    private void add(Kind kind) throws IOException {
        text.add(requireNonNull(spellings.get(kind)));
    }

    private static void decode(Primitive type, Cursor in, Vector cell) {
        switch (type) {
            case NULL -> cell.setNull(0);
            case TRUE, FALSE -> cell.set(0, type == Primitive.TRUE ? 1 : 0);
            case BINARY, STRING -> in.bytes(unsigned(in, type.width), cell, 0);
            case UUID -> PackedCells.uuid(in, cell, 0);
            case INSTANT_NANOS, TIMESTAMP_NANOS ->
                PackedCells.time(in.littleEndian(type.width), TimeUnit.NANOSECONDS, type.kind, cell, 0);
            case DECIMAL4, DECIMAL8, DECIMAL16 -> {
                int scale = unsigned(in, 1);
                byte[] bigEndian = new byte[type.width];
                for (int i = type.width - 1; i >= 0; i--) {
                    bigEndian[i] = in.next();
                }
                cell.setText(0, new BigDecimal(new BigInteger(bigEndian), scale).toPlainString());
            }
            default -> cell.set(0, in.littleEndian(type.width));
        }
    }

    private static int unsigned(Cursor in, int bytes) {
        return Math.toIntExact(in.littleEndian(bytes) & (1L << Byte.SIZE * bytes) - 1);
    }
}
