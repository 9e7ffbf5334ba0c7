package xfer.databases.postgresql;

import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.List;
import xfer.api.XferException;
import xfer.api.data.BatchConsumer;
import xfer.api.data.Column;
import xfer.api.data.Kind;
import xfer.api.data.Type;
import xfer.api.data.Vector;
import xfer.api.pipeline.Demand;
import xfer.databases.jdbc.WireRows;
import xfer.values.Calendars;
import xfer.values.Cells;
import xfer.values.Parser;
import xfer.values.Uuids;

/** Turns the messages of a binary COPY, each of which is one row, into batches. */
final class CopyDecoder {
    /** PostgreSQL counts from 2000. */
    static final int EPOCH_DAYS = 10_957;

    static final long EPOCH_MICROS = EPOCH_DAYS * Calendars.MICROS_PER_DAY;
    static final VarHandle SHORT = MethodHandles.byteArrayViewVarHandle(short[].class, ByteOrder.BIG_ENDIAN);
    static final VarHandle INT = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
    static final VarHandle LONG = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);
    /** The signature and the flags, which the length of an extension area follows. */
    private static final int HEADER = 15;

    private final WireRows decoded;
    private final boolean packed;
    private boolean started;
    private long rows;

    CopyDecoder(List<Column> columns, BatchConsumer consumer) {
        this.packed = columns.equals(List.of(Demand.Packed.ROW));
        this.decoded = new WireRows(
                packed ? CopyDecoder::wholeRows : CopyDecoder::nextValues,
                columns.stream().map(CopyDecoder::decoder).toArray(Parser[]::new),
                consumer);
    }

    /** The bytes have to stay as they are until {@link #flush}. */
    void accept(byte[] in, int from, int to) throws IOException {
        int first = started ? from : from + HEADER + Integer.BYTES + (int) INT.get(in, from + HEADER);
        started = true;
        if (first == to || (short) SHORT.get(in, first) < 0) {
            return;
        }
        decoded.add(in, packed ? first : first + Short.BYTES, to);
        rows++;
    }

    void flush() throws IOException {
        decoded.flush();
    }

    /** Each value follows its length, which is negative for a NULL. */
    private static boolean nextValues(int[] cursors, int[] ends, Cells cells) {
        byte[] in = cells.in;
        int[] from = cells.from;
        int[] to = cells.to;
        int signs = 0;
        for (int i = 0, count = cells.count; i < count; i++) {
            int length = (int) INT.get(in, cursors[i]);
            int start = cursors[i] + Integer.BYTES;
            from[i] = length < 0 ? Cells.NONE : start;
            to[i] = length < 0 ? Cells.NONE : start + length;
            cursors[i] = length < 0 ? start : start + length;
            signs |= length;
        }
        return signs < 0;
    }

    private static boolean wholeRows(int[] cursors, int[] ends, Cells cells) {
        System.arraycopy(cursors, 0, cells.from, 0, cells.count);
        System.arraycopy(ends, 0, cells.to, 0, cells.count);
        System.arraycopy(ends, 0, cursors, 0, cells.count);
        return false;
    }

    void finish(long sent) throws IOException {
        if (sent != rows) {
            throw XferException.failed("The server sent " + sent + " rows in " + rows
                    + " messages, which PostgreSQL never does. Connect to it directly.");
        }
        decoded.finish();
    }

    static Parser decoder(Column column) {
        Type type = column.type();
        Type element = type.element();
        if (element != null) {
            return PostgresArrays.decoder(column.name(), element);
        }
        return switch (type.kind()) {
            case BOOLEAN, FLAG -> (in, from, to, out, row) -> out.set(row, in[from]);
            case INT, FLOAT, LONG, DOUBLE -> new Bits();
            case DECIMAL -> Numerics.decoder(type);
            case DATE -> new Days();
            case TIME -> CopyDecoder::time;
            case TIMESTAMP, INSTANT ->
                (in, from, to, out, row) -> timestamp((long) LONG.get(in, from), type.kind(), out, row);
            case STRING, BINARY ->
                switch (column.sqlType()) {
                    case "uuid" -> CopyDecoder::uuid;
                    case "jsonb" ->
                        (in, from, to, out, row) -> out.setBytes(row, in, from + 1, to); // after a version byte
                    default -> Parser.bytes();
                };
        };
    }

    /** A number of two, four or eight bytes, which a cell holds as it is. */
    private static final class Bits implements Parser {
        @Override
        public void parse(byte[] in, int from, int to, Vector out, int row) {
            out.set(row, bits(in, from, to));
        }

        @Override
        public void parse(Cells cells, Vector out, int first) {
            byte[] in = cells.in;
            int[] from = cells.from;
            int[] to = cells.to;
            long[] values = out.values;
            for (int i = 0, count = cells.count; i < count; i++) {
                if (from[i] != Cells.NONE) {
                    values[first + i] = bits(in, from[i], to[i]);
                }
            }
        }

        private static long bits(byte[] in, int from, int to) {
            return to - from == Integer.BYTES
                    ? (int) INT.get(in, from)
                    : to - from == Long.BYTES ? (long) LONG.get(in, from) : (short) SHORT.get(in, from);
        }
    }

    private static final class Days implements Parser {
        private final Parser bits = new Bits();

        @Override
        public void parse(byte[] in, int from, int to, Vector out, int row) {
            bits.parse(in, from, to, out, row);
            convert(out, row, row + 1);
        }

        @Override
        public void parse(Cells cells, Vector out, int first) {
            bits.parse(cells, out, first);
            convert(out, first, first + cells.count);
        }

        private static void convert(Vector out, int from, int to) {
            long[] values = out.values;
            for (int row = from; row < to; row++) {
                long days = values[row];
                values[row] = days + EPOCH_DAYS;
                if ((days == Integer.MAX_VALUE || days == Integer.MIN_VALUE) && out.states[row] != Vector.NULL) {
                    out.setVerbatim(row, days > 0 ? "infinity" : "-infinity");
                }
            }
        }
    }

    private static void time(byte[] in, int from, int to, Vector out, int row) {
        long micros = (long) LONG.get(in, from);
        if (micros == Calendars.MICROS_PER_DAY) {
            out.setVerbatim(row, "24:00:00");
        } else {
            out.set(row, micros);
        }
    }

    private static void timestamp(long micros, Kind kind, Vector out, int row) {
        if (micros == Long.MAX_VALUE || micros == Long.MIN_VALUE) {
            out.setVerbatim(row, micros > 0 ? "infinity" : "-infinity");
        } else if (micros > Long.MAX_VALUE - 2 * EPOCH_MICROS) { // too near the end of a long when counted from 1970
            String text = LocalDateTime.of(2000, 1, 1, 0, 0)
                    .plus(micros, ChronoUnit.MICROS)
                    .format(DateTimeFormatter.ISO_LOCAL_DATE_TIME);
            out.setVerbatim(row, text.substring(1).replace('T', ' ') + (kind == Kind.INSTANT ? "+00:00" : ""));
        } else {
            out.set(row, micros + EPOCH_MICROS);
        }
    }

    private static void uuid(byte[] in, int from, int to, Vector out, int row) {
        int start = out.heap.length;
        Uuids.print(in, from, out.heap);
        out.setTail(row, start);
    }
}
