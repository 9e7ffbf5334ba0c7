package xfer.suites.iceberg;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Set;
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

/** Tables in the catalog that a folder keeps for itself. They are read back by an export, so this suite needs no server. */
class OwnCatalogTest extends CommandTest {
    private static final String TABLE = "--iceberg-table shop.t --warehouse-dir lake";
    private static final String MERGE = "--incremental lastmodified --check-column at --merge-key id";

    @Override
    protected Dbms dbms() {
        return Dbms.SQLITE;
    }

    private Xfer.Result load(String flags) throws IOException {
        return run("import", "--table t " + TABLE + " " + flags);
    }

    private Xfer.Result inspect(Object... flags) throws IOException {
        return xfer.run("inspect", List.of(TABLE.split(" ")), List.of(flags));
    }

    private List<String> exported(String query, Object... flags) throws Exception {
        db.execute("DROP TABLE IF EXISTS back");
        run("export", "--table back --create-table " + TABLE, flags).succeeded();
        return db.rows(query);
    }

    private void assertLevel() throws Exception {
        assertThat(exported("SELECT id, v FROM back ORDER BY id"))
                .isEqualTo(db.rows("SELECT id, v FROM t ORDER BY id"));
    }

    private List<String> snapshots() throws IOException {
        return inspect()
                .succeeded()
                .out()
                .lines()
                .filter(line -> line.matches("  \\d+ \\d{4}-.*"))
                .map(String::strip)
                .toList();
    }

    private Set<String> files() throws IOException {
        return Output.tree(dir.resolve("lake/shop")).keySet();
    }

    private void stamped(int rows) throws SQLException {
        db.execute(
                "CREATE TABLE t (id integer PRIMARY KEY, v integer, at timestamp); INSERT INTO t SELECT n, n, '2020-01-01 00:00:00' FROM "
                        + db.series(rows));
    }

    @Test
    void anExistingTableNeedsAModeAndEachRunIsOneSnapshot() throws Exception {
        numbers(100);
        assertThat(load("--dry-run").succeeded().out()).contains("t -> shop.t");
        assertThat(dir.resolve("lake")).doesNotExist();
        assertThat(load("").succeeded().err()).contains("in 1 file to shop.t", "Retrieved 100 records.");
        load("").failed(1, "already exists", "--append, --replace or --incremental");
        load("--append -m 4").succeeded();
        assertThat(inspect().succeeded().out()).contains("Rows:    200", "Files:   5", "id long (key)");
        db.execute("DELETE FROM t WHERE id > 3");
        load("--replace").succeeded();
        assertLevel();
        assertThat(snapshots()).hasSize(3);
    }

    @Test
    void aCatalogThatAKilledRunLeftHalfMadeIsFinished() throws Exception {
        numbers(10);
        load("").succeeded();
        xfer.run(
                        "eval",
                        "--connect",
                        "sqlite:" + dir.resolve("lake/catalog.db"),
                        "--query",
                        "DROP TABLE iceberg_namespace_properties")
                .succeeded();
        load("--replace").succeeded();
        assertLevel();
    }

    /** A run's folder is deleted file by file, so a kill may leave any part of it. */
    @ParameterizedTest
    @ValueSource(strings = {"started", "scratch"})
    void whatAKilledRunHadCommittedStaysThoughItsFolderIsHalfRemoved(String left) throws Exception {
        numbers(10);
        load("").succeeded();
        String run;
        try (Stream<Path> folders = Files.list(dir.resolve("lake/shop/t/data"))) {
            run = folders.findFirst().orElseThrow().getFileName().toString().replace("xfer-", "");
        }
        Path work = Files.createDirectories(dir.resolve("lake/shop/t/.xfer/work/" + run));
        Files.createFile(work.resolve(left));
        load("--append --where id<0").succeeded();
        assertThat(work).doesNotExist();
        assertLevel();
    }

    @Test
    void olderSnapshotsCanStillBeRead() throws Exception {
        db.execute("CREATE TABLE t (id integer, v integer); INSERT INTO t VALUES (1, 1), (2, 2)");
        load("").succeeded();
        load("--append").succeeded();
        db.execute("DELETE FROM t");
        load("--replace").succeeded();
        List<String> ids = snapshots().stream().map(line -> line.split(" ")[0]).toList();
        assertThat(ids).hasSize(3);
        assertThat(exported("SELECT count(*) FROM back")).containsExactly("0");
        assertThat(exported("SELECT count(*) FROM back", "--iceberg-snapshot", ids.get(1)))
                .containsExactly("4");
        assertThat(inspect("--iceberg-snapshot", snapshots().get(2).split(" ")[1])
                        .succeeded()
                        .out())
                .contains("Rows:    2");
        inspect("--iceberg-snapshot", "7").failed(1, "has no snapshot 7");
    }

    @Test
    void allTablesGoInAndOutAndAreCompared() throws Exception {
        numbers(10);
        db.execute(
                "CREATE TABLE \"Odd name\" (\"a.b\" text, \"a b\" real); INSERT INTO \"Odd name\" VALUES ('x', 1.5), (NULL, NULL); CREATE TABLE none (id integer)");
        String namespace = "--iceberg-namespace a.b --warehouse-dir lake";
        run("import-all-tables", namespace).succeeded();
        assertThat(run("verify", namespace).succeeded().err()).contains("3 tables, 12 records");
        String copy = "sqlite:" + dir.resolve("copy.db");
        xfer.run("export-all-tables", "--connect", copy, List.of(namespace.split(" ")))
                .succeeded();
        run("verify", "--to", copy).succeeded();
        db.execute("UPDATE t SET v = 9 WHERE id = 3; DROP TABLE none");
        assertThat(run("verify", namespace).failed(1, "2 of 3 tables").out())
                .contains("id=\"3\" differs", "Missing: none");
    }

    @ParameterizedTest
    @ValueSource(strings = {"-m 4", "--partition-by v"})
    void aFailedRunLeavesNoSnapshotAndNoFiles(String flags) throws Exception {
        db.execute(
                "CREATE TABLE t (id integer PRIMARY KEY, v integer, w integer); INSERT INTO t SELECT n, n % 3, n FROM "
                        + db.series(30_000) + "; UPDATE t SET w = 'x' WHERE id = 29000");
        load(flags).failed(1, "Column w");
        assertThat(files()).isEmpty();
        inspect().failed(1, "has no table shop.t");
        load(flags + " --where id<100").succeeded();
        Set<String> before = files();
        load("--replace").failed(1, "Column w");
        assertThat(files()).isEqualTo(before);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"format-version=1", "format-version=2", "format-version=3", "write.merge.mode=copy-on-write"})
    void randomChangesAreFollowed(String property) throws Exception {
        stamped(300);
        Random random = new Random(property.hashCode());
        for (int day = 10; day < 14; day++) {
            load(MERGE + " --delete-missing --partition-by bucket(3,id) --iceberg-property " + property)
                    .succeeded();
            db.execute(
                    "UPDATE t SET v = v + 1, at = '2020-02-%d 00:00:00' WHERE id %% %d = 0; DELETE FROM t WHERE id %% 17 = %d; INSERT INTO t VALUES (%d, NULL, '2020-02-%1$d 00:00:00')"
                            .formatted(day, 2 + random.nextInt(5), random.nextInt(17), 1000 + day));
        }
        load(MERGE + " --delete-missing").succeeded();
        assertLevel();
        assertThat(load(MERGE + " --delete-missing").succeeded().err()).contains("Retrieved 0 records.");
        assertThat(snapshots()).hasSize(5);
    }

    /** Other writers choose these, and the binary has to have the code for each. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "write.avro.compression-codec=zstd",
                "write.avro.compression-codec=snappy",
                "write.metadata.compression-codec=gzip",
                "commit.manifest.min-count-to-merge=1"
            })
    void metadataIsWrittenAndReadAsTheTableSays(String property) throws Exception {
        numbers(400);
        load("--partition-by id --where id<=300 --iceberg-property " + property).succeeded();
        load("--append --where id>300").succeeded();
        assertLevel();
    }

    @Test
    void aMergeReadsOnlyTheFilesWhoseBoundsMayHoldItsKeys() throws Exception {
        db.execute(
                "CREATE TABLE t (id text PRIMARY KEY, v integer, at timestamp); INSERT INTO t VALUES ('a1', 1, '2020-01-01 00:00:00'), ('a3', 1, '2020-01-01 00:00:00')");
        load(MERGE).succeeded();
        Path first = dir.resolve("lake/shop")
                .resolve(files().stream()
                        .filter(name -> name.endsWith(".parquet"))
                        .findFirst()
                        .orElseThrow());
        Files.move(first, dir.resolve("aside"));
        db.execute("INSERT INTO t VALUES ('a0', 2, '2020-02-01 00:00:00'), ('b', 2, '2020-02-01 00:00:00')");
        load(MERGE).succeeded();
        db.execute("INSERT INTO t VALUES ('a2', 3, '2020-03-01 00:00:00')");
        load(MERGE).failed(1, first.getFileName().toString());
        Files.move(dir.resolve("aside"), first);
        load(MERGE).succeeded();
        assertLevel();
    }

    @Test
    void aKeyThatRepeatsIsNotMerged() throws Exception {
        stamped(4);
        String flags = "--incremental lastmodified --check-column at --merge-key v";
        load(flags).succeeded();
        db.execute("UPDATE t SET v = 1, at = '2020-02-01 00:00:00' WHERE id < 3");
        load(flags).failed(1, "Several new rows have the key");
        assertThat(snapshots()).hasSize(1);
    }

    @Test
    void newColumnsGetTheirOlderValuesAndDroppedOnesKeepTheirs() throws Exception {
        stamped(10);
        String flags = "--incremental append --check-column id";
        load(flags).succeeded();
        db.execute("ALTER TABLE t ADD w text DEFAULT 'old'; INSERT INTO t VALUES (11, 11, NULL, 'new')");
        load("--append").failed(1, "has no column w", "only an increment");
        assertThat(load(flags).succeeded().err()).contains("w was added");
        db.execute("ALTER TABLE t DROP v; INSERT INTO t VALUES (12, NULL, 'newer')");
        assertThat(load(flags).succeeded().err()).contains("v was dropped");
        assertThat(exported("SELECT w, count(*), count(v) FROM back GROUP BY w ORDER BY w"))
                .containsExactly("new\t1\t1", "newer\t1\t0", "old\t10\t10");
        run("verify", "--table t " + TABLE).succeeded();
        db.execute("ALTER TABLE t ADD v integer");
        load(flags).failed(1, "has the column v", "--replace");
    }

    @Test
    void aLargeMarkStaysOutOfTheMetadata() throws Exception {
        stamped(5000);
        String flags = "--incremental lastmodified --check-column at --append";
        load(flags).succeeded();
        db.execute("INSERT INTO t VALUES (0, 0, '2020-01-01 00:00:00')");
        assertThat(load(flags).succeeded().err()).contains("Retrieved 1 records.");
        assertLevel();
        assertThat(Output.tree(dir.resolve("lake/shop/t/metadata")).values())
                .allMatch(content -> content.length < 20_000);
        Programs.deleteTree(dir.resolve("lake/shop/t/.xfer"));
        load(flags).failed(1, "has rows but no mark");
    }

    @ParameterizedTest
    @ValueSource(strings = {"--json", "--partition-by bucket(2,id)"})
    void anInterruptedRunIsResumed(String flags) throws Exception {
        numbers(24_000);
        db.execute("UPDATE t SET v = 'x' WHERE id = 20000");
        assertThat(load("--resume -m 1 " + flags).failed(1, "Column v").err()).contains("finished splits are kept");
        db.execute("UPDATE t SET v = 0 WHERE id = 20000");
        assertThat(load("--resume -m 1 " + flags).succeeded().err()).contains("Resuming shop.t", "several moments");
        assertLevel();
        assertThat(inspect().out())
                .contains(
                        "Resumed:",
                        "Files:   "
                                + files().stream()
                                        .filter(name -> name.endsWith(".parquet"))
                                        .count() + "\n");
        assertThat(files()).noneMatch(name -> name.contains(".xfer"));
    }

    @Test
    void theSizeOfFilesAndTheCodecAreTheTables() throws Exception {
        db.execute("CREATE TABLE t (id integer, v text); INSERT INTO t SELECT n, hex(randomblob(20)) FROM "
                + db.series(5000));
        load("--max-file-size 32KB --compression-codec zstd").succeeded();
        assertThat(load("--replace --compression-codec gzip").succeeded().err())
                .contains("keeps its own write.parquet.compression-codec");
        assertThat(Output.tree(dir.resolve("lake/shop/t/data")).values())
                .hasSizeGreaterThan(6)
                .allMatch(content -> content.length <= 32 << 10);
        assertThat(Output.duckDb(
                        "SELECT DISTINCT compression FROM parquet_metadata('" + dir + "/lake/shop/t/data/*/*')"))
                .containsExactly("ZSTD");
        load("--append --partition-by id").failed(1, "has no partitions");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "--iceberg-table t --warehouse-dir lake|2|in a namespace",
                "--iceberg-table shop.t|2|--iceberg-catalog",
                "--iceberg-table shop..t --warehouse-dir lake|2|names with dots",
                "--iceberg-table shop.\"../t\" --warehouse-dir lake|2|cannot be a name",
                "--iceberg-table shop.t --warehouse-dir s3://lake/all|2|SQLite file cannot be in",
                "--iceberg-catalog lake --iceberg-table shop.t|2|takes https://",
                "--iceberg-catalog http://127.0.0.1:1|2|need a table",
                "--iceberg-catalog http://127.0.0.1:1 --iceberg-table a.t --iceberg-property rest.auth.type=sigv4|2|with sigv4",
                TABLE + " --as-avrodatafile|2|Drop --as-avrodatafile",
                TABLE + " --hive-import|2|exclude each other",
                TABLE + " --partition-by week(v)|2|does not take week(v)",
                TABLE + " --partition-by day(v)|2|does not fit",
                TABLE + " --iceberg-property format-version=4|1|format version 4",
                TABLE + " --iceberg-property write.format.default=orc|1|ORC files",
                TABLE + " --iceberg-property write.parquet.compression-codec=brotli|1|brotli",
                TABLE + " --iceberg-property encryption|2|a name and a value"
            })
    void whatCannotBeDoneIsNamed(String flags, int status, String reason) throws Exception {
        numbers(3);
        run("import", "--table t " + flags).failed(status, reason);
        assertThat(files()).isEmpty();
    }

    @Test
    void damageIsNamedAtOnce() throws Exception {
        numbers(3);
        load("").succeeded();
        for (String kind : List.of(".*parquet", ".*-m0.avro", ".*-snap-.*", ".*metadata.json")) {
            Path file = dir.resolve("lake/shop")
                    .resolve(files().stream()
                            .filter(name -> name.matches(kind))
                            .findFirst()
                            .orElseThrow());
            Files.write(file, Arrays.copyOf(Files.readAllBytes(file), (int) Files.size(file) - 20));
            run("export", "--table back --create-table " + TABLE)
                    .failed(1, file.getFileName().toString());
        }
    }

    @Test
    @Tag("process")
    void aTablesFileAndTheSitesDefaultsApply() throws Exception {
        stamped(10);
        db.execute("CREATE TABLE u (id integer)");
        write(
                "tables.yaml",
                "t:\n  incremental: lastmodified\n  check-column: at\n  merge-key: id\n  partition-by: bucket(2, id), day(at)\nu:\n  replace: true\n");
        xfer = xfer.with(
                "XFER_CONFIG",
                write("site.properties", "iceberg-catalog = sqlite:site.db\nwarehouse-dir = lake\n")
                        .toString());
        for (int day = 1; day <= 2; day++) {
            db.execute("UPDATE t SET v = -v, at = '2020-02-0" + day + " 00:00:00' WHERE id = " + day);
            run("import-all-tables", "--iceberg-namespace shop --tables-file tables.yaml")
                    .succeeded();
        }
        run("verify", "--iceberg-namespace shop").succeeded();
        assertThat(inspect().succeeded().out()).contains("partitioned by bucket(2, id), day(at)");
        run("import", "--table u").succeeded();
        xfer.run("inspect", "lake/u").succeeded();
    }
}
