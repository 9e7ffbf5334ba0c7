package xfer.cli;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.codegen.docgen.manpage.ManPageGenerator;
import xfer.cli.command.Tools;

/** For packaging: writes Bash completion to a file and the man pages' AsciiDoc to a folder, and prints the tools' names. */
public final class Manuals {
    private Manuals() {}

    public static void main(String[] args) throws IOException {
        CommandLine root = Tools.all();
        Files.writeString(Path.of(args[0]), AutoComplete.bash("xfer", root));
        ManPageGenerator.generateManPage(new File(args[1]), null, new boolean[0], true, root.getCommandSpec());
        root.getSubcommands().keySet().forEach(System.out::println);
    }
}
