package xfer.cli.command;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import xfer.api.XferException;
import xfer.cli.args.LegacyFlags;
import xfer.values.text.Lists;
import xfer.values.text.Names;

/** The registration of every tool. Only the one that runs is parsed by picocli, which keeps start-up short. */
public final class Tools {
    private static final Map<String, Supplier<Tool>> ALL = new LinkedHashMap<>();

    static {
        ALL.put("import", ImportCommand::new);
        ALL.put("import-all-tables", ImportAllTablesCommand::new);
        ALL.put("export", ExportCommand::new);
        ALL.put("export-all-tables", ExportAllTablesCommand::new);
        ALL.put("copy", CopyCommand::new);
        ALL.put("merge", MergeCommand::new);
        ALL.put("compact", CompactCommand::new);
        ALL.put("verify", VerifyCommand::new);
        ALL.put("inspect", InspectCommand::new);
        ALL.put("slots", SlotsCommand::new);
        ALL.put("job", JobCommand::new);
        ALL.put("metastore", MetastoreCommand::new);
        ALL.put("codegen", CodegenCommand::new);
        ALL.put("create-hive-table", CreateHiveTableCommand::new);
        ALL.put("list-databases", ListDatabasesCommand::new);
        ALL.put("list-tables", ListTablesCommand::new);
        ALL.put("eval", EvalCommand::new);
        ALL.put("help", HelpCommand::new);
        ALL.put("version", VersionCommand::new);
    }

    /** The tools of Sqoop that xfer does not have. */
    private static final List<String> MISSING = List.of("import-mainframe");

    private Tools() {}

    public static List<String> names() {
        return Lists.concat(ALL.keySet(), MISSING);
    }

    public static CommandLine commandLine(String name) {
        Supplier<Tool> tool = ALL.get(name);
        if (tool == null) {
            throw XferException.usage(
                    MISSING.contains(name)
                            ? "xfer does not have Sqoop's " + name + " tool."
                            : // A word that does not look like a tool's name is not shown, since it could be a URL or a
                            // password.
                            "There is no tool " + (name.matches("[a-z-]{1,30}") ? name : "of that name") + "."
                                    + Names.suggestion(name, ALL.keySet()) + " See xfer help.");
        }
        CommandSpec spec = CommandSpec.forAnnotatedObject(tool.get());
        spec.addMixin("common", CommandSpec.forAnnotatedObject(new CommonOptions()));
        WarehouseFlags.addTo(spec);
        LegacyFlags.addTo(spec);
        spec.usageMessage()
                .sortOptions(false)
                .abbreviateSynopsis(true)
                .width(100)
                .longOptionsMaxWidth(32)
                .synopsisHeading("Usage: xfer ");
        spec.usageMessage()
                .sectionMap()
                .put(CommandLine.Model.UsageMessageSpec.SECTION_KEY_OPTION_LIST, FlagSections::render);
        return new CommandLine(spec)
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setAllowOptionsAsOptionParameters(true)
                .setColorScheme(CommandLine.Help.defaultColorScheme(CommandLine.Help.Ansi.OFF));
    }

    /** All tools under one root, for help, shell completion and man pages. */
    public static CommandLine all() {
        CommandSpec root = CommandSpec.create().name("xfer");
        root.usageMessage()
                .width(100)
                .description(
                        "Moves tables between databases, files and lakes, and keeps them current. Sqoop's command lines work as they are.")
                .commandListHeading("%nTools:%n")
                .footer("%nSee xfer help TOOL for a tool's common flags and some examples.");
        CommandLine line = new CommandLine(root);
        ALL.keySet().forEach(name -> line.addSubcommand(commandLine(name)));
        return line.setColorScheme(CommandLine.Help.defaultColorScheme(CommandLine.Help.Ansi.OFF));
    }
}
