package xfer.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.quarkus.runtime.Quarkus;
import io.quarkus.runtime.QuarkusApplication;
import io.quarkus.runtime.annotations.QuarkusMain;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.graalvm.nativeimage.ProcessProperties;
import org.graalvm.nativeimage.VMRuntime;
import xfer.cli.command.Invocation;
import xfer.cli.command.Tools;

/** The entry point of both builds. */
@QuarkusMain
public final class Main implements QuarkusApplication {
    private static final Pattern TOOL_LINK = Pattern.compile("(?:.*/)?(?:sqoop|xfer)-([a-z-]+)");

    public static void main(String[] args) {
        if (isNative()) {
            // The native image is built to leave -D arguments to xfer, which also skips this step. It sets up signals
            // and shutdown hooks.
            VMRuntime.initialize();
        }
        Quarkus.run(Main.class, args);
    }

    @Override
    public int run(String... args) {
        List<String> words = new ArrayList<>(List.of(args));
        Matcher link = TOOL_LINK.matcher(invokedAs());
        if (link.matches() && Tools.names().contains(link.group(1))) {
            words.add(0, link.group(1));
        }
        // For rows, System.out will not do: it swallows the errors of a closed pipe and of a full disk.
        Invocation invocation =
                new Invocation(Path.of(""), System.out, System.err, new FileOutputStream(FileDescriptor.out));
        Runtime.getRuntime().addShutdownHook(new Thread(invocation::interrupt, "xfer-signal"));
        // System.err is silenced without --verbose, since some libraries print a stack trace before they fail.
        PrintStream errors = System.err;
        System.setErr(new PrintStream(OutputStream.nullOutputStream(), false, UTF_8));
        try {
            return invocation.execute(words);
        } finally {
            System.setErr(errors);
        }
    }

    private static boolean isNative() {
        return "runtime".equals(System.getProperty("org.graalvm.nativeimage.imagecode"));
    }

    /** The JVM does not know the name of its launcher, so the launcher says it. */
    private static String invokedAs() {
        return isNative() ? ProcessProperties.getArgumentVectorProgramName() : System.getProperty("xfer.name", "xfer");
    }
}
