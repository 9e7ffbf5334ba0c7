package xfer.databases.mysql;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import xfer.api.data.BatchConsumer;
import xfer.api.data.Bytes;
import xfer.databases.jdbc.WireRows;
import xfer.values.Cells;
import xfer.values.Parser;

/** The packets of one result in the text protocol. */
abstract class Packets {
    static final int MAX_PACKET = 0xFFFFFF;
    private static final byte END = (byte) 0xFE;
    private static final byte ERROR = (byte) 0xFF;
    private static final int NULL = 0xFB;

    /** A column's definition. */
    record Field(String name, int collation, long length, int type, int flags, int decimals) {}

    private final boolean endsDefinitions;
    byte[] data = new byte[0];
    /** Where the packet starts in {@link #data}. It is 0 for all but rows. */
    int start;

    int length;

    /** Older servers and drivers put an end packet after the column definitions. */
    Packets(boolean endsDefinitions) {
        this.endsDefinitions = endsDefinitions;
    }

    /** Puts the next packet, with its continuations, in {@link #data}, {@link #start} and {@link #length}. */
    abstract void receive() throws SQLException;

    /** The stream from which the driver reads the packets, if it hands on whatever has arrived and never waits for more. */
    Optional<InputStream> input() {
        return Optional.empty();
    }

    /** False at the end of the result. */
    final boolean next() throws SQLException {
        receive();
        if (data[start] == ERROR) {
            throw new SQLException(
                    new String(data, start + 9, length - 9, UTF_8), new String(data, start + 4, 5, US_ASCII), (int)
                            Bytes.littleEndian(data, start + 1, 2));
        }
        return data[start] != END || length >= MAX_PACKET;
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
                    (int) Bytes.littleEndian(data, fixed, 2),
                    Bytes.littleEndian(data, fixed + 2, 4),
                    data[fixed + 6] & 0xff,
                    (int) Bytes.littleEndian(data, fixed + 7, 2),
                    data[fixed + 9] & 0xff));
        }
        if (endsDefinitions) {
            next();
        }
        return fields;
    }

    /** Reads the rest of the result. */
    final void rows(Parser[] decoders, BatchConsumer consumer) throws SQLException, IOException {
        WireRows rows = new WireRows(Packets::nextValues, decoders, consumer);
        Packets packets = input().<Packets>map(RowPackets::new).orElse(this);
        while (packets.next()) {
            rows.add(packets.data, packets.start, packets.start + packets.length);
            if (!packets.keepsData()) {
                rows.flush();
            }
        }
        rows.finish();
    }

    /** Whether receiving the next packet leaves the bytes of the earlier ones as they are. */
    boolean keepsData() {
        return false;
    }

    /** Each value follows its length. */
    private static boolean nextValues(int[] cursors, int[] ends, Cells cells) {
        byte[] in = cells.in;
        int[] from = cells.from;
        int[] to = cells.to;
        boolean nulls = false;
        for (int i = 0, count = cells.count; i < count; i++) {
            int at = cursors[i];
            int first = in[at] & 0xff;
            if (first < NULL) {
                from[i] = at + 1;
                to[i] = at + 1 + first;
                cursors[i] = at + 1 + first;
            } else if (first == NULL) {
                from[i] = Cells.NONE;
                to[i] = Cells.NONE;
                cursors[i] = at + 1;
                nulls = true;
            } else {
                from[i] = at + prefix(in, at);
                to[i] = from[i] + size(in, at);
                cursors[i] = to[i];
            }
        }
        return nulls;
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
        return prefix == 1 ? in[at] & 0xff : Math.toIntExact(Bytes.littleEndian(in, at + 1, prefix - 1));
    }
}
