package xfer.warehouses.hive;

import java.io.IOException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import xfer.api.XferException;
import xfer.api.data.Column;
import xfer.api.data.Kind;
import xfer.api.data.Type;
import xfer.api.file.Constant;
import xfer.api.file.FileFormat;
import xfer.api.file.Layout;
import xfer.api.file.Manifest;
import xfer.api.file.SourceFile;
import xfer.api.file.Storage;
import xfer.api.pipeline.Context;
import xfer.files.commit.Folder;
import xfer.files.commit.Integrity;
import xfer.files.partitions.PartitionPaths;

/**
 * The files of a table or of one partition, for an export, each with the table's columns as they are today.
 *
 * @param values the partition's
 */
record HiveFiles(HiveTable table, HiveTable part, List<String> values, Context context) {
    /** Tez leaves the files of a union in folders of their own. */
    List<SourceFile> under(String folder) throws IOException {
        List<SourceFile> files = new ArrayList<>();
        Folder listed = Folder.read(context.storage(), folder);
        for (Storage.Entry file : listed.files()) {
            if (file.folder()) {
                files.addAll(under(file.path()));
            } else if (file.size() > 0) {
                // Hive may remove a table's files, but never edits one, so a file that is still there must match its
                // entry.
                Optional<Manifest.Part> own = Optional.ofNullable(listed.manifest())
                        .flatMap(manifest -> manifest.part(file.name()))
                        .filter(entry -> Integrity.expects(entry, file, context.checks()));
                files.add(describe(file)
                        .with(own.map(entry -> new SourceFile.Recorded(entry.rows(), entry.crc32c()))
                                .orElse(SourceFile.Recorded.NOTHING)));
            }
        }
        return files;
    }

    private SourceFile describe(Storage.Entry file) throws IOException {
        FileFormat.Schema schema =
                context.plugins().format(part.storing().format).schema(context.storage(), file);
        List<Column> fields = schema == null ? table.columns() : renamed(schema.columns(), file);
        // The instants of Parquet and Avro are shown in Hive's own zone, which is taken to be this one unless the file
        // names it.
        Layout layout =
                fields.stream().anyMatch(field -> zoned(field.type())) && part.storing() != HiveTable.Storing.ORC
                        ? part.storedLayout().in(ZoneId.systemDefault())
                        : part.storedLayout();
        Stream<Constant> added = table.columns().stream()
                .map(Column::name)
                .filter(name -> fields.stream().noneMatch(field -> field.name().equals(name)))
                .map(name -> new Constant(name, null));
        Stream<Constant> keys = IntStream.range(0, values.size())
                .mapToObj(i -> new Constant(
                        table.partitionKeys().get(i).name(),
                        values.get(i).equals(PartitionPaths.NULL) ? null : values.get(i)));
        return SourceFile.typed(file, layout, fields)
                .with(Stream.concat(added, keys).toList());
    }

    private static boolean zoned(Type type) {
        Type element = type.element();
        return element == null ? type.kind() == Kind.INSTANT : zoned(element);
    }

    /** Hive finds ORC's columns by position, and those of Parquet and Avro by name. A field that it does not show gets no name, and is not loaded. */
    private List<Column> renamed(List<Column> fields, Storage.Entry file) {
        List<String> names = Column.names(table.columns());
        List<Integer> byName = fields.stream()
                .map(field -> names.indexOf(field.name().toLowerCase(Locale.ROOT)))
                .toList();
        boolean orc = part.storing() == HiveTable.Storing.ORC;
        // Before version 4, Hive found ORC's columns by name too. So names are used if all of them match.
        boolean positional = orc
                ? byName.contains(-1)
                : Boolean.parseBoolean(part.properties().get("parquet.column.index.access"));
        if (orc
                && positional
                && IntStream.range(0, fields.size()).anyMatch(i -> byName.get(i) >= 0 && byName.get(i) != i)) {
            throw XferException.failed(file.path() + " has the columns "
                    + Column.names(fields) + ", which match those of " + table.title()
                    + " neither by name nor by position. Rewrite it with INSERT OVERWRITE.");
        }
        return IntStream.range(0, fields.size())
                .mapToObj(i -> {
                    int column = positional ? i : byName.get(i);
                    return new Column(
                            column >= 0 && column < names.size() ? names.get(column) : "",
                            fields.get(i).type(),
                            fields.get(i).sqlType());
                })
                .toList();
    }
}
