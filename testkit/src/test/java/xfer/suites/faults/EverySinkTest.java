package xfer.suites.faults;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;
import xfer.suites.support.CommandTest;
import xfer.testkit.Dbms;
import xfer.testkit.Output;
import xfer.testkit.S3;
import xfer.testkit.Server;
import xfer.testkit.TestDatabase;
import xfer.testkit.Xfer;

/** The ways in which an import into a plain folder could lose, change or expose data, each tried on the other sinks and on a log. */
@ParameterizedClass
@EnumSource(EverySinkTest.Sink.class)
@Tag("native")
@Tag("server")
@ResourceLock(Server.WITH_LOGS)
@Execution(ExecutionMode.SAME_THREAD)
class EverySinkTest extends CommandTest {
    enum Sink {
        PARTITIONS,
        RESUMED,
        S3,
        ICEBERG,
        TABLES,
        CHANGES,
        CHANGES_TO_TABLES;

        boolean tables() {
            return this == TABLES || this == CHANGES_TO_TABLES;
        }

        boolean logged() {
            return this == CHANGES || this == CHANGES_TO_TABLES;
        }
    }

    @Parameter
    Sink sink;

    private TestDatabase copy;
    private S3.Bucket bucket;

    @Override
    protected Dbms dbms() {
        return Dbms.POSTGRESQL;
    }

    @Override
    protected Server.Setup setup() {
        return Server.Setup.LOGGED;
    }

    @BeforeEach
    void makeTargets() throws Exception {
        copy = new TestDatabase(Dbms.POSTGRESQL, setup());
        bucket = S3.shared().bucket();
        xfer = xfer.with(S3.environment(S3.shared().port()));
        db.execute(
                "CREATE TABLE t (id serial PRIMARY KEY, v text, at timestamp DEFAULT now(), region int DEFAULT 1); INSERT INTO t (v) VALUES ('a'), ('b')");
    }

    @AfterEach
    void dropTarget() throws Exception {
        copy.close();
        await(() -> db.number("SELECT count(*) FROM pg_replication_slots WHERE active") == 0);
    }

    private List<String> place() {
        return sink == Sink.ICEBERG
                ? List.of("--warehouse-dir", "out", "--iceberg-namespace", "n")
                : List.of("--warehouse-dir", sink == Sink.S3 ? bucket.path("out") : "out");
    }

    private Xfer.Result load(List<String> login, Object... flags) throws IOException {
        return xfer.run(
                sink.tables()
                        ? List.of("copy", copy.asTarget())
                        : !List.of(flags).contains("--query")
                                ? List.of("import-all-tables", place())
                                : sink == Sink.ICEBERG
                                        ? List.of("import", place())
                                        : List.of("import", "--target-dir", place().get(1) + "/query"),
                login,
                sink.tables() || sink == Sink.ICEBERG ? List.of() : "--as-parquetfile",
                sink == Sink.PARTITIONS
                        ? List.of("--partition-by", "region")
                        : sink == Sink.RESUMED ? "--resume" : List.of(),
                List.of(flags));
    }

    /** Loads what has changed: from the log, or by the time in the column "at". */
    private Xfer.Result update(Object... flags) throws IOException {
        return load(
                db.login(),
                "--incremental",
                sink.logged() ? "changes" : List.of("lastmodified", "--check-column", "at", "--merge-key", "id"),
                List.of(flags));
    }

    private Xfer.Result readBack() throws IOException {
        return xfer.run("export-all-tables", copy.login(), place(), "--replace");
    }

    /** Files are loaded into the second database first. */
    private List<String> stored(String query) throws Exception {
        if (!sink.tables()) {
            copy.execute("DROP SCHEMA public CASCADE; CREATE SCHEMA public");
            readBack().succeeded();
        }
        return copy.rows(query);
    }

    private void assertLevel(String query) throws Exception {
        assertSameLines(stored(query), db.rows(query));
    }

    private Map<String, byte[]> files() throws IOException {
        return Output.tree(sink == Sink.S3 ? bucket.download("out", out) : out);
    }

    private void put(String name, byte[] content) throws IOException {
        if (sink == Sink.S3) {
            bucket.write("out/" + name, content);
        } else {
            Files.write(out.resolve(name), content);
        }
    }

    @Test
    void othersFilesAndTheFoldersAccessRulesOutlastAMerge() throws Exception {
        assumeFalse(sink.tables());
        update().succeeded();
        String folder = sink == Sink.ICEBERG ? "n/t/" : "t/";
        put(folder + "_README", new byte[] {'x'});
        if (sink != Sink.S3) {
            Files.setPosixFilePermissions(out.resolve(folder), PosixFilePermissions.fromString("rwx------"));
        }
        db.execute("UPDATE t SET v = 'c', at = now()");
        update().succeeded();
        assertLevel("SELECT id, v FROM t");
        assertThat(files()).containsKey(folder + "_README");
        if (sink != Sink.S3) {
            assertThat(Files.getPosixFilePermissions(out.resolve(folder))).hasSize(3);
        }
    }

    @Test
    void aMistypedExclusionIsRefused() throws Exception {
        db.execute("CREATE TABLE staff (LIKE t INCLUDING ALL)");
        assertThat(update("--exclude-tables", "staf").err()).contains("Did you mean staff?");
        assertThat(files()).isEmpty();
        assertThat(copy.rows("SELECT tablename FROM pg_tables WHERE schemaname = 'public'"))
                .isEmpty();
    }

    @Test
    void noSecretIsStored() throws Exception {
        List<String> login = List.of("--connect", db.url() + "?user=" + Server.USER + "&password=" + Server.PASSWORD);
        String said = load(
                        login,
                        "--incremental",
                        sink.logged()
                                ? "changes"
                                : List.of(
                                        "append",
                                        "--check-column",
                                        "id",
                                        "--tables-file",
                                        write("tables.yaml", "t:\n  where: v <> '" + Server.PASSWORD + "'\n")))
                .succeeded()
                .err();
        assertThat(said
                        + xfer.run("slots", login).succeeded().out()
                        + (sink.tables() ? copy.rows("TABLE xfer_marks") : ""))
                .doesNotContain(Server.PASSWORD);
        assertThat(files().values()).noneMatch(bytes -> new String(bytes, ISO_8859_1).contains(Server.PASSWORD));
    }

    @Test
    void theRowsOfPartitionsAndChildrenArriveOnce() throws Exception {
        db.execute("CREATE TABLE child (PRIMARY KEY (id)) INHERITS (t); INSERT INTO child (v) VALUES ('c');"
                + " CREATE TABLE p (LIKE t INCLUDING ALL) PARTITION BY HASH (id); CREATE TABLE p0 PARTITION OF p FOR VALUES WITH (MODULUS 1, REMAINDER 0);"
                + " INSERT INTO p (v) VALUES ('d')");
        update().succeeded();
        db.execute("INSERT INTO child (v) VALUES ('e'); INSERT INTO p (v) VALUES ('f')");
        update().succeeded();
        assertLevel("SELECT v FROM ONLY t UNION ALL SELECT v FROM child UNION ALL SELECT v FROM p");
        assertThat(files().keySet()).noneMatch(name -> name.contains("p0/"));
    }

    @Test
    void aQueryThatDiffersEachTimeRunsOnce() throws Exception {
        assumeFalse(sink.logged());
        db.execute("INSERT INTO t (v) SELECT n FROM " + db.series(120_000));
        load(
                        db.login(),
                        "--query",
                        "SELECT row_number() OVER (ORDER BY random()) AS rn, * FROM t WHERE $CONDITIONS",
                        "--split-by",
                        "rn",
                        "-m",
                        "4",
                        sink.tables()
                                ? List.of("--to-table", "query")
                                : sink == Sink.ICEBERG ? List.of("--iceberg-table", "query") : List.of())
                .succeeded();
        assertThat(stored("SELECT count(*), count(DISTINCT id), count(DISTINCT rn) FROM query"))
                .containsExactly("120002\t120002\t120002");
    }

    @Test
    void anIncrementOverRowsWithNoMarkIsRefused() throws Exception {
        load(db.login()).succeeded();
        assertThat(load(
                                db.login(),
                                "--incremental",
                                sink.logged() ? "changes" : List.of("append", "--check-column", "id"))
                        .exit())
                .isEqualTo(1);
        assertLevel("SELECT id, v FROM t");
    }

    @Test
    void theClientsZoneChangesNothing() throws Exception {
        for (String zone : List.of("Asia/Tokyo", "America/New_York", "UTC")) {
            xfer = xfer.with("TZ", zone);
            db.execute("INSERT INTO t (v) VALUES ('" + zone + "')");
            update().succeeded();
            assertLevel("SELECT id, v, at FROM t");
        }
    }

    @Test
    void aNewColumnsDefaultReachesTheOlderRows() throws Exception {
        update().succeeded();
        db.execute("ALTER TABLE t ADD state text DEFAULT 'open'; INSERT INTO t (v) VALUES ('c')");
        update().succeeded();
        assertLevel("SELECT id, state FROM t");
    }

    @Test
    void aTableThatStartedAgainIsFollowedOrRefused() throws Exception {
        Object increment = sink.logged() ? "changes" : List.of("append", "--check-column", "id");
        load(db.login(), "--incremental", increment).succeeded();
        db.execute("TRUNCATE t RESTART IDENTITY; INSERT INTO t (v) VALUES ('c')");
        assertThat(load(db.login(), "--incremental", increment).exit()).isEqualTo(sink.logged() ? 0 : 1);
        assertSameLines(stored("SELECT v FROM t"), sink.logged() ? List.of("c") : List.of("a", "b"));
    }

    @Test
    void noSettingOfTheServerChangesAValue() throws Exception {
        db.execute("ALTER TABLE t ADD span interval, ADD ratio float8, ADD day date; ALTER DATABASE " + db.name()
                + " SET intervalstyle = sql_standard; ALTER DATABASE " + db.name()
                + " SET extra_float_digits = -3; ALTER DATABASE " + db.name() + " SET datestyle = 'SQL, DMY'");
        update().succeeded();
        db.execute("INSERT INTO t (span, ratio, day) VALUES ('-1 day -02:03:04', 0.1234567890123456, '2026-03-04')");
        update().succeeded();
        assertThat(stored("SELECT span::interval, ratio, day FROM t WHERE id = 3"))
                .containsExactly("-1 days -02:03:04\t0.1234567890123456\t2026-03-04");
    }

    @Test
    void anInvisibleColumnIsCarried() throws Exception {
        try (TestDatabase source = new TestDatabase(Dbms.MARIADB, setup())) {
            source.execute("CREATE TABLE t (id int PRIMARY KEY, hidden int INVISIBLE, region int DEFAULT 1)");
            for (int id = 1; id <= 2; id++) {
                source.execute("INSERT INTO t (id, hidden) VALUES (" + id + ", 7)");
                load(
                                source.login(),
                                "--incremental",
                                sink.logged() ? "changes" : List.of("append", "--check-column", "id"))
                        .succeeded();
            }
            assertThat(stored("SELECT hidden FROM t")).containsExactly("7", "7");
        }
    }

    @Test
    void aLibraryThatCannotBeUnpackedIsNamedAsTheCause() throws Exception {
        assumeFalse(sink.tables());
        xfer = xfer.under("prlimit", "--fsize=100000");
        update().failed(1, "has room, and allows execution");
    }

    @Test
    void aFlippedBitIsNotLoaded() throws Exception {
        assumeFalse(sink.tables());
        db.execute("UPDATE t SET v = 'a needle in the file' WHERE id = 1");
        update("--compression-codec", "none").succeeded();
        Map.Entry<String, byte[]> file = files().entrySet().stream()
                .filter(each -> each.getKey().endsWith(".parquet")
                        && new String(each.getValue(), ISO_8859_1).contains("needle"))
                .findFirst()
                .orElseThrow();
        file.getValue()[new String(file.getValue(), ISO_8859_1).indexOf("needle")] ^= 1;
        put(file.getKey(), file.getValue());
        readBack().failed(1, file.getKey().replaceFirst(".*/", ""));
    }
}
