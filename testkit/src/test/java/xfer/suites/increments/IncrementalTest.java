package xfer.suites.increments;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import xfer.suites.support.EveryDatabaseTest;
import xfer.testkit.Dbms;
import xfer.testkit.Output;
import xfer.testkit.Programs;
import xfer.testkit.Xfer;

/** Incremental imports: bounds, marks, merging, and sources that change shape. */
@Tag("long")
class IncrementalTest extends EveryDatabaseTest {

    private void stamped() throws SQLException {
        db.execute(
                "CREATE TABLE t (id int PRIMARY KEY, v varchar(20), at " + timestampType() + ");"
                        + "INSERT INTO t VALUES (1, 'r,s', '2024-05-01 10:00:00.123'), (2, 'null', '2024-05-01 10:00:01'), (3, NULL, '2024-05-02 10:00:00.5')");
    }

    @Test
    void theSameLineGoesOnFromTheMark() throws Exception {
        numbers(10);
        assertThat(increment("append", "id", "--validate").succeeded().err())
                .contains("Retrieved 10 records.")
                .endsWith("  --last-value 10\n");
        List<Path> parts = Output.parts(out);
        assertThat(increment("append", "id").succeeded().err()).contains("Retrieved 0 records.", "--last-value 10");
        assertThat(Output.parts(out)).isEqualTo(parts);
        db.execute("INSERT INTO t VALUES (11, 0), (15, 0)");
        assertThat(increment("append", "id", "--validate", "--json").succeeded().out())
                .containsPattern("\"lastValue\" ?: \"15\"");
        db.execute("INSERT INTO t VALUES (12, 0), (13, 0), (16, 0)");
        assertThat(increment("append", "id", "--validate").succeeded().err())
                .contains("committed late, below the last value: 2");
        db.execute("INSERT INTO t VALUES (14, 0)");
        increment("append", "id", "--last-value", "16", "--no-snapshot").succeeded();
        assertSameLines(ids(), range(1, 16));

        increment("append", "v").failed(1, "(append by id)", "(append by v)", "--last-value");
        increment("append", "id", "--where", "v > 1").failed(1, "where v > 1", "--last-value");
        increment("append", "id", "--delete-target-dir").failed(2, "earlier increments");
        increment("append", "id", "--last-value", "abc").failed(2, "\"abc\" is not a number");
        assertThat(increment("append", "id", "--last-value", "14").succeeded().err())
                .contains("Retrieved 2 records.");
    }

    @Test
    void aFolderWithRowsButNoMarkIsNotDoubled() throws Exception {
        stamped();
        lines();
        increment("append", "id").failed(1, "no mark", "--last-value");
        increment("append", "v", "--last-value", "a").failed(1, "check column v");
        increment("lastmodified", "at", "--last-value", "0").failed(1, "--merge-key", "--append");
        // The bound is included, and the row that has it is there already.
        db.execute("INSERT INTO t VALUES (4, 'twin', '2024-05-02 10:00:00.5'), (5, 'new', '2024-06-01 00:00:00')");
        increment("lastmodified", "at", "--append", "--last-value", "2024-05-02 10:00:00.5")
                .succeeded();
        increment("lastmodified", "at", "--append").succeeded();
        assertSameLines(ids(), range(1, 5));
    }

    @Test
    void lateTimesAreFoundOnce() throws Exception {
        stamped();
        db.execute("INSERT INTO t VALUES (4, 'no time', NULL)");
        assertThat(xfer.inIrrelevantZone("Asia/Tokyo")
                        .run(
                                "import",
                                db.login(),
                                "--table",
                                "t",
                                "--target-dir",
                                "out",
                                "--incremental",
                                "append",
                                "--check-column",
                                "at")
                        .succeeded()
                        .err())
                .contains("--last-value 2024-05-02 10:00:00.5\n");
        db.execute(
                "INSERT INTO t VALUES (5, 'tie', '2024-05-02 10:00:00.5'), (6, 'late', '2024-05-02 09:30:00'), (7, 'new', '2024-05-02 10:00:00.501');"
                        + "UPDATE t SET v = 'changed' WHERE id = 3");
        xfer = xfer.inIrrelevantZone("America/Los_Angeles");
        assertThat(increment("append", "at").succeeded().err()).contains("Retrieved 3 records.", "NULL in at");
        increment("append", "at").succeeded();
        assertSameLines(ids(), range(1, 7));
    }

    @Test
    void rowsThatShareTheHighestNumberAreFoundOnce() throws Exception {
        db.execute("CREATE TABLE t (batch int, v int); INSERT INTO t VALUES (1, 1), (2, 2), (2, 2)");
        increment("append", "batch").succeeded();
        db.execute("INSERT INTO t VALUES (2, 2), (2, 3), (3, 4)");
        increment("append", "batch").succeeded();
        increment("append", "batch").succeeded();
        assertSameLines(Output.lines(out), List.of("1,1", "2,2", "2,2", "2,2", "2,3", "3,4"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"--as-textfile", "--as-parquetfile"})
    void changedRowsReplaceTheirOlderVersions(String format) throws Exception {
        stamped();
        List<String> flags = List.of("--merge-key", "id", "--null-string", "\\\\N", format);
        increment("lastmodified", "at", flags).succeeded();
        // Rows that were stamped before the last run and committed after it.
        db.execute(
                "UPDATE t SET v = 'p,q', at = '2024-05-02 10:00:00.5' WHERE id = 3; INSERT INTO t VALUES (4, 'null', '2024-05-02 11:00:00')");
        assertThat(increment("lastmodified", "at", flags).succeeded().err()).contains("1 rows replaced, 1 added");
        db.execute("UPDATE t SET v = 'now', at = CURRENT_TIMESTAMP WHERE id = 4");
        assertThat(increment("lastmodified", "at", flags).succeeded().err()).contains("1 rows replaced, 0 added");
        assertThat(increment("lastmodified", "at", flags).succeeded().err()).contains("Retrieved 0 records.");
        assertThat(Output.names(out)).hasSize(3).anyMatch(name -> name.startsWith("part-r-00000"));
        assertThat(Output.names(dir)).containsExactly("out");
        xfer.run("verify", db.login(), "--table", "t", "--target-dir", "out").succeeded();
        if (format.contains("text")) {
            assertThat(Output.text(out)).contains("1,\"r,s\",", "2,null,", "3,\"p,q\",", "4,now,");
        } else {
            assertThat(Output.parquet(out, "SELECT v FROM files ORDER BY id"))
                    .containsExactly("r,s", "null", "p,q", "now");
        }
    }

    @Test
    void aKeyThatIsNotUniqueMergesNothing() throws Exception {
        stamped();
        db.execute("UPDATE t SET v = 'same'");
        increment("lastmodified", "at", "--merge-key", "v").succeeded();
        db.execute("UPDATE t SET at = '2024-05-02 11:00:00' WHERE id = 1");
        increment("lastmodified", "at", "--merge-key", "v").failed(1, "share the key", "Nothing was committed");
        assertSameLines(ids(), range(1, 3));
    }

    @Test
    void aColumnMayBeAddedOnlyWhereTheFolderNamesItsOwn() throws Exception {
        numbers(3);
        increment("append", "id", "--as-parquetfile").succeeded();
        write("sqoop/part-m-00000", "1,1\n2,2\n");
        db.execute("ALTER TABLE t ADD note varchar(5); INSERT INTO t VALUES (4, 4, 'new')");
        xfer.run(
                        "import",
                        db.login(),
                        "--table",
                        "t",
                        "--target-dir",
                        "sqoop",
                        "--incremental",
                        "append",
                        "--check-column",
                        "id",
                        "--last-value",
                        "2")
                .failed(1, "has 2 fields, but 3");
        increment("append", "id", "--as-parquetfile").succeeded();
        xfer.run("verify", db.login(), "--table", "t", "--target-dir", "out").succeeded();
        List<String> rows = db.rows("SELECT * FROM t ORDER BY id");
        exporting("t", "out", "--replace").succeeded();
        assertThat(db.rows("SELECT * FROM t ORDER BY id")).isEqualTo(rows);
        db.execute("ALTER TABLE t ADD must int NOT NULL DEFAULT 7");
        increment("append", "id", "--as-parquetfile").succeeded();
        run("verify", "--table t --target-dir out").succeeded();
    }

    @Test
    @Tag("process")
    void manyRowsWithOneTimeArriveOnce() throws Exception {
        db.execute("CREATE TABLE t (id int, at " + timestampType()
                + "); INSERT INTO t SELECT n, '2024-05-01 00:00:00' FROM " + db.series(100_000));
        Xfer.Running first = xfer.start(
                "import",
                db.login(),
                "--table",
                "t",
                "--target-dir",
                "out",
                "--incremental",
                "append",
                "--check-column",
                "at");
        await(() ->
                Files.exists(dir.resolve(".out.xfer/new")) || !first.process().isAlive());
        first.process().destroyForcibly().waitFor();
        increment("append", "at").succeeded();
        increment("append", "at").succeeded();
        assertSameLines(ids(), range(1, 100_000));
    }

    @Test
    void moreRowsOfADayArriveHoweverManyItHas() throws Exception {
        String today = "'" + LocalDate.now(ZoneOffset.UTC) + "'";
        db.execute("CREATE TABLE t (id int PRIMARY KEY, day date); INSERT INTO t SELECT n, " + today + " FROM "
                + db.series(50_001));
        increment("lastmodified", "day", "--append").succeeded();
        db.execute("INSERT INTO t SELECT 50001 + n, " + today + " FROM " + db.series(100));
        assertThat(increment("lastmodified", "day", "--append").succeeded().err())
                .contains("Retrieved 100 records.");
        assertSameLines(ids(), range(1, 50_101));
    }

    @Test
    void rowsFromAnySourceWithNoMarkNeedALastValue() throws Exception {
        numbers(3);
        List<String> query = List.of("--query", "SELECT * FROM t WHERE $CONDITIONS");
        importing(query).succeeded();
        run("import", "--target-dir out --incremental append --check-column id", query)
                .failed(1, "no mark", "--last-value");
        increment("append", "id").failed(1, "no mark", "--last-value");
        Programs.deleteTree(out.resolve(".xfer"));
        increment("append", "id").failed(1, "no mark", "--last-value");
        db.execute("INSERT INTO t VALUES (4, 4)");
        increment("append", "id", "--last-value", "3").succeeded();
        assertSameLines(ids(), range(1, 4));
    }

    @ParameterizedTest
    @ValueSource(strings = {"append", "lastmodified"})
    void aRowInTheFutureHoldsUpNoOther(String mode) throws Exception {
        stamped();
        db.execute("INSERT INTO t VALUES (4, 'stray', '2099-01-01 00:00:00')");
        increment(mode, "at", "--append").succeeded();
        db.execute("INSERT INTO t VALUES (5, 'new', '2024-06-01 00:00:00')");
        Xfer.Result second = increment(mode, "at", "--append").succeeded();
        assertThat(second.err()).contains("Retrieved 1 records.", "--last-value 2024-06-01 00:00:0");
        increment(mode, "at", "--append").succeeded();
        assertSameLines(ids(), mode.equals("append") ? range(1, 5) : List.of("1", "2", "3", "5"));
        assertThat(second.err().contains("in the future")).isEqualTo(mode.equals("lastmodified"));
    }

    /** The application writes the wall clock of a zone that is ahead of the server's. */
    @Test
    void timesOfAnotherZoneArriveAtOnce() throws Exception {
        stamped();
        for (int id = 4; id <= 5; id++) {
            db.execute("INSERT INTO t VALUES (" + id + ", 'east', '"
                    + LocalDateTime.now(ZoneOffset.ofHours(9))
                            .truncatedTo(ChronoUnit.MILLIS)
                            .toString()
                            .replace('T', ' ')
                    + "')");
            increment("lastmodified", "at", "--append").succeeded();
            assertSameLines(ids(), range(1, id));
        }
    }

    @Test
    void numbersThatStartAgainFailTheRun() throws Exception {
        numbers(10);
        increment("append", "id").succeeded();
        db.execute("DELETE FROM t; INSERT INTO t VALUES (1, 9), (2, 9)");
        increment("append", "id").failed(1, "id = 10", "is above the table", "full load");
        db.execute("DELETE FROM t");
        increment("append", "id").succeeded();
        db.execute("INSERT INTO t SELECT n, 8 FROM " + db.series(12));
        increment("append", "id").failed(1, "another row than before", "--last-value 0");
        assertThat(increment("append", "id", "--last-value", "0").succeeded().err())
                .contains("Retrieved 12 records.");
        increment("append", "id").succeeded();
    }

    @Test
    void deletingTheNewestRowsIsNoRestart() throws Exception {
        db.execute("CREATE TABLE t (id "
                + (dbms == Dbms.POSTGRESQL
                        ? "serial PRIMARY KEY"
                        : dbms == Dbms.SQLITE ? "integer PRIMARY KEY AUTOINCREMENT" : "int AUTO_INCREMENT PRIMARY KEY")
                + ", v int); INSERT INTO t (v) VALUES (1), (2), (3)");
        increment("append", "id").succeeded();
        db.execute("DELETE FROM t WHERE id = 3");
        increment("append", "id").succeeded();
        if (dbms != Dbms.SQLITE) { // filled again past the mark, with no run in between
            db.execute("TRUNCATE t" + (dbms == Dbms.POSTGRESQL ? " RESTART IDENTITY" : "")
                    + "; INSERT INTO t (v) VALUES (5), (6), (7), (8)");
            increment("append", "id").failed(1, "another row than before");
        }
    }

    @Test
    void aLateRowIsFoundUnderAnyNumberOfGaps() throws Exception {
        db.execute("CREATE TABLE t (id bigint PRIMARY KEY); INSERT INTO t SELECT 2 * n - 100 FROM " + db.series(3000));
        increment("append", "id").succeeded();
        db.execute("INSERT INTO t VALUES (-51), (7), (9), (5899)");
        assertThat(increment("append", "id").succeeded().err()).contains("below the last value: 4.");
        increment("append", "id").succeeded();
        assertSameLines(ids(), db.rows("SELECT id FROM t"));
    }

    @Test
    void aColumnThatCameWithADefaultNeedsAFullLoadWhereEveryVersionIsKept() throws Exception {
        stamped();
        List<String> merging = List.of("--append", "--as-parquetfile");
        increment("lastmodified", "at", merging).succeeded();
        db.execute(
                "ALTER TABLE t ADD st varchar(9) DEFAULT 'open'; UPDATE t SET at = '2024-06-01 00:00:00' WHERE id = 1");
        increment("lastmodified", "at", merging).failed(1, "new column st", "full load", "--columns");
        increment("lastmodified", "at", merging, "--columns", "id,v,at").succeeded();
        assertSameLines(Output.parquet(out, "SELECT id FROM files"), List.of("1", "1", "2", "3"));
    }

    @Test
    void aFolderThatLostAFileIsNotAddedTo() throws Exception {
        numbers(100);
        increment("append", "id").succeeded();
        Files.delete(out.resolve("part-m-00003"));
        db.execute("INSERT INTO t VALUES (101, 0)");
        increment("append", "id").failed(1, "part-m-00003", "is missing", "--ignore-missing");
        increment("append", "id", "--ignore-missing").succeeded();
        assertThat(ids()).hasSize(76).contains("101");
        increment("append", "id").succeeded();
    }

    @Test
    void aMergeRemovesOnlyThePartFiles() throws Exception {
        stamped();
        write("out/dt=1/part-m-00000", "kept");
        increment("lastmodified", "at", "--merge-key", "id").failed(1, "is partitioned by dt");
        Files.move(out.resolve("dt=1"), out.resolve(".git"));
        write("out/_README", "kept");
        increment("lastmodified", "at", "--merge-key", "id").succeeded();
        db.execute("UPDATE t SET at = '2024-06-01 00:00:00'");
        increment("lastmodified", "at", "--merge-key", "id").succeeded();
        assertThat(Output.names(out)).containsExactly(".git", ".xfer", "_README", "_SUCCESS", "part-r-00000");
        assertThat(out.resolve(".git/part-m-00000")).hasContent("kept");
        write("out/mine.csv", "9,x,null\n");
        increment("lastmodified", "at", "--merge-key", "id").failed(1, "mine.csv", "no part file");
    }

    /** As where a time is set only by updates. */
    @Test
    void newRowsWithNoTimeArriveOnce() throws Exception {
        stamped();
        increment("lastmodified", "at", "--append").succeeded();
        for (int id = 4; id <= 5; id++) {
            db.execute("INSERT INTO t VALUES (" + id + ", 'new', NULL)");
            increment("lastmodified", "at", "--append").succeeded();
            assertSameLines(ids(), range(1, id));
        }
        Programs.deleteTree(out);
        assertThat(increment("append", "at", "--last-value", "2024-05-03")
                        .succeeded()
                        .err())
                .contains("Retrieved 0 records.", "NULL in at");
        db.execute("INSERT INTO t VALUES (6, 'new', NULL)");
        increment("append", "at").succeeded();
        assertThat(ids()).containsExactly("6");
    }
}
