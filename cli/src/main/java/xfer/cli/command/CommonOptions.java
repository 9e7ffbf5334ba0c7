package xfer.cli.command;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Flags that every tool takes. */
final class CommonOptions {
    static final String ALL = "--all";

    @Option(names = "--options-file", paramLabel = "FILE", description = "Read more arguments from a file, one a line.")
    @Nullable
    String optionsFile;

    @Option(names = "--verbose", description = "Show the stack trace of a failure.")
    boolean verbose;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show the common flags and some examples.")
    boolean help;

    @Option(names = ALL, description = "Make the help show every flag.")
    boolean all;
}
