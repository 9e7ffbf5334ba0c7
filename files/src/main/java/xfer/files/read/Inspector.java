package xfer.files.read;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.PrintWriter;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import xfer.api.data.Column;
import xfer.api.data.Origin;
import xfer.api.data.Type;
import xfer.api.file.DialectFlags;
import xfer.api.file.FolderChecks;
import xfer.api.file.Layout;
import xfer.api.file.Leniency;
import xfer.api.file.Manifest;
import xfer.api.file.Mark;
import xfer.api.file.PartitionField;
import xfer.api.file.ReadOptions;
import xfer.api.file.SourceFile;
import xfer.api.file.Storage;
import xfer.api.file.TextDialect;
import xfer.api.pipeline.Context;
import xfer.api.pipeline.Rejects;
import xfer.files.commit.Integrity;
import xfer.values.CellText;

/** Prints what a folder holds. */
public record Inspector(Context context, PrintWriter out) {
    /** Text that does not name its columns is shown a line at a time. */
    private static final List<Column> LINE = List.of(new Column("line", Type.STRING, ""));

    private static final String NO_SEPARATOR = "\0\0\uFFFF";

    public void run(FolderSource sources, int records) throws IOException {
        Optional<List<Column>> recorded = sources.ownColumns();
        List<Column> named = recorded.isPresent() ? List.of() : sources.headerColumns();
        List<Column> columns = recorded.orElse(named.isEmpty() ? LINE : named);
        // With no flags at all, a file's header settles its separator, as in an export.
        FolderScan whole = sources.scan(
                columns,
                named.isEmpty()
                        ? options(
                                recorded.isPresent()
                                        ? DialectFlags.NONE
                                        : new DialectFlags(
                                                NO_SEPARATOR, null, null, null, null, NO_SEPARATOR.substring(1), null),
                                context.checks())
                        : ReadOptions.of(context.checks()).with(Set.of(Leniency.SKIP_BLANK_RECORDS)),
                ZoneId.systemDefault());
        FileSplit scan = whole.whole();
        Manifest manifest = sources.manifest().orElse(null);
        if (manifest != null && !manifest.source().isEmpty()) {
            out.println("Source:  " + manifest.source());
        }
        out.println("Format:  "
                + scan.files().stream()
                        .map(file -> file.layout().format())
                        .distinct()
                        .collect(joining(", ")));
        out.println("Files:   " + sources.files().size());
        if (!sources.partitions().isEmpty()) {
            out.println("Folders: "
                    + sources.files().stream()
                            .map(file -> Storage.parent(file.path()))
                            .distinct()
                            .count() + ", by "
                    + sources.partitions().stream()
                            .map(PartitionField::toString)
                            .collect(joining(", ")));
        }
        out.println("Bytes:   "
                + sources.files().stream().mapToLong(Storage.Entry::size).sum());
        // A table's deletes can be applied with none of its columns decoded.
        boolean ofTable = scan.files().stream().allMatch(file -> file.recorded().view() != null);
        out.println("Rows:    " + rows(ofTable ? whole.keeping(List.of()).whole() : scan));
        if (manifest != null && manifest.moments() != null) {
            out.println("Resumed: the last import read its rows at " + String.join(" and ", manifest.moments()));
        }
        Mark mark = manifest == null ? null : manifest.mark();
        if (mark != null && mark.log() != null) {
            out.println("Mark:    --incremental changes, with the log up to "
                    + Mark.Log.shown(mark.log().position()));
        } else if (mark != null) {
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
        scan.head(context, records).stream()
                .flatMap(chunk -> IntStream.range(0, chunk.batch().rows)
                        .mapToObj(row -> CellText.of(
                                columns,
                                all,
                                chunk.batch(),
                                row,
                                chunk.file().layout().zoneId())))
                .limit(records)
                .forEach(record -> out.println("  " + record));
    }

    private static ReadOptions options(DialectFlags flags, FolderChecks checks) {
        return ReadOptions.of(
                Layout.of(
                        "text",
                        flags.complete(TextDialect.Quoting.NEVER, false, null),
                        ZoneId.systemDefault().getId(),
                        true),
                checks);
    }

    /** Counts a file's rows. One that passes its checksum is not parsed, since its manifest has the count. */
    private long rows(FileSplit scan) throws IOException {
        AtomicLong rows = new AtomicLong();
        for (SourceFile file : scan.files()) {
            Integrity.requireChecksum(context.storage(), file, context.run());
            rows.addAndGet(file.recordedRows());
        }
        List<SourceFile> unlisted =
                scan.files().stream().filter(file -> file.recordedRows() == 0).toList();
        scan.only(unlisted)
                .passingBadRecordsOn()
                .read(context.plugins(), context.storage(), context.run(), List.of(batch -> {
                    Origin origin = requireNonNull(batch.origin);
                    Origin.Bad fatal = origin.fatal();
                    if (fatal != null) {
                        throw Rejects.failure(origin, fatal);
                    }
                    rows.addAndGet(origin.records());
                }));
        return rows.get();
    }
}
