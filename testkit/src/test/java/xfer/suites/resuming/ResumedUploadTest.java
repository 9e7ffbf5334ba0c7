package xfer.suites.resuming;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import xfer.suites.support.OnS3Test;
import xfer.testkit.HttpProxy;

/** Uploads that wait in a store for a later run. */
class ResumedUploadTest extends OnS3Test {
    @ParameterizedTest
    @ValueSource(strings = {"--resume", "--resume --append"})
    void aTableThatWasPublishedBeforeTheRunFailedIsPassedOver(String flags) throws Exception {
        numbers(10);
        db.execute("CREATE TABLE u AS SELECT * FROM t");
        List<Object> line = List.of(
                "import-all-tables",
                db.login(),
                "--warehouse-dir",
                bucket.path("lake"),
                List.of(flags.split(" ")),
                ONE_TRY);
        proxy.follow(call -> {
            if (!call.is("PUT .*/u/.xfer/journal-.*")) {
                return HttpProxy.Fate.PASS;
            }
            await(() -> !visible().isEmpty());
            return HttpProxy.Fate.SLOW_DOWN;
        });
        xfer.run(line).failed(1, "Table u");
        proxy.follow(call -> HttpProxy.Fate.PASS);
        assertThat(Interruptions.keptRows(xfer.run(line).succeeded())).isEqualTo(20);
        run("verify", "--warehouse-dir", bucket.path("lake")).succeeded();
        assertNothingLeftBehind();
    }

    @Test
    void theyAreCompletedByThatRunUnlessTheStoreHasAbortedThem() throws Exception {
        megabytes(18);
        proxy.follow(call -> call.is("PUT .*/journal-.*") ? HttpProxy.Fate.SLOW_DOWN : HttpProxy.Fate.PASS);
        assertThat(load("--resume", "-m", 3, ONE_TRY).failed(1, "SlowDown").err())
                .contains("finished splits are kept");
        assertThat(visible()).isEmpty();
        assertThat(bucket.uploads()).hasSize(3);
        bucket.abort(bucket.uploads().get(0));
        proxy.follow(call -> HttpProxy.Fate.PASS);
        assertThat(load("--resume", "-m", 3).succeeded().err()).contains("2 of 3 splits are kept", "read again");
        verify().succeeded();
        assertNothingLeftBehind();
    }
}
