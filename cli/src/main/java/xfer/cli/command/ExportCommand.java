package xfer.cli.command;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;
import xfer.api.Run;
import xfer.api.XferException;
import xfer.api.file.Pipe;
import xfer.api.pipeline.WarehouseOptions;
import xfer.engine.load.LoadRequest;
import xfer.engine.operations.Export;
import xfer.engine.schemas.Mapping;
import xfer.values.text.Names;

@Command(
        name = "export",
        header = "Load files into a table: all the rows, or none.",
        description = {
            "",
            "  xfer export --connect postgres://me@host/shop -P --table orders --export-dir orders",
            "  xfer export --connect @shop --table visits --export-dir visits.csv --create-table",
            "  xfer export --connect @shop --table prices --export-dir prices.csv --update-key sku",
            ""
        })
public final class ExportCommand implements Tool {
    private static final Pattern RENAME = Pattern.compile("( *\"[^\"]+\" *|[^=]+)=( *\"[^\"]+\" *|[^=,]+)(?:,|$)");

    @Mixin
    ConnectionOptions connection;

    @Option(names = "--table", paramLabel = "NAME", description = "Table or view to load.")
    @Nullable
    String table;

    @Option(
            names = "--export-dir",
            paramLabel = "PATH",
            description = "Folders, files or globs to read, or a pipe: - is standard input.")
    List<String> paths = new ArrayList<>();

    @Spec
    CommandSpec spec;

    @Option(
            names = "--columns",
            paramLabel = "COL,...",
            description = "Columns to load, in the order of the files' fields.")
    @Nullable
    String columns;

    @Option(
            names = "--rename",
            paramLabel = "FIELD=COL,...",
            description = "Load these fields into columns of other names.")
    List<String> renames = new ArrayList<>();

    @Mixin
    LoadOptions load;

    @Option(
            names = "--create-table",
            description = "Make the table if it is missing, with types that hold every value.")
    boolean create;

    @Option(
            names = "--call",
            paramLabel = "NAME",
            description = "Call this procedure for each record, instead of loading a table.")
    @Nullable
    String call;

    @Option(names = "--no-atomic", description = "Let -m writers commit separately. A failure then leaves some rows.")
    boolean notAtomic;

    @Option(names = "--staging-table", paramLabel = "NAME", description = "Load this table first, then move its rows.")
    @Nullable
    String stagingTable;

    @Option(names = "--clear-staging-table", description = "Empty the staging table first.")
    boolean clearStaging;

    @Option(
            names = "--map-column-java",
            paramLabel = "COL=TYPE,...",
            description = "No effect: an export takes its types from the table.")
    @Nullable
    String javaTypes;

    @Mixin
    TaskOptions tasks;

    @Mixin
    InputOptions input;

    @Mixin
    IcebergFlags.Reading iceberg;

    @Option(
            names = "--warehouse-dir",
            paramLabel = "DIR",
            description = "The folder whose catalog has the Iceberg table.")
    @Nullable
    String warehouse;

    @Override
    public void run(Invocation invocation) throws SQLException, IOException {
        Run run = invocation.run();
        WarehouseFlags flags = new WarehouseFlags(spec);
        Export request =
                request(WarehouseFlags.either(flags.order(Map.of(), run), iceberg.order(warehouse, false)), invocation);
        connection.inputIsData = request.from().equals(new Export.FromPipe(Pipe.STANDARD_INPUT));
        if (javaTypes != null) {
            run.notes().add("No effect in xfer's export, which takes types from the table: --map-column-java.");
        }
        if (call != null && load.validate) {
            run.notes().add("No effect with --call, which has no table to count: --validate.");
        }
        invocation.perform(flags.withSecrets(connection.request(request, tasks)), tasks.json);
    }

    private Export.From files(Invocation invocation) throws IOException {
        for (String path : paths) {
            Optional<Pipe> pipe = invocation.pipe(path, Pipe.Direction.IN);
            if (pipe.isPresent()) {
                refuse(
                        paths.size() > 1,
                        "--export-dir takes a pipe only by itself. Export "
                                + pipe.get().name() + " in a run of its own.");
                return new Export.FromPipe(pipe.get());
            }
        }
        return new Export.FromFiles(List.copyOf(paths));
    }

    /** A name with a comma or an equals sign goes in double quotes. */
    private Map<String, String> renames() {
        Map<String, String> columns = new LinkedHashMap<>();
        for (String list : renames) {
            Matcher pair = RENAME.matcher(list);
            do {
                refuse(!pair.lookingAt(), "--rename takes pairs such as 'E-Mail=email,Nr=id'.");
                String field = Names.unquoted(pair.group(1).strip());
                String column = Names.unquoted(pair.group(2).strip());
                refuse(
                        field.isEmpty()
                                || column.isEmpty()
                                || columns.containsKey(field)
                                || columns.containsValue(column),
                        "--rename names each field and each column once, as in 'E-Mail=email,Nr=id'.");
                columns.put(field, column);
            } while (pair.region(pair.end(), list.length()).regionStart() < list.length());
        }
        return columns;
    }

    private Export request(@Nullable WarehouseOptions order, Invocation invocation) throws IOException {
        refuse(
                paths.isEmpty() == (order == null),
                "Give either --export-dir or --hcatalog-table, or name an Iceberg table with --iceberg-table.");

        List<String> keys = load.keys();
        boolean replace = load.replace;
        refuse((table == null) == (call == null), "Give either --table or --call.");
        refuse(
                call != null && (!keys.isEmpty() || replace || create || load.dryRun || stagingTable != null),
                "--call goes with none of --update-key, --replace, --create-table, --dry-run and --staging-table.");
        refuse(
                load.updateMode == LoadOptions.UpdateMode.ALLOWINSERT && keys.isEmpty(),
                "--update-mode allowinsert needs the columns that find a row. Name them with --update-key.");
        refuse(
                !keys.isEmpty() && stagingTable != null,
                "--staging-table does not go with --update-key. Drop it: an export is all or nothing without it.");
        refuse(
                !create && !load.mapping().equals(Mapping.NONE),
                "--map-column-sql and --snake-case are for a new table. Pass --create-table.");

        refuse(clearStaging && stagingTable == null, "--clear-staging-table needs --staging-table.");
        refuse(
                notAtomic && (create || (replace && stagingTable == null)),
                "--replace and --create-table need one transaction. Drop --no-atomic.");
        Set<LoadRequest.Option> options = load.options(
                LoadOptions.UpdateMode.UPDATEONLY,
                Map.of(
                        LoadRequest.Option.CREATE,
                        create,
                        LoadRequest.Option.CLEAR_STAGING,
                        clearStaging,
                        LoadRequest.Option.NOT_ATOMIC,
                        notAtomic));
        LoadRequest.Target target = call != null
                ? new LoadRequest.IntoProcedure(call)
                : new LoadRequest.IntoTable(requireNonNull(table), stagingTable);
        return new Export(
                order != null
                        ? new Export.FromWarehouse(
                                order, order.get("--hcatalog-table").orElse(target.name()))
                        : files(invocation),
                input.options(),
                input.folder.checks(),
                renames(),
                new LoadRequest(
                        connection.schema,
                        target,
                        TransferOptions.list(columns),
                        keys,
                        options,
                        tasks.mappers(),
                        load.mapping()),
                load.rejecting());
    }

    private static void refuse(boolean wrong, String message) {
        if (wrong) {
            throw XferException.usage(message);
        }
    }
}
