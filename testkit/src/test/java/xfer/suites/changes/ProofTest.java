package xfer.suites.changes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.nio.file.Files;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.logging.Logger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import xfer.testkit.Dbms;
import xfer.testkit.Output;
import xfer.testkit.Server;
import xfer.testkit.TestDatabase;
import xfer.testkit.Xfer;
import xfer.values.process.Threads;

/** Kills xfer and the servers while random transactions run, and then compares every sink with the source. -Dxfer.trials and -Dxfer.seed choose how. */
@Tag("process")
@Tag("long")
class ProofTest extends LogTest {
    private static final int TRIALS = Integer.getInteger("xfer.trials", 6);

    /** So many trials share one comparison. */
    private static final int TRIALS_IN_A_ROUND = 6;

    /** How long each line took when it last ran to its end. */
    private final Map<List<Object>, Integer> millis = new HashMap<>();

    private List<List<Object>> lines(TestDatabase sqlite) {
        List<Object> all = List.of("import-all-tables", db.login(), CHANGES);
        return List.of(
                copyLine(),
                List.of(all, "--warehouse-dir", "folders", "--as-parquetfile"),
                List.of(all, "--warehouse-dir", "lake", "--iceberg-namespace", "shop"),
                List.of(all, "--warehouse-dir", "history", "--as-parquetfile", "--append"),
                List.of("copy", db.login(), sqlite.asTarget(), CHANGES));
    }

    @Test
    void everySinkEndsLevelWithTheSource() throws Exception {
        Random random = new Random(Long.getLong("xfer.seed", 18));
        Workload.create(db);
        List<String> tables = new ArrayList<>(Workload.TABLES);
        Map<String, Integer> endings = new TreeMap<>();
        try (TestDatabase sqlite = new TestDatabase(Dbms.SQLITE, Server.Setup.PLAIN)) {
            List<List<Object>> lines = lines(sqlite);
            for (int first = 0; first < TRIALS; first += TRIALS_IN_A_ROUND) {
                try (Workload workload = new Workload(db, random)) {
                    for (int trial = first; trial < Math.min(TRIALS, first + TRIALS_IN_A_ROUND); trial++) {
                        endings.merge(trial(trial, lines.get(trial % lines.size()), random, tables), 1, Integer::sum);
                        assertWholeTransactions(copy);
                        assertWholeTransactions(sqlite);
                    }
                    // A slow server may not have committed a transfer yet.
                    await(() -> db.number("SELECT sum(balance) FROM accounts") > 0);
                }
                for (List<Object> line : lines) {
                    millis.put(line, (int) (1000 * seconds(xfer.run(line, "--json"))));
                }
                compare(tables, sqlite);
            }
        }

        assertThat(endings.keySet()).anyMatch(ending -> ending.startsWith("killed"));
        Logger.getLogger("xfer").info(deployment + ": " + endings);
    }

    /** Returns how the run ended. */
    private String trial(int trial, List<Object> line, Random random, List<String> tables) throws Exception {
        boolean follows = random.nextBoolean() || trial == 0;
        boolean crashes = trial % 30 == 4;
        Xfer.Running run = xfer.start(line, follows ? List.of("--follow", "--follow-interval", "0.02") : List.of());
        if (follows && random.nextBoolean()) {
            await(() -> Files.readString(run.err()).contains("Following the log")
                    || !run.process().isAlive());
        }
        if (random.nextInt(5) == 0) {
            try {
                Workload.alter(db, random, trial, tables);
            } catch (SQLException e) {
                assertThat(e.getSQLState())
                        .as("only a deadlock may stop it: " + e)
                        .startsWith("40");
            }
        }
        Threads.sleep((long) (random.nextDouble() * 1.5 * millis.getOrDefault(line, 400)));
        if (crashes) {
            db.restartServer();
            copy.reconnect();
            Threads.sleep(random.nextInt(600));
        }
        run.process().destroyForcibly();
        Xfer.Result result = run.finish();
        assertThat(result.err()).doesNotContain("Unexpected", "--replace", "cannot read");
        if (!crashes) {
            assertThat(result.exit()).as(result.err()).isIn(0, 137);
        }
        return (result.exit() == 137 ? "killed" : "exit " + result.exit()) + (crashes ? " with the server" : "");
    }

    private static void assertWholeTransactions(TestDatabase target) {
        try {
            assertThat(
                            target.rows(
                                    "SELECT coalesce((SELECT sum(balance) FROM accounts), 0) + coalesce((SELECT sum(amount) FROM entries), 0)"))
                    .containsExactly("0");
        } catch (SQLException e) {
            assertThat(e.getMessage()).containsPattern("not exist|n't exist|no such table");
        }
    }

    private void compare(List<String> tables, TestDatabase sqlite) throws Exception {
        for (String table : tables) {
            List<String> rows = db.rows("SELECT * FROM " + table);
            assertSameLines(copy.rows("SELECT * FROM " + table), rows);
            assertSameLines(sqlite.rows("SELECT * FROM " + table), rows);
            assertSameLines(Output.parquet(dir.resolve("folders/" + table), "FROM files"), rows);
            assertHistoryLeadsTo(table, rows);
        }
        run("verify", "--warehouse-dir lake --iceberg-namespace shop").succeeded();
    }

    /** After the last truncation each key's changes alternate as they must, so none is there twice, and the last gives its row. */
    private void assertHistoryLeadsTo(String table, List<String> rows) throws SQLException {
        String columns = String.join(
                ", ",
                Output.duckDb("SELECT column_name FROM (DESCRIBE FROM read_parquet('" + dir + "/folders/" + table
                        + "/*.parquet'))"));
        String recent =
                "WITH h AS (FROM read_parquet('" + dir + "/history/" + table + "/*.parquet', union_by_name = true)),"
                        + " recent AS (FROM h WHERE _sequence > (SELECT coalesce(max(_sequence), 0) FROM h WHERE _operation = 'truncate')) ";
        assertSameLines(
                Output.duckDb(
                        recent + "SELECT " + columns
                                + " FROM recent QUALIFY _sequence = max(_sequence) OVER (PARTITION BY id) AND _operation <> 'delete'"),
                rows);
        assertThat(Output.duckDb(recent
                        + "SELECT id, _sequence, _operation FROM recent QUALIFY (_operation IN ('insert', 'snapshot'))"
                        + " <> (lag(_operation, 1, 'delete') OVER (PARTITION BY id ORDER BY _sequence) = 'delete')"))
                .isEmpty();
    }
}
