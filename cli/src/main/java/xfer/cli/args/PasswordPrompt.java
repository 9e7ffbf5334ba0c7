package xfer.cli.args;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.io.BufferedReader;
import java.io.Console;
import java.io.File;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import org.jspecify.annotations.Nullable;
import xfer.api.XferException;

/** Asks for the password without showing it. */
public final class PasswordPrompt {
    private static final String PROMPT = "Enter password: ";

    private PasswordPrompt() {}

    /** Writes straight to the file descriptor, since System.err is silenced while a tool runs. */
    private static void show(String text) throws IOException {
        new FileOutputStream(FileDescriptor.err).write(text.getBytes(UTF_8));
    }

    public static String ask() throws IOException {
        Console console = System.console();
        char[] typed =
                console != null ? console.readPassword(PROMPT) : read(System.in, ProcessBuilder.Redirect.INHERIT);
        if (typed == null) {
            throw XferException.usage(
                    "-P found no password on standard input. Use --password-file or XFER_PASSWORD where there is no terminal.");
        }
        return new String(typed);
    }

    /** For a run whose standard input is taken. */
    public static String askTerminal() throws IOException {
        File terminal = new File("/dev/tty");
        try (InputStream keyboard = new FileInputStream(terminal)) {
            return new String(requireNonNullElse(read(keyboard, ProcessBuilder.Redirect.from(terminal)), new char[0]));
        } catch (FileNotFoundException noTerminal) {
            throw XferException.usage(
                    "-P needs a terminal, since standard input brings the records. Use --password-file or XFER_PASSWORD.");
        }
    }

    /** Java has no console once standard output is redirected, though standard input may still be a terminal. */
    private static char @Nullable [] read(InputStream in, ProcessBuilder.Redirect same) throws IOException {
        boolean terminal = stty("-echo", same);
        Thread restore = new Thread(() -> stty("echo", same));
        if (terminal) {
            Runtime.getRuntime().addShutdownHook(restore);
            show(PROMPT);
        }
        String line = new BufferedReader(new InputStreamReader(in, UTF_8)).readLine();
        if (terminal) {
            stty("echo", same);
            Runtime.getRuntime().removeShutdownHook(restore);
            show("\n");
        }
        return line == null ? null : line.toCharArray();
    }

    private static boolean stty(String setting, ProcessBuilder.Redirect terminal) {
        try {
            return new ProcessBuilder("/bin/stty", setting)
                            .redirectInput(terminal)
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
