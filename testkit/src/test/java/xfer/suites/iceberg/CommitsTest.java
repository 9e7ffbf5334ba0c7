package xfer.suites.iceberg;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import xfer.testkit.HttpProxy;
import xfer.testkit.Lake;
import xfer.testkit.Output;
import xfer.testkit.Xfer;

/** Commits whose replies are lost, that meet other writers, and whose runs are killed. The catalog is behind a proxy. */
class CommitsTest extends OnLakeTest {
    private static final String MERGE = "--incremental lastmodified --check-column at --merge-key id";
    private static final String COMMIT = "POST .*/tables/\\w+";

    private HttpProxy proxy;

    @BeforeEach
    void interpose() throws Exception {
        proxy = new HttpProxy(lake.port());
        catalog = Lake.url(proxy.port());
        db.execute(
                "CREATE TABLE t (id int PRIMARY KEY, v int, at timestamp); INSERT INTO t SELECT n, n, '2020-01-01' FROM "
                        + db.series(50));
    }

    @AfterEach
    void closeProxy() throws IOException {
        proxy.close();
    }

    /** The rule judges the next commit. All other calls pass. */
    private void atCommit(HttpProxy.Rule rule) {
        AtomicBoolean first = new AtomicBoolean(true);
        proxy.follow(call -> call.is(COMMIT) && first.getAndSet(false) ? rule.judge(call) : HttpProxy.Fate.PASS);
    }

    private void sparkAtCommit(String statement) {
        atCommit(call -> {
            spark(statement);
            return HttpProxy.Fate.PASS;
        });
    }

    private void change(int month) throws SQLException {
        db.execute("UPDATE t SET v = v + 1, at = '2020-0%d-01' WHERE id %% 10 = %1$d".formatted(month));
    }

    private static List<HttpProxy.Fate> mishaps() {
        return List.of(HttpProxy.Fate.LOSE_REPLY, HttpProxy.Fate.CUT, new HttpProxy.Reply(504, ""));
    }

    @ParameterizedTest
    @MethodSource("mishaps")
    void aCommitOfUnknownOutcomeLandsOnce(HttpProxy.Fate fate) throws Exception {
        atCommit(call -> fate);
        load(MERGE).succeeded();
        change(2);
        atCommit(call -> fate);
        load(MERGE).succeeded();
        assertLevel("id, v");
        assertThat(spark("SELECT count(*) FROM @.snapshots")).containsExactly("2");
        assertNoStrayFiles();
    }

    @Test
    void filesAreKeptIfTheOutcomeCannotBeLearnt() throws Exception {
        load(MERGE).succeeded();
        change(2);
        AtomicBoolean down = new AtomicBoolean();
        proxy.follow(call -> down.get()
                ? HttpProxy.Fate.CUT
                : call.is(COMMIT) && !down.getAndSet(true) ? HttpProxy.Fate.LOSE_REPLY : HttpProxy.Fate.PASS);
        load(MERGE + " --iceberg-property rest.client.max-retries=1").failed(1, "not known whether", "files were kept");
        assertLevel("id, v");
        proxy.follow(call -> HttpProxy.Fate.PASS);
        assertThat(load(MERGE).succeeded().err()).contains("Retrieved 0 records.");
        assertNoStrayFiles();
    }

    @Test
    void aRefusedCommitLeavesNothing() throws Exception {
        atCommit(call -> new HttpProxy.Reply(403, "no"));
        load("").failed(1, "denied");
        assertThat(Output.tree(lake.folder(table))).isEmpty();
    }

    @Test
    void aMergeIsWorkedOutAgainAfterAnothersCommit() throws Exception {
        load(MERGE).succeeded();
        change(2);
        sparkAtCommit("CALL lake.system.rewrite_data_files(table => '@', options => map('rewrite-all', 'true'))");
        load(MERGE).succeeded();
        change(3);
        sparkAtCommit("INSERT INTO @ (id, v) VALUES (3, -1)");
        assertThat(load(MERGE).succeeded().err()).contains("5 rows replaced");
        assertLevel("id, v");
        assertNoStrayFiles();
    }

    @Test
    void whatCannotFollowAnothersCommitFailsClearly() throws Exception {
        load(MERGE).succeeded();
        String first = spark("SELECT snapshot_id FROM @.refs").get(0);
        change(2);
        load(MERGE).succeeded();
        change(3);
        sparkAtCommit("CALL lake.system.rollback_to_snapshot('@', " + first + ")");
        load(MERGE).failed(1, "rolled back");
        sparkAtCommit("INSERT INTO @ (id) VALUES (-1)");
        load("--replace").failed(1, "Another program wrote to");
        sparkAtCommit("INSERT INTO @ (id) VALUES (-2)");
        load("--append --where id=1").succeeded();
        assertThat(spark("SELECT count(*) FROM @")).containsExactly("53");
        assertNoStrayFiles();
    }

    @Test
    void aSecondRunOnABusyTableNamesTheHolder() throws Exception {
        load("").succeeded();
        AtomicReference<Xfer.Result> second = new AtomicReference<>();
        atCommit(call -> {
            second.set(load("--append"));
            return HttpProxy.Fate.PASS;
        });
        load("--replace").succeeded();
        second.get().failed(1, "Another run is loading table " + table);
        verify().succeeded();
    }

    private void killedAtCommit(List<Object> line, HttpProxy.Rule then) throws Exception {
        CompletableFuture<Xfer.Running> running = new CompletableFuture<>();
        atCommit(call -> {
            running.join().process().destroyForcibly().waitFor();
            return then.judge(call);
        });
        running.complete(xfer.start(line));
        assertThat(running.join().finish().exit()).isEqualTo(137);
    }

    /** First a run that makes the table is killed, and then one that merges into it. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theNextRunMendsAKillAtTheCommit(boolean lands) throws Exception {
        for (int month = 1; month <= 2; month++) {
            change(month);
            killedAtCommit(loading(MERGE), call -> lands ? HttpProxy.Fate.PASS : HttpProxy.Fate.CUT);
            if (lands) {
                await(() -> verify().exit() == 0);
            }
            assertThat(load(MERGE).succeeded().err())
                    .contains("Retrieved " + (lands ? 0 : month == 1 ? 50 : 5) + " records.");
        }
        assertLevel("id, v");
        assertNoStrayFiles();
    }

    /** The catalog is slow with the dead run's commit, and takes it only when the next run has read its rows. */
    @Test
    void aDeadRunsCommitThatLandsLateKeepsItsFiles() throws Exception {
        String flags = "--incremental append --check-column id";
        load(flags).succeeded();
        db.execute("INSERT INTO t VALUES (51, 51)");
        CountDownLatch late = new CountDownLatch(1);
        killedAtCommit(loading(flags), call -> {
            late.await();
            return HttpProxy.Fate.PASS;
        });
        atCommit(call -> {
            late.countDown();
            await(() -> spark("SELECT count(*) FROM @.snapshots").equals(List.of("2")));
            return HttpProxy.Fate.PASS;
        });
        load(flags).failed(1, "loaded or rolled back");
        load(flags).succeeded();
        assertLevel("id, v");
        assertNoStrayFiles();
    }

    @Test
    void aResumedRunDoesNotAppendWhatHasLanded() throws Exception {
        load("--where id=0").succeeded();
        killedAtCommit(loading("--append --resume"), call -> HttpProxy.Fate.PASS);
        await(() -> verify().exit() == 0);
        load("--append --resume").succeeded();
        assertLevel("id, v");
        assertNoStrayFiles();
    }

    /** The property xfer.trials raises the number of kills. */
    @Test
    void killsAtRandomMomentsLoseNothing() throws Exception {
        Random random = new Random(17);
        List<String> own = List.of("--table", "t", "--iceberg-table", "a.t", "--warehouse-dir", "lake");
        List<Object> line = List.of(
                "import",
                db.login(),
                own,
                List.of(MERGE.split(" ")),
                "--delete-missing",
                "--partition-by",
                "bucket(3,id)");
        long started = System.nanoTime();
        xfer.run(line).succeeded();
        long millis = (System.nanoTime() - started) / 1_000_000;
        for (int trial = 1; trial <= Integer.getInteger("xfer.trials", 12); trial++) {
            db.execute(
                    "UPDATE t SET v = %d, at = date '2020-01-01' + %1$d WHERE id %% 7 = %d; DELETE FROM t WHERE id = %d; INSERT INTO t VALUES (100 + %1$d, 0, date '2020-01-01' + %1$d)"
                            .formatted(trial, random.nextInt(7), random.nextInt(100 + trial)));
            Xfer.Running doomed = xfer.start(line);
            doomed.process().waitFor(random.nextLong(3 * millis / 2), TimeUnit.MILLISECONDS);
            doomed.process().destroyForcibly();
            doomed.finish();
            xfer.run(line).succeeded();
            xfer.run("verify", db.login(), own).succeeded();
        }
        assertThat(dir.resolve("lake/a/t/.xfer/work"))
                .satisfiesAnyOf(
                        work -> assertThat(work).doesNotExist(),
                        work -> assertThat(work).isEmptyDirectory());
    }

    @Test
    void ofTwoProgramsThatMakeOneTableOneFails() throws Exception {
        sparkAtCommit("CREATE TABLE @ AS SELECT 7 AS id");
        load("").failed(1, "Another program made " + table);
        assertThat(spark("SELECT * FROM @")).containsExactly("7");
        assertNoStrayFiles();
    }
}
