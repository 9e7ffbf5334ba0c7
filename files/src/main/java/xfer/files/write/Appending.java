package xfer.files.write;

import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import xfer.api.XferException;
import xfer.api.data.Column;
import xfer.api.data.Kind;
import xfer.api.file.FileFormat;
import xfer.api.file.Storage;
import xfer.api.pipeline.Context;
import xfer.api.pipeline.Scan;
import xfer.files.commit.Folder;

/** Decides whether a source's rows can stand beside the files of a folder. */
record Appending(Context context, Folder folder, Scan scan) {
    private static final Map<Kind, String> JAVA_TYPES =
            Map.of(Kind.INT, "Integer", Kind.LONG, "Long", Kind.STRING, "String");

    void check(FileFormat format) throws IOException, SQLException {
        Optional<Storage.Entry> first = folder.firstData();
        if (first.isEmpty()) {
            return;
        }
        FileFormat present = Folder.format(context.plugins(), context.storage(), first.get(), folder.manifest());
        if (!present.name().equals(format.name())) {
            throw XferException.failed(folder.path() + " holds " + present.name() + " files, so " + format.name()
                    + " files cannot be appended. Choose its format, or another folder.");
        }
        List<Column> old = folder.columns(context.plugins(), context.storage())
                .orElse(scan.schema().columns());
        List<Column> own = new ArrayList<>();
        for (Column column : scan.schema().columns()) {
            if (!(named(column, old).isEmpty() && format.addsColumns() && scan.nullable(column.name()))) {
                own.add(column);
            }
        }
        if (!old.toString().equals(own.toString())) {
            throw differences(old, own);
        }
    }

    private XferException differences(List<Column> old, List<Column> own) {
        List<String> differences = new ArrayList<>();
        List<String> mappings = new ArrayList<>();
        boolean mendable = true;
        for (Column before : old) {
            Column now = named(before, own).orElse(null);
            if (now == null) {
                differences.add(before.name() + " is only in the folder");
                mendable = false;
            } else if (!now.toString().equals(before.toString())) {
                boolean mapped = now.sqlType().equals(before.sqlType());
                differences.add(before.name() + " is " + shown(before, mapped) + " in the folder, but "
                        + shown(now, mapped) + " in " + scan.schema().name());
                mappings.add(before.name() + "=" + JAVA_TYPES.get(before.kind()));
                mendable &= before.kind() == Kind.STRING
                        || (JAVA_TYPES.containsKey(before.kind()) && now.type().integer());
            }
        }
        own.stream()
                .filter(column -> named(column, old).isEmpty())
                .forEach(column -> differences.add(
                        column.name() + " is only in " + scan.schema().name()));
        List<String> names = old.stream().map(Column::name).toList();
        String flags =
                (names.equals(own.stream().map(Column::name).toList()) ? "" : " --columns " + String.join(",", names))
                        + (mappings.isEmpty() ? "" : " --map-column-java " + String.join(",", mappings));
        return XferException.failed("The columns of " + scan.schema().name() + " differ from those in " + folder.path()
                + ": "
                + (differences.isEmpty() ? "their order changed" : String.join("; ", differences))
                + ". Import into another folder" + (mendable ? ", or keep the folder's with" + flags : "") + ".");
    }

    private static Optional<Column> named(Column column, List<Column> among) {
        return among.stream()
                .filter(other -> other.name().equals(column.name()))
                .findFirst();
    }

    /** A column for a message, with the database's name for its type if only that shows the difference. */
    private static String shown(Column column, boolean mapped) {
        return mapped || column.sqlType().isEmpty()
                ? column.type().toString()
                : column.type().toString().replaceFirst("\\w+", Matcher.quoteReplacement(column.sqlType()));
    }
}
