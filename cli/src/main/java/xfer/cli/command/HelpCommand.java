package xfer.cli.command;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(name = "help", header = "List the tools, or one tool's common flags. With --all, every flag.")
public final class HelpCommand implements Tool {
    @Parameters(arity = "0..1", paramLabel = "TOOL", description = "The tool to explain.")
    @Nullable
    String tool;

    @Spec
    @Nullable
    CommandSpec spec;

    @Override
    public void run(Invocation invocation) {
        invocation
                .out()
                .print(
                        tool == null
                                ? Tools.all().getUsageMessage()
                                : ShortHelp.asked(
                                        Tools.commandLine(tool),
                                        requireNonNull(spec).commandLine().getParseResult()));
    }
}
