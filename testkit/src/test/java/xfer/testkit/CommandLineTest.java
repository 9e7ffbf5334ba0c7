package xfer.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import xfer.core.Json;

/** Flags, text dialects and folders, which do not depend on the database. */
class CommandLineTest extends CommandTest {
    @Override
    Dbms dbms() {
        return Dbms.SQLITE;
    }

    @Test
    void everySpellingOfAFlagWorks() throws Exception {
        numbers(4);
        for (List<String> spelling : List.of(
                List.of("-m2"),
                List.of("--m=2"),
                List.of("-num-mappers", "2"),
                List.of("–m", "2"),
                List.of("—num-mappers", "2"))) {
            importing("-table", "t", spelling, "-Da.b=c", "-D", "d=e").succeeded();
            assertThat(Output.parts(out)).as("%s", spelling).hasSize(2);
        }
    }

    @Test
    void wrongUsageExitsTwoWithTheFix() throws Exception {
        importing("--tabel", "t").failed(2, "Did you mean --table?");
        xfer.run("improt").failed(2, "Did you mean import?");
        importing().failed(2, "--table or --query");
        importing("--table", "t", "--append").failed(2, "exclude each other");
        importing("--table", "t", "-m", "many").failed(2, "--num-mappers");
        importing("--table", "t", "--jar-file", "custom.jar").failed(2, "--jar-file");
        importing("--query", "SELECT * FROM t WHERE ").failed(2, "$CONDITIONS", "single quotes");
        importing("--table", "t", "--compression-codec", "rar").failed(2, "rar");
    }

    @Test
    void flagsWithNoEffectAreListed() throws Exception {
        numbers(1);
        Xfer.Result result =
                importing("--table", "t", "--direct", "--bindir", "x").succeeded();
        assertThat(result.err()).contains("No effect in xfer: --bindir, --direct.");
        assertThat(result.out()).isEmpty();
    }

    @Test
    void helpAndVersionGoToStandardOutput() throws Exception {
        assertThat(xfer.run("help").succeeded().out()).contains("import-all-tables");
        assertThat(xfer.run("import", "--help").succeeded().out())
                .contains("--split-by")
                .isEqualTo(xfer.run("help", "import").out());
        assertThat(xfer.run("version").succeeded().out()).matches("xfer \\d+\\.\\d+\\.\\d+\n");
    }

    @Test
    void optionsFileAsWindowsSavesIt() throws Exception {
        numbers(5);
        write(
                "options",
                "\uFEFF# the tool too\r\nimport\r\n\r\n  --table t \r\n--where\r\n\"id > 1 \\\r\n  AND id < 4\"\r\n--columns\r\n'id'\r\n--escaped-by\r\n\\\\");
        xfer.run("--options-file", "options", db.login()).succeeded();
        assertThat(Output.lines(dir.resolve("t"))).containsExactly("2", "3");
        Files.writeString(dir.resolve("options"), "--table\nt\n", StandardCharsets.UTF_16);
        importing("--options-file", "options").failed(2, "not UTF-8");
    }

    @Test
    void siteDefaultsYieldToFlags() throws Exception {
        numbers(4);
        xfer = xfer.with(
                "XFER_CONFIG",
                write(
                                "site",
                                "num-mappers=3\nimport.num-mappers=2\nwarehouse-dir=wh\nas-parquetfile=true\nformat=csv\n")
                        .toString());
        xfer.run("import", db.login(), "--table", "t").succeeded();
        assertThat(Output.names(dir.resolve("wh/t")))
                .endsWith("_SUCCESS", "part-m-00000.parquet", "part-m-00001.parquet");
        assertThat(lines("--as-textfile", "-m", 1)).hasSize(4);
        write("site", "num-mapers=3\n");
        importing("--table", "t").failed(2, "num-mapers", "Did you mean num-mappers?");
    }

    @Test
    void namesNeedNotBeAsciiInAnyLocale() throws Exception {
        db.execute("CREATE TABLE größe (s text); INSERT INTO größe VALUES ('日本'), ('x')");
        assertThat(xfer.with("LC_ALL", "C")
                        .with("LANG", "C")
                        .run("import", db.login(), "--table", "größe", "--where", "s = '日本'")
                        .succeeded()
                        .err())
                .contains("größe");
        assertThat(Output.lines(dir.resolve("größe"))).containsExactly("日本");
    }

    private String text(String values, Object... flags) throws Exception {
        db.execute("DROP TABLE IF EXISTS t; CREATE TABLE t (s text, n int); INSERT INTO t VALUES " + values);
        importing("--table", "t", "-m", 1, List.of(flags)).succeeded();
        return Output.text(out);
    }

    @Test
    void onlyValuesThatWouldBeMisreadAreQuoted() throws Exception {
        assertThat(
                        text(
                                "('x,y', 1), ('a' || char(10) || 'b', 2), ('null', NULL), (NULL, 4), ('\"q', 5), ('say \"hi\"', 6), (char(65279), 7), ('c' || char(13), 8), ('', 9)"))
                .isEqualTo(
                        "\"x,y\",1\n\"a\nb\",2\n\"null\",null\nnull,4\n\"\"\"q\",5\nsay \"hi\",6\n\"\uFEFF\",7\n\"c\r\",8\n,9\n");
        assertThat(text("('a|b', 1), ('a|', 2), ('|a', 3), ('a||b', 4)", "--fields-terminated-by", "||"))
                .isEqualTo("a|b||1\n\"a|\"||2\n\"|a\"||3\n\"a||b\"||4\n");
        assertThat(text("('\\N', -1), (NULL, NULL)", "--null-string", "\\N", "--null-non-string", "-1", "--header"))
                .isEqualTo("s,n\n\"\\N\",\"-1\"\n\\N,-1\n");
    }

    @Test
    void sqoopsQuotingIsExtendedWhereItWouldLoseData() throws Exception {
        assertThat(text("('say \"hi\"', 1), ('null', NULL)", "--enclosed-by", "\""))
                .isEqualTo("\"say \"\"hi\"\"\",\"1\"\nnull,\"null\"\n");
        assertThat(text("('a,b', 1), ('null', NULL)", "--escaped-by", "\\\\")).isEqualTo("a\\,b,1\nnul\\l,null\n");
    }

    @Test
    void sqoopTextNeverQuotesAndNeverBreaksARecord() throws Exception {
        assertThat(text("('\"q', 1)", "--sqoop-text")).isEqualTo("\"q,1\n");
        db.execute("INSERT INTO t VALUES ('x,y', 2)");
        importing("--table", "t", "--sqoop-text").failed(1, "Column s", "\"x,y\"", "--sqoop-text");
    }

    @Test
    void zstdTextIsReadableElsewhere() throws Exception {
        numbers(1000);
        importing("--table", "t", "--compression-codec", "zstd").succeeded();
        assertThat(Output.duckDb("SELECT sum(column0) FROM read_csv('" + out + "/*.zst', header = false)"))
                .containsExactly("500500");
    }

    @Test
    void reportAndManifestDescribeTheFolder() throws Exception {
        numbers(10);
        Path report = write(
                "report.json",
                importing("--table", "t", "-m", 2, "--json", "--fields-terminated-by", ";")
                        .succeeded()
                        .out());
        assertThat(Output.duckDb("SELECT \"rows\", backend, folders[1].files FROM '" + report + "'"))
                .containsExactly("10\tlocal\t2");
        assertThat(Output.duckDb(
                        "SELECT version, columns[2].name, files[2].name, files[2].rows, files[2].size, files[2].layout.dialect.fieldSeparator FROM '"
                                + out + "/.xfer/manifest.json'"))
                .containsExactly("2\tv\tpart-m-00001\t5\t" + Files.size(out.resolve("part-m-00001")) + "\t;");
    }

    @Test
    void homeRootAndCurrentFolderAreNeverReplaced() throws Exception {
        numbers(1);
        Path inner = write("home/work/keep", "").getParent();
        Files.createSymbolicLink(dir.resolve("link"), dir.resolve("home"));
        for (String target : List.of(".", "..", "missing/..", dir + "/link")) {
            Xfer.in(inner)
                    .run("import", db.login(), "--table", "t", "--delete-target-dir", "--target-dir", target)
                    .failed(1, "Refusing to replace");
        }
        xfer.with("HOME", dir + "/home")
                .run("import", db.login(), "--table", "t", "--delete-target-dir", "--target-dir", "home")
                .failed(1, "Refusing to replace");
        xfer.run("import", db.login(), "--table", "t", "--delete-target-dir", "--target-dir", "/", "--dry-run")
                .failed(1, "Refusing to replace");
        assertThat(Output.names(inner)).containsExactly("keep");
    }

    @Test
    void appendRefusesOtherColumnsAndFormats() throws Exception {
        numbers(2);
        List<String> old = lines();
        List<Object> append = List.of("import", db.login(), "--table", "t", "--target-dir", "out", "--append");
        xfer.run(append, "--columns", "id").failed(1, "columns of t differ", "v is only in the folder");
        xfer.run(append, "--as-parquetfile").failed(1, "holds text files");
        assertThat(Output.lines(out)).isEqualTo(old);
    }

    @Test
    void failedWriteLeavesTheOldDataAndNothingElse() throws Exception {
        numbers(2);
        List<String> old = lines();
        db.execute("INSERT INTO t SELECT n + 2, 1000000000 FROM " + db.series(500_000));
        xfer = xfer.under(
                "sh",
                "-c",
                "ulimit -f 8000; exec \"$@\"",
                "sh"); // a write fails as on a full disk, with no need for root
        importing("--table", "t", "-m", 1).failed(1, "Cannot write", "free space");
        assertThat(Output.lines(out)).isEqualTo(old);
        assertThat(Output.names(dir)).containsExactly("out");
    }

    @Test
    void oneExistingTargetStopsAllTablesBeforeAnyIsWritten() throws Exception {
        db.execute("CREATE TABLE a (id int); CREATE TABLE b (id int)");
        write("all/b/mine", "");
        xfer.run("import-all-tables", db.login(), "--warehouse-dir", "all").failed(1, "already exists");
        assertThat(Output.names(dir.resolve("all"))).containsExactly("b");
    }

    @Test
    void folderThatSqoopWroteKeepsItsTypes() throws Exception {
        db.execute(
                "CREATE TABLE t (price decimal(9,2), d date, ts datetime); INSERT INTO t VALUES (123.45, '2021-03-04', '2021-03-04 05:06:07.123')");
        Files.copy(
                Xfer.root().resolve("testkit/src/test/resources/sqoop-files/sample.parquet"),
                Files.createDirectory(out).resolve("old.parquet"));
        List<String> sqoops = Output.parquet(out, "SELECT typeof(price), price, d, ts FROM files WHERE id = 1");
        for (int replacement = 0; replacement < 2; replacement++) {
            assertThat(parquet("SELECT typeof(price), price, d, ts FROM files")).isEqualTo(sqoops);
        }
    }

    @Test
    void helpStartsWithAnExampleAndTheCommonFlags() throws Exception {
        assertThat(xfer.run("import", "--help").succeeded().out())
                .containsSubsequence(
                        "xfer import --connect",
                        "Common flags:",
                        "--table=",
                        "--num-mappers",
                        "Formats and types:",
                        "Hadoop:",
                        "--keytab",
                        "Hive:");
    }

    @Test
    void withNoToolTheToolsAreListed() throws Exception {
        assertThat(xfer.run().failed(2, "Name a tool").err()).contains("import-all-tables", "verify");
    }

    @Test
    void aFailureIsReportedAsJsonToo() throws Exception {
        numbers(1);
        assertThat(Json.readMap(importing("--table", "t", "--json").succeeded().out()))
                .containsEntry("status", "done");
        assertThat(Json.readMap(importing("--table", "u", "--json").failed(1).out()))
                .containsEntry("status", "failed")
                .containsEntry("category", "no_such_table")
                .hasEntrySatisfying(
                        "error", error -> assertThat(error.toString()).startsWith("Table u does not exist"));
        assertThat(Json.readMap(importing("--json", "--tabel", "t").failed(2).out()))
                .containsEntry("category", "usage");
        db.execute("DELETE FROM t");
        assertThat(Json.readMap(run("verify", "--table t --target-dir out --json")
                        .failed(1)
                        .out()))
                .containsEntry("status", "failed")
                .containsEntry("equal", false);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "import -PHunter2",
                "import -P=Hunter2",
                "import -pHunter2",
                "job -PHun!ter2",
                "import --username me Hunter2",
                "import --passwordHunter2",
                "import --password x Hunter2",
                "import --table t u:Hunter2@h",
                "import --table t --connect postgres://u:Hun?ter2@host/db",
                "jdbc:mysql://h/d?x=Hunter2",
                "job --create j -- import --connect postgres://u:Hun?ter2@host/db"
            })
    void aMistypedLineShowsNoPassword(String line) throws Exception {
        Xfer.Result result = xfer.with("HOME", dir.toString()).run(List.of(line.split(" ")), "--verbose");
        assertThat(result.exit()).isIn(1, 2);
        assertThat(result.err()).contains("xfer: ").doesNotContain("Hun", "ter2");
    }
}
