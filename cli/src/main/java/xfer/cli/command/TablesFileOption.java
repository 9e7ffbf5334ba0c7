package xfer.cli.command;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toCollection;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;
import xfer.api.XferException;
import xfer.api.file.Mark;
import xfer.cli.args.TablesYaml;
import xfer.engine.increments.Incremental;
import xfer.engine.operations.Operation;
import xfer.engine.operations.TableFlags;
import xfer.values.text.Failures;
import xfer.values.text.Names;

/** The flag that gives tables flags of their own. For each, the command is parsed again, with those in the place of the command line's. */
final class TablesFileOption {
    /** The flags that choose a table's rows, which are all that a comparison needs. */
    private static final List<String> READING = List.of("where", "columns", "split-by");

    /** The flags that mean nothing to a full load. */
    private static final List<String> OF_INCREMENTS =
            List.of("check-column", "last-value", "delete-missing", "max-wait", "overlap");

    /** Of each group, a table's own flag takes the place of all. */
    private static final List<List<String>> RIVALS =
            List.of(List.of("append", "replace", "delete-target-dir"), List.of("merge-key", "update-key"));

    private static final List<String> ALLOWED = Stream.of(
                    READING,
                    OF_INCREMENTS,
                    RIVALS.get(0),
                    RIVALS.get(1),
                    List.of("incremental", "update-mode", "partition-by", "max-file-size", "map-column-java"))
            .flatMap(List::stream)
            .toList();

    private static final Pattern YES = Pattern.compile("(?i)true|yes|on");
    private static final Pattern NO = Pattern.compile("(?i)false|no|off|none");

    @Option(
            names = "--tables-file",
            paramLabel = "FILE",
            description = "A YAML file that gives tables their own flags, such as check-column.")
    @Nullable
    String path;

    @Spec(Spec.Target.MIXEE)
    CommandSpec spec;

    /** Makes the operation of a command that has been parsed. */
    @FunctionalInterface
    interface Builder<T, O> {
        /** The rows are a table's own flags for them. They are null for the run as a whole. */
        O build(T command, @Nullable SourceOptions rows) throws IOException;
    }

    /** The run's operation, joined by the last argument with those of the tables that have flags of their own. */
    <T extends Tool, O extends Operation> O parse(
            T command, Class<T> type, Builder<T, O> builder, BiFunction<O, TableFlags, O> with) throws IOException {
        if (path == null) {
            return builder.build(command, null);
        }
        if (Stream.of("--table", "--query").anyMatch(spec.commandLine().getParseResult()::hasMatchedOption)) {
            throw XferException.usage(
                    "--tables-file goes with neither --table nor --query. Choose tables with --tables.");
        }
        CommandLine line = Tools.commandLine(spec.name());
        CommandSpec own = line.getCommandSpec();
        if (own.findOption("--where") == null) {
            own.addMixin("source", CommandSpec.forAnnotatedObject(new SourceOptions()));
        }
        SiteDefaults.applyTo(line);
        SourceOptions rows =
                (SourceOptions) requireNonNull(own.mixins().get("source")).userObject();
        List<TableFlags.Entry> entries = new ArrayList<>();
        for (TablesYaml.Entry entry : TablesYaml.read(path)) {
            List<TablesYaml.Flag> flags =
                    entry.flags().stream().filter(flag -> applies(flag, own)).toList();
            parse(line, words(flags, own), flags);
            rows.table = entry.table();
            try {
                entries.add(new TableFlags.Entry(
                        entry.table(),
                        entry.place(),
                        startingOnce(builder.build(type.cast(line.getCommand()), rows), flags)));
            } catch (XferException e) {
                throw e.about(entry.place() + ", table " + entry.table());
            }
        }
        boolean incomplete = typed("incremental")
                && !followsLog()
                && spec.findOption("--check-column").getValue() == null;
        parse(
                line,
                words(incomplete ? List.of(new TablesYaml.Flag("incremental", null, "")) : List.of(), own),
                List.of());
        return with.apply(
                builder.build(type.cast(line.getCommand()), null),
                new TableFlags(
                        entries,
                        incomplete ? "Give it a check-column there, or leave it out with --exclude-tables." : null));
    }

    private boolean followsLog() {
        return typed("incremental") && spec.findOption("--incremental").getValue() == Mark.Mode.CHANGES;
    }

    private boolean typed(String flag) {
        return spec.commandLine().getParseResult().hasMatchedOption("--" + flag);
    }

    /** One file serves a transfer and its check, so verify passes over the flags that only a transfer has. */
    private boolean applies(TablesYaml.Flag flag, CommandSpec own) {
        boolean known = own.findOption("--" + flag.name()) != null;
        if (!ALLOWED.contains(flag.name())) {
            throw XferException.usage(flag.place() + ": "
                    + (known
                            ? flag.name() + " is the same for all tables. Put it on the command line."
                            : "there is no flag " + flag.name() + "." + Names.suggestion(flag.name(), ALLOWED)));
        }
        // All tables share one position in the log, and so one way to follow it.
        boolean ofLog = followsLog()
                ? ChangeFlags.refuses("--" + flag.name())
                        || RIVALS.get(0).contains(flag.name())
                        || flag.name().matches("incremental|max-wait")
                : flag.name().equals("incremental") && "changes".equalsIgnoreCase(flag.value());
        if (known && ofLog) {
            throw XferException.usage(flag.place()
                    + ": --incremental changes is for the command line, and all tables follow the log alike. Remove "
                    + flag.name() + ".");
        }
        if (!known && !spec.name().equals("verify")) {
            throw XferException.usage(
                    flag.place() + ": xfer " + spec.name() + " has no flag " + flag.name() + ". Remove it.");
        }
        return known;
    }

    /** The command line, with the table's flags, and without the defaults that do not fit its kind of load. */
    private List<String> words(List<TablesYaml.Flag> flags, CommandSpec own) {
        Set<String> replaced = flags.stream().map(TablesYaml.Flag::name).collect(toCollection(HashSet::new));
        List<String> words =
                flags.stream().flatMap(flag -> word(flag, own).stream()).collect(toCollection(ArrayList::new));
        boolean decided = replaced.contains("incremental");
        boolean incremental =
                decided ? words.stream().anyMatch(word -> word.startsWith("--incremental=")) : typed("incremental");
        for (TablesYaml.Flag flag : incremental || decided ? List.<TablesYaml.Flag>of() : flags) {
            if (OF_INCREMENTS.contains(flag.name()) && word(flag, own).isPresent()) {
                throw XferException.usage(
                        flag.place() + ": " + flag.name() + " needs incremental, here or on the command line.");
            }
        }
        RIVALS.stream().filter(group -> !Collections.disjoint(group, replaced)).forEach(replaced::addAll);
        replaced.addAll(incremental ? List.of("replace", "delete-target-dir") : List.of("merge-key"));
        spec.commandLine().getParseResult().originalArgs().stream()
                .filter(word -> !replaced.contains(name(word)))
                .forEach(words::add);
        words.removeIf(word -> !incremental && OF_INCREMENTS.contains(name(word)));
        return words;
    }

    private static String name(String word) {
        return word.split("=", 2)[0].replaceFirst("^--", "");
    }

    /** Empty if the table takes the flag back. */
    private static Optional<String> word(TablesYaml.Flag flag, CommandSpec own) {
        String value = flag.value();
        boolean bare = own.findOption("--" + flag.name()).arity().max() == 0;
        if (value == null
                || ((bare || flag.name().equals("incremental"))
                        && NO.matcher(value).matches())) {
            return Optional.empty();
        }
        if (bare && !YES.matcher(value).matches()) {
            throw XferException.usage(flag.place() + ": " + flag.name() + " takes true or false.");
        }
        return Optional.of("--" + flag.name() + (bare ? "" : "=" + value));
    }

    private static void parse(CommandLine line, List<String> words, List<TablesYaml.Flag> flags) {
        try {
            line.parseArgs(words.toArray(String[]::new));
        } catch (ParameterException e) {
            throw XferException.usage(flags.stream()
                            .filter(flag -> e.getArgSpec() instanceof OptionSpec option
                                    && name(option.longestName()).equals(flag.name()))
                            .map(flag -> flag.place() + ": ")
                            .collect(joining())
                    + Failures.reason(e));
        }
    }

    /** The file is read by every run, so a last value in it says only where the first starts. */
    private static Operation startingOnce(Operation operation, List<TablesYaml.Flag> flags) {
        return flags.stream().anyMatch(flag -> flag.name().equals("last-value"))
                ? operation.withIncrements(Incremental::startingOnce)
                : operation;
    }
}
