package xfer.suites.support;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.io.TempDir;
import org.junit.platform.commons.support.AnnotationSupport;
import xfer.testkit.Dbms;
import xfer.testkit.Output;
import xfer.testkit.Proxy;
import xfer.testkit.Server;
import xfer.testkit.TestDatabase;
import xfer.testkit.Xfer;

/** A scratch folder, a fresh database, and short ways to run xfer on them. */
public abstract class CommandTest {
    /** What Sqoop did, and the tables that it did it on. */
    public static final Path CONFORMANCE = Xfer.root().resolve("testkit/src/test/resources/conformance");

    @TempDir
    protected Path dir;

    protected Path out;
    protected TestDatabase db;
    protected Xfer xfer;

    protected abstract Dbms dbms();

    protected Server.Setup setup() {
        return Server.Setup.PLAIN;
    }

    @BeforeEach
    protected void open(TestInfo test) throws Exception {
        db = new TestDatabase(dbms(), setup());
        xfer = dbms().generic()
                ? Xfer.in(dir).with("XFER_LIB", TestDatabase.driverJar(db.url()).toString())
                : Xfer.in(dir);
        // In a parameterized class, a test is not told of its class's tags.
        boolean ownProcess = Stream.concat(
                        test.getTags().stream(),
                        AnnotationSupport.findRepeatableAnnotations(getClass(), Tag.class).stream()
                                .map(Tag::value))
                .anyMatch(Set.of("process", "hand-off", "jvm")::contains);
        xfer = ownProcess ? xfer.inOwnProcess() : xfer;
        out = dir.resolve("out");
    }

    @AfterEach
    protected void drop() throws Exception {
        db.close();
    }

    /** Imports into "out", replacing it. */
    protected Xfer.Result importing(Object... flags) throws IOException {
        return xfer.run(importLine(flags));
    }

    protected Xfer.Running startImport(Object... flags) throws IOException {
        return xfer.start(importLine(flags));
    }

    protected List<Object> importLine(Object... flags) {
        return List.of("import", db.login(), "--target-dir", "out", "--delete-target-dir", List.of(flags));
    }

    protected Xfer.Result exporting(String table, String path, Object... flags) throws IOException {
        return xfer.run("export", db.login(), "--table", table, "--export-dir", path, List.of(flags));
    }

    /** Runs a tool on the database. The flags are separated by spaces, and any that has one follows. */
    protected Xfer.Result run(String tool, String flags, Object... more) throws IOException {
        return xfer.run(tool, db.login(), List.of(flags.split(" ")), List.of(more));
    }

    /** Imports the new rows of table t into "out". */
    protected Xfer.Result increment(String mode, String column, Object... flags) throws IOException {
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
    protected List<String> ids() throws IOException {
        return Output.lines(out).stream().map(line -> line.split(",")[0]).toList();
    }

    /** The words that an error has from this flag on, so that a test can follow its advice. */
    protected static List<String> advice(Xfer.Result failure, String flag) {
        String said = failure.err().strip();
        return List.of(said.substring(said.lastIndexOf(flag), said.length() - 1).split(" "));
    }

    /** Lines "id,text" for the ids. */
    protected static String records(int from, int to, String text) {
        return IntStream.rangeClosed(from, to)
                .mapToObj(id -> id + "," + text + "\n")
                .collect(joining());
    }

    /** The lines of an import of table t. */
    protected List<String> lines(Object... flags) throws IOException {
        importing("--table", "t", List.of(flags)).succeeded();
        return Output.lines(out);
    }

    /** Imports table t as Parquet, and gives DuckDB's answer about the files. */
    protected List<String> parquet(String query, Object... flags) throws Exception {
        importing("--table", "t", "--as-parquetfile", List.of(flags)).succeeded();
        return Output.parquet(out, query);
    }

    protected String timestampType() {
        return dbms().mySqlFamily() ? "datetime(6)" : "timestamp";
    }

    protected String binaryType() {
        return dbms() == Dbms.POSTGRESQL ? "bytea" : dbms().generic() ? "blob" : "longblob";
    }

    protected String textType() {
        return dbms().mySqlFamily() ? "longtext" : dbms().generic() ? "clob" : "text";
    }

    /** Makes table t with the ids 1 to count. */
    protected void numbers(int count) throws SQLException {
        db.execute("CREATE TABLE t (id bigint PRIMARY KEY, v int); INSERT INTO t SELECT n, n % 7 FROM "
                + db.series(count));
    }

    public static List<String> range(int from, int to) {
        return IntStream.rangeClosed(from, to).mapToObj(Integer::toString).toList();
    }

    public static void assertSameLines(List<String> actual, List<String> expected) {
        assertThat(actual.stream().sorted().toList())
                .isEqualTo(expected.stream().sorted().toList());
    }

    public static void await(Callable<Boolean> condition) {
        org.awaitility.Awaitility.await()
                .atMost(Duration.ofSeconds(120))
                .pollInterval(Duration.ofMillis(20))
                .pollInSameThread()
                .until(condition);
    }

    protected Path write(String name, String content) throws IOException {
        Files.createDirectories(dir.resolve(name).getParent());
        return Files.writeString(dir.resolve(name), content);
    }

    /** What --json printed. */
    protected static Map<String, Object> report(Xfer.Result result) throws IOException {
        return new ObjectMapper().readerForMapOf(Object.class).readValue(result.out());
    }

    protected static double seconds(Xfer.Result result) throws IOException {
        return ((Number) report(result.succeeded()).get("seconds")).doubleValue();
    }

    /** Imports the ids of t over a connection that goes silent after so many bytes. */
    protected Xfer.Result stalledImport(long afterBytes, Object... flags) throws IOException {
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
