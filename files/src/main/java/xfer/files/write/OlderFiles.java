package xfer.files.write;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import xfer.api.XferException;
import xfer.api.data.Column;
import xfer.api.data.Origin;
import xfer.api.file.Chunk;
import xfer.api.file.FileFormat;
import xfer.api.file.Layout;
import xfer.api.file.Manifest;
import xfer.api.file.PartitionField;
import xfer.api.file.ReadOptions;
import xfer.api.file.Storage;
import xfer.api.pipeline.Context;
import xfer.files.commit.Folder;
import xfer.files.commit.Manifests;
import xfer.files.partitions.Partitioner;
import xfer.files.read.FolderScan;
import xfer.files.read.FolderSource;
import xfer.files.storage.Trees;
import xfer.values.text.Names;

/**
 * The files that a folder has when rows are added to it.
 *
 * @param columns those of their rows, if they are on record
 */
record OlderFiles(Context context, Folder folder, Optional<List<Column>> columns) {
    /** The names that Hadoop, Hive, DuckDB and Sqoop's Parquet writer give their data. */
    private static final Pattern DATA =
            Pattern.compile("part-.*|\\d{6}_\\d+.*|data_\\d+\\..*|[-\\p{XDigit}]{36}\\.parquet");

    static OlderFiles of(Context context, Folder folder) throws IOException {
        return new OlderFiles(context, folder, folder.columns(context.plugins(), context.storage()));
    }

    /** The files that are to be replaced. Damage does not stop a replacement. */
    static OlderFiles replaced(Context context, Storage view, String path) throws IOException {
        try {
            return of(context, Folder.tree(view, path));
        } catch (XferException damaged) {
            return of(context, Folder.empty(path));
        }
    }

    /** A folder that has Sqoop's types keeps them, since tables may be defined over it. */
    Layout inherited(Layout asked) throws IOException {
        boolean typed = context.format(asked).typed();
        boolean inherited = typed && !asked.sqoopTypes() && hasSqoopTypes();
        if (inherited) {
            context.notes()
                    .add(
                            folder.path()
                                    + " has Sqoop's types, so they were kept: decimals as strings, dates and times as milliseconds.");
        }
        return asked.withSqoopTypes(typed && (asked.sqoopTypes() || inherited));
    }

    private boolean hasSqoopTypes() throws IOException {
        try {
            return folder.hasSqoopTypes(context.plugins(), context.storage());
        } catch (XferException damaged) {
            return false;
        }
    }

    /** Whether their rows are known to lack this column. */
    boolean lack(String column) {
        Manifest manifest = folder.manifest();
        if (manifest != null && columns.equals(Optional.of(manifest.columns()))) {
            return manifest.columns().stream().noneMatch(known -> known.name().equals(column));
        }
        // Sqoop's files spell their columns as Java does.
        return Names.findHeader(column, folder.partitions(), PartitionField::name)
                        .isEmpty()
                && columns.filter(known ->
                                Names.findHeader(column, known, Column::name).isEmpty())
                        .isPresent();
    }

    boolean any() {
        return folder.firstData().isPresent();
    }

    Optional<FileFormat> format() throws IOException {
        Optional<Storage.Entry> first = folder.firstData();
        return first.isEmpty()
                ? Optional.empty()
                : Optional.of(folder.format(context.plugins(), context.storage(), first.get()));
    }

    void requireFormat(FileFormat wanted) throws IOException {
        String present = format().orElse(wanted).name();
        if (!present.equals(wanted.name())) {
            throw XferException.failed(folder.path() + " holds " + present + " files, so " + wanted.name()
                    + " files cannot be appended. Choose its format, or another folder.");
        }
    }

    /** The paths of the files that a merge may read and then remove. Fails if there is any that another program may have put there. */
    Set<String> rewritable() {
        Set<String> listed = Manifest.Part.names(folder.parts());
        Set<String> paths = new HashSet<>();
        for (Storage.Entry file : folder.files()) {
            if (listed.contains(folder.name(file))
                    || (!file.folder() && DATA.matcher(file.name()).matches())) {
                paths.add(file.path());
            } else if (file.folder() || file.size() > 0) {
                throw XferException.failed(
                        folder.path() + " holds " + (file.folder() ? "the folder " : "") + folder.name(file)
                                + ", which is no part file, so a merge cannot rewrite it. Move it away, or name another folder.");
            }
        }
        return paths;
    }

    Set<String> rewritableNames() {
        return rewritable().stream().map(folder::name).collect(toSet());
    }

    /** The same folder, as if it were empty. */
    OlderFiles none() throws IOException {
        return of(context, Folder.empty(folder.path()));
    }

    /** The partitions of the new rows: those that were asked for, which have to be the folder's own if it has rows. */
    List<PartitionField> partitions(List<PartitionField> asked, List<Column> written) throws IOException {
        List<PartitionField> wanted = Partitioner.resolve(asked, written);
        List<PartitionField> own = folder.partitions();
        Manifest manifest = folder.manifest();
        if (wanted.isEmpty() && manifest != null && manifest.partitions() != null) {
            return Partitioner.resolve(own, written);
        }
        if (!any()) {
            return wanted;
        }
        if (!names(own).equalsIgnoreCase(names(wanted))) {
            throw XferException.failed(folder.path()
                    + (own.isEmpty() ? " has no partitions" : " is partitioned by " + names(own))
                    + ", and new rows have to be filed the same way. "
                    + (own.isEmpty()
                            ? "Drop --partition-by"
                            : "Pass --partition-by "
                                    + own.stream().map(PartitionField::toString).collect(joining(",")))
                    + ", or import into another folder.");
        }
        for (String partition : Trees.parents(
                manifest != null
                        ? List.of()
                        : folder.files().stream().map(folder::name).toList())) {
            if (Manifests.exists(context.storage(), Storage.child(folder.path(), partition))) {
                throw XferException.failed(
                        "The partition " + partition + " of " + folder.path()
                                + " was imported by itself, and has its own manifest. Name a partition with --target-dir, or import into another folder.");
            }
        }
        return wanted;
    }

    private static String names(List<PartitionField> fields) {
        return fields.stream().map(PartitionField::name).collect(joining(","));
    }

    /** Their columns beside those of new rows. What they do not record, such as the types of partitions, is taken to be the same. */
    List<Column> columnsBeside(List<Column> written) {
        List<Column> all = new ArrayList<>(columns.orElse(written));
        List<Column> inFiles = PartitionField.without(folder.partitions(), written);
        for (int i = 0; i < written.size(); i++) {
            Column column = written.get(i);
            if (!inFiles.contains(column)
                    && all.stream().noneMatch(old -> old.name().equals(column.name()))) {
                all.add(Math.min(i, all.size()), column);
            }
        }
        return all;
    }

    /**
     * Checks the columns against the records, since Sqoop's text and SequenceFiles have no schema. Sqoop wrote some records broken, so
     * one that fits is enough.
     */
    void checkRecords(List<Column> written, Layout layout) throws IOException {
        List<Chunk> head = scan(context, folder.path(), written, layout).whole().head(context, 1);
        if (!head.isEmpty()
                && head.get(0).batch().rows == 0
                && !head.get(0).bad().isEmpty()) {
            Origin.Bad bad = head.get(0).bad().get(0);
            throw XferException.failed("The columns or the delimiters differ from those in "
                    + head.get(0).place(bad.record()) + ": " + bad.reason());
        }
    }

    /** Their rows, in their own columns. */
    FolderScan scan(List<Column> written, Layout layout) throws IOException {
        return scan(context, folder.path(), columnsBeside(written), layout);
    }

    static FolderScan scan(Context context, String folder, List<Column> columns, Layout layout) throws IOException {
        ReadOptions options = ReadOptions.of(layout, context.checks());
        return FolderSource.of(context, "--target-dir", List.of(folder), options)
                .scan(columns, options, layout.zoneId());
    }
}
