package xfer.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import xfer.testkit.Dbms;
import xfer.testkit.Server;
import xfer.testkit.TestDatabase;
import xfer.testkit.Xfer;

/** Runs --follow from one PostgreSQL server into another at 5,000 changes a second. The lag is the age of the oldest transaction that the target lacks. */
final class FollowCase {
    static final String NAME = "changes under --follow";

    private static final int TRANSACTIONS_IN_A_SECOND = 50;
    private static final long NANOS_APART = TimeUnit.SECONDS.toNanos(1) / TRANSACTIONS_IN_A_SECOND;

    private FollowCase() {}

    /** There are as many changes as rows, so the usual size takes ten minutes. Returns a sentence. */
    static String run(Path work, String xfer, int rows) throws IOException, SQLException {
        ChangeStream stream = ChangeStream.create(Dbms.POSTGRESQL, rows);
        TestDatabase target = new TestDatabase(Dbms.POSTGRESQL, Server.Setup.BENCHMARK);
        Xfer.Running following = Xfer.in(work)
                .as(xfer)
                .start("copy", stream.db().login(), target.asTarget(), "--incremental", "changes", "--follow");
        while (following.process().isAlive()
                && !Files.readString(following.err()).contains("Following the log")) {
            LockSupport.parkNanos(NANOS_APART);
        }
        int transactions = rows / 100;
        long[] committed = new long[transactions];
        long[] lags = new long[transactions];
        List<Long> megabytes = new ArrayList<>();
        long began = System.nanoTime();
        for (int number = 0; number < transactions; number++) {
            LockSupport.parkNanos(began + number * NANOS_APART - System.nanoTime());
            stream.db().execute(stream.transaction(number));
            committed[number] = System.nanoTime();
            int shown = (int) ((target.number("SELECT max(id) FROM orders") - rows) / 40);
            lags[number] = shown > number || shown < 0 ? 0 : System.nanoTime() - committed[shown];
            if ((number + 1) % (transactions / 10) == 0) {
                megabytes.add(resident(following.process()));
            }
        }
        double seconds = (System.nanoTime() - began) / 1e9;
        following.signal("TERM");
        following.finish().succeeded();
        stream.require(target.rows(ChangeStream.DIGEST + "orders"));
        Arrays.sort(lags);
        return String.format(
                Locale.ROOT,
                "%s: %.0f changes a second for %.0f s; lag %.2f s in the median, and %.2f s at most; MB resident after each tenth: %s",
                NAME,
                rows / seconds,
                seconds,
                lags[transactions / 2] / 1e9,
                lags[transactions - 1] / 1e9,
                megabytes);
    }

    private static long resident(Process process) throws IOException {
        return Files.readAllLines(Path.of("/proc/" + process.pid() + "/status")).stream()
                .filter(line -> line.startsWith("VmRSS"))
                .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")) / 1024)
                .sum();
    }
}
