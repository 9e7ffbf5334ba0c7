package xfer.suites.stores;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import xfer.suites.support.OnS3Test;
import xfer.testkit.HttpProxy;
import xfer.testkit.Output;

/** All that is done with a folder, on a store that throttles calls, cuts them, and loses the reply to every commit. */
@Tag("native")
class FolderContractTest extends OnS3Test {
    private static final List<HttpProxy.Fate> FAULTS =
            List.of(HttpProxy.Fate.SLOW_DOWN, HttpProxy.Fate.CUT, HttpProxy.Fate.LOSE_REPLY, HttpProxy.Fate.CUT_REPLY);

    private final AtomicInteger faults = new AtomicInteger();

    @BeforeEach
    void makeTheStoreUnreliable() {
        Random random = new Random(16);
        Set<String> answered = ConcurrentHashMap.newKeySet();
        proxy.follow(call -> {
            boolean commit = call.is("PUT .*/manifest-\\d+.json")
                    && answered.add(call.head().lines().findFirst().orElseThrow());
            if (!commit && random.nextInt(15) > 0) {
                return HttpProxy.Fate.PASS;
            }
            return commit ? HttpProxy.Fate.LOSE_REPLY : FAULTS.get(faults.getAndIncrement() % FAULTS.size());
        });
    }

    @AfterEach
    void faultsHappenedAndLeftNothing() {
        assertThat(faults).hasPositiveValue();
        assertNothingLeftBehind();
    }

    private List<String> exported(String path, Object... flags) throws Exception {
        db.execute("DROP TABLE IF EXISTS back; CREATE TABLE back AS SELECT * FROM t WHERE 1 = 0");
        exporting("back", path, flags).succeeded();
        return db.rows("SELECT * FROM back ORDER BY id");
    }

    private void assertHoldsTheTable() throws Exception {
        assertThat(exported(folder)).isEqualTo(db.rows("SELECT * FROM t ORDER BY id"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "--as-textfile",
                "--as-textfile -z",
                "--as-parquetfile",
                "--as-avrodatafile",
                "--as-sequencefile",
                "--as-jsonl"
            })
    void aFolderIsMadeAppendedToAndReplaced(String format) throws Exception {
        numbers(1000);
        List<String> flags = List.of((format + " -m 2").split(" "));
        load(flags, "--where", "id <= 600").succeeded();
        load(flags).failed(1, "already exists");
        load(flags, "--where", "id > 600", "--append").succeeded();
        assertThat(visible())
                .map(name -> name.replaceFirst("\\..*", ""))
                .containsExactly("part-m-00000", "part-m-00001", "part-m-00002", "part-m-00003");
        assertHoldsTheTable();
        bucket.write("lake/t/other/file", new byte[1]);
        bucket.write("lake/t2/neighbour", new byte[1]);
        db.execute("DELETE FROM t WHERE id > 10");
        load(flags, "--delete-target-dir").succeeded();
        assertThat(visible()).hasSize(2).allMatch(name -> name.startsWith("part-m-0000"));
        assertThat(bucket.keys("lake/")).contains("t/_SUCCESS", "t2/neighbour");
        verify().succeeded();
        assertThat(xfer.run("inspect", folder.replace("s3:", "s3a:") + "/")
                        .succeeded()
                        .out())
                .contains("Rows:    10\n");
    }

    @Test
    void largeFilesGoInPartsAndComeBackWhole() throws Exception {
        db.execute("CREATE TABLE t (id bigint PRIMARY KEY, v text); INSERT INTO t SELECT n, hex(randomblob(500)) FROM "
                + db.series(24_000));
        load("-m", 2).succeeded();
        assertThat(proxy.calls()).anyMatch(call -> call.is("PUT .*/lake/t/part-m-00001\\?partNumber=3.*"));
        assertThat(Output.lines(fetched()).stream()
                        .map(line -> line.replace(',', '\t'))
                        .toList())
                .isEqualTo(db.rows("SELECT * FROM t ORDER BY id"));
        assertHoldsTheTable();
        load("-m", 2, "--as-parquetfile", "--delete-target-dir").succeeded();
        assertThat(Output.parquet(fetched(), "FROM files ORDER BY id"))
                .isEqualTo(db.rows("SELECT * FROM t ORDER BY id"));
        assertHoldsTheTable();
    }

    @Test
    void overAThousandPartitionsWithAwkwardNames() throws Exception {
        folder = bucket.path("a b+c/%41&é#?/t");
        db.execute("CREATE TABLE t (id bigint PRIMARY KEY, p text); INSERT INTO t SELECT n, n || ' +&%/é😀<' FROM "
                + db.series(1010));
        load("--partition-by", "p").succeeded();
        assertThat(bucket.keys("a b+c/%41&é#?/t/p=")).hasSize(1010).contains("7 +&%25%2Fé😀%3C/part-m-00000");
        assertThat(exported(folder + "/p=7 +&%25%2Fé😀%3C")).containsExactly("7\t7 +&%/é😀<");
        assertHoldsTheTable();
        load("--delete-target-dir", "-m", 1).succeeded();
        assertThat(bucket.keys("a b+c/%41&é#?/t/p")).hasSize(1);
    }

    @Test
    void incrementsAreMergedAndCompacted() throws Exception {
        db.execute(
                "CREATE TABLE t (id integer PRIMARY KEY, p text, at timestamp); INSERT INTO t SELECT n, 'a' || (n % 3), '2024-05-01 00:00:00' FROM "
                        + db.series(900));
        List<String> flags = List.of(
                "--incremental",
                "lastmodified",
                "--check-column",
                "at",
                "--merge-key",
                "id",
                "--delete-missing",
                "--as-parquetfile",
                "--partition-by",
                "p");
        load(flags).succeeded();
        db.execute("UPDATE t SET p = 'a1', at = '2024-05-02 00:00:00' WHERE id = 3; DELETE FROM t WHERE id = 6");
        assertThat(load(flags).succeeded().err()).contains("1 rows replaced");
        assertThat(Output.duckDb("SELECT p, count(*) FROM '" + fetched() + "/*/*.parquet' GROUP BY p ORDER BY p"))
                .containsExactly("a0\t298", "a1\t301", "a2\t300");
        assertThat(xfer.run("compact", folder).succeeded().err()).contains("Joined 2 files");
        assertThat(visible()).hasSize(3);
        assertThat(load(flags).succeeded().err()).contains("Retrieved 0 records.");
        verify().succeeded();
        assertThat(exported(folder + "/p=a[12]")).hasSize(601);
    }

    @Test
    void foldersAreMergedAcrossStoresAndKeepTheirManifestsWhenCopied() throws Exception {
        numbers(100);
        importing("--table", "t", "--fields-terminated-by", "|").succeeded();
        bucket.upload(out, "lake/t");
        db.execute("UPDATE t SET v = 9 WHERE id <= 5");
        importing("--table", "t", "--fields-terminated-by", "|", "--where", "id <= 5")
                .succeeded();
        xfer.run(
                        "merge",
                        "--new-data",
                        "out",
                        "--onto",
                        folder,
                        "--target-dir",
                        folder,
                        "--delete-target-dir",
                        "--merge-key",
                        "id")
                .succeeded();
        assertHoldsTheTable();
        assertThat(Output.names(fetched().resolve(".xfer"))).containsExactly("manifest-0000000001.json");
        assertThat(exported("out")).isEqualTo(db.rows("SELECT * FROM t ORDER BY id"));
    }

    @Test
    void anotherProgramsFilesLoadAndTheirRejectsAreSetAside() throws Exception {
        db.execute("CREATE TABLE t (id integer PRIMARY KEY, v integer)");
        bucket.write("in/", new byte[0]);
        bucket.write("in/part-m-00000", "1,1\n2,x\n".getBytes(UTF_8));
        bucket.write("in/part-m-00001", new byte[0]);
        for (int run = 0; run < 2; run++) {
            assertThat(exported(bucket.path("in"), "--reject-dir", bucket.path("rejects")))
                    .containsExactly("1\t1");
        }
        assertThat(bucket.keys("rejects/")).contains("part-m-00000", "part-m-00001", "_part-m-00001.reasons");
        assertThat(bucket.read("rejects/part-m-00001")).asString(UTF_8).isEqualTo("2,x\n");
    }

    @Test
    void allTablesGoThereAndBack() throws Exception {
        numbers(10);
        db.execute("CREATE TABLE _u AS SELECT * FROM t; CREATE TABLE nothing_yet (id integer)");
        run("import-all-tables", "--as-parquetfile --warehouse-dir", bucket.path(""))
                .succeeded();
        run("verify", "--warehouse-dir", bucket.path("")).succeeded();
        assertThat(xfer.run("export-all-tables", "--connect", "sqlite:new.db", "--export-dir", bucket.path(""))
                        .succeeded()
                        .err())
                .contains("Loaded 3 tables", "Exported 20 records.");
    }
}
