package xfer.cli.command;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;
import xfer.api.Progress;
import xfer.api.Run;
import xfer.values.process.Threads;

/** Shows progress on standard error: a bar on a terminal, a line now and then elsewhere. A short run shows nothing. */
public final class ProgressBar implements AutoCloseable {
    private static final long BAR_MILLIS = 250;
    private static final long LINE_MILLIS = 10_000;
    private static final int BAR_WIDTH = 24;

    /** A line that wrapped could not be drawn over. */
    private static final int LINE_WIDTH = 79;

    private static final String ERASE_BELOW = "\r\033[J";
    private static final String LINE_UP = "\033[A";

    private final Run run;
    private final PrintWriter err;
    private final long started = System.nanoTime();
    private boolean closed;
    private boolean drawn;

    ProgressBar(Run run, PrintWriter err, boolean shown) {
        this.closed = !shown;
        this.run = run;
        this.err = err;
        Threads.detach("xfer-progress", () -> {
            Threads.sleep(BAR_MILLIS);
            boolean terminal = isTerminal(2);
            do {
                Threads.sleep(terminal ? BAR_MILLIS : LINE_MILLIS);
            } while (show(terminal));
        });
    }

    static boolean isTerminal(int descriptor) {
        try {
            return Files.readSymbolicLink(Path.of("/proc/self/fd/" + descriptor))
                    .toString()
                    .matches("/dev/(pts/|tty).*");
        } catch (IOException noProcFileSystem) {
            return System.console() != null;
        }
    }

    public double seconds() {
        return (System.nanoTime() - started) / 1e9;
    }

    private synchronized boolean show(boolean terminal) {
        if (closed || run.progress().expected() < 0) {
            return false;
        }
        long rows = run.progress().rows();
        long expected = run.progress().expected();
        String text = String.format(Locale.ROOT, "%,d rows, %,.0f rows/s", rows, rows / seconds());
        if (rows > 0 && expected > rows) {
            text += String.format(Locale.ROOT, ", about %.0f s left", Math.ceil(seconds() * (expected - rows) / rows));
        }
        Optional<String> tables = tables(run.progress().tables());
        if (terminal) {
            int done = expected == 0 ? 0 : (int) Math.min(BAR_WIDTH, BAR_WIDTH * rows / expected);
            err.print(ERASE_BELOW
                    + fitted("[" + "#".repeat(done) + " ".repeat(BAR_WIDTH - done) + "] " + text)
                    + tables.map(line -> "\n" + fitted(line) + LINE_UP).orElse(""));
            drawn = true;
        } else {
            err.println(text + tables.map(line -> "; " + fitted(line)).orElse(""));
        }
        err.flush();
        return true;
    }

    /** Empty for a single table, and while tasks on a cluster do the work, since they do not report by table. */
    private static Optional<String> tables(Progress.Tables tables) {
        return tables.all() < 2 || tables.done() + tables.inFlight().size() == 0
                ? Optional.empty()
                : Optional.of(tables.done() + " of " + tables.all() + " tables done"
                        + (tables.inFlight().isEmpty() ? "" : ", now " + String.join(", ", tables.inFlight())));
    }

    private static String fitted(String line) {
        String plain = ResultTable.printable(line);
        return plain.length() <= LINE_WIDTH ? plain : plain.substring(0, LINE_WIDTH - 3) + "...";
    }

    /** Makes room for a line of text. The bar comes back below it. */
    synchronized void erase() {
        if (drawn) {
            err.print(ERASE_BELOW);
            drawn = false;
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        erase();
    }
}
