package xfer.cli.args;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.Console;
import java.io.IOException;
import java.io.InputStreamReader;
import org.jspecify.annotations.Nullable;
import xfer.api.XferException;

/** Asks for the password without showing it. */
public final class PasswordPrompt {
    private static final String PROMPT = "Enter password: ";

    private PasswordPrompt() {}

    public static String ask() throws IOException {
        Console console = System.console();
        char[] typed = console != null ? console.readPassword(PROMPT) : readStandardInput();
        if (typed == null) {
            throw XferException.usage(
                    "-P found no password on standard input. Use --password-file or XFER_PASSWORD where there is no terminal.");
        }
        return new String(typed);
    }

    /** Java has no console once standard output is redirected, though standard input may still be a terminal. */
    private static char @Nullable [] readStandardInput() throws IOException {
        boolean terminal = stty("-echo");
        Thread restore = new Thread(() -> stty("echo"));
        if (terminal) {
            Runtime.getRuntime().addShutdownHook(restore);
            System.err.print(PROMPT);
        }
        String line = new BufferedReader(new InputStreamReader(System.in, UTF_8)).readLine();
        if (terminal) {
            stty("echo");
            Runtime.getRuntime().removeShutdownHook(restore);
            System.err.println();
        }
        return line == null ? null : line.toCharArray();
    }

    private static boolean stty(String setting) {
        try {
            return new ProcessBuilder("/bin/stty", setting)
                            .redirectInput(ProcessBuilder.Redirect.INHERIT)
                            .redirectError(ProcessBuilder.Redirect.DISCARD)
                            .start()
                            .onExit()
                            .join()
                            .exitValue()
                    == 0;
        } catch (IOException noSuchProgram) {
            return false;
        }
    }
}
