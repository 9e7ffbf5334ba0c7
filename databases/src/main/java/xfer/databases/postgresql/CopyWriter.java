package xfer.databases.postgresql;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static xfer.databases.postgresql.CopyDecoder.SHORT;

import java.sql.SQLException;
import java.util.List;
import java.util.stream.IntStream;
import org.postgresql.copy.CopyIn;
import xfer.api.data.BadValue;
import xfer.api.data.Batch;
import xfer.api.data.Bytes;
import xfer.api.data.Vector;
import xfer.api.database.BulkWriter;
import xfer.api.database.Counts;
import xfer.api.database.Load;
import xfer.api.database.Loader;
import xfer.api.database.Segment;
import xfer.api.database.Session;
import xfer.api.database.Table;
import xfer.databases.jdbc.EncodedRows;
import xfer.databases.jdbc.EscapedText;
import xfer.databases.jdbc.RowEncoder;
import xfer.values.Printer;

/** Inserts by COPY: in binary if every value has a binary form here, else as text. */
final class CopyWriter implements BulkWriter {
    private static final byte[] HEADER = "PGCOPY\n\377\r\n\0\0\0\0\0\0\0\0\0".getBytes(ISO_8859_1);
    private static final byte[] TRAILER = {-1, -1};

    private final PostgresSession session;
    private final String sql;
    private final int columns;
    private final BinaryCells[] encoders;
    private final RowEncoder text;

    CopyWriter(PostgresSession session, Load load) {
        this.session = session;
        this.columns = load.columns().size();
        this.sql = statement(session, load.target(), load.names());
        this.encoders = load.columns().stream()
                .flatMap(column -> BinaryCells.of(column).stream())
                .toArray(BinaryCells[]::new);
        this.text = EscapedText.tabbed(load.columns(), Printer.utc(), "\\\\x");
    }

    private static String statement(Session session, Table table, List<String> columns) {
        return "COPY " + table.sql() + " (" + session.each(columns, "@", ", ") + ") FROM STDIN";
    }

    /** Packed rows are those of a binary COPY, and lie in their batch's heap one after another. */
    static Loader.PackedStream packed(PostgresSession session, Table table, List<String> columns) throws SQLException {
        CopyIn copy = session.driver().getCopyAPI().copyIn(statement(session, table, columns) + " (FORMAT binary)");
        copy.writeToCopy(HEADER, 0, HEADER.length);
        return new Loader.PackedStream() {
            @Override
            public void write(Batch rows) throws SQLException {
                copy.writeToCopy(rows.heap.array, 0, rows.heap.length);
            }

            @Override
            public long end() throws SQLException {
                copy.writeToCopy(TRAILER, 0, TRAILER.length);
                return copy.endCopy();
            }
        };
    }

    @Override
    public Counts write(Segment rows) throws SQLException {
        boolean binary = encoders.length == columns
                && IntStream.range(0, columns).noneMatch(column -> rows.has(column, Vector.VERBATIM));
        int sent = binary ? copy(rows, true) : 0;
        if (sent < rows.count()) {
            // The server reads more forms of text, and names what is wrong with the rest.
            copy(rows.range(sent, rows.count()), false);
        }
        return Counts.ofInserted(rows.count());
    }

    /** Returns how many rows it has sent. In binary it stops before a value that has no such form. */
    private int copy(Segment rows, boolean binary) throws SQLException {
        CopyIn copy = session.driver().getCopyAPI().copyIn(binary ? sql + " (FORMAT binary)" : sql);
        copy.writeToCopy(HEADER, 0, binary ? HEADER.length : 0);
        EncodedRows encoded = new EncodedRows(rows, binary ? this::appendBinary : text);
        try {
            for (Bytes buffer = encoded.next(); buffer.length > 0; buffer = encoded.next()) {
                copy.writeToCopy(buffer.array, 0, buffer.length);
            }
        } catch (BadValue e) {
            if (!binary) {
                throw e;
            }
        }
        copy.writeToCopy(TRAILER, 0, binary ? TRAILER.length : 0);
        copy.endCopy();
        return encoded.handedOut();
    }

    private void appendBinary(Vector[] vectors, int row, Bytes out) {
        SHORT.set(out.reserve(Short.BYTES), out.length, (short) vectors.length);
        out.length += Short.BYTES;
        for (int column = 0; column < vectors.length; column++) {
            encoders[column].append(vectors[column], row, out);
        }
    }
}
