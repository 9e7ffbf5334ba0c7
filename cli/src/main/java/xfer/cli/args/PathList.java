package xfer.cli.args;

import java.util.ArrayList;
import java.util.List;
import java.util.Stack;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import xfer.api.XferException;

/** Takes a flag's path, and those that follow it up to the next flag, as a shell makes them of a glob. */
public final class PathList implements CommandLine.IParameterConsumer {
    @Override
    @SuppressWarnings("JdkObsolete") // picocli passes a Stack
    public void consumeParameters(Stack<String> words, ArgSpec flag, CommandSpec command) {
        if (words.isEmpty()) {
            throw XferException.usage(((CommandLine.Model.OptionSpec) flag).longestName() + " needs a path.");
        }
        List<String> paths = new ArrayList<>(flag.<List<String>>getValue());
        do {
            paths.add(words.pop());
        } while (!words.isEmpty() && !words.peek().startsWith("-"));
        flag.setValue(paths);
    }
}
