package xfer.databases.postgresql;

import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.postgresql.core.Oid;
import org.postgresql.jdbc.PgResultSet;
import xfer.api.data.Column;
import xfer.api.data.Kind;
import xfer.api.data.Type;
import xfer.api.database.Selected;
import xfer.api.database.Session;
import xfer.values.sql.Sql;

/** PostgreSQL's types as xfer's. A domain arrives as its base type, and a type with no binary decoder as text. */
final class PostgresTypes {
    private static final Map<Integer, Column> BINARY = Map.ofEntries(
            entry(Oid.BOOL, "bool", Kind.BOOLEAN),
            entry(Oid.INT2, "int2", Kind.INT),
            entry(Oid.INT4, "int4", Kind.INT),
            entry(Oid.INT8, "int8", Kind.LONG),
            entry(Oid.FLOAT4, "float4", Kind.FLOAT),
            entry(Oid.FLOAT8, "float8", Kind.DOUBLE),
            entry(Oid.NUMERIC, "numeric", Kind.DECIMAL),
            entry(Oid.DATE, "date", Kind.DATE),
            entry(Oid.TIME, "time", Kind.TIME),
            entry(Oid.TIMESTAMP, "timestamp", Kind.TIMESTAMP),
            entry(Oid.TIMESTAMPTZ, "timestamptz", Kind.INSTANT),
            entry(Oid.TEXT, "text", Kind.STRING),
            entry(Oid.VARCHAR, "varchar", Kind.STRING),
            entry(Oid.BPCHAR, "bpchar", Kind.STRING),
            entry(Oid.JSON, "json", Kind.STRING),
            entry(Oid.JSONB, "jsonb", Kind.STRING),
            entry(Oid.UUID, "uuid", Kind.STRING),
            entry(Oid.BYTEA, "bytea", Kind.BINARY));

    private PostgresTypes() {}

    private static Map.Entry<Integer, Column> entry(int oid, String name, Kind kind) {
        return Map.entry(oid, new Column("", Type.of(kind), name));
    }

    /** The type of a column that the catalog declares with this modifier, if it has a binary form that xfer knows. */
    static Optional<Type> declared(int oid, int modifier) {
        if (oid == Oid.JSON || oid == Oid.JSONB) {
            return Optional.of(Type.JSON);
        }
        int size = Math.max(0, modifier - 4);
        return binary(oid, "", oid == Oid.NUMERIC ? size >> 16 : size, scale(modifier))
                .map(Column::type)
                .map(type -> type.kind() != Kind.DECIMAL && type.scale() > 0 && modifier >= 0
                        ? new Type(type.kind(), 0, modifier)
                        : type);
    }

    /** The scale in a numeric's type modifier, which is eleven bits with a sign. */
    static int scale(int modifier) {
        return (Math.max(0, modifier - 4) & 0x7ff ^ 0x400) - 0x400;
    }

    /** A column of a database that keeps text as mere bytes, read in their encoding. The result is bytes again, which the server does not check. */
    static Selected decoded(Selected selected, String encoding) {
        String sqlType = selected.column().sqlType();
        if (selected.column().kind() != Kind.STRING || sqlType.equals("uuid")) {
            return selected;
        }
        // A cast would drop the padding of a CHAR, and jsonb is sent after a version byte.
        String text = sqlType.equals("bpchar")
                ? "textin(bpcharout(" + selected.expression() + "))"
                : selected.expression() + "::text";
        return new Selected(
                selected.column(),
                selected.reference(),
                (sqlType.equals("jsonb") ? "decode('01', 'hex') || " : "") + "convert(convert_to(" + text
                        + ", 'SQL_ASCII'), " + literal(encoding) + ", 'UTF8')");
    }

    /** A string literal that means the same whatever standard_conforming_strings is. */
    static String literal(String text) {
        return text.contains("\\") ? "E" + Sql.literal(text.replace("\\", "\\\\")) : Sql.literal(text);
    }

    static List<Selected> describe(Session session, ResultSet empty) throws SQLException {
        ResultSetMetaData metadata = empty.getMetaData();
        List<Selected> columns = new ArrayList<>();
        for (int i = 1; i <= metadata.getColumnCount(); i++) {
            int oid = empty.unwrap(PgResultSet.class).getColumnOID(i);
            String name = metadata.getColumnLabel(i);
            String reference = session.quote(name);
            Optional<Column> binary = binary(oid, name, metadata.getPrecision(i), metadata.getScale(i));
            if (binary.isPresent()) {
                columns.add(new Selected(binary.get(), reference, reference));
            } else if (oid == Oid.BIT && metadata.getPrecision(i) == 1) {
                columns.add(
                        new Selected(new Column(name, Type.of(Kind.BOOLEAN), "bit"), reference, reference + " = B'1'"));
            } else if (oid == Oid.MONEY) { // its own text depends on the server's locale
                columns.add(new Selected(
                        new Column(name, Type.of(Kind.DECIMAL), "money"), reference, reference + "::numeric"));
            } else {
                String sqlType = metadata.getColumnTypeName(i);
                // Cast to text, an address gains a netmask that it was not stored with.
                columns.add(new Selected(
                        new Column(name, Type.STRING, sqlType),
                        reference,
                        sqlType.equals("inet") ? "abbrev(" + reference + ")" : reference + "::text"));
            }
        }
        return columns;
    }

    /** The column, if its type has a binary form that xfer knows. */
    static Optional<Column> binary(int oid, String name, int precision, int scale) {
        return Optional.ofNullable(BINARY.get(oid))
                .map(known -> new Column(
                        name,
                        switch (oid) {
                            case Oid.NUMERIC -> Type.decimal(precision, scale);
                            case Oid.VARCHAR ->
                                new Type(Kind.STRING, precision == Integer.MAX_VALUE ? 0 : precision, 0);
                            default -> known.type();
                        },
                        known.sqlType()));
    }

    static Selected asText(Selected selected) {
        String reference = selected.reference();
        if (selected.column().kind() == Kind.STRING) {
            return selected;
        }
        return selected.asString(
                selected.column().sqlType().equals("bool")
                        ? "left(" + reference + "::text, 1)"
                        : selected.expression().equals(reference)
                                        || selected.column().kind() == Kind.BOOLEAN
                                ? reference + "::text"
                                : selected.expression() + "::text");
    }
}
