package xfer.databases.mysql;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import xfer.api.data.Batch;
import xfer.api.data.BatchConsumer;
import xfer.api.data.Vector;
import xfer.values.Parser;

/** The packets of one result in the text protocol. */
abstract class Packets {
    private static final int MAX_PACKET = 0xFFFFFF;
    private static final byte END = (byte) 0xFE;
    private static final byte ERROR = (byte) 0xFF;
    private static final int NULL = 0xFB;

    /** A column's definition. */
    record Field(String name, int collation, long length, int type, int flags, int decimals) {}

    private final boolean endsDefinitions;
    byte[] data = new byte[0];
    int length;

    /** Older servers and drivers put an end packet after the column definitions. */
    Packets(boolean endsDefinitions) {
        this.endsDefinitions = endsDefinitions;
    }

    /** Puts the next packet, with its continuations, in {@link #data} and {@link #length}. */
    abstract void receive() throws SQLException;

    /** False at the end of the result. */
    final boolean next() throws SQLException {
        receive();
        if (data[0] == ERROR) {
            throw new SQLException(new String(data, 9, length - 9, UTF_8), new String(data, 4, 5, US_ASCII), (int)
                    littleEndian(data, 1, 2));
        }
        return data[0] != END || length >= MAX_PACKET;
    }

    /** Reads the start of the result. */
    final List<Field> fields() throws SQLException {
        next();
        int count = size(data, 0);
        if (count == 0) {
            throw new SQLException("the statement returns no rows");
        }
        List<Field> fields = new ArrayList<>();
        while (fields.size() < count && next()) {
            int at = 0;
            for (int skipped = 0; skipped < 4; skipped++) { // catalog, schema, table, original table
                at += prefix(data, at) + size(data, at);
            }
            // Counted from the end, since MariaDB may add to the middle.
            int fixed = length - 12;
            fields.add(new Field(
                    new String(data, at + prefix(data, at), size(data, at), UTF_8),
                    (int) littleEndian(data, fixed, 2),
                    littleEndian(data, fixed + 2, 4),
                    data[fixed + 6] & 0xff,
                    (int) littleEndian(data, fixed + 7, 2),
                    data[fixed + 9] & 0xff));
        }
        if (endsDefinitions) {
            next();
        }
        return fields;
    }

    /** Reads the rest of the result. */
    final void rows(Parser[] decoders, BatchConsumer consumer) throws SQLException, IOException {
        Batch batch = new Batch(decoders.length);
        while (next()) {
            decode(decoders, batch);
            batch.endRow(consumer);
        }
        batch.drain(consumer);
    }

    private void decode(Parser[] decoders, Batch batch) {
        int at = 0;
        byte[] in = data;
        Vector[] vectors = batch.vectors;
        int row = batch.rows;
        for (int column = 0; column < vectors.length; column++) {
            int size = in[at++] & 0xff;
            if (size == NULL) {
                vectors[column].setNull(row);
                continue;
            }
            if (size > NULL) {
                size = size(in, at - 1);
                at += prefix(in, at - 1) - 1;
            }
            decoders[column].parse(in, at, at + size, vectors[column], row);
            at += size;
        }
    }

    /** The bytes that a length-encoded integer takes. */
    private static int prefix(byte[] in, int at) {
        return switch (in[at] & 0xff) {
            case 0xFC -> 3;
            case 0xFD -> 4;
            case 0xFE -> 9;
            default -> 1;
        };
    }

    private static int size(byte[] in, int at) {
        int prefix = prefix(in, at);
        return prefix == 1 ? in[at] & 0xff : Math.toIntExact(littleEndian(in, at + 1, prefix - 1));
    }

    private static long littleEndian(byte[] in, int at, int bytes) {
        long value = 0;
        for (int i = bytes - 1; i >= 0; i--) {
            value = value << 8 | (in[at + i] & 0xff);
        }
        return value;
    }
}
