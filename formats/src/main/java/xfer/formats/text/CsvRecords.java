package xfer.formats.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.time.ZoneId;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import xfer.api.data.BadValue;
import xfer.api.data.Bytes;
import xfer.api.data.Column;
import xfer.api.data.Conventions;
import xfer.api.data.Kind;
import xfer.api.data.Type;
import xfer.api.data.Vector;
import xfer.api.file.FileFormat;
import xfer.api.file.Layout;
import xfer.api.file.SourceFile;
import xfer.values.Cast;
import xfer.values.CellText;
import xfer.values.Printer;
import xfer.values.SqoopTypes;

/** Rows of a typed file as RFC 4180 text, which is how they are set aside for mending. */
public final class CsvRecords {
    private CsvRecords() {}

    public static FileFormat.RejectTemplate template(SourceFile file) {
        String header =
                loaded(file).mapToObj(i -> quoted(file.fields().get(i).name())).collect(joining(",", "", "\n"));
        return new FileFormat.RejectTemplate(
                ".csv", header, UTF_8, Layout.of("text", null, file.layout().zone(), false));
    }

    /** The fields that are not loaded are never decoded. */
    private static IntStream loaded(SourceFile file) {
        return IntStream.range(0, file.fieldCount())
                .filter(field -> file.mapping().get(field) >= 0);
    }

    /** The columns are those that the fields go to. */
    public static byte[] record(SourceFile file, List<Column> columns, Vector[] vectors, int row) {
        StringJoiner record = new StringJoiner(",", "", "\n");
        for (int i : loaded(file).toArray()) {
            Type type = file.fields().get(i).type();
            String value =
                    text(file.layout(), type, columns.get(file.mapping().get(i)).type(), vectors[i], row);
            record.add(value == null ? "" : type.inline() ? value : quoted(value));
        }
        return record.toString().getBytes(UTF_8);
    }

    /** A time is spelled so that its text loads as the value itself would have. That depends on its column, which may lack a zone. */
    private static @Nullable String text(Layout layout, Type from, Type to, Vector cells, int row) {
        ZoneId zone = layout.zoneId();
        Cast fromMillis = layout.sqoopTypes() && from.kind() == Kind.LONG
                ? SqoopTypes.cast(from, Type.of(to.kind()), Conventions.standard(zone))
                : null;
        if (fromMillis != null && cells.states[row] == Vector.VALUE) {
            try {
                Vector time = new Vector(1, new Bytes(0));
                fromMillis.apply(cells, row, time, 0);
                return text(layout, Type.of(to.kind()), to, time, 0);
            } catch (BadValue noTime) {
                // It is shown as the number that it is.
            }
        }
        return new CellText(
                        from,
                        from.kind() == Kind.INSTANT && to.kind() == Kind.INSTANT
                                ? Printer.utc()
                                : Printer.of(from, zone))
                .text(cells, row);
    }

    private static String quoted(String text) {
        return '"' + text.replace("\"", "\"\"") + '"';
    }
}
