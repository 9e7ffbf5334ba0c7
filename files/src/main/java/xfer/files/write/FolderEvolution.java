package xfer.files.write;

import static java.util.Objects.requireNonNull;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.stream.IntStream;
import xfer.api.Notes;
import xfer.api.XferException;
import xfer.api.data.Column;
import xfer.api.data.Kind;
import xfer.api.file.FileFormat;
import xfer.api.file.Manifest;
import xfer.api.pipeline.Folders;
import xfer.api.pipeline.Scan;
import xfer.files.commit.Folder;
import xfer.values.WiderTypes;

/**
 * How a source's columns fit those of a folder's older rows. An increment follows its source: it takes columns that were added or
 * widened, and a dropped column keeps its older values.
 *
 * @param columns those of the folder from now on
 * @param picks for each the index of the source's column, or -1 if it was dropped
 * @param stale whether the older files have to be written again, so that no reader finds two types for one column
 */
record FolderEvolution(List<Column> columns, List<Integer> picks, boolean stale) {
    private static final Map<Kind, String> JAVA_TYPES =
            Map.of(Kind.INT, "Integer", Kind.LONG, "Long", Kind.STRING, "String");

    /** Fails if the rows cannot stand beside the older ones. */
    static FolderEvolution of(
            Folder folder, List<Column> old, Scan scan, FileFormat format, Folders.Growth growth, Notes notes)
            throws SQLException {
        Manifest manifest = folder.manifest();
        boolean follows = growth != Folders.Growth.WHOLE
                && manifest != null
                && manifest.source().equals(scan.schema().origin());
        List<String> gone = manifest == null ? List.of() : manifest.droppedColumns();
        List<Column> own = scan.schema().columns();
        List<Column> all = new ArrayList<>(own);
        List<Column> expected = new ArrayList<>();
        List<String> changes = new ArrayList<>();
        boolean stale = false;
        for (Column before : old) {
            Column now = named(before, own).orElse(null);
            if (now != null && gone.contains(before.name())) {
                throw XferException.failed(
                        scan.schema().name() + " has the column " + before.name() + " again, but " + folder.path()
                                + " has the values from before it was dropped. It needs a full load, into another folder; or leave the column out with --columns.");
            }
            if (now == null && (gone.contains(before.name()) || (follows && scan.lacks(before.name())))) {
                all.add(expected.isEmpty() ? 0 : position(expected.get(expected.size() - 1), all) + 1, before);
                if (!gone.contains(before.name())) {
                    changes.add(before.name() + " was dropped, and is NULL in newer rows");
                }
            }
            boolean widened = now != null && follows && WiderTypes.widens(now, before);
            if (now != null && widened) {
                changes.add(before.name() + " was widened from " + before.type() + " to " + now.type());
                // Text spells a number the same in a wider type, but for a float, whose shortest digits are not a
                // double's.
                stale |= format.typed() || before.type().floating();
            }
            expected.add(widened ? requireNonNull(now) : before);
        }
        List<Column> common = new ArrayList<>();
        for (Column column : all) {
            if (named(column, old).isEmpty() && (follows || (format.addsColumns() && scan.nullable(column.name())))) {
                changes.add(column.name() + " was added");
                stale |= !format.addsColumns() || growth == Folders.Growth.MERGE;
            } else {
                common.add(column);
            }
        }
        if (!expected.toString().equals(common.toString())) {
            throw differences(folder, scan, expected, common);
        }
        if (!changes.isEmpty()) {
            notes.add("The columns of " + scan.schema().name() + " have changed: " + String.join("; ", changes) + ".");
        }
        return new FolderEvolution(
                all, all.stream().map(column -> position(column, own)).toList(), stale);
    }

    List<String> dropped() {
        return IntStream.range(0, picks.size())
                .filter(i -> picks.get(i) < 0)
                .mapToObj(i -> columns.get(i).name())
                .toList();
    }

    private static int position(Column column, List<Column> among) {
        return named(column, among).map(among::indexOf).orElse(-1);
    }

    private static XferException differences(Folder folder, Scan scan, List<Column> old, List<Column> own) {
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
        List<String> names = Column.names(old);
        String flags = (names.equals(Column.names(own)) ? "" : " --columns " + String.join(",", names))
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
