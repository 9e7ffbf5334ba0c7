package xfer.databases.postgresql;

import static xfer.databases.postgresql.CopyDecoder.INT;

import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.postgresql.core.BaseConnection;
import org.postgresql.jdbc.PreferQueryMode;
import org.postgresql.util.PGBinaryObject;
import org.postgresql.util.PGobject;
import xfer.api.data.BadValue;
import xfer.api.data.Bytes;
import xfer.api.data.Column;
import xfer.api.data.Kind;
import xfer.api.data.Vector;
import xfer.api.database.Segment;
import xfer.databases.jdbc.EscapedText;
import xfer.values.Printer;
import xfer.values.process.Threads;
import xfer.values.text.Lists;

/** Binds each column of some rows as one array: in binary if all its values have that form, else as text. */
final class ColumnArrays {
    private static final int FEW_ROWS = 1000;

    private record Binary(String arrayType, int elementOid, BinaryCells cells) {}

    private final List<Optional<Binary>> binaries = new ArrayList<>();
    private final EscapedText text;

    ColumnArrays(PostgresSession session, List<Column> columns) throws SQLException {
        this.text = new EscapedText(columns, Printer.utc(), "\\\\x", "\\\\\"\"");
        BaseConnection driver = session.connection().unwrap(BaseConnection.class);
        for (Column column : columns) {
            Optional<BinaryCells> cells = BinaryCells.of(new Column(column.name(), column.type(), element(column)));
            if (cells.isEmpty() || driver.getPreferQueryMode() == PreferQueryMode.SIMPLE) {
                binaries.add(Optional.empty());
                continue;
            }
            String type = driver.getTypeInfo().getTypeForAlias(element(column));
            driver.getQueryExecutor().addBinarySendOid(driver.getTypeInfo().getPGType(type + "[]"));
            binaries.add(
                    Optional.of(new Binary(type + "[]", driver.getTypeInfo().getPGType(type), cells.get())));
        }
    }

    /**
     * The array's element type. Text stays text, since a value may be an array itself. Money is sent as numeric, which the
     * server does not read by its locale.
     */
    static String element(Column column) {
        return column.kind() == Kind.STRING ? "text" : column.kind() == Kind.DECIMAL ? "numeric" : column.sqlType();
    }

    /** Sets the statement's first parameters, one for each column. */
    void bind(Segment rows, PreparedStatement statement) throws SQLException {
        // The server is idle meanwhile, so all processors encode.
        List<Object> arrays = Threads.map(
                "xfer-encoder",
                rows.count() < FEW_ROWS ? 1 : Runtime.getRuntime().availableProcessors(),
                Lists.indexes(binaries.size()),
                column -> array(rows, column));
        for (int column = 0; column < arrays.size(); column++) {
            statement.setObject(column + 1, arrays.get(column), Types.OTHER);
        }
    }

    private Object array(Segment rows, int column) throws SQLException {
        Bytes buffer = new Bytes(16 * rows.count());
        Optional<Binary> binary = binaries.get(column);
        return binary.isPresent() && !rows.has(column, Vector.VERBATIM) && encode(rows, column, binary.get(), buffer)
                ? new Encoded(binary.get().arrayType(), buffer)
                : asText(rows, column, buffer);
    }

    private static boolean encode(Segment rows, int column, Binary binary, Bytes out) throws SQLException {
        out.clear();
        // One dimension, which may hold NULLs, of this type and length, counted from 1.
        for (int field : new int[] {1, 1, binary.elementOid(), rows.count(), 1}) {
            INT.set(out.reserve(Integer.BYTES), out.length, field);
            out.length += Integer.BYTES;
        }
        try {
            rows.forEach((vectors, row) -> binary.cells().append(vectors[column], row, out));
            return true;
        } catch (BadValue noBinaryForm) {
            return false;
        }
    }

    private String asText(Segment rows, int column, Bytes out) throws SQLException {
        out.clear();
        rows.forEach((vectors, row) -> {
            out.add(out.length == 0 ? '{' : ',');
            if (vectors[column].states[row] == Vector.NULL) {
                out.add("NULL");
            } else {
                out.add('"');
                text.appendCell(column, vectors[column], row, out);
                out.add('"');
            }
        });
        out.add('}');
        return out.toString();
    }

    /** An array in its binary form. */
    private static final class Encoded extends PGobject implements PGBinaryObject {
        private static final long serialVersionUID = 1;

        private final transient Bytes bytes;

        Encoded(String type, Bytes bytes) {
            this.type = type;
            this.bytes = bytes;
        }

        @Override
        public int lengthInBytes() {
            return bytes.length;
        }

        @Override
        public void toBytes(byte[] into, int offset) {
            System.arraycopy(bytes.array, 0, into, offset, bytes.length);
        }

        @Override
        public void setByteValue(byte[] from, int offset) {
            throw new UnsupportedOperationException("it is only ever sent");
        }
    }
}
