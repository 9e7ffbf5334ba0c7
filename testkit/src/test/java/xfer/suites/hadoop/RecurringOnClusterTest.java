package xfer.suites.hadoop;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import xfer.testkit.Output;
import xfer.testkit.Xfer;

/** Increments, merges and comparisons of folders on HDFS. */
class RecurringOnClusterTest extends OnClusterTest {
    @ParameterizedTest
    @ValueSource(strings = {"local", "yarn"})
    void changesAreMergedAndVerified(String backend) throws Exception {
        db.execute(
                "CREATE TABLE t (id int PRIMARY KEY, v text, at timestamp); INSERT INTO t SELECT n, 'old', '2024-05-01' FROM "
                        + db.series(1000));
        List<String> flags = List.of("--incremental", "lastmodified", "--check-column", "at", "--merge-key", "id");
        runOn("local", "import", flags).succeeded();
        db.execute("UPDATE t SET v = 'new', at = now() WHERE id > 990; INSERT INTO t VALUES (0, 'late', '2024-05-01')");
        assertThat(runOn(backend, "import", flags, CONTAINERS).succeeded().err())
                .contains("backend " + backend, "10 rows replaced, 1 added");
        assertSameLines(
                Output.lines(fetched()).stream()
                        .map(line -> line.replaceFirst(",2.*", "").replace(',', '\t'))
                        .toList(),
                db.rows("SELECT id, v FROM t"));
        assertThat(xfer.run("verify", db.login(), "--table", "t", "--target-dir", folder + "/out", "--backend", backend)
                        .succeeded()
                        .err())
                .contains("1001 records", "backend " + backend);
        assertThat(xfer.run("inspect", folder + "/out").succeeded().out()).contains("Rows:    1001");
        assertNothingLeftBehind();
    }

    @Test
    void splitsThatTasksFinishedAreKeptForTheNextRun() throws Exception {
        db.execute(
                "CREATE TABLE t (id int PRIMARY KEY, d numeric(9,2)); INSERT INTO t SELECT n, CASE n WHEN 20000 THEN 'NaN' ELSE 1.0 END FROM "
                        + db.series(24_000) + "; ANALYZE t");
        runOn("yarn", "import", "--resume", "--as-parquetfile", "-m", 1).failed(1, "NaN");
        db.execute("UPDATE t SET d = 2");
        assertThat(runOn("yarn", "import", "--resume", "--as-parquetfile", "-m", 1)
                        .succeeded()
                        .err())
                .contains("Resuming", "backend yarn, resumed");
        assertThat(
                        Output.parquet(
                                fetched(),
                                "SELECT count(*), count(DISTINCT id), count(*) FILTER (d = 1) BETWEEN 17000 AND 20000 FROM files"))
                .containsExactly("24000\t24000\ttrue");
        assertNothingLeftBehind();
    }

    @Test
    void partitionsAreWrittenAndRevisedByTasks() throws Exception {
        db.execute(
                "CREATE TABLE t (id int PRIMARY KEY, p text, at timestamp); INSERT INTO t SELECT n, 'a:' || n % 3, '2024-05-01' FROM "
                        + db.series(1000));
        List<String> flags = List.of(
                "--incremental",
                "lastmodified",
                "--check-column",
                "at",
                "--delete-missing",
                "--as-parquetfile",
                "--partition-by",
                "p",
                "-m",
                "2");
        assertThat(runOn("yarn", "import", flags, CONTAINERS).succeeded().err()).contains("backend yarn", "in 6 files");
        db.execute("UPDATE t SET p = 'b', at = now() WHERE id = 3; DELETE FROM t WHERE id = 6");
        assertThat(runOn("yarn", "import", flags).succeeded().err())
                .contains("1 rows replaced", "no longer has them: 1.", "1 of 6");
        assertThat(xfer.run("compact", folder + "/out").succeeded().err()).contains("Joined 6 files");
        xfer.run("verify", db.login(), "--table", "t", "--target-dir", folder + "/out/p=*")
                .succeeded();
        assertNothingLeftBehind();
    }

    @Test
    void parquetIsAppendedAndMergedByTheToolWithGenericOptions() throws Exception {
        numbers(1000);
        String manager = Pattern.compile("resourcemanager.address</name><value>([^<]+)")
                .matcher(Files.readString(cluster.configuration().resolve("yarn-site.xml")))
                .results()
                .findFirst()
                .orElseThrow()
                .group(1);
        List<String> flags = List.of("--incremental", "append", "--check-column", "id", "--as-parquetfile");
        runOn("local", "import", flags).succeeded();
        db.execute("INSERT INTO t VALUES (1001, 0)");
        assertThat(runOn("yarn", "import", flags, "-jt", manager, "-files", write("note.txt", "shipped"))
                        .succeeded()
                        .err())
                .contains("Retrieved 1 records.", "backend yarn");
        db.execute("UPDATE t SET v = 9 WHERE id < 6");
        xfer.run(
                        "import",
                        db.login(),
                        "--table",
                        "t",
                        "--where",
                        "v = 9",
                        "--target-dir",
                        folder + "/new",
                        "--as-parquetfile")
                .succeeded();
        assertThat(xfer.run(
                                "merge",
                                "--backend",
                                "yarn",
                                "--onto",
                                folder + "/out",
                                "--new-data",
                                folder + "/new",
                                "--merge-key",
                                "id",
                                "--target-dir",
                                folder + "/out",
                                "--delete-target-dir")
                        .succeeded()
                        .err())
                .contains("5 replaced, 0 added", "backend yarn");
        assertSameLines(Output.parquet(fetched(), "SELECT * FROM files"), db.rows("SELECT * FROM t"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"--as-avrodatafile", "--as-sequencefile", "--as-jsonl"})
    void theOtherFormatsAreImportedMergedVerifiedAndExportedOnYarn(String format) throws Exception {
        db.execute("CREATE TABLE t (id int PRIMARY KEY, price decimal(9,2), v text, at timestamp);"
                + "INSERT INTO t SELECT n, n / 7.0, nullif('é' || n % 5, 'é0'), '2024-05-01 10:00:00.123456' FROM "
                + db.series(1000));
        List<String> flags =
                List.of(format, "-z", "--incremental", "lastmodified", "--check-column", "at", "--merge-key", "id");
        runOn("local", "import", flags).succeeded();
        db.execute("UPDATE t SET v = 'new', at = now() WHERE id > 990");
        assertThat(runOn("yarn", "import", flags).succeeded().err()).contains("backend yarn", "10 rows replaced");
        assertThat(xfer.run("verify", db.login(), "--table", "t", "--target-dir", folder + "/out", "--backend", "yarn")
                        .succeeded()
                        .err())
                .contains("1000 records", "backend yarn");
        List<String> rows = db.rows("TABLE t");
        db.execute("TRUNCATE t");
        assertThat(runOn("yarn", "export").succeeded().err()).contains("backend yarn");
        assertSameLines(db.rows("TABLE t"), rows);
    }

    /** The rows take a minute at this rate, which is far more than the start of a job and the stall take together. */
    @Test
    void aStalledTaskIsReplacedAndTheRateHolds() throws Exception {
        numbers(100_000);
        Xfer.Result result = stalledImport(
                100_000, "--target-dir", folder + "/out", "--backend", "yarn", "--max-rate", "1600", "--json");
        assertThat(seconds(result)).isGreaterThanOrEqualTo(60);
        assertSameLines(Output.lines(fetched()), range(1, 100_000));
    }
}
