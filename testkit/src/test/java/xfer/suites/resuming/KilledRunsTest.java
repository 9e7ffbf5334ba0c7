package xfer.suites.resuming;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import xfer.suites.support.OnS3Test;
import xfer.testkit.Dbms;
import xfer.testkit.Output;
import xfer.testkit.Server;
import xfer.testkit.TestDatabase;
import xfer.testkit.Xfer;

/** Runs that are killed at random moments, again and again, while their source is written to and vacuumed. */
@Tag("native")
@Tag("server")
@ParameterizedClass
@EnumSource(names = {"POSTGRESQL", "MARIADB"})
class KilledRunsTest extends OnS3Test {
    private static final int ROWS = 40_000;
    private static final long SEED = Long.getLong("xfer.seed", 16);

    @Parameter
    Dbms source;

    @Override
    protected Dbms dbms() {
        return source;
    }

    /** The keys are texts, in an order that is the server's own, with a number. Those with a number below 0 come and go. */
    @BeforeEach
    void fill() throws SQLException {
        db.execute(
                "CREATE TABLE t (k varchar(20), id int, v int, PRIMARY KEY (k, id)); CREATE INDEX by_v ON t (v); INSERT INTO t SELECT CONCAT(CASE n % 3 WHEN 0 THEN 'a' WHEN 1 THEN 'B''' ELSE 'é' END, n % 50), n, 0 FROM "
                        + db.series(ROWS) + (source == Dbms.POSTGRESQL ? "; ANALYZE t" : "; ANALYZE TABLE t"));
        if (source == Dbms.POSTGRESQL) {
            // Other suites share the server. While a transaction older than the rows is open, VACUUM FULL looks like
            // TRUNCATE.
            String filled = db.rows("SELECT txid_current()").get(0);
            await(() -> !db.rows("SELECT 1 WHERE txid_snapshot_xmin(txid_current_snapshot()) > " + filled)
                    .isEmpty());
        }
    }

    /** Repeats the line until a run gets to its end, and requires that runs were killed and resumed. */
    private void persevere(List<Object> line, Callable<Boolean> published) throws Exception {
        AtomicBoolean ended = new AtomicBoolean();
        FutureTask<Boolean> writer = new FutureTask<>(() -> write(ended));
        new Thread(writer).start();
        Random random = new Random(SEED);
        long kept = 0;
        try {
            for (int run = 0; !published.call(); run++) {
                assertThat(run).isLessThan(60);
                Xfer.Running running = xfer.start(line, "--resume", "--max-rate", 15_000);
                running.process().waitFor(300 + random.nextInt(1200) + 100L * run, TimeUnit.MILLISECONDS);
                running.process().destroyForcibly();
                Xfer.Result result = running.finish();
                assertThat(result.exit()).as(result.err()).isIn(0, 137);
                assertThat(result.err()).doesNotContain("afresh");
                kept = Math.max(kept, Interruptions.keptRows(result));
                if (source == Dbms.POSTGRESQL) {
                    db.execute("VACUUM FULL t");
                }
            }
        } finally {
            ended.set(true);
            writer.get();
        }
        assertThat(kept).isPositive();
    }

    private boolean write(AtomicBoolean ended) throws Exception {
        Random random = new Random(SEED);
        try (Connection connection = db.connect()) {
            for (int n = 1; !ended.get(); n++) {
                int id = 1 + random.nextInt(ROWS);
                TestDatabase.execute(
                        connection,
                        "UPDATE t SET v = v + 1 WHERE k = 'a" + id % 50 + "'; INSERT INTO t VALUES ('B" + id + "', "
                                + -n + ", 0); DELETE FROM t WHERE k = 'B" + (id - 1) + "' AND id < 0"
                                + (source == Dbms.POSTGRESQL ? "" : "; DO 0"));
                if (source == Dbms.POSTGRESQL && n % 5 == 0) {
                    TestDatabase.execute(connection, "VACUUM t");
                }
                Thread.sleep(50);
            }
        }
        return true;
    }

    private void assertEveryLastingRowOnce(Stream<String> ids) {
        assertSameLines(ids.filter(id -> !id.startsWith("-")).toList(), range(1, ROWS));
    }

    @Test
    void intoAFolder() throws Exception {
        persevere(List.of("import", db.login(), "--table", "t", "--target-dir", "out"), () -> Files.exists(out));
        assertEveryLastingRowOnce(Output.lines(out).stream().map(line -> line.split(",")[1]));
    }

    @Test
    void intoAStore() throws Exception {
        persevere(
                loading("--as-parquetfile"),
                () -> xfer.run("inspect", folder).out().contains("Source:"));
        assertEveryLastingRowOnce(Output.parquet(fetched(), "SELECT id FROM files").stream());
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MARIADB"})
    void intoADatabase(Dbms to) throws Exception {
        try (TestDatabase target = new TestDatabase(to, Server.Setup.PLAIN)) {
            persevere(
                    List.of("copy", db.login(), target.asTarget()),
                    () -> xfer.run("list-tables", target.login())
                            .succeeded()
                            .out()
                            .lines()
                            .anyMatch("t"::equals));
            assertEveryLastingRowOnce(target.rows("SELECT id FROM t").stream());
        }
    }
}
