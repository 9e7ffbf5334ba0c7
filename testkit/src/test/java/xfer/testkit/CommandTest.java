package xfer.testkit;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import xfer.core.Json;

/** A scratch folder, a fresh database, and short ways to run xfer on them. */
abstract class CommandTest {
    @TempDir
    Path dir;

    Path out;
    TestDatabase db;
    Xfer xfer;

    abstract Dbms dbms();

    Server.Setup setup() {
        return Server.Setup.PLAIN;
    }

    @BeforeEach
    void open() throws Exception {
        db = new TestDatabase(dbms(), setup());
        xfer = dbms().generic()
                ? Xfer.in(dir).with("XFER_LIB", TestDatabase.driverJar(db.url()).toString())
                : Xfer.in(dir);
        out = dir.resolve("out");
    }

    @AfterEach
    void drop() throws Exception {
        db.close();
    }

    /** Imports into "out", replacing it. */
    Xfer.Result importing(Object... flags) throws IOException {
        return startImport(flags).finish();
    }

    Xfer.Running startImport(Object... flags) throws IOException {
        return xfer.start("import", db.login(), "--target-dir", "out", "--delete-target-dir", List.of(flags));
    }

    Xfer.Result exporting(String table, String path, Object... flags) throws IOException {
        return xfer.run("export", db.login(), "--table", table, "--export-dir", path, List.of(flags));
    }

    /** Runs a tool on the database. The flags are separated by spaces, and any that has one follows. */
    Xfer.Result run(String tool, String flags, Object... more) throws IOException {
        return xfer.run(tool, db.login(), List.of(flags.split(" ")), List.of(more));
    }

    /** Imports the new rows of table t into "out". */
    Xfer.Result increment(String mode, String column, Object... flags) throws IOException {
        return run(
                "import",
                "--table t --target-dir out",
                "--incremental",
                mode,
                "--check-column",
                column,
                List.of(flags));
    }

    /** The first field of each line in "out". */
    List<String> ids() throws IOException {
        return Output.lines(out).stream().map(line -> line.split(",")[0]).toList();
    }

    /** The words that an error has from this flag on, so that a test can follow its advice. */
    static List<String> advice(Xfer.Result failure, String flag) {
        String said = failure.err().strip();
        return List.of(said.substring(said.lastIndexOf(flag), said.length() - 1).split(" "));
    }

    /** Lines "id,text" for the ids. */
    static String records(int from, int to, String text) {
        return IntStream.rangeClosed(from, to)
                .mapToObj(id -> id + "," + text + "\n")
                .collect(joining());
    }

    /** The lines of an import of table t. */
    List<String> lines(Object... flags) throws IOException {
        importing("--table", "t", List.of(flags)).succeeded();
        return Output.lines(out);
    }

    /** Imports table t as Parquet, and gives DuckDB's answer about the files. */
    List<String> parquet(String query, Object... flags) throws Exception {
        importing("--table", "t", "--as-parquetfile", List.of(flags)).succeeded();
        return Output.parquet(out, query);
    }

    String timestampType() {
        return dbms().mySqlFamily() ? "datetime(6)" : "timestamp";
    }

    String binaryType() {
        return dbms() == Dbms.POSTGRESQL ? "bytea" : dbms().generic() ? "blob" : "longblob";
    }

    String textType() {
        return dbms().mySqlFamily() ? "longtext" : dbms().generic() ? "clob" : "text";
    }

    /** Makes table t with the ids 1 to count. */
    void numbers(int count) throws SQLException {
        db.execute("CREATE TABLE t (id bigint PRIMARY KEY, v int); INSERT INTO t SELECT n, n % 7 FROM "
                + db.series(count));
    }

    static List<String> range(int from, int to) {
        return IntStream.rangeClosed(from, to).mapToObj(Integer::toString).toList();
    }

    static void assertSameLines(List<String> actual, List<String> expected) {
        assertThat(actual.stream().sorted().toList())
                .isEqualTo(expected.stream().sorted().toList());
    }

    static void await(Callable<Boolean> condition) {
        org.awaitility.Awaitility.await()
                .atMost(Duration.ofSeconds(120))
                .pollInterval(Duration.ofMillis(20))
                .pollInSameThread()
                .until(condition);
    }

    Path write(String name, String content) throws IOException {
        Files.createDirectories(dir.resolve(name).getParent());
        return Files.writeString(dir.resolve(name), content);
    }

    static double seconds(Xfer.Result result) throws IOException {
        return ((Number) Json.readMap(result.succeeded().out()).get("seconds")).doubleValue();
    }

    /** Imports the ids of t over a connection that goes silent after so many bytes. */
    Xfer.Result stalledImport(long afterBytes, Object... flags) throws IOException {
        try (Proxy proxy = new Proxy(db.server().port())) {
            proxy.arm(Proxy.Fault.STALL, afterBytes);
            Xfer.Result result = xfer.run(
                    "import",
                    proxy.login(db, Server.USER),
                    "--table",
                    "t",
                    "--columns",
                    "id",
                    "--stall-timeout",
                    "4",
                    List.of(flags));
            assertThat(proxy.disarm()).as(result.err()).isTrue();
            return result;
        }
    }
}
