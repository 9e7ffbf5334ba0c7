package xfer.cli.command;

import static java.util.Objects.requireNonNullElse;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Model.OptionSpec;
import xfer.api.XferException;
import xfer.cli.args.UserFiles;
import xfer.values.text.Names;

/** Default flags from one properties file: "num-mappers=8" for every tool, "import.num-mappers=8" for one. */
final class SiteDefaults {
    private static final String DEFAULT_FILE = "/etc/xfer/xfer.properties";

    private SiteDefaults() {}

    public static void applyTo(CommandLine line) {
        String named = System.getenv("XFER_CONFIG");
        if (named == null ? !Files.exists(Path.of(DEFAULT_FILE)) : named.isEmpty()) {
            return;
        }
        String file = requireNonNullElse(named, DEFAULT_FILE);
        Map<String, String> defaults = UserFiles.properties("the configuration file", file);
        if (defaults.keySet().stream().anyMatch(key -> !keys(line).contains(key))) {
            // Some key is not this tool's. Building every other tool's flags is slow, so it is done only in this case.
            Set<String> known = Tools.all().getSubcommands().values().stream()
                    .flatMap(tool -> keys(tool).stream())
                    .collect(Collectors.toSet());
            defaults.keySet().stream()
                    .filter(key -> !known.contains(key))
                    .findFirst()
                    .ifPresent(key -> {
                        throw XferException.usage(
                                file + " sets " + key + ", which is not a flag." + Names.suggestion(key, known));
                    });
        }
        line.setDefaultValueProvider(argument -> argument instanceof OptionSpec option
                ? defaults.getOrDefault(line.getCommandName() + "." + key(option), defaults.get(key(option)))
                : null);
    }

    private static Set<String> keys(CommandLine tool) {
        return tool.getCommandSpec().options().stream()
                .filter(option -> !option.hidden())
                .flatMap(option -> Stream.of(key(option), tool.getCommandName() + "." + key(option)))
                .collect(Collectors.toSet());
    }

    private static String key(OptionSpec option) {
        return option.longestName().replaceFirst("^-+", "");
    }
}
