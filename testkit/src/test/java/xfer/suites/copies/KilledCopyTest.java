package xfer.suites.copies;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;
import xfer.testkit.Dbms;
import xfer.testkit.Xfer;

/** A copy that does not end. */
@Tag("process")
@ParameterizedClass
@MethodSource("everyTarget")
class KilledCopyTest extends PairTest {
    @Test
    void nothingAppearsAndTheNextRunClearsWhatWasLeft() throws Exception {
        numbers(60_000);
        db.execute("CREATE TABLE small (id int PRIMARY KEY); INSERT INTO small VALUES (1)");
        Xfer.Running slow = xfer.start("copy", db.login(), target.asTarget(), "--max-rate", "500");
        await(() -> to == Dbms.SQLITE
                ? Files.exists(Path.of(target.name() + "-journal"))
                : targetTables().size() >= 2);
        if (to == Dbms.POSTGRESQL) {
            copy("--table", "t").failed(1, "Another run is loading table t", "server process");
        }
        slow.signal("KILL");
        slow.finish();
        assertThat(xfer.run("list-tables", target.login()).succeeded().out().lines())
                .noneMatch(name -> name.matches("t|small"));

        copy("--table", "small").succeeded();
        assertThat(targetTables()).containsExactly("small");
    }
}
