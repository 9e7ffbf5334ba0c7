package xfer.cli.command;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;
import xfer.api.Run;
import xfer.api.XferException;
import xfer.api.file.DialectFlags;
import xfer.api.file.Layout;
import xfer.api.file.Pipe;
import xfer.api.pipeline.WarehouseOptions;
import xfer.api.pipeline.WriteMode;
import xfer.cli.args.Escapes;
import xfer.engine.operations.Import;
import xfer.engine.operations.Request;
import xfer.engine.operations.TableFlags;
import xfer.engine.read.ReadOption;
import xfer.engine.schemas.Placement;
import xfer.engine.schemas.ReadRequest;
import xfer.engine.splits.Splitting;
import xfer.warehouses.iceberg.catalog.IcebergOptions;

/** What import and import-all-tables share: the flags for format and placement, and the run itself. */
final class ImportOptions {
    @Option(
            names = "--target-dir",
            paramLabel = "DIR",
            description =
                    "Output folder, or - for standard output; for all tables, their parent. Default: named for the table.")
    @Nullable
    String target;

    @Option(
            names = "--warehouse-dir",
            paramLabel = "DIR",
            description = "Parent of folders that are named for their tables.")
    @Nullable
    String warehouse;

    @Option(
            names = {"--delete-target-dir", "--replace"},
            description = "Replace the folder, or an Iceberg table's rows, once the new data is complete.")
    boolean replace;

    @Option(names = "--append", description = "Add part files to the folder, or rows to an Iceberg table.")
    boolean append;

    @Mixin
    IncrementOptions increment;

    @Mixin
    TransferOptions transfer;

    @Option(names = "--as-textfile", description = "Write delimited text. This is the default.")
    boolean asText;

    @Option(names = "--as-parquetfile", description = "Write Parquet.")
    boolean asParquet;

    @Option(names = "--as-avrodatafile", description = "Write Avro.")
    boolean asAvro;

    @Option(names = "--as-sequencefile", description = "Write SequenceFiles of Sqoop's records.")
    boolean asSequence;

    @Option(names = "--as-jsonl", description = "Write JSON Lines.")
    boolean asJson;

    @Option(
            names = "--class-name",
            paramLabel = "NAME",
            description = "The record's name in Avro and SequenceFile. Default: the table's.")
    @Nullable
    String className;

    @Option(
            names = "--package-name",
            paramLabel = "NAME",
            description = "The package of a SequenceFile's record class.")
    @Nullable
    String packageName;

    @Option(
            names = {"-z", "--compress"},
            description = "Compress with gzip or, in Avro and SequenceFile, deflate. Parquet has snappy anyway.")
    boolean compress;

    @Option(
            names = "--compression-codec",
            paramLabel = "CODEC",
            description = "gzip, deflate, bzip2, snappy, lz4, zstd or none, or Hadoop's class name.")
    @Nullable
    String codec;

    @Option(
            names = "--sqoop-types",
            description = "In typed formats, write Sqoop's types, such as times as milliseconds.")
    boolean sqoopTypes;

    @Mixin
    ArrangementOptions files;

    @Mixin
    TextOptions text;

    @Mixin
    FolderOptions existing;

    @Mixin
    EncodingOption encoding;

    @Mixin
    IcebergFlags iceberg;

    @Option(names = "--hive-drop-import-delims", description = "Remove \\n, \\r and \\001 from strings.")
    boolean dropDelimiters;

    @Option(
            names = "--hive-delims-replacement",
            paramLabel = "TEXT",
            description = "Replace \\n, \\r and \\001 in strings.")
    @Nullable
    String delimiterReplacement;

    @Option(names = "--autoreset-to-one-mapper", description = "Write one file for a table with no primary key.")
    boolean oneIfKeyless;

    @Mixin
    SnapshotOptions snapshot;

    @Option(names = "--dry-run", description = "Print the plan and move nothing.")
    boolean dryRun;

    @Spec(Spec.Target.MIXEE)
    CommandSpec spec;

    /** Of flags that exclude each other, the one that was typed, or else the one that the site's defaults set. */
    private Optional<String> oneOf(String... flags) {
        List<String> typed = Stream.of(flags)
                .filter(spec.commandLine().getParseResult()::hasMatchedOption)
                .toList();
        List<String> set = (typed.isEmpty() ? Stream.of(flags) : typed.stream())
                .filter(flag ->
                        !Objects.equals(requireNonNullElse(spec.findOption(flag).getValue(), (Object) false), false))
                .toList();
        if (set.size() > 1) {
            throw XferException.usage(String.join(" and ", set) + " exclude each other. Keep one.");
        }
        return set.stream().findFirst();
    }

    /** The folder that --target-dir names, unless --warehouse-dir applies instead. */
    @Nullable
    String target() {
        return oneOf("--target-dir", "--warehouse-dir")
                        .filter("--target-dir"::equals)
                        .isPresent()
                ? target
                : null;
    }

    private WriteMode mode() {
        return oneOf("--append", "--delete-target-dir")
                .map(flag -> flag.equals("--append") ? WriteMode.APPEND : WriteMode.REPLACE)
                .orElse(WriteMode.CREATE);
    }

    private Import.Into into(@Nullable String folder, @Nullable String parent, Run run) {
        WriteMode mode = mode();
        if ((folder != null && folder.isBlank()) || (parent != null && parent.isBlank())) {
            throw XferException.usage("The output folder's name is empty.");
        }
        return new Import.IntoFolders(
                new Placement(
                        folder,
                        requireNonNullElse(parent, "."),
                        increment.targetMode(mode, increment.merges(mode)),
                        increment.key(mode, run)),
                files.arrangement());
    }

    /**
     * Where the rows go. With a warehouse the folder flags are ignored, since Sqoop used that folder only on the way to the
     * warehouse.
     */
    private Import.Into into(WarehouseOptions order, Run run) {
        if (order.warehouse().equals(IcebergOptions.NAME)) {
            return new Import.IntoWarehouse(order);
        }
        if (increment.mergeKey != null && order.warehouse().equals("hive")) {
            throw XferException.usage(
                    "--merge-key does not go with Hive's flags. Merge into a folder, and define an external table over that.");
        }
        if (increment.deleteMissing || files.partitions != null) {
            throw XferException.usage(
                    "--partition-by and --delete-missing are for folders, and do not go with the flags of "
                            + order.warehouse() + ".");
        }
        if (files.maxFile != null) {
            run.notes().add("--max-file-size has no effect: it is for folders.");
        }
        return new Import.IntoWarehouse(order);
    }

    @Nullable
    WarehouseOptions order(Run run) {
        Map<String, String> further =
                new HashMap<>(spec.name().equals("import") ? Map.of() : Map.of("all-tables", "true"));
        Optional.ofNullable(text.flags().fieldSeparator())
                .ifPresent(separator -> further.put("--fields-terminated-by", separator));
        Optional.ofNullable(target).ifPresent(folder -> further.put("--target-dir", folder));
        return WarehouseFlags.either(
                new WarehouseFlags(spec).order(further, run),
                iceberg.order(
                        iceberg.given() ? forIceberg(run) : Map.of(),
                        !spec.name().equals("import")));
    }

    /** What the flags for folders mean to a table. */
    private Map<String, String> forIceberg(Run run) {
        Stream.of("--as-textfile", "--as-avrodatafile", "--as-sequencefile", "--as-jsonl", "--sqoop-types")
                .filter(spec.commandLine().getParseResult()::hasMatchedOption)
                .forEach(flag -> {
                    throw XferException.usage(
                            "xfer writes Iceberg tables as Parquet, in Iceberg's types. Drop " + flag + ".");
                });
        WriteMode mode = mode();
        boolean merges = increment.merges(mode);
        Map<String, String> flags = new HashMap<>(Map.of(
                IcebergOptions.MODE,
                increment.targetMode(mode, merges).name(),
                "--merge-key",
                String.join(",", increment.key(mode, run))));
        Map.of(
                        IcebergOptions.MERGES,
                        merges,
                        "--incremental",
                        increment.mode != null,
                        "--delete-missing",
                        increment.deleteMissing)
                .forEach((flag, set) -> flags.putAll(set ? Map.of(flag, "true") : Map.of()));
        Optional.ofNullable(files.partitions).ifPresent(terms -> flags.put("--partition-by", terms));
        Optional.ofNullable(files.maxFile)
                .ifPresent(size -> flags.put("--max-file-size", Long.toString(ArrangementOptions.maxFileBytes(size))));
        Optional.ofNullable(warehouse).ifPresent(folder -> flags.put("--warehouse-dir", folder));
        Optional.ofNullable(target)
                .ifPresent(
                        folder -> flags.put(spec.name().equals("import") ? "--target-dir" : "--warehouse-dir", folder));
        if (flags.containsValue("-") || "".equals(target) || "".equals(warehouse)) {
            throw XferException.usage("An Iceberg table needs a folder. Name one with --warehouse-dir.");
        }
        return flags;
    }

    private Layout layout(@Nullable String table, Run run) {
        String format = oneOf(
                        "--as-textfile", "--as-parquetfile", "--as-avrodatafile", "--as-sequencefile", "--as-jsonl")
                .filter(flag -> !iceberg.given())
                .orElse(iceberg.given() ? "--as-parquetfile" : "--as-textfile")
                .replaceAll("^--as-|(data)?file$", "");
        String dropped = oneOf("--hive-drop-import-delims", "--hive-delims-replacement")
                .map(flag -> flag.contains("drop") ? "" : Escapes.expand(requireNonNull(delimiterReplacement)))
                .orElse(null);
        if (!format.equals("text")) {
            if (!text.flags().equals(DialectFlags.NONE) || text.header || dropped != null) {
                run.notes().add("The flags for delimiters and NULL markers have no effect on " + format + " files.");
            }
            String usual = !compress || format.equals("parquet") ? null : format.equals("jsonl") ? "gzip" : "deflate";
            String record = className != null || packageName == null || table == null
                    ? className
                    : packageName + "." + table.replace('.', '_');
            return new Layout(format, codec != null ? codec : usual, null, "UTC", sqoopTypes, record);
        }
        return new Layout(
                format, codec == null && compress ? "gzip" : codec, text.dialect(dropped), "UTC", false, null);
    }

    ReadRequest.Typing typing(ConnectionOptions connection) {
        return new ReadRequest.Typing(
                transfer.javaTypes(),
                connection.hadoop.isSet("sqoop\\.(avro|parquet)\\.logical_types\\.decimal\\.enable"));
    }

    Import operation(
            Invocation invocation,
            ReadRequest source,
            Splitting splitting,
            @Nullable String folder,
            @Nullable String parent)
            throws IOException {
        Run run = invocation.run();
        WarehouseOptions order = order(run);
        Optional<Pipe> pipe = order != null ? Optional.empty() : Pipes.target(invocation, spec, folder, parent);
        Import.Into into = pipe.isPresent()
                ? new Import.IntoPipe(pipe.get())
                : order != null ? into(order, run) : into(folder, parent, run);
        if (snapshot.resume
                && (pipe.isPresent() || (order != null && !order.warehouse().matches("hive|iceberg")))) {
            throw XferException.usage("--resume needs a target that can hold unpublished rows, and "
                    + (pipe.isPresent() ? "a pipe" : requireNonNull(order).warehouse())
                    + " cannot. Drop it, or import into a folder.");
        }
        Layout layout = layout(source.scope() instanceof ReadRequest.OneTable one ? one.name() : null, run);
        boolean revisable = order == null || iceberg.given();
        boolean anyNames = revisable && (!layout.fixedNames() || files.partitions != null);
        return new Import(
                source,
                anyNames && transfer.tasks.mappers == null ? splitting.onlyIfLarge() : splitting,
                into,
                layout,
                increment.incremental(revisable && increment.merges(mode()), run),
                existing.checks(),
                snapshot.with(Map.of(ReadOption.VALIDATE, transfer.validate, ReadOption.DRY_RUN, dryRun)),
                TableFlags.NONE);
    }

    void run(Invocation invocation, ConnectionOptions connection, Import request) throws SQLException, IOException {
        Request encoded = encoding.applied(connection.request(request, transfer.tasks), invocation.run());
        Request whole = new WarehouseFlags(spec).withSecrets(encoded);
        invocation.perform(new ChangeFlags(spec, increment).applied(whole), transfer.tasks.json);
    }
}
