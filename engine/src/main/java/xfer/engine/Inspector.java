package xfer.engine;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.PrintWriter;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;
import xfer.core.data.CellText;
import xfer.core.data.Column;
import xfer.core.data.Type;
import xfer.core.file.DialectFlags;
import xfer.core.file.FolderChecks;
import xfer.core.file.Layout;
import xfer.core.file.Manifest;
import xfer.core.file.Mark;
import xfer.core.file.Storage;
import xfer.core.load.ReadOptions;
import xfer.core.load.Scan;
import xfer.core.load.SourceFile;

/** Prints what a folder holds. */
record Inspector(Engine engine, PrintWriter out) {
    /** Text that does not name its columns is shown a line at a time. */
    private static final List<Column> LINE = List.of(new Column("line", Type.STRING, ""));

    private static final String NO_SEPARATOR = "\0\0\uFFFF";

    void run(Work.Inspection inspection) throws IOException {
        Sources sources = new Sources(engine, "the path", inspection.path(), inspection.checks());
        Optional<List<Column>> recorded = sources.ownColumns();
        List<Column> named = recorded.isPresent()
                ? List.of()
                : sources.fieldNames(options(DialectFlags.NONE, inspection.checks())).stream()
                        .map(name -> new Column(name, Type.STRING, ""))
                        .toList();
        List<Column> columns = recorded.orElse(named.isEmpty() ? LINE : named);
        // With no flags at all, a file's header settles its separator, as in an export.
        Scan scan = sources.scan(
                columns,
                named.isEmpty()
                        ? options(
                                recorded.isPresent()
                                        ? DialectFlags.NONE
                                        : new DialectFlags(
                                                NO_SEPARATOR, null, null, null, null, NO_SEPARATOR.substring(1), null),
                                inspection.checks())
                        : new ReadOptions(
                                DialectFlags.NONE,
                                false,
                                null,
                                0,
                                null,
                                null,
                                false,
                                null,
                                inspection.checks().maxRecordBytes(),
                                new ReadOptions.Leniency(false, true, true)),
                ZoneId.systemDefault());
        Manifest manifest = sources.manifest();
        out.println("Path:    " + sources.path());
        if (manifest != null) {
            out.println("Source:  " + manifest.source());
        }
        out.println("Format:  "
                + scan.files().stream()
                        .map(file -> file.layout().format())
                        .distinct()
                        .collect(joining(", ")));
        out.println("Files:   " + sources.files().size());
        out.println("Bytes:   "
                + sources.files().stream().mapToLong(Storage.Entry::size).sum());
        out.println("Rows:    " + rows(scan));
        Mark mark = manifest == null ? null : manifest.mark();
        if (mark != null) {
            out.println("Mark:    --incremental " + mark.scope().mode().name().toLowerCase(Locale.ROOT)
                    + " --check-column " + mark.scope().column()
                    + (mark.lastValue() == null ? "" : " --last-value " + mark.lastValue()));
        }
        out.println("Columns:"
                + (recorded.isPresent()
                        ? ""
                        : named.isEmpty() ? " not recorded" : " named by the files, with no types"));
        named.forEach(column -> out.println("  " + column.name()));
        recorded.orElse(List.of())
                .forEach(column -> out.println("  " + column
                        + (manifest != null && manifest.primaryKey().contains(column.name()) ? " (key)" : "")));
        out.println("First records:");
        int[] all = IntStream.range(0, columns.size()).toArray();
        scan.head(engine.plugins(), engine.storage(), inspection.records()).stream()
                .flatMap(piece -> IntStream.range(0, piece.batch().rows)
                        .mapToObj(row -> CellText.of(
                                columns,
                                all,
                                piece.batch(),
                                row,
                                piece.file().layout().zoneId())))
                .limit(inspection.records())
                .forEach(record -> out.println("  " + record));
    }

    private static ReadOptions options(DialectFlags flags, FolderChecks checks) {
        return ReadOptions.of(
                Layout.of(
                        "text",
                        flags.complete(true, false, null),
                        ZoneId.systemDefault().getId(),
                        true),
                checks);
    }

    /** A file that passes its checksum has the rows that its manifest lists. */
    private long rows(Scan scan) throws IOException {
        long rows = 0;
        for (SourceFile file : scan.files()) {
            file.requireChecksum(engine.storage(), engine.run());
            rows += file.recordedRows();
        }
        return rows
                + scan.only(scan.files().stream()
                                .filter(file -> file.recordedRows() == 0)
                                .toList())
                        .count(engine.plugins(), engine.storage(), engine.run());
    }
}
