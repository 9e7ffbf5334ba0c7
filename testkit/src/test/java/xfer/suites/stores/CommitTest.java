package xfer.suites.stores;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import xfer.suites.support.OnS3Test;
import xfer.testkit.HttpProxy;
import xfer.testkit.Output;
import xfer.testkit.Xfer;

/** Commits to a store that are cut short, and runs that get in each other's way. */
@Tag("native")
class CommitTest extends OnS3Test {
    private static final String COMMIT = "PUT .*/manifest-\\d+.json";

    private String rows() throws IOException {
        return xfer.run("inspect", folder)
                .succeeded()
                .out()
                .lines()
                .filter(line -> line.startsWith("Rows:"))
                .findFirst()
                .orElseThrow()
                .replaceAll("\\D", "");
    }

    /** A store that has stopped answering for good leaves a run no more chance to clean up than kill -9 does. */
    @ParameterizedTest
    @CsvSource({
        "--delete-target-dir, 6000",
        "--append, 6010",
        "--incremental lastmodified --check-column at --merge-key id --last-value 2000-01-01, 6000"
    })
    void afterAnyCallReadersFindOldOrNewAndTheNextRunClearsUp(String mode, String whole) throws Exception {
        db.execute("CREATE TABLE t (id integer PRIMARY KEY, v text, at timestamp); INSERT INTO t SELECT n, '"
                + "x".repeat(1000) + "', '2024-05-01 00:00:00' FROM " + db.series(6000));
        Set<String> seen = new HashSet<>();
        boolean cut = true;
        for (int changes = 0; cut; changes++) {
            load("--delete-target-dir", "--where", "id <= 10", "-m", 2).succeeded();
            assertNothingLeftBehind();
            assertThat(Output.lines(fetched())).hasSize(10);
            AtomicInteger left = new AtomicInteger(changes);
            proxy.follow(call -> (call.is("(GET|HEAD) .*") ? left.get() : left.decrementAndGet()) < 0
                    ? HttpProxy.Fate.CUT
                    : HttpProxy.Fate.PASS);
            Xfer.Result result = load(List.of(mode.split(" ")), "-m", 1, ONE_TRY);
            cut = left.get() < 0;
            proxy.follow(call -> HttpProxy.Fate.PASS);
            String found = rows();
            seen.add(found);
            assertThat(found).as(result.err()).isEqualTo(result.exit() == 0 ? whole : "10");
            load("--append", "--where", "id < 0").succeeded();
            assertNothingLeftBehind();
            assertThat(Output.lines(fetched())).hasSize(Integer.parseInt(found));
            assertThat(out.resolve("_SUCCESS")).exists();
        }
        assertThat(seen).containsExactlyInAnyOrder("10", whole);
        assertThat(bucket.keys("lake/t/.xfer/")).hasSize(10);
    }

    @Test
    void nothingShowsWhileRowsStreamAndTheNextRunAbortsAKilledOnesUploads() throws Exception {
        megabytes(30);
        Xfer.Running slow = xfer.start(loading("-m", 1, "--max-rate", 3000));
        await(() -> proxy.calls().stream().anyMatch(call -> call.is("PUT .*partNumber=1.*")));
        assertThat(visible()).isEmpty();
        exporting("t", folder).failed(1, "does not exist");
        load().failed(1, "is being written by process " + slow.process().pid());
        slow.signal("KILL");
        slow.finish();
        assertThat(bucket.uploads()).isNotEmpty();
        load("--where", "id = 1", "-m", 1).succeeded();
        assertThat(visible()).containsExactly("part-m-00000");
        assertNothingLeftBehind();
    }

    @Test
    void aFailureOrASignalAbortsItsUploads() throws Exception {
        megabytes(12);
        proxy.follow(call -> call.is("PUT .*partNumber=2.*") ? HttpProxy.Fate.SLOW_DOWN : HttpProxy.Fate.PASS);
        load("-m", 1, "-Dfs.s3a.attempts.maximum=3").failed(1, "kept answering SlowDown");
        assertThat(bucket.keys("")).isEmpty();
        assertThat(bucket.uploads()).isEmpty();
        Xfer.Running slow = xfer.start(loading("-m", 1, "--max-rate", 3000));
        await(() -> !bucket.uploads().isEmpty());
        slow.signal("TERM");
        assertThat(slow.finish().exit()).isNotZero();
        assertThat(bucket.keys("")).isEmpty();
        assertThat(bucket.uploads()).isEmpty();
    }

    /** The first run stands still just before its commit, and its lock is lost. */
    @ParameterizedTest
    @ValueSource(strings = {"--append", "--delete-target-dir"})
    void ofTwoRunsThatRaceOneWinsAndTheOtherSaysSo(String mode) throws Exception {
        numbers(100);
        load("--where", "id <= 10").succeeded();
        CountDownLatch arrived = new CountDownLatch(1);
        CountDownLatch overtaken = new CountDownLatch(1);
        proxy.follow(call -> {
            if (call.is(COMMIT) && arrived.getCount() > 0) {
                arrived.countDown();
                overtaken.await();
            }
            return HttpProxy.Fate.PASS;
        });
        Xfer.Running loser = xfer.start(loading(mode, "--where", "id > 50"));
        await(() -> arrived.getCount() == 0);
        assertThat(rows()).isEqualTo("10");
        bucket.delete("lake/t/.xfer/work/lock");
        load("--append", "--where", "id BETWEEN 11 AND 20").succeeded();
        overtaken.countDown();
        loser.finish().failed(1, "Another run took over", "Nothing was committed");
        assertSameLines(
                Output.lines(fetched()).stream().map(line -> line.split(",")[0]).toList(), range(1, 20));
        assertThat(rows()).isEqualTo("20");
        assertNothingLeftBehind();
    }

    @Test
    void aCommitWhoseEveryReplyIsLostIsLookedUpOrSaidToBeUnknown() throws Exception {
        numbers(10);
        proxy.follow(call -> call.is(COMMIT) ? HttpProxy.Fate.LOSE_REPLY : HttpProxy.Fate.PASS);
        load(ONE_TRY).succeeded();
        AtomicBoolean gone = new AtomicBoolean();
        proxy.follow(call -> gone.get()
                ? HttpProxy.Fate.CUT
                : gone.compareAndSet(false, call.is(COMMIT)) && gone.get()
                        ? HttpProxy.Fate.LOSE_REPLY
                        : HttpProxy.Fate.PASS);
        load("--append", ONE_TRY).failed(1, "either all of the rows or none", "xfer inspect");
        proxy.follow(call -> HttpProxy.Fate.PASS);
        assertThat(rows()).isEqualTo("20");
    }

    @Test
    void aStoreThatIgnoresConditionsIsRefused() throws Exception {
        numbers(10);
        proxy.follow(
                call -> call.header("If-None-Match").isPresent() ? new HttpProxy.Reply(200, "") : HttpProxy.Fate.PASS);
        Xfer.Result refused = load().failed(1, "does not honour If-None-Match");
        assertThat(bucket.keys("")).isEmpty();
        load(advice(refused, "-D ")).succeeded();
        verify().succeeded();
    }
}
