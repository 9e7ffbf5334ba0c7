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
import xfer.api.data.Batch;
import xfer.api.data.BatchConsumer;
import xfer.api.data.Column;
import xfer.api.data.Kind;
import xfer.api.data.Type;
import xfer.api.data.Vector;
import xfer.api.pipeline.Demand;
import xfer.values.Calendars;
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

    private final Parser[] decoders;
    private final Batch batch;
    private final BatchConsumer consumer;
    private final boolean packed;
    private boolean started;
    private long rows;

    CopyDecoder(List<Column> columns, BatchConsumer consumer) {
        this.decoders = columns.stream().map(CopyDecoder::decoder).toArray(Parser[]::new);
        this.batch = new Batch(columns.size());
        this.consumer = consumer;
        this.packed = columns.equals(List.of(Demand.Packed.ROW));
    }

    void accept(byte[] message) throws IOException {
        int first = started ? 0 : HEADER + Integer.BYTES + (int) INT.get(message, HEADER);
        started = true;
        if (first == message.length || (short) SHORT.get(message, first) < 0) {
            return;
        }
        if (packed) {
            batch.vectors[0].setBytes(batch.rows, message, first, message.length);
        } else {
            decode(message, first + Short.BYTES);
        }
        rows++;
        batch.endRow(consumer);
    }

    private void decode(byte[] message, int first) {
        int at = first;
        Vector[] vectors = batch.vectors;
        int row = batch.rows;
        for (int column = 0; column < vectors.length; column++) {
            int length = (int) INT.get(message, at);
            at += Integer.BYTES;
            if (length < 0) {
                vectors[column].setNull(row);
            } else {
                decoders[column].parse(message, at, at + length, vectors[column], row);
                at += length;
            }
        }
    }

    void finish(long sent) throws IOException {
        if (sent != rows) {
            throw XferException.failed("The server sent " + sent + " rows in " + rows
                    + " messages, which PostgreSQL never does. Connect to it directly.");
        }
        batch.drain(consumer);
    }

    static Parser decoder(Column column) {
        Type type = column.type();
        Type element = type.element();
        if (element != null) {
            return PostgresArrays.decoder(column.name(), element);
        }
        return switch (type.kind()) {
            case BOOLEAN, FLAG -> (in, from, to, out, row) -> out.set(row, in[from]);
            case INT, FLOAT ->
                (in, from, to, out, row) ->
                        out.set(row, to - from == Short.BYTES ? (short) SHORT.get(in, from) : (int) INT.get(in, from));
            case LONG, DOUBLE -> (in, from, to, out, row) -> out.set(row, (long) LONG.get(in, from));
            case DECIMAL -> Numerics.decoder(type);
            case DATE -> CopyDecoder::date;
            case TIME -> CopyDecoder::time;
            case TIMESTAMP, INSTANT ->
                (in, from, to, out, row) -> timestamp((long) LONG.get(in, from), type.kind(), out, row);
            case STRING, BINARY ->
                switch (column.sqlType()) {
                    case "uuid" -> CopyDecoder::uuid;
                    case "jsonb" ->
                        (in, from, to, out, row) -> out.setBytes(row, in, from + 1, to); // after a version byte
                    default -> (in, from, to, out, row) -> out.setBytes(row, in, from, to);
                };
        };
    }

    private static void date(byte[] in, int from, int to, Vector out, int row) {
        int days = (int) INT.get(in, from);
        if (days == Integer.MAX_VALUE || days == Integer.MIN_VALUE) {
            out.setVerbatim(row, days > 0 ? "infinity" : "-infinity");
        } else {
            out.set(row, (long) days + EPOCH_DAYS);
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
