package xfer.databases.sqlite;

import java.sql.SQLException;
import java.util.HexFormat;
import org.sqlite.core.Codes;
import org.sqlite.core.DB;
import xfer.api.data.Column;
import xfer.api.data.Kind;
import xfer.api.data.Type;
import xfer.api.data.Vector;
import xfer.api.database.Selected;
import xfer.databases.jdbc.Binder;

/**
 * Carries values from one SQLite file to another in their own storage classes, which any column can mix. A value of the
 * class that its column's type suggests is an ordinary cell. Any other is verbatim: a letter for its class, then its text.
 */
final class StoredValues {
    /** Marks a column that is read and bound in this way. */
    static final String TYPE = "as stored";

    private StoredValues() {}

    static Selected of(Selected selected) {
        Kind kind =
                switch (selected.column().kind()) {
                    case BOOLEAN, LONG -> Kind.LONG;
                    case DECIMAL, DOUBLE -> Kind.DOUBLE;
                    case BINARY -> Kind.BINARY;
                    default -> Kind.STRING;
                };
        return new Selected(
                new Column(selected.name(), Type.of(kind), TYPE), selected.reference(), selected.expression());
    }

    /** Whether a value of this storage class is an ordinary cell of the kind. */
    static boolean suits(Kind kind, int storageClass) {
        return storageClass == Codes.SQLITE_NULL
                || storageClass
                        == switch (kind) {
                            case LONG -> Codes.SQLITE_INTEGER;
                            case DOUBLE -> Codes.SQLITE_FLOAT;
                            case BINARY -> Codes.SQLITE_BLOB;
                            default -> Codes.SQLITE_TEXT;
                        };
    }

    static String spelled(DB database, long statement, int column, int storageClass) throws SQLException {
        return switch (storageClass) {
            case Codes.SQLITE_INTEGER -> "i:" + database.column_long(statement, column);
            case Codes.SQLITE_FLOAT -> "r:" + database.column_double(statement, column);
            case Codes.SQLITE_TEXT -> "t:" + database.column_text(statement, column);
            default -> "x:" + HexFormat.of().formatHex(database.column_blob(statement, column));
        };
    }

    static Binder binder(Binder usual) {
        return (statement, parameter, vector, row) -> {
            if (vector.states[row] != Vector.VERBATIM) {
                usual.bind(statement, parameter, vector, row);
                return;
            }
            String text = vector.text(row).substring(2);
            switch (vector.heap.array[vector.from(row)]) {
                case 'i' -> statement.setLong(parameter, Long.parseLong(text));
                case 'r' -> statement.setDouble(parameter, Double.parseDouble(text));
                case 't' -> statement.setString(parameter, text);
                default -> statement.setBytes(parameter, HexFormat.of().parseHex(text));
            }
        };
    }
}
