package xfer.suites.formats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.zip.InflaterInputStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import xfer.suites.support.CommandTest;
import xfer.testkit.Dbms;
import xfer.testkit.Output;
import xfer.testkit.Programs;
import xfer.testkit.Server;
import xfer.testkit.TestDatabase;
import xfer.testkit.Xfer;

/** Streams in the place of folders. Named pipes stand for the standard streams where no process is needed. */
class PipesTest extends CommandTest {
    /** Enough for each of two tasks to write several pieces. */
    private static final int ROWS = 30_000;

    private static final String SUMS = "SELECT count(*), count(DISTINCT id), sum(id), sum(length(s)) FROM ";

    @Override
    protected Dbms dbms() {
        return Dbms.SQLITE;
    }

    private void fill(int rows) throws SQLException {
        db.execute("CREATE TABLE t (id bigint PRIMARY KEY, s text); CREATE TABLE u (id bigint PRIMARY KEY, s text);"
                + "INSERT INTO t SELECT n, 'x' || hex(randomblob(100)) FROM " + db.series(rows));
    }

    private Path fifo(String name) throws IOException {
        Files.deleteIfExists(dir.resolve(name));
        Programs.run("mkfifo", dir.resolve(name).toString());
        return dir.resolve(name);
    }

    private byte[] streamed(String flags) throws IOException {
        Path pipe = fifo("out");
        Process reader = new ProcessBuilder("cat", pipe.toString())
                .redirectOutput(dir.resolve("copy").toFile())
                .start();
        try {
            run("import", "--table t -m 2 --target-dir out " + flags).succeeded();
            reader.onExit().join();
            return Files.readAllBytes(dir.resolve("copy"));
        } finally {
            reader.destroy();
        }
    }

    private Xfer.Result fed(byte[] content, String flags) throws IOException {
        Path pipe = fifo("in");
        Process writer = new ProcessBuilder(
                        "cp", Files.write(dir.resolve("copy"), content).toString(), pipe.toString())
                .start();
        try {
            return run("export", "--export-dir in " + flags);
        } finally {
            writer.destroy();
        }
    }

    /** Runs a line of Bash, in which "$@" is xfer and $DB its database. */
    private Xfer.Result shell(String line) throws IOException {
        return xfer.with("DB", "--connect=" + db.url())
                .under("bash", "-o", "pipefail", "-c", line, "bash")
                .run();
    }

    @ParameterizedTest
    @CsvSource({
        "a.csv, --header, csv",
        "a.csv.gz, --header -z, csv",
        "a.jsonl.zst, --as-jsonl --compression-codec zstd, jsonl",
        "a.parquet, --as-parquetfile,",
        ", --as-avrodatafile --compression-codec snappy,",
        ", --as-sequencefile,",
        ", --compression-codec lz4, text.lz4"
    })
    void aStreamIsOneFileThatLoadsAgain(String name, String flags, String format) throws Exception {
        fill(ROWS);
        byte[] stream = streamed(flags);
        if (name != null) {
            Files.write(dir.resolve(name), stream);
            assertThat(Output.duckDb(SUMS + "'" + dir.resolve(name) + "'")).isEqualTo(db.rows(SUMS + "t"));
        }
        fed(stream, "--table u" + (format == null ? "" : " --input-format " + format))
                .succeeded();
        assertThat(db.number("SELECT count(*) FROM t JOIN u USING (id, s)")).isEqualTo(ROWS);
    }

    @Test
    void deflateIsOneStreamAndAnEmptyTableIsAWholeFile() throws Exception {
        fill(100);
        assertThat(new String(
                                new InflaterInputStream(new ByteArrayInputStream(
                                                streamed("--header --compression-codec deflate")))
                                        .readAllBytes(),
                                UTF_8)
                        .lines())
                .hasSize(101)
                .startsWith("id,s");
        db.execute("DELETE FROM t");
        assertThat(Output.text("a.gz", streamed("-z"))).isEmpty();
        assertThat(streamed("--header")).asString(UTF_8).isEqualTo("id,s\n");
        Files.write(dir.resolve("a.parquet"), streamed("--as-parquetfile"));
        assertThat(Output.duckDb("SELECT count(s) FROM '" + dir + "/a.parquet'"))
                .containsExactly("0");
    }

    @Test
    void flagsThatNeedAFolderAreRefusedAndStandardOutputHasOnlyRows() throws Exception {
        numbers(2);
        for (String flag : List.of("--append", "--delete-target-dir", "--incremental=append")) {
            run("import", "--table t --target-dir -", flag).failed(2, "needs a folder");
        }
        Xfer.Result result =
                run("import", "--table t --target-dir - --json -m 1").succeeded();
        assertThat(result.out()).isEqualTo("1,1\n2,2\n");
        assertThat(result.err()).contains("Retrieved 2 records.", "\"status\" : \"done\"");
        run("import-all-tables", "--target-dir -").failed(2, "one table");
    }

    @Test
    void aLoadFromAPipeIsAllOrNothing() throws Exception {
        fill(2000);
        db.execute("INSERT INTO u VALUES (0, 'old')");
        byte[] bad = (records(1, 20_000, "a") + "x,b\n").getBytes(UTF_8);
        fed(bad, "--table u --replace").failed(1, "/in, line 20001");
        fed(new byte[0], "--table u --replace").failed(1, "Nothing came from");
        for (String flags : List.of("-z", "--as-parquetfile", "--as-avrodatafile")) {
            byte[] whole = streamed(flags);
            fed(Arrays.copyOf(whole, whole.length - 1), "--table u --replace").failed(1, "/in");
        }
        assertThat(db.rows("SELECT * FROM u")).containsExactly("0\told");
        fed(bad, "--table u --reject-dir rejects").succeeded();
        assertThat(db.number("SELECT count(*) FROM u")).isEqualTo(20_001);
        assertThat(Output.lines(dir.resolve("rejects"))).containsExactly("x,b");
    }

    @Test
    void theFormatOverridesAName() throws Exception {
        fill(1);
        write("a.csv", "{\"id\":1,\"s\":\"a,b\"}\n");
        exporting("u", "a.csv", "--input-format", "jsonl").succeeded();
        assertThat(db.rows("SELECT * FROM u")).containsExactly("1\ta,b");
        exporting("u", "a.csv", "--input-format", "xls").failed(2, "--input-format takes");
    }

    @Test
    @Tag("process")
    void standardStreamsBehaveAsInAShell() throws Exception {
        fill(ROWS);
        Xfer.Result head = shell("\"$@\" import $DB --table t --header --target-dir - | head -1");
        assertThat(head).isEqualTo(new Xfer.Result(141, "id,s\n", ""));
        shell("\"$@\" import $DB --table t --target-dir - > /dev/full").failed(1, "standard output", "No space");
        shell("printf '1,a\\nx,b\\n' | \"$@\" export $DB --table u --export-dir -")
                .failed(1, "standard input, line 2");
        shell("echo '{\"id\":1}' | \"$@\" export $DB --table u --export-dir -").failed(2, "--input-format jsonl");
        shell(
                        "\"$@\" export $DB --table v --create-table --input-format csv --export-dir <(printf 'a;b\\n01;2\\n' | gzip)")
                .succeeded();
        assertThat(db.rows("SELECT a, b + 1 FROM v")).containsExactly("01\t3");
    }

    @Test
    @Tag("process")
    void aKilledLoadLeavesNeitherRowsNorItsCopyOfTheInput() throws Exception {
        fill(1);
        Path temporary = Files.createDirectory(dir.resolve("tmp"));
        Xfer.Running running = xfer.with("TMPDIR", temporary.toString())
                .startWaiting("export", db.login(), "--table", "u", "--export-dir", "-");
        running.process()
                .getOutputStream()
                .write(records(1, 200_000, "some text").getBytes(UTF_8));
        running.process().getOutputStream().flush();
        running.signal("KILL");
        running.finish();
        assertThat(Output.names(temporary)).isEmpty();
        assertThat(db.number("SELECT count(*) FROM u")).isZero();
    }

    @Test
    @Tag("hand-off")
    void bothDirectionsPassThroughTheChildJvm() throws Exception {
        try (TestDatabase other = new TestDatabase(Dbms.H2, Server.Setup.PLAIN)) {
            other.execute(
                    "CREATE TABLE t (id bigint PRIMARY KEY, s varchar(50)); CREATE TABLE u (id bigint, s varchar(50));"
                            + "INSERT INTO t SELECT n, random_uuid() FROM " + other.series(ROWS));
            xfer = xfer.with("XFER_LIB", TestDatabase.driverJar(other.url()).toString())
                    .with("OTHER", String.join(" ", other.login()));
            shell(
                            "\"$@\" import $OTHER --table T --as-parquetfile --target-dir - | \"$@\" export $OTHER --table U --export-dir -")
                    .succeeded();
            assertThat(other.number("SELECT count(*) FROM u JOIN t ON t.id = u.id AND t.s = u.s"))
                    .isEqualTo(ROWS);
            assertThat(shell("\"$@\" import $OTHER --table T --header --target-dir - | head -1"))
                    .isEqualTo(new Xfer.Result(141, "ID,S\n", ""));
        }
    }
}
