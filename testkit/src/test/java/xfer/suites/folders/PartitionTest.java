package xfer.suites.folders;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import xfer.suites.support.CommandTest;
import xfer.testkit.Dbms;
import xfer.testkit.Output;
import xfer.testkit.Programs;
import xfer.testkit.TestDatabase;

@Tag("server")
class PartitionTest extends CommandTest {
    private static final String SALES = "(id int PRIMARY KEY, region text, at timestamp, amount numeric(9,2))";

    @Override
    protected Dbms dbms() {
        return Dbms.POSTGRESQL;
    }

    private void sales(int rows) throws SQLException {
        db.execute("CREATE TABLE t " + SALES + "; INSERT INTO t SELECT n, (ARRAY['eu', 'us', NULL])[n % 3 + 1],"
                + " timestamp '2024-01-30' + n * interval '1 day' * 4 / " + rows + ", n / 4.0 FROM " + db.series(rows));
    }

    private List<String> duck(String folder, String query) throws SQLException {
        return Output.duckDb("WITH files AS (FROM read_parquet('" + dir.resolve(folder)
                + "/**/*.parquet', hive_partitioning = true)) " + query);
    }

    private Map<String, byte[]> dataFiles() throws IOException {
        Map<String, byte[]> files = Output.tree(out);
        files.keySet().removeIf(name -> !name.contains("part-"));
        return files;
    }

    private List<String> folders() throws IOException {
        return dataFiles().keySet().stream()
                .map(name -> name.replaceFirst("/?part-.*", ""))
                .distinct()
                .toList();
    }

    private void assertExported(Object paths, String where) throws Exception {
        db.execute("DROP TABLE IF EXISTS back; CREATE TABLE back (LIKE t)");
        run("export", "--table back --export-dir", paths).succeeded();
        assertSameLines(db.rows("TABLE back"), db.rows("SELECT * FROM t WHERE " + where));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"--as-textfile", "--as-parquetfile", "--as-avrodatafile", "--as-sequencefile", "--as-jsonl"})
    void everyFormatComesBackFromItsPartitions(String format) throws Exception {
        sales(600);
        importing("--table", "t", "--partition-by", "REGION, month(at)", format, "-m", "2")
                .succeeded();
        assertThat(folders())
                .hasSize(6)
                .contains("region=eu/at_month=2024-01", "region=__HIVE_DEFAULT_PARTITION__/at_month=2024-02");
        assertThat(Output.tree(out).keySet())
                .filteredOn(name -> !name.contains("part-"))
                .containsExactly(".xfer/manifest.json", "_SUCCESS");
        run("verify", "--table t --target-dir out").succeeded();
        assertExported("out", "true");
        assertExported(List.of("out/region=us", "out/*/at_month=2024-01"), "region = 'us' OR at < '2024-02-01'");
    }

    @Test
    void duckDbPrunesThePartitions() throws Exception {
        sales(600);
        importing("--table", "t", "--as-parquetfile", "--partition-by", "day(at),region")
                .succeeded();
        assertSameLines(duck("out", "SELECT id, region, \"at\"::text, amount FROM files"), db.rows("TABLE t"));
        assertThat(xfer.run("inspect", "out").succeeded().out())
                .contains("Rows:    600", "Folders: 13, by day(at), region", "id=\"2\", region=NULL");
        Files.writeString(out.resolve("at_day=2024-02-02/region=us/part-m-00000.parquet"), "never opened");
        assertThat(duck("out", "SELECT count(*) FROM files WHERE at_day = DATE '2024-01-31' AND region = 'us'"))
                .containsExactly("50");
        run("verify", "--table t --target-dir out").failed(1, "region=us");
    }

    @Test
    void everyValueHasAFolderOfItsOwnOrIsRefused() throws Exception {
        db.execute(
                "CREATE TABLE t (id int, _p text, f float8); INSERT INTO t SELECT row_number() OVER (), p FROM unnest(ARRAY[NULL, 'NULL', 'null',"
                        + " '__HIVE_DEFAULT_PARTITION__', 'a/b', '../..', 'a=b', '%2F', 'a b+c', ' ', E'a\\nb', 'Ünï😀', '*', 'C:\\x', '007']) p");
        importing("--table", "t", "--as-parquetfile", "--partition-by", "_p").succeeded();
        assertThat(folders()).hasSize(15).allMatch(folder -> folder.startsWith("%5Fp=") && !folder.contains("/"));
        assertSameLines(duck("out", "SELECT id, \"%5Fp\" FROM files"), db.rows("SELECT id, _p FROM t"));
        assertExported("out", "true");
        Map<String, byte[]> before = Output.tree(out);
        for (Map.Entry<String, String> bad : Map.of("''", "Hive takes for NULL", "repeat('é', 200)", "too long")
                .entrySet()) {
            db.execute("UPDATE t SET _p = " + bad.getKey() + " WHERE id = 1");
            importing("--table", "t", "--partition-by", "_p").failed(1, "Column _p holds", bad.getValue());
        }
        importing("--table", "t", "--partition-by", "f").failed(2, "f double");
        importing("--table", "t", "--partition-by", "day(id)").failed(2, "needs a date");
        importing("--table", "t", "--partition-by", "week(id)").failed(2, "no function week");
        importing("--table", "t", "--partition-by", "id,ID").failed(2, "two columns named id");
        importing("--table", "t", "--columns", "id", "--partition-by", "id").failed(2, "every column");
        assertThat(Output.tree(out)).containsExactlyEntriesOf(before);
    }

    @Test
    void anInstantsDayIsThatInUtcAndATimeWithNoDayGoesWithTheNulls() throws Exception {
        db.execute(
                "CREATE TABLE t (id int, at timestamptz); INSERT INTO t VALUES (1, '2024-12-31 23:30-05'), (2, '1969-12-31 23:59:59Z'), (3, 'infinity')");
        xfer.inIrrelevantZone("America/New_York")
                .run(importLine("--table", "t", "--partition-by", "year(at),day(at)"))
                .succeeded();
        assertThat(folders())
                .containsExactly(
                        "at_year=1969/at_day=1969-12-31",
                        "at_year=2025/at_day=2025-01-01",
                        "at_year=__HIVE_DEFAULT_PARTITION__/at_day=__HIVE_DEFAULT_PARTITION__");
        assertExported("out", "true");
    }

    /** The rows are too many to wait in memory, and some partitions come in runs while the others are scattered. */
    @Test
    void eachPartitionKeepsItsRowsInOrderAndInFewFiles() throws Exception {
        db.execute(
                "CREATE TABLE t (id int PRIMARY KEY, p int, v text); INSERT INTO t SELECT n, CASE WHEN n / 10000 % 2 = 0 THEN n / 20000 % 2"
                        + " ELSE n % 300 END, repeat('x', 800) FROM " + db.series(80_000));
        importing("--table", "t", "--as-parquetfile", "--partition-by", "p", "-m", "1")
                .succeeded();
        assertThat(dataFiles()).hasSizeBetween(300, 302);
        assertThat(duck("out", "SELECT p || ' ' || id FROM files WHERE p < 3"))
                .isEqualTo(db.rows("SELECT p || ' ' || id FROM t WHERE p < 3 ORDER BY p, id"));
        run("verify", "--table t --target-dir out").succeeded();
    }

    @Test
    void anIncrementRewritesOnlyTheFilesThatHoldAChangedKey() throws Exception {
        sales(600);
        db.execute(
                "ALTER TABLE t ADD changed timestamp DEFAULT '2024-05-01'; UPDATE t SET region = 'gone' WHERE id = 5");
        increment("lastmodified", "changed", "--merge-key", "id", "--as-parquetfile", "--partition-by", "region")
                .succeeded();
        Map<String, byte[]> before = dataFiles();
        db.execute(
                "UPDATE t SET region = 'new', changed = '2024-05-02' WHERE id IN (3, 5); INSERT INTO t VALUES (601, 'us', NULL, 1, '2024-05-02')");
        assertThat(increment("lastmodified", "changed", "--merge-key", "id", "--as-parquetfile")
                        .succeeded()
                        .err())
                .contains("2 rows replaced, 1 added", "written again: 2 of 4");
        assertThat(dataFiles())
                .containsEntry("region=us/part-m-00000.parquet", before.get("region=us/part-m-00000.parquet"))
                .doesNotContainKey("region=eu/part-m-00000.parquet");
        assertThat(out.resolve("region=gone")).doesNotExist();
        assertSameLines(duck("out", "SELECT id, region FROM files"), db.rows("SELECT id, region FROM t"));
        run("verify", "--table t --target-dir out").succeeded();
        increment("lastmodified", "changed", "--merge-key", "id", "--as-parquetfile", "--partition-by", "day(at)")
                .failed(1, "is partitioned by region");
    }

    @Test
    void aMergeOntoItsOwnFolderSparesTheOtherFiles() throws Exception {
        sales(600);
        importing("--table", "t", "--partition-by", "region").succeeded();
        byte[] spared = dataFiles().get("region=us/part-m-00000");
        db.execute("UPDATE t SET amount = 0 WHERE id = 3");
        run("import", "--table t --target-dir changes --where id=3").succeeded();
        String merge = "merge --onto out --new-data changes --merge-key id --target-dir ";
        xfer.run(List.of((merge + "other").split(" "))).succeeded();
        assertThat(xfer.run(List.of((merge + "out --delete-target-dir").split(" ")))
                        .succeeded()
                        .err())
                .contains("600 records", "1 replaced");
        assertThat(dataFiles()).containsEntry("region=us/part-m-00000", spared);
        assertThat(dir.resolve("other/region=eu")).isDirectory();
        run("verify", "--table t --target-dir out").succeeded();
        run("verify", "--table t --target-dir other/region=eu other/region=us other/region=_*")
                .succeeded();
    }

    @ParameterizedTest
    @ValueSource(strings = {"parquet", "csv"})
    void duckDbsPartitionsAreRead(String format) throws Exception {
        try (Connection duck = Output.duckDb()) {
            TestDatabase.execute(
                    duck,
                    "COPY (SELECT i::int AS id, 2020 + i % 2 AS y, ['007', 'a/b', NULL][i % 3 + 1] AS code FROM range(30) r(i))"
                            + " TO '" + out + "' (FORMAT " + format + ", PARTITION_BY (y, code))");
        }
        db.execute(
                "CREATE TABLE t AS SELECT i AS id, 2020 + i % 2 AS y, (ARRAY['007', 'a/b', NULL])[i % 3 + 1] AS code FROM generate_series(0, 29) i");
        assertExported("out", "true");
        assertExported("out/y=2021/**/*." + format, "y = 2021");
        exporting("made", "out", "--create-table").succeeded();
        assertSameLines(db.rows("SELECT id, y + 0, code FROM made"), db.rows("TABLE t"));
        assertThat(xfer.run("inspect", "out").succeeded().out()).contains("Rows:    30", "by y, code");
        if (format.equals("parquet")) {
            run("verify", "--table t --target-dir out").succeeded();
            db.execute("UPDATE t SET y = 1999 WHERE id = 7");
            run("import", "--table t --as-parquetfile --target-dir changes --where id=7")
                    .succeeded();
            xfer.run("merge", "--onto", "out", "--new-data", "changes", "--merge-key", "id", "--target-dir", "merged")
                    .succeeded();
            assertSameLines(duck("merged", "SELECT id, y, code FROM files"), db.rows("TABLE t"));
        }
    }

    @Test
    void foldersThatWereImportedOneByOneAreReadByTheirOwnManifests() throws Exception {
        sales(60);
        run("import", "--table t --target-dir out/load=1 --where id<=30 --fields-terminated-by ;")
                .succeeded();
        run("import", "--table t --target-dir out/load=2 --where id>30 --as-avrodatafile")
                .succeeded();
        assertExported("out", "true");
        assertExported(List.of("out/load={1,2}", "out/load=2"), "true");
        exporting("back", "out/day=*").failed(1, "matches nothing");
        Files.delete(out.resolve("load=1/part-m-00001"));
        exporting("back", "out/*").failed(1, "part-m-00001", "is missing");
    }

    @Test
    void aLostPartitionAndAColumnWithNoPlaceAreErrors() throws Exception {
        sales(60);
        importing("--table", "t", "--partition-by", "region").succeeded();
        db.execute("CREATE TABLE narrow AS SELECT id, at, amount FROM t WHERE false");
        exporting("narrow", "out").failed(1, "region");
        exporting("narrow", "out", "--columns", "id,at,amount").succeeded();
        Programs.deleteTree(out.resolve("region=us"));
        exporting("narrow", "out", "--columns", "id,at,amount").failed(1, "region=us/part-m-00000", "is missing");
    }
}
