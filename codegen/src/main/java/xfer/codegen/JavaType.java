package xfer.codegen;

import xfer.api.data.Kind;

/** How a kind of value appears in generated code. In the templates, @ stands for the value and # for its index. */
enum JavaType {
    BOOLEAN("«java.lang.Boolean»", "orNull(row, row.getBoolean(#))", "out.writeBoolean(@)", "in.readBoolean()"),
    INT("«java.lang.Integer»", "orNull(row, row.getInt(#))", "out.writeInt(@)", "in.readInt()"),
    LONG("«java.lang.Long»", "orNull(row, row.getLong(#))", "out.writeLong(@)", "in.readLong()"),
    FLOAT("«java.lang.Float»", "orNull(row, row.getFloat(#))", "out.writeFloat(@)", "in.readFloat()"),
    DOUBLE("«java.lang.Double»", "orNull(row, row.getDouble(#))", "out.writeDouble(@)", "in.readDouble()"),
    DECIMAL("«java.math.BigDecimal»", "row.getBigDecimal(#)", "writeDecimal(out, @)", "readDecimal(in)"),
    DATE("«java.sql.Date»", "row.getDate(#)", "out.writeLong(@.getTime())", "new «java.sql.Date»(in.readLong())"),
    TIME("«java.sql.Time»", "row.getTime(#)", "out.writeLong(@.getTime())", "new «java.sql.Time»(in.readLong())"),
    TIMESTAMP("«java.sql.Timestamp»", "row.getTimestamp(#)", "writeTimestamp(out, @)", "readTimestamp(in)"),
    STRING(
            "«java.lang.String»",
            "row.getString(#)",
            "«org.apache.hadoop.io.Text».writeString(out, @)",
            "«org.apache.hadoop.io.Text».readString(in)"),
    BINARY("byte[]", "row.getBytes(#)", "writeBytes(out, @)", "readBytes(in)");

    private final String type;
    private final String fromRow;
    private final String write;
    private final String read;

    JavaType(String type, String fromRow, String write, String read) {
        this.type = type;
        this.fromRow = fromRow;
        this.write = write;
        this.read = read;
    }

    static JavaType of(Kind kind) {
        return kind == Kind.FLAG ? INT : kind == Kind.INSTANT ? TIMESTAMP : valueOf(kind.name());
    }

    String type() {
        return type;
    }

    String fromRow(int index) {
        return fromRow.replace("#", Integer.toString(index));
    }

    String write(String value) {
        return write.replace("@", value);
    }

    String read() {
        return read;
    }
}
