package xfer.suites.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import xfer.suites.support.CommandTest;
import xfer.testkit.Dbms;
import xfer.testkit.Proxy;
import xfer.testkit.S3;
import xfer.testkit.Server;
import xfer.testkit.TestDatabase;
import xfer.testkit.Xfer;

/**
 * Seeded trials in which something breaks during a run. Afterwards the target is wholly old or wholly new, and the same command gives
 * the right result and leaves nothing behind. xfer runs as an unprivileged user, with only SELECT or only INSERT where that is enough. The properties xfer.workloads,
 * xfer.trials and xfer.seed make a longer or another series.
 *
 * <p>A fault at a random moment can miss its run. So a kind that has not hit by the end of the series is tried again, and the test
 * fails if it never does.
 */
@Tag("native")
@Tag("server")
class FaultTest {
    private static final int ROWS = 40_000;
    private static final int CHANGED = 10_000;
    private static final String COLUMNS = "v int, note varchar(40), at timestamp(6) NULL, bucket int";
    private static final int MAX_EXTRA_TRIALS = 20;

    /** The exit status after SIGKILL. */
    private static final int KILLED = 137;

    /** More than the logins and catalog queries of a run take, so that further bytes are rows. */
    private static final int LOGIN_BYTES = 30_000;

    private enum Fault {
        KILL("failed, old"),
        CUT("succeeded"),
        STALL("succeeded"),
        RESTART("succeeded"),
        FULL_DISK("failed, old"),
        WRITES("succeeded");

        private final String usualOutcome;

        Fault(String usualOutcome) {
            this.usualOutcome = usualOutcome;
        }

        /** The count that shows that this fault hit a run, and that the run dealt with it. */
        String proof() {
            return this + " hit, " + usualOutcome;
        }
    }

    /** How a run ended, and whether its fault fell while it was at work. */
    private record Ending(Xfer.Result result, boolean hit) {}

    @TempDir
    Path dir;

    private final Map<String, Integer> counts = new TreeMap<>();
    private long nextSeed = Long.getLong("xfer.seed", 0);
    private Random random;
    private TestDatabase db;
    private Targets targets;
    private Proxy proxy;
    private Xfer xfer;
    private String reader;
    private String writer;
    private String owner;

    /** The two servers share the trials. By default each workload meets each fault once, since their numbers have no common factor. */
    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MYSQL"})
    void theTargetIsOldOrNewAndARepeatMendsIt(Dbms dbms, @TempDir Path scratch) throws Exception {
        Files.setPosixFilePermissions(dir, PosixFilePermissions.fromString("rwxrwxrwx"));
        xfer = Xfer.in(dir).with(S3.environment(S3.shared().port())).unprivileged();
        try (TestDatabase database = new TestDatabase(dbms, Server.Setup.FRAGILE);
                Proxy between = new Proxy(database.server().port())) {
            db = database;
            proxy = between;
            targets = new Targets(dir, scratch, db, S3.shared().bucket());
            db.execute("CREATE TABLE t (id int PRIMARY KEY, " + COLUMNS + "); CREATE TABLE copy (id int)");
            reader = db.user("SELECT ON t");
            writer = db.user("INSERT ON copy");
            owner = db.user(dbms == Dbms.POSTGRESQL ? Server.USER : "ALL ON *.*");
            if (dbms == Dbms.POSTGRESQL) {
                db.execute("ALTER ROLE " + owner + " REPLICATION");
            }
            List<Workload> workloads = Stream.of(Workload.values())
                    .filter(work -> work.name().matches(System.getProperty("xfer.workloads", ".*")))
                    .toList();
            int trials = Integer.getInteger("xfer.trials", workloads.size() * Fault.values().length) / 2;
            int first = dbms == Dbms.POSTGRESQL ? 0 : trials;
            for (int trial = first; trial < first + trials; trial++) {
                count(workloads.get(trial % workloads.size()), Fault.values()[trial % Fault.values().length]);
            }
            for (Fault fault : Fault.values()) {
                for (int extra = 0; extra < MAX_EXTRA_TRIALS && !counts.containsKey(fault.proof()); extra++) {
                    count(Workload.IMPORT, fault);
                }
            }
            targets.clear();
        }
        System.out.println("Fault trials on " + dbms + ": " + counts);
        assertThat(counts)
                .containsKeys(Stream.of(Fault.values()).map(Fault::proof).toArray(String[]::new));
    }

    /** Runs a trial with the next seed, and counts its outcome. */
    private void count(Workload work, Fault fault) throws Exception {
        long seed = nextSeed++;
        random = new Random(new Random(seed).nextLong() + db.dbms().ordinal());
        try {
            counts.merge(fault + " " + trial(work, fault), 1, Integer::sum);
        } catch (AssertionError e) {
            throw new AssertionError(work + " with " + fault + ", seed " + seed + ": " + e.getMessage(), e);
        }
    }

    private List<Object> command(Workload work) {
        List<String> login = proxy.login(db, work.needsOwner() ? owner : work == Workload.EXPORT ? writer : reader);
        return List.of(
                work.words,
                login,
                work == Workload.EXPORT ? List.of() : List.of("--table", "t"),
                work.words.get(0).equals("copy")
                        ? List.of(
                                "--to",
                                login.get(1).replace("//", "//" + owner + ":" + Server.PASSWORD + "@"),
                                "--to-table",
                                "copy")
                        : targets.flags(work.place, "--target-dir"),
                "--stall-timeout",
                "1");
    }

    private void fill(int from, int to) throws SQLException {
        db.execute("INSERT INTO t SELECT n, 100, md5(concat(n, '')), '2024-05-01', n % 5 FROM " + db.series(to)
                + " WHERE n >= " + from);
    }

    /** Gives the target its old rows and the source its new ones, and returns about how long a run takes. */
    private long prepare(Workload work) throws Exception {
        targets.clear();
        db.execute("TRUNCATE TABLE t");
        fill(1, ROWS);
        long started = System.nanoTime();
        xfer.run(command(work == Workload.EXPORT ? Workload.IMPORT : work)).succeeded();
        long nanos = System.nanoTime() - started;
        if (work == Workload.EXPORT) {
            db.execute("CREATE TABLE copy (id int, " + COLUMNS + "); GRANT INSERT ON copy TO " + writer);
            return 2 * nanos;
        }
        if (work == Workload.NEW_COPY) {
            db.execute("DROP TABLE copy");
        }
        fill(ROWS + 1, ROWS + CHANGED);
        db.execute("UPDATE t SET v = v + " + (work == Workload.INCREMENT ? 0 : 1)
                + ", at = CURRENT_TIMESTAMP(6) WHERE id > " + (ROWS - CHANGED));
        return nanos;
    }

    private String trial(Workload work, Fault fault) throws Exception {
        long nanos = prepare(work);
        Targets.State old = targets.state(work.place);
        Targets.State source = Targets.State.of(db.rows("SELECT concat(id, ',', v) FROM t"));
        Targets.State wanted = work == Workload.APPEND ? old.plus(source) : source;

        Ending ending = broken(work, fault, (long) (random.nextDouble() * nanos));
        Xfer.Result result = ending.result();
        proxy.disarm();
        awaitQuiet();

        Targets.State after = targets.state(work.place);
        // A kill between the renames of a commit is the one moment at which another program could see less or more.
        boolean torn = fault == Fault.KILL && work.place == Workload.Place.FOLDER && targets.betweenRenames();
        if (torn) {
            xfer.run("inspect", "out").failed(1);
        } else {
            assertThat(after).as(result.err()).isIn(result.exit() == 0 ? List.of(wanted) : List.of(old, wanted));
        }
        if (result.exit() != 0 && fault != Fault.KILL) {
            result.failed(1);
        }
        if (!after.equals(wanted) || torn || !work.once()) {
            xfer.run(command(work)).succeeded();
            assertThat(targets.state(work.place)).isEqualTo(wanted);
            awaitQuiet();
            targets.assertNothingLeftBehind();
        }
        String left = torn ? "between renames" : after.equals(old) ? "old" : "new";
        return (ending.hit() ? "hit, " : "missed, ") + (result.exit() == 0 ? "succeeded" : "failed, " + left);
    }

    private Ending broken(Workload work, Fault fault, long delayNanos) throws Exception {
        long start = proxy.carried();
        return switch (fault) {
            case KILL -> {
                Xfer.Running running = xfer.start(command(work));
                LockSupport.parkNanos(delayNanos);
                running.process().destroyForcibly();
                Xfer.Result result = running.finish();
                yield new Ending(result, result.exit() == KILLED && proxy.carried() > start);
            }
            case CUT, STALL -> {
                // Past the login, which has a longer time limit of its own.
                proxy.arm(
                        Proxy.Fault.valueOf(fault.name()),
                        LOGIN_BYTES + random.nextInt(work.whole() ? 2_500_000 : 500_000));
                Xfer.Result result = xfer.run(command(work));
                yield new Ending(result, proxy.disarm() && noticed(result));
            }
            case RESTART -> {
                Xfer.Running running = xfer.start(command(work));
                LockSupport.parkNanos(delayNanos);
                boolean connected = proxy.carried() > start;
                db.restartServer();
                Xfer.Result result = running.finish();
                yield new Ending(result, connected && noticed(result));
            }
            case FULL_DISK -> {
                Xfer.Result result = xfer.under("prlimit", "--fsize=" + (1000 + random.nextInt(600_000)))
                        .run(command(work));
                yield new Ending(result, result.exit() != 0);
            }
            case WRITES -> {
                Xfer.Running running = xfer.start(command(work));
                boolean amidRows = writeDuring(running, start);
                yield new Ending(running.finish(), amidRows && work != Workload.EXPORT);
            }
        };
    }

    private static boolean noticed(Xfer.Result result) {
        return result.exit() != 0 || result.err().contains("Starting again");
    }

    /** Updates the source until the run ends. Returns whether rows flowed both before and after one of the updates. */
    private boolean writeDuring(Xfer.Running running, long start) throws SQLException {
        OptionalLong atFirstCommit = OptionalLong.empty();
        while (running.process().isAlive()) {
            boolean flowing = proxy.carried() > start + LOGIN_BYTES;
            // Both rows are new to every kind of run. Their times stay, as an increment may be a run behind a later
            // one.
            int step = 1 + random.nextInt(CHANGED / 2 - 1);
            db.execute("UPDATE t SET v = v + CASE WHEN id < " + (ROWS + CHANGED / 2)
                    + " THEN 1 ELSE -1 END WHERE id IN (" + (ROWS + step) + ", " + (ROWS + CHANGED - step) + ")");
            if (flowing && atFirstCommit.isEmpty()) {
                atFirstCommit = OptionalLong.of(proxy.carried());
            }
        }
        return atFirstCommit.isPresent() && proxy.carried() > atFirstCommit.getAsLong() + LOGIN_BYTES;
    }

    /** A killed client's last statement, even its commit, may still be running. */
    private void awaitQuiet() {
        CommandTest.await(() -> db.number(
                        db.dbms() == Dbms.POSTGRESQL
                                ? "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND application_name LIKE 'xfer%'"
                                : "SELECT count(*) FROM information_schema.processlist WHERE db = DATABASE() AND command <> 'Binlog Dump' AND user <> '"
                                        + Server.USER + "'")
                == 0);
    }
}
