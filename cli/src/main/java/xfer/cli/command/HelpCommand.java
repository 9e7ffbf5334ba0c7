package xfer.cli.command;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "help", header = "List the tools, or one tool's flags.")
public final class HelpCommand implements Tool {
    @Parameters(arity = "0..1", paramLabel = "TOOL", description = "The tool to explain.")
    @Nullable
    String tool;

    @Override
    public void run(Invocation invocation) {
        (tool == null ? Tools.all() : Tools.commandLine(tool)).usage(invocation.out());
    }
}
