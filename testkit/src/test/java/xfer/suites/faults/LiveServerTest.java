package xfer.suites.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assumptions.assumeThat;

import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;
import xfer.suites.support.CommandTest;
import xfer.testkit.Dbms;
import xfer.testkit.Output;
import xfer.testkit.Xfer;

/** What protects a database that others are using, and a run from a network that fails. */
@ParameterizedClass
@EnumSource(names = {"POSTGRESQL", "MYSQL", "MARIADB"})
@Tag("server")
@Tag("long")
class LiveServerTest extends CommandTest {
    @Parameter
    Dbms dbms;

    @Override
    protected Dbms dbms() {
        return dbms;
    }

    /**
     * Only the least time is asserted, which no load on the machine can undercut. The table is so small that a run with no limit takes
     * about a second, and one with a limit for each of the four readers two. A row counts as 16 bytes.
     */
    @Test
    void theRateHoldsOverAllReaders() throws Exception {
        numbers(2000);
        assertThat(seconds(importing("--table", "t", "--max-rate", "250", "--json")))
                .isGreaterThanOrEqualTo(8);
        assertThat(seconds(exporting("t", "out", "--replace", "--max-rate", "4kB", "--json")))
                .isGreaterThanOrEqualTo(8);
        assertThat(db.number("SELECT count(*) FROM t")).isEqualTo(2000);
        importing("--table", "t", "--max-rate", "fast").failed(2, "10000 or 50MB");
    }

    @Test
    void aStalledConnectionIsReplacedAndASlowQueryIsNot() throws Exception {
        numbers(100_000);
        Xfer.Result result = stalledImport(200_000, "--target-dir", "out");
        assertThat(result.succeeded().err()).contains("Starting again");
        assertSameLines(Output.lines(out), range(1, 100_000));
        assertThat(importing(
                                "--query",
                                dbms == Dbms.POSTGRESQL ? "SELECT 1 AS one FROM pg_sleep(7)" : "SELECT SLEEP(7) AS s",
                                "--stall-timeout",
                                "4")
                        .succeeded()
                        .err())
                .doesNotContain("Starting again");
    }

    /** The disk is a small one in a mount namespace, so everything that needs it runs in one shell. */
    @Test
    void aFullDiskLeavesTheOldRowsAndNothingElse() throws Exception {
        Xfer isolated = xfer.as("unshare", "--map-root-user", "--mount", "sh", "-c");
        assumeThat(isolated.run("mount -t tmpfs small .").exit())
                .as("a kernel that lets users mount")
                .isZero();
        numbers(200_000);
        Xfer.Result result = isolated.run(
                "mkdir disk; mount -t tmpfs -o size=256k small disk; \"$@\" --where 'id < 3' 2> /dev/null; \"$@\"; failed=$?; ls -A disk; cat disk/out/part*; exit $failed",
                "sh",
                xfer.command(),
                "import",
                db.login(),
                "--table",
                "t",
                "--target-dir",
                "disk/out",
                "--delete-target-dir");
        assertThat(result.failed(1, "No space left on device").out().lines()).containsExactly("out", "1,1", "2,2");
    }

    @Test
    void aViewIsSplitEvenlyByManyValuesOrByFew() throws Exception {
        numbers(100_000);
        db.execute("CREATE VIEW joined AS SELECT a.id, a.v FROM t a JOIN t b ON b.id = a.v + 1; "
                + (dbms == Dbms.POSTGRESQL ? "ANALYZE t" : "ANALYZE TABLE t"));
        for (String key : List.of("id", "v")) {
            importing("--table", "joined", "--columns", "id", "--split-by", key).succeeded();
            assertSameLines(Output.lines(out), range(1, 100_000));
            assertThat(Output.linesPerPart(out)).hasSize(4).allMatch(rows -> rows < 45_000);
        }
    }
}
