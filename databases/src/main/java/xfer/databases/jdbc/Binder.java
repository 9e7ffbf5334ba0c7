package xfer.databases.jdbc;

import java.math.BigDecimal;
import java.sql.PreparedStatement;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.Types;
import xfer.api.data.Column;
import xfer.api.data.Kind;
import xfer.api.data.Type;
import xfer.api.data.Vector;
import xfer.values.CellText;
import xfer.values.Printer;

/** Sets a statement's parameter from a cell of one column. */
@FunctionalInterface
public interface Binder {
    void bind(PreparedStatement statement, int parameter, Vector vector, int row) throws SQLException;

    /** Integers, doubles and bytes as themselves, and the rest as text, which no driver shifts by a zone. */
    static Binder of(Column column, Printer instants, int textType) {
        Type type = column.type();
        CellText text = new CellText(type, Literals.printer(type, instants));
        return (statement, parameter, vector, row) -> {
            long value = vector.values[row];
            if (vector.states[row] == Vector.NULL) {
                statement.setNull(parameter, textType);
            } else if (vector.states[row] == Vector.VERBATIM) {
                statement.setObject(parameter, vector.text(row), textType);
            } else if (type.kind() == Kind.BINARY) {
                statement.setBytes(parameter, vector.bytes(row));
            } else if (textType == Types.OTHER) { // the server infers every type
                statement.setObject(parameter, text.text(vector, row), textType);
            } else {
                switch (type.kind()) {
                    case BOOLEAN, FLAG, INT, LONG -> statement.setLong(parameter, value);
                    case FLOAT, DOUBLE -> statement.setDouble(parameter, representable(column, type.floatValue(value)));
                    case DECIMAL -> statement.setBigDecimal(parameter, new BigDecimal(text.text(vector, row)));
                    default -> statement.setString(parameter, text.text(vector, row));
                }
            }
        };
    }

    /** Refuses a NaN, which drivers would turn into NULL or into a syntax error. */
    private static double representable(Column column, double value) throws SQLException {
        if (Double.isNaN(value)) {
            throw new SQLDataException("column " + column.name() + " cannot hold NaN", "22003");
        }
        return value;
    }
}
