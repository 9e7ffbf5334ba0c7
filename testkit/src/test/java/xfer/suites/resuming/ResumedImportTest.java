package xfer.suites.resuming;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import xfer.suites.support.CommandTest;
import xfer.testkit.Dbms;
import xfer.testkit.Output;
import xfer.testkit.Programs;
import xfer.testkit.Xfer;

/** Imports that fail at one row, which holds a value that Parquet cannot, and are run again. */
class ResumedImportTest extends CommandTest {
    private static final int ROWS = 24_000;

    @Override
    protected Dbms dbms() {
        return Dbms.SQLITE;
    }

    private Xfer.Result resuming(Object... flags) throws IOException {
        return run("import", "--table t --target-dir out --as-parquetfile --resume -m 1", flags);
    }

    /** Fails at the row 20,000 of 24,000, and then mends that. */
    private void interrupt(Object... flags) throws Exception {
        db.execute(
                "CREATE TABLE IF NOT EXISTS t (id integer PRIMARY KEY, v integer, p integer); DELETE FROM t; INSERT INTO t SELECT n, n % 7, n % 2 FROM "
                        + db.series(ROWS) + "; UPDATE t SET v = 'x' WHERE id = 20000");
        assertThat(resuming(flags).failed(1, "Column v").err()).contains("finished splits are kept");
        db.execute("UPDATE t SET v = 0 WHERE id = 20000");
    }

    private List<String> summary() throws SQLException {
        return Output.duckDb(
                "SELECT count(*), count(DISTINCT id), count(*) FILTER (v = 99) FROM '" + out + "/**/*.parquet'");
    }

    @ParameterizedTest
    @ValueSource(strings = {"--json", "--json --partition-by p", "--json --max-file-size 16KB"})
    void onlyTheRestIsReadAndTheReportAndTheManifestSaySo(String flags) throws Exception {
        interrupt(List.of(flags.split(" ")));
        assertThat(out).doesNotExist();
        db.execute("UPDATE t SET v = 99");
        Xfer.Result resumed = resuming(List.of(flags.split(" "))).succeeded();
        long kept = Interruptions.keptRows(resumed);
        assertThat(kept).isBetween(20_000L - ROWS / 10, 20_000L);
        assertThat(summary()).containsExactly(ROWS + "\t" + ROWS + "\t" + (ROWS - kept));
        assertThat(report(resumed))
                .containsEntry("rows", ROWS)
                .containsEntry("consistency", "resumed, so from several moments");
        assertThat(Output.duckDb("SELECT len(moments) FROM '" + out + "/.xfer/manifest.json'"))
                .containsExactly("2");
        assertThat(Output.names(dir)).containsExactly("out");
    }

    @Test
    void anUninterruptedRunIsOfOneMoment() throws Exception {
        numbers(10);
        assertThat(resuming().succeeded().err()).contains("1 file", "one snapshot");
        assertThat(out.resolve(".xfer/manifest.json")).content().doesNotContain("moments");
        resuming().failed(1, "already exists");
        assertThat(Output.names(dir)).containsExactly("out");
        run("import", "--table t --target-dir - --resume").failed(2, "a pipe cannot");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "ALTER TABLE t ADD w integer||columns have changed",
                "CREATE TABLE u AS SELECT * FROM t; DROP TABLE t; CREATE TABLE t (id integer PRIMARY KEY, v integer, p integer); INSERT INTO t SELECT * FROM u||emptied or made again",
                "SELECT 1|--compression-codec=zstd|a flag that affects the output",
                "SELECT 1|--where=id>0|the choice of rows",
                "SELECT 1|--delete-target-dir|a flag that affects the output"
            })
    void aChangeIsNoticedAndNamed(String change, String flag, String reason) throws Exception {
        interrupt();
        db.execute(change + "; UPDATE t SET v = 99");
        assertThat(resuming(Stream.ofNullable(flag).toList()).succeeded().err())
                .contains("afresh, since", reason, "one snapshot");
        assertThat(summary()).containsExactly(ROWS + "\t" + ROWS + "\t" + ROWS);
    }

    @Test
    void aTargetThatWasMadeAgainIsNoticed() throws Exception {
        db.execute("CREATE TABLE t (id integer PRIMARY KEY, v integer, p integer); INSERT INTO t VALUES (-1, 0, 0)");
        resuming().succeeded();
        interrupt("--append");
        Programs.deleteTree(out);
        assertThat(resuming("--append").succeeded().err()).contains("the target has changed");
        assertThat(summary()).containsExactly(ROWS + "\t" + ROWS + "\t0");
    }

    @Test
    void aSplitWhoseFileIsDamagedIsReadAgainAndStoredCutsAreNeverRunAsSql() throws Exception {
        interrupt();
        Files.writeString(dir.resolve(".out.xfer/kept/new/part-m-00001.parquet"), "cut");
        assertThat(resuming().succeeded().err()).contains("Resuming", "read again");
        assertThat(summary()).containsExactly(ROWS + "\t" + ROWS + "\t0");
        interrupt("--delete-target-dir");
        Path baseline = dir.resolve(".out.xfer/kept/baseline.json");
        Files.writeString(baseline, Files.readString(baseline).replaceFirst("\\[\\[\"\\d+", "$0 + no_such_function()"));
        assertThat(resuming("--delete-target-dir").succeeded().err()).contains("divided in another way");
    }

    @Test
    void aRunWithoutTheFlagDiscardsTheWork() throws Exception {
        interrupt();
        assertThat(importing("--table", "t").succeeded().err()).contains("was discarded", "4 files");
        assertThat(Output.names(dir)).containsExactly("out");
    }

    @Test
    void aValidationThatSeveralMomentsFailStartsAfresh() throws Exception {
        interrupt("--validate");
        db.execute("DELETE FROM t WHERE id = 1");
        assertThat(resuming("--validate").succeeded().err())
                .contains("do not pass the validation", "Retrieved " + (ROWS - 1));
    }

    @Test
    void aTableWithNoKeyIsKeptOrRedoneWhole() throws Exception {
        db.execute("CREATE TABLE a (v integer); INSERT INTO a SELECT n FROM " + db.series(30_000)
                + "; CREATE TABLE b AS SELECT * FROM a LIMIT 25000; UPDATE b SET v = 'x' WHERE v = 24000");
        List<String> flags = List.of("--resume", "--as-avrodatafile", "-m", "2");
        run("import-all-tables", "--warehouse-dir all", flags).failed(1, "Table b");
        db.execute("DELETE FROM b WHERE v = 'x' OR v < 100; UPDATE a SET v = 0 WHERE v = 0");
        Xfer.Result resumed =
                run("import-all-tables", "--warehouse-dir all", flags).succeeded();
        assertThat(Interruptions.keptRows(resumed)).isEqualTo(30_000);
        run("verify", "--warehouse-dir all").succeeded();
    }

    /** Another program takes the name of the last table's file while the rows are read, so that only the first table is published. */
    @Test
    @Tag("process")
    void aTableThatWasPublishedIsNotAppendedToAgain() throws Exception {
        numbers(10);
        db.execute("CREATE TABLE u AS SELECT * FROM t");
        List<Object> line =
                List.of("import-all-tables", db.login(), "--warehouse-dir", "all", "--resume", "--append", "-m", 1);
        Xfer.Running first = xfer.start(line, "--max-rate", 3);
        await(() -> Files.exists(dir.resolve("all/.u.xfer/kept/baseline.json")));
        write("all/u/part-m-00000", "");
        first.finish().failed(1, "Another program wrote");
        Programs.deleteTree(dir.resolve("all/u"));
        assertThat(Interruptions.keptRows(xfer.run(line).succeeded())).isEqualTo(20);
        run("verify", "--warehouse-dir all").succeeded();
        assertThat(Output.names(dir.resolve("all"))).containsExactly("t", "u");
    }

    /** The row 5 is missing at first, as if its transaction were still open, and its split is kept. */
    @Test
    void anIncrementKeepsItsFirstBoundsAndTheNextBringsWhatCameMeanwhile() throws Exception {
        db.execute(
                "CREATE TABLE t (id integer PRIMARY KEY, v integer, p integer); CREATE TRIGGER gap AFTER INSERT ON t WHEN new.id = 5 AND new.v = 5 BEGIN DELETE FROM t WHERE id = 5; END");
        List<String> flags = List.of("--incremental", "append", "--check-column", "id");
        interrupt(flags);
        db.execute("INSERT INTO t VALUES (5, 99, 0), (30000, 99, 0)");
        assertThat(resuming(flags).succeeded().err()).contains("Resuming", "--last-value " + ROWS);
        assertThat(resuming(flags).succeeded().err()).contains("Retrieved 2 records.");
        assertThat(summary()).containsExactly((ROWS + 1) + "\t" + (ROWS + 1) + "\t2");
    }

    @Test
    void changedRowsThatWaitForTheirMergeAreKeptToo() throws Exception {
        db.execute(
                "CREATE TABLE t (id integer PRIMARY KEY, v integer, at timestamp); INSERT INTO t SELECT n, 0, '2024-05-01 00:00:00' FROM "
                        + db.series(ROWS));
        List<String> flags = List.of("--incremental", "lastmodified", "--check-column", "at", "--merge-key", "id");
        resuming(flags).succeeded();
        db.execute("UPDATE t SET v = CASE id WHEN 20000 THEN 'x' ELSE 99 END, at = '2024-06-01 00:00:00'");
        resuming(flags).failed(1, "Column v");
        db.execute(
                "UPDATE t SET v = 99 WHERE id = 20000; UPDATE t SET v = 1, at = '2024-07-01 00:00:00' WHERE id IN (1, 23000)");
        assertThat(Interruptions.keptRows(resuming(flags).succeeded())).isPositive();
        assertThat(resuming(flags).succeeded().err()).contains("Retrieved 2 records.");
        assertThat(summary()).containsExactly(ROWS + "\t" + ROWS + "\t" + (ROWS - 2));
    }
}
