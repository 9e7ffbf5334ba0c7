package xfer.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * Runs a build of xfer as a user would: the one that the system property xfer.command names. Where {@link Group#PROCESS} is left out,
 * {@link #run} runs the line in this JVM instead, and whatever needs a process fails. The property xfer.inProcess does the same for the lines that need none.
 */
public record Xfer(
        List<String> command, Path folder, Map<String, String> environment, String input, boolean ownProcess) {
    private static final long TIMEOUT_SECONDS = 240;

    /** How a run ended. */
    public record Result(int exit, String out, String err) {
        public Result succeeded() {
            return exited(0);
        }

        /** Also requires that the failure is one line that has these parts. */
        public Result failed(int status, String... parts) {
            exited(status);
            String last = err.lines().reduce((first, second) -> second).orElse("");
            if (!last.startsWith("xfer: ")
                    || last.contains("Unexpected java")
                    || err.contains("\tat ")
                    || !Stream.of(parts).allMatch(last::contains)) {
                throw new AssertionError("Expected one line with " + List.of(parts) + ", got:\n" + err);
            }
            return this;
        }

        private Result exited(int status) {
            if (exit != status) {
                throw new AssertionError("Exit status " + exit + ", expected " + status + ":\n" + err + out);
            }
            return this;
        }
    }

    /** A run that is under way. */
    public record Running(Process process, Path out, Path err) {
        public void signal(String name) throws IOException {
            Programs.run("sh", "-c", "kill -" + name + " " + process.pid());
        }

        public Result finish() throws IOException {
            boolean ended = process.onExit()
                    .thenApply(done -> true)
                    .completeOnTimeout(false, TIMEOUT_SECONDS, TimeUnit.SECONDS)
                    .join();
            process.destroyForcibly();
            Result result = new Result(
                    ended ? process.exitValue() : -1,
                    new String(Files.readAllBytes(out), UTF_8),
                    new String(Files.readAllBytes(err), UTF_8));
            Files.delete(out);
            Files.delete(err);
            return result;
        }
    }

    public static Path root() {
        return Path.of(System.getProperty("xfer.root"));
    }

    public static Xfer in(Path folder) {
        return new Xfer(
                List.of(System.getProperty("xfer.command", root() + "/xfer")),
                folder,
                Map.of(
                        "TZ",
                        "UTC",
                        "XFER_CONFIG",
                        "",
                        "XFER_HOME",
                        root() + "/cli/target",
                        "XDG_CACHE_HOME",
                        root() + "/testkit/target/cache",
                        "XFER_JAVA_OPTS",
                        "-XX:TieredStopAtLevel=1",
                        "AWS_EC2_METADATA_DISABLED",
                        "true",
                        "AWS_CONFIG_FILE",
                        "/dev/null",
                        "AWS_SHARED_CREDENTIALS_FILE",
                        "/dev/null"),
                "",
                false);
    }

    public Xfer with(String variable, String value) {
        return with(Map.of(variable, value));
    }

    public Xfer with(Map<String, String> variables) {
        Map<String, String> changed = new HashMap<>(environment);
        changed.putAll(variables);
        return new Xfer(command, folder, changed, input, ownProcess);
    }

    /** For a test that is tagged as needing a process, and so gets one for every line. */
    public Xfer inOwnProcess() {
        return new Xfer(command, folder, environment, input, true);
    }

    /** For a test whose result must not depend on the zone. A run in this JVM keeps the JVM's zone. */
    public Xfer inIrrelevantZone(String zone) {
        return Group.PROCESS.excluded() ? this : with("TZ", zone);
    }

    public Xfer typing(String text) {
        return new Xfer(command, folder, environment, text, ownProcess);
    }

    public Xfer as(String... other) {
        return new Xfer(List.of(other), folder, environment, input, ownProcess);
    }

    /** Root may do anything, so a test of permissions runs xfer as nobody. Only the binary is sure to be within that user's reach. */
    public Xfer unprivileged() {
        return Programs.isRoot() ? under("setpriv", "--reuid=nobody", "--regid=65534", "--clear-groups") : this;
    }

    /** Runs xfer through a program that takes a command. */
    public Xfer under(String... wrapper) {
        return as(Stream.concat(Stream.of(wrapper), command.stream()).toArray(String[]::new));
    }

    /** Arguments may be lists, which are spliced in. */
    public Result run(Object... arguments) throws IOException {
        boolean plain = equals(in(folder));
        return plain && (Group.PROCESS.excluded() || Boolean.getBoolean("xfer.inProcess"))
                ? InProcess.run(folder, words(arguments).toList(), TIMEOUT_SECONDS)
                : start(arguments).finish();
    }

    public Running start(Object... arguments) throws IOException {
        Running running = launch(words(command, List.of(arguments)).toList());
        try (OutputStream in = running.process().getOutputStream()) {
            in.write(input.getBytes(UTF_8));
        }
        return running;
    }

    /** Leaves its standard input open. */
    public Running startWaiting(Object... arguments) throws IOException {
        return launch(words(command, List.of(arguments)).toList());
    }

    /** Runs on a terminal, whose screen is the result's output, and types the input at the password prompt. */
    public Result onTerminal(String redirection, Object... arguments) throws IOException {
        String line = words(command, List.of(arguments))
                .map(word -> "'" + word.replace("'", "'\\''") + "'")
                .collect(joining(" "));
        Running running =
                with("SHELL", "/bin/sh").launch(List.of("script", "-qefc", line + " " + redirection, "/dev/null"));
        try (OutputStream keyboard = running.process().getOutputStream()) {
            if (!input.isEmpty()) {
                Programs.awaitReady(
                        running.process(),
                        running.out(),
                        () -> Optional.of(Files.readString(running.out()))
                                .filter(screen -> screen.contains("assword"))
                                .orElseThrow());
                keyboard.write(input.getBytes(UTF_8));
                keyboard.flush();
            }
            return running.finish();
        }
    }

    private static Stream<String> words(Object... items) {
        return Stream.of(items)
                .flatMap(item ->
                        item instanceof Collection<?> list ? words(list.toArray()) : Stream.of(item.toString()));
    }

    private Running launch(List<String> words) throws IOException {
        Group.PROCESS.requireIncluded();
        Path out = Files.createTempFile("xfer", ".out");
        Path err = Files.createTempFile("xfer", ".err");
        ProcessBuilder builder = new ProcessBuilder(words)
                .directory(folder.toFile())
                .redirectOutput(out.toFile())
                .redirectError(err.toFile());
        builder.environment().keySet().removeIf(name -> name.matches("(XFER|HADOOP|SQOOP|HIVE|HBASE|AWS)_.*|PG.*"));
        builder.environment().putAll(environment);
        return new Running(builder.start(), out, err);
    }
}
