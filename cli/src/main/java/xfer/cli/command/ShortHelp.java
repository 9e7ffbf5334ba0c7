package xfer.cli.command;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.UsageMessageSpec;
import picocli.CommandLine.ParseResult;

/** A tool's help for one screen: its examples, and the flags that most runs need. */
final class ShortHelp {
    private static final String LOGIN = "--connect --username -P ";

    /** In the order shown. A tool that is not listed has few flags, and shows them all. */
    private static final Map<String, String> COMMON = Map.ofEntries(
            Map.entry(
                    "import",
                    LOGIN
                            + "--table --where --query --target-dir --replace --as-parquetfile --iceberg-table --incremental --check-column -m"),
            Map.entry(
                    "import-all-tables",
                    LOGIN
                            + "--tables --exclude-tables --warehouse-dir --replace --as-parquetfile --iceberg-namespace --incremental -m"),
            Map.entry(
                    "export",
                    LOGIN
                            + "--table --export-dir --create-table --replace --update-key --update-mode --reject-dir --dry-run"),
            Map.entry("export-all-tables", LOGIN + "--export-dir --tables --append --replace --update-key --dry-run"),
            Map.entry(
                    "copy",
                    "--connect -P --to --to-password-file --tables --exclude-tables --replace --append --incremental --follow --dry-run -m"),
            Map.entry("merge", "--onto --new-data --merge-key --target-dir --delete-target-dir"),
            Map.entry("compact", "--max-file-size -m"),
            Map.entry(
                    "verify", LOGIN + "--table --tables --where --target-dir --warehouse-dir --iceberg-namespace --to"),
            Map.entry("inspect", "--iceberg-table --iceberg-catalog --warehouse-dir"),
            Map.entry("slots", LOGIN + "--drop"),
            Map.entry("job", "--create --exec --list --show --delete --import-sqoop --meta-connect"),
            Map.entry("codegen", LOGIN + "--table --query --outdir --package-name --class-name"),
            Map.entry("create-hive-table", LOGIN + "--table --hive-table --hive-database"),
            Map.entry("list-databases", LOGIN),
            Map.entry("list-tables", LOGIN + "--schema"),
            Map.entry("eval", LOGIN + "--query --format"));

    private ShortHelp() {}

    /** Returns the tool's short help, or its whole help if the command line has --all. */
    static String asked(CommandLine tool, ParseResult line) {
        CommandSpec spec = tool.getCommandSpec();
        String common = COMMON.get(spec.name());
        if (common != null && !line.hasMatchedOption(CommonOptions.ALL)) {
            List<OptionSpec> shown = Stream.of(common.split(" "))
                    .map(flag -> requireNonNull(spec.findOption(flag), flag))
                    .toList();
            long others =
                    spec.options().stream().filter(option -> !option.hidden()).count() - shown.size();
            spec.usageMessage()
                    .footer("%nxfer help " + spec.name() + " --all lists " + others + " more flags.")
                    .sectionMap()
                    .put(
                            UsageMessageSpec.SECTION_KEY_OPTION_LIST,
                            help -> "Common flags:\n"
                                    + help.optionListExcludingGroups(
                                            shown, help.createDefaultLayout(), null, help.parameterLabelRenderer()));
        }
        return tool.getUsageMessage();
    }
}
