package xfer.formats.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.time.ZoneOffset;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import xfer.api.data.Kind;
import xfer.api.data.Type;
import xfer.api.data.Vector;
import xfer.api.file.FileFormat;
import xfer.api.file.Layout;
import xfer.api.file.SourceFile;
import xfer.values.CellText;
import xfer.values.Printer;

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

    public static byte[] record(SourceFile file, Vector[] vectors, int row) {
        StringJoiner record = new StringJoiner(",", "", "\n");
        for (int i : loaded(file).toArray()) {
            Type type = file.fields().get(i).type();
            String value = new CellText(
                            type, type.kind() == Kind.INSTANT ? Printer.utc() : Printer.of(type, ZoneOffset.UTC))
                    .text(vectors[i], row);
            record.add(value == null ? "" : type.inline() ? value : quoted(value));
        }
        return record.toString().getBytes(UTF_8);
    }

    private static String quoted(String text) {
        return '"' + text.replace("\"", "\"\"") + '"';
    }
}
