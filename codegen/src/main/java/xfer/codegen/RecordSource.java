package xfer.codegen;

/** The class of one row. */
final class RecordSource {
    static final String OR_NULL =
            "private static <T> T orNull(«java.sql.ResultSet» row, T value) throws «java.sql.SQLException» { return row.wasNull() ? null : value; }";

    private static final String OUT = "(«java.io.DataOutput» out, ";
    private static final String IN = "(«java.io.DataInput» in) throws «java.io.IOException» {";

    private RecordSource() {}

    static String of(Model model, boolean writable) {
        String record = model.record();
        SourceText source = new SourceText(
                model,
                "public class " + record
                        + (writable
                                ? " implements «org.apache.hadoop.io.Writable», «org.apache.hadoop.mapreduce.lib.db.DBWritable»"
                                : ""),
                "One row of " + (model.source().table() ? model.source().name() : "a query")
                        + ". A field is null where its column is NULL.");
        String names = model.each(
                property -> SourceText.literal(property.column().column().name()), ", ");
        source.add("private static final «java.lang.String»[] NAMES = {" + names + "};");
        model.properties()
                .forEach(property -> source.add(
                        property.column().comment(),
                        "private " + property.type().type() + " " + property.field() + ";"));
        for (Model.Property property : model.properties()) {
            source.add("public " + property.type().type() + " " + property.getter() + "() { return " + property.field()
                    + "; }");
            source.add("public void " + property.setter() + "("
                    + property.type().type() + " value) { this." + property.field() + " = value; }");
        }
        source.add("private «java.lang.Object»[] values() { return new «java.lang.Object»[] {"
                + model.each(Model.Property::field, ", ") + "}; }");
        source.add("@«java.lang.Override» public boolean equals(«java.lang.Object» other) { return other instanceof "
                + record + " && «java.util.Arrays».deepEquals(values(), ((" + record + ") other).values()); }");
        source.add("@«java.lang.Override» public int hashCode() { return «java.util.Arrays».deepHashCode(values()); }");
        source.add("""
            @«java.lang.Override» public «java.lang.String» toString() {
                «java.util.StringJoiner» text = new «java.util.StringJoiner»(", ", getClass().getSimpleName() + "{", "}");
                «java.lang.Object»[] values = values();
                for (int i = 0; i < values.length; i++) {
                    text.add(NAMES[i] + "=" + (values[i] instanceof byte[] ? «java.util.Arrays».toString((byte[]) values[i]) : values[i]));
                }
                return text.toString();
            }""");
        if (writable) {
            addWritable(model, source);
        }
        return source.print();
    }

    private static String writing(Model.Property property) {
        String field = "this." + property.field();
        return "out.writeBoolean(" + field + " == null); if (" + field + " != null) {"
                + (property.column().column().largeObject() ? "out.writeBoolean(false);" : "")
                + property.type().write(field) + "; }";
    }

    private static String reading(Model.Property property) {
        String source = property.column().column().largeObject() ? "(inline(in))" : "(in)";
        return "this." + property.field() + " = in.readBoolean() ? null : "
                + property.type().read().replace("(in)", source) + ";";
    }

    /** The layout is that of the values in a SequenceFile. */
    private static void addWritable(Model model, SourceText source) {
        source.add("@«java.lang.Override» public void write(«java.io.DataOutput» out) throws «java.io.IOException» {"
                + model.each(RecordSource::writing, "\n") + "}");
        source.add("@«java.lang.Override» public void readFields" + IN + model.each(RecordSource::reading, "\n") + "}");
        source.add(
                "@«java.lang.Override» public void write(«java.sql.PreparedStatement» statement) throws «java.sql.SQLException» {"
                        + Model.bindAll(model.properties(), property -> "this." + property.field()) + "}");
        source.add(
                "@«java.lang.Override» public void readFields(«java.sql.ResultSet» row) throws «java.sql.SQLException» {"
                        + model.fromRow(property -> "this." + property.field() + " = @;") + "}");
        source.addIfCalled("orNull", OR_NULL);
        source.addIfCalled(
                "inline",
                "private static «java.io.DataInput» inline" + IN
                        + " if (in.readBoolean()) { throw new «java.io.IOException»(\"A large object is in another file\"); } return in; }");
        source.addIfCalled("writeDecimal", "private static void writeDecimal" + OUT + """
            «java.math.BigDecimal» value) throws «java.io.IOException» {
                boolean small = value.unscaledValue().bitLength() < 64;
                out.writeInt(value.scale());
                out.writeBoolean(small);
                if (small) { out.writeLong(value.unscaledValue().longValue()); } else { «org.apache.hadoop.io.Text».writeString(out, value.unscaledValue().toString()); }
            }""");
        source.addIfCalled("readDecimal", "private static «java.math.BigDecimal» readDecimal" + IN + """
            int scale = in.readInt();
            return in.readBoolean() ? «java.math.BigDecimal».valueOf(in.readLong(), scale) : new «java.math.BigDecimal»(«org.apache.hadoop.io.Text».readString(in)).movePointLeft(scale); }""");
        source.addIfCalled(
                "writeTimestamp",
                "private static void writeTimestamp" + OUT
                        + "«java.sql.Timestamp» value) throws «java.io.IOException» { out.writeLong(value.getTime()); out.writeInt(value.getNanos()); }");
        source.addIfCalled(
                "readTimestamp",
                "private static «java.sql.Timestamp» readTimestamp" + IN
                        + "«java.sql.Timestamp» value = new «java.sql.Timestamp»(in.readLong()); value.setNanos(in.readInt()); return value; }");
        source.addIfCalled(
                "writeBytes",
                "private static void writeBytes" + OUT
                        + "byte[] value) throws «java.io.IOException» { out.writeInt(value.length); out.write(value); }");
        source.addIfCalled(
                "readBytes",
                "private static byte[] readBytes" + IN
                        + "byte[] value = new byte[in.readInt()]; in.readFully(value); return value; }");
    }
}
