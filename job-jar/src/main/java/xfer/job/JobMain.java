package xfer.job;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.BufferedWriter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import xfer.api.Run;
import xfer.api.database.Endpoint;
import xfer.api.file.Pipe;
import xfer.api.file.Storage;
import xfer.api.pipeline.Plugins;
import xfer.backend.local.LocalBackend;
import xfer.backend.mapreduce.Hadoop;
import xfer.backend.mapreduce.MapTask;
import xfer.databases.Databases;
import xfer.databases.jdbc.AgroalPool;
import xfer.engine.operations.Event;
import xfer.engine.operations.Report;
import xfer.engine.operations.Request;
import xfer.engine.pipeline.Backend;
import xfer.engine.pipeline.Backends;
import xfer.engine.pipeline.Endpoints;
import xfer.engine.pipeline.Engine;
import xfer.engine.pipeline.Failure;
import xfer.files.FileSystemFolders;
import xfer.files.pipe.PipedStorage;
import xfer.formats.Formats;
import xfer.values.process.BufferOutput;
import xfer.values.process.Frames;
import xfer.values.process.Threads;
import xfer.values.text.Failures;
import xfer.values.text.JdbcUrls;
import xfer.values.text.Json;
import xfer.warehouses.iceberg.Iceberg;
import xfer.warehouses.iceberg.read.IcebergFormat;

/**
 * The job jar's entry point. It reads one request from standard input, runs it with Hadoop at hand, and writes events to standard output. The bytes of a pipe follow the request, or go among the events. The end of its input means that its parent is gone or was interrupted, and stops the run.
 */
public final class JobMain {
    private static final long PROGRESS_MILLIS = 250;
    private static final Plugins PLUGINS = new Plugins(
                    Databases.all(), AgroalPool::new, Formats.bundled(), new FileSystemFolders(), List.of())
            .with(List.of(new IcebergFormat()), List.of(new Iceberg()));

    private final PrintStream events = new PrintStream(new FileOutputStream(FileDescriptor.out), true, UTF_8);
    private final Run run = new Run(line -> send(new Event.Announcement(line)));
    private final CompletableFuture<Boolean> ended = new CompletableFuture<>();

    private JobMain() {}

    /** The map task, with this jar's databases and formats. */
    public static final class Mapper extends MapTask {
        @Override
        protected Plugins plugins() {
            return PLUGINS;
        }

        @Override
        protected Backend threads(long attempt) {
            return new LocalBackend(attempt);
        }
    }

    /** The arguments are this jar's path and its hash. */
    public static void main(String[] args) {
        System.setOut(System.err);
        java.util.logging.LogManager.getLogManager().reset(); // drivers' logs may quote URLs
        new JobMain().serve(new MapTask.Entry(Mapper.class, args[0], args[1]));
        Runtime.getRuntime().halt(0); // all is closed, and Hadoop's shutdown hooks only cost time
    }

    private void serve(MapTask.Entry entry) {

        Runtime.getRuntime().addShutdownHook(new Thread(this::stop));
        Event ending;
        try (PrintWriter out = new PrintWriter(new BufferedWriter(new Forwarder()))) {
            Request request = Json.read(Request.class, requireNonNull(Frames.line(System.in)));
            Frames piped = new Frames(System.in);
            Threads.detach("xfer-parent", () -> {
                if (request.pipe()
                        .filter(pipe -> pipe.direction() == Pipe.Direction.IN)
                        .isPresent()) {
                    piped.awaitEnd();
                }
                stopAtEndOf(System.in);
            });
            Threads.detach("xfer-progress", () -> {
                for (; !ended.isDone(); Threads.sleep(PROGRESS_MILLIS)) {
                    send(new Event.Moved(
                            run.progress().rows(),
                            run.progress().expected(),
                            run.progress().tables()));
                }
            });
            ending = new Event.Done(
                    execute(request, entry, piped, out), run.notes().all());
        } catch (Throwable e) {
            ending = new Event.Failed(
                    Failure.of(run.fail(Failures.of(e))),
                    run.notes().all(),
                    run.notes().aftermath().orElse(null));
        }
        send(ending);
        ended.complete(true);
    }

    private Report execute(Request request, MapTask.Entry entry, InputStream piped, PrintWriter out)
            throws SQLException, IOException {
        Hadoop hadoop = new Hadoop(request.cluster());
        // The spool of a pipe ends with this process.
        Storage storage = request.pipe()
                .<Storage>map(pipe -> new PipedStorage(hadoop.storage(), pipe, piped, new PipeForwarder(), run))
                .orElseGet(hadoop::storage);
        Endpoint first = request.endpoints().source();
        if (request.password() instanceof Request.PasswordAlias stored) {
            first = first.withPassword(hadoop.password(stored.alias()));
        } else if (request.password() instanceof Request.PasswordFile file) {
            first = first.withPassword(JdbcUrls.passwordIn(storage.readText(storage.resolve(file.path()))));
        }
        Endpoints endpoints = request.endpoints().with(first);
        Backends backends = new Backends(
                new LocalBackend(),
                request.pipe().isPresent() ? null : hadoop.cluster(endpoints, entry),
                request.cluster().choice());
        return request.operation()
                .run(
                        Engine.of(hadoop.plugins(PLUGINS, first), storage, backends, endpoints, request.limits(), run),
                        out);
    }

    private void stopAtEndOf(InputStream in) {
        try {
            in.read();
        } catch (IOException brokenPipe) {
            // a failure to read means that the parent is gone too
        }
        if (!ended.isDone()) {
            stop();
            Runtime.getRuntime().halt(1);
        }
    }

    private void stop() {
        if (run.interrupt()) {
            ended.completeOnTimeout(false, Run.CLEAN_UP_SECONDS, TimeUnit.SECONDS)
                    .join();
        }
    }

    private synchronized void send(Event event) {
        events.println(Json.line(event));
    }

    private synchronized void send(byte[] bytes, int offset, int length) {
        send(new Event.Data(length));
        events.write(bytes, offset, length);
    }

    /** Sends what an operation writes to its pipe to the parent. */
    private final class PipeForwarder extends BufferOutput {

        @Override
        public void write(byte[] bytes, int offset, int length) {
            send(bytes, offset, length);
        }
    }

    /** Sends what an operation prints to the parent, as events. */
    private final class Forwarder extends java.io.Writer {
        private final StringBuilder pending = new StringBuilder();

        @Override
        public void write(char[] text, int offset, int length) {
            int whole = pending.append(text, offset, length).lastIndexOf("\n")
                    + 1; // never between the halves of a character
            send(new Event.Output(pending.substring(0, whole)));
            pending.delete(0, whole);
        }

        @Override
        public void flush() {}

        @Override
        public void close() {}
    }
}
