package xfer.cli.handoff;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import xfer.api.Run;
import xfer.api.XferException;
import xfer.api.file.Pipe;
import xfer.databases.Databases;
import xfer.engine.operations.Copy;
import xfer.engine.operations.Event;
import xfer.engine.operations.Export;
import xfer.engine.operations.ExportAll;
import xfer.engine.operations.Report;
import xfer.engine.operations.Request;
import xfer.engine.pipeline.ClusterOptions;
import xfer.files.storage.LocalStorage;
import xfer.files.storage.ObjectStorage;
import xfer.values.process.Environment;
import xfer.values.process.Frames;
import xfer.values.process.Threads;
import xfer.values.text.Failures;
import xfer.values.text.Json;
import xfer.values.text.Names;
import xfer.warehouses.iceberg.catalog.IcebergOptions;

/** Runs a request in a child JVM that has Hadoop and the user's drivers. The request, secrets and all, goes through a pipe, and events come back. */
public final class HandOff {
    private static final int SHOWN_ERROR_LINES = 20;

    private HandOff() {}

    public static boolean needed(Request request) {
        return needsDriver(request)
                || warehouseJar(request).isPresent()
                // An Iceberg table may be on any file system, and only its catalog knows which.
                || (request.operation().warehouseOptions().isPresent()
                        && HadoopSetup.mayHaveSettings(request.cluster()))
                || request.password() != null
                || (request.operation() instanceof Copy
                        && request.cluster().choice() == ClusterOptions.Choice.YARN
                        && HadoopSetup.configuration().isPresent())
                || paths(request).anyMatch(path -> HadoopSetup.resolves(path, request.cluster()));
    }

    /** The operation's paths, and the folder that a warehouse's new tables go to. */
    private static Stream<String> paths(Request request) {
        return Stream.concat(
                request.operation().paths().stream(),
                request.operation().warehouseOptions().stream()
                        .flatMap(options -> Stream.of("--warehouse-dir", "--target-dir")
                                .flatMap(flag -> options.get(flag).stream())));
    }

    /** The warehouse whose jar it needs. Iceberg is in this program, but for the client of Hive's metastore. */
    private static Optional<String> warehouseJar(Request request) {
        return request.operation()
                .warehouseOptions()
                .flatMap(options -> !options.warehouse().equals(IcebergOptions.NAME)
                        ? Optional.of(options.warehouse())
                        : options.get("--iceberg-catalog")
                                .filter(url -> url.startsWith("thrift://"))
                                .map(url -> "hive"));
    }

    private static boolean needsDriver(Request request) {
        return Databases.needsDriver(request.endpoints().source())
                || Databases.needsDriver(request.endpoints().target());
    }

    /** The two streams are those of the request's pipe, if it has one. */
    public static Report execute(Request asked, InputStream pipeIn, OutputStream pipeOut, PrintWriter out, Run run)
            throws IOException {
        Path java = HadoopSetup.java();
        JobJar jar = JobJar.unpack();
        boolean needsDriver = needsDriver(asked);
        List<String> shipped = new ArrayList<>(needsDriver ? DriverJars.find() : List.of());
        boolean needsConnector = paths(asked).anyMatch(ObjectStorage::needsConnector);
        if (needsConnector) {
            shipped.addAll(DriverJars.connectors());
        }
        Optional<String> warehouse = warehouseJar(asked);
        if (warehouse.isPresent()) {
            shipped.add(jar.unpack("xfer-" + warehouse.get() + ".jar").toString());
        }
        Request request = asked.with(asked.cluster().shipping(shipped));
        Optional<String> hiveHome =
                asked.endpoints().source().setting("--hive-home").or(() -> Environment.variable("HIVE_HOME"));
        // Hive's driver has its own copies of classes that the warehouse's jar has too, so it comes first.
        List<String> extra = new ArrayList<>(
                asked.endpoints().source().setting("--hs2-url").isPresent() ? DriverJars.hive(hiveHome) : List.of());
        if (needsDriver || needsConnector || warehouse.isPresent()) {
            request.cluster().jars().stream()
                    .map(LocalStorage::plain)
                    .filter(path -> LocalStorage.scheme(path).isEmpty())
                    .map(Names::percentDecoded)
                    .forEach(extra::add);
        }
        Path archive = jar.classArchive(java, extra);
        // The first run records the classes that it loads, which spares later ones a third of their start.
        Path draft = Files.exists(archive) ? null : archive.resolveSibling(UUID.randomUUID() + ".draft");
        ProcessBuilder builder = child(
                java,
                jar,
                extra,
                draft == null ? "-XX:SharedArchiveFile=" + archive : "-XX:ArchiveClassesAtExit=" + draft);
        hiveHome.ifPresent(home -> builder.environment().put("HIVE_HOME", home));
        Process child = builder.start();
        CompletableFuture<List<String>> errors = Threads.start("xfer-child-errors", () -> lastLines(child));
        PrintStream requests = new PrintStream(child.getOutputStream(), true, UTF_8);
        requests.println(Json.line(request));
        request.pipe()
                .filter(pipe -> pipe.direction() == Pipe.Direction.IN)
                .ifPresent(pipe -> Threads.detach("xfer-feed", () -> {
                    try {
                        Frames.send(pipeIn, requests);
                    } catch (IOException e) {
                        run.fail(Failures.unreadable(pipe.name(), e));
                    }
                }));
        // The child stops when its input ends, which also happens if this process is killed.
        try (requests;
                Run.Registration stop = run.onStop(requests::close);
                InputStream events = child.getInputStream()) {
            for (String line = Frames.line(events); line != null; line = Frames.line(events)) {
                Event event = line.startsWith("{") ? Json.read(Event.class, line) : new Event.Announcement(line);
                if (event instanceof Event.Moved moved) {
                    run.progress().set(moved.rows(), moved.expected());
                    run.progress().set(moved.tables());
                } else if (event instanceof Event.Output output) {
                    out.print(output.text());
                } else if (event instanceof Event.Data data) {
                    forward(events.readNBytes(data.length()), request.pipe().orElseThrow(), pipeOut);
                } else if (event instanceof Event.Announcement announcement) {
                    run.notes().announce(announcement.line());
                } else {
                    if (draft != null) {
                        keep(draft, archive, child.onExit().join().exitValue() == 0 && event instanceof Event.Done);
                    }
                    return end(event, run);
                }
            }
        }
        List<String> said = errors.join();
        throw XferException.failed(
                "The Java process that talks to Hadoop ended with status "
                        + child.onExit().join().exitValue() + (said.isEmpty() ? "." : ": " + said.get(0))
                        + (!(request.operation() instanceof Export
                                        || request.operation() instanceof ExportAll
                                        || request.operation() instanceof Copy)
                                ? ""
                                : " If it was committing, the table has all the rows or none: check before you run the command again."),
                new IOException(String.join("\n", said)));
    }

    private static void forward(byte[] bytes, Pipe pipe, OutputStream out) {
        try {
            out.write(bytes);
        } catch (IOException e) {
            throw XferException.failed("Cannot write to " + pipe.name() + ": " + Failures.reason(e), e);
        }
    }

    private static void keep(Path draft, Path archive, boolean complete) {
        if (!complete || !draft.toFile().renameTo(archive.toFile())) {
            draft.toFile().delete(); // only speed depends on it, so a failure is no error
        }
    }

    private static ProcessBuilder child(Path java, JobJar jar, List<String> extra, String archiveOption) {
        List<String> command = new ArrayList<>(List.of(
                java.toString(),
                "-XX:+UseSerialGC",
                "-Xmn32m",
                "-XX:MinHeapFreeRatio=20",
                "-XX:-UsePerfData",
                "-Xshare:auto",
                "-Xlog:disable",
                archiveOption,
                "-Dfile.encoding=UTF-8",
                "--enable-native-access=ALL-UNNAMED"));
        List<String> usersOptions = HadoopSetup.javaOptions();
        // A heap that starts small grows only with what is live. By default it would first fill a sixty-fourth of the
        // machine with garbage.
        if (usersOptions.stream().noneMatch(option -> option.startsWith("-Xmx"))) {
            command.add("-Xms80m");
        }
        command.addAll(usersOptions);
        command.addAll(List.of(
                "-cp",
                Stream.of(
                                jar.classPath(),
                                extra,
                                HadoopSetup.configuration().map(Path::toString).stream()
                                        .toList())
                        .flatMap(List::stream)
                        .collect(joining(File.pathSeparator)),
                "xfer.job.JobMain",
                jar.jar().toString(),
                jar.hash()));
        ProcessBuilder builder = HadoopSetup.child(command);
        builder.environment()
                .putIfAbsent("MALLOC_ARENA_MAX", "2"); // or each thread keeps the native memory that it has freed
        return builder;
    }

    private static List<String> lastLines(Process child) {
        Deque<String> last = new ArrayDeque<>();
        child.errorReader(UTF_8)
                .lines()
                .filter(line -> !line.matches("(SLF4J|WARNING).*"))
                .forEach(line -> {
                    last.add(line);
                    if (last.size() > SHOWN_ERROR_LINES) {
                        last.remove();
                    }
                });
        return List.copyOf(last);
    }

    private static Report end(Event ending, Run run) {
        if (ending instanceof Event.Done done) {
            done.notes().forEach(run.notes()::add);
            return done.report();
        }
        Event.Failed failed = (Event.Failed) ending;
        failed.notes().forEach(run.notes()::add);
        Optional.ofNullable(failed.aftermath()).ifPresent(run.notes()::leaves);
        throw failed.failure().exception();
    }
}
