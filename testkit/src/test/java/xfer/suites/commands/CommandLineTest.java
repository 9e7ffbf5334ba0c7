package xfer.suites.commands;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import xfer.suites.support.CommandTest;
import xfer.testkit.Dbms;
import xfer.testkit.Output;
import xfer.testkit.Xfer;

/** What the command line takes from its process, and what a build could break. The cli module tests the flags themselves. */
class CommandLineTest extends CommandTest {
    @Override
    protected Dbms dbms() {
        return Dbms.SQLITE;
    }

    @Test
    @Tag("process")
    void theBuildHasItsHelpAndItsVersion() throws Exception {
        assertThat(xfer.run("help").succeeded().out()).contains("import-all-tables");
        assertThat(xfer.run("import", "--help").succeeded().out())
                .contains("Common flags:", "--table")
                .doesNotContain("Hive:");
        assertThat(xfer.run("help", "import", "--all").succeeded().out()).contains("--split-by", "Hive:");
        assertThat(xfer.run("version").succeeded().out()).matches("xfer \\d+\\.\\d+\\.\\d+\n");
    }

    /** A JVM or a native image could take -D for itself, or garble a dash that is not ASCII. */
    @Test
    void everyWordReachesTheProgram() throws Exception {
        numbers(4);
        Xfer.Result result = importing("-Da.b=c", "-D", "d=e", "-table", "t", "–m", "2", "--direct")
                .succeeded();
        assertThat(Output.parts(out)).hasSize(2);
        assertThat(result.err()).contains("No effect in xfer: --direct.", "such as -D");
        assertThat(result.out()).isEmpty();
    }

    @Test
    void wrongUsageExitsTwo() throws Exception {
        importing("--tabel", "t").failed(2, "Did you mean --table?");
        importing("--table", "t", "-m", "many").failed(2, "--num-mappers");
    }

    @Test
    @Tag("process")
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
    @Tag("process")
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
    @Tag("process")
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

    @Test
    void aFailureIsReportedAsJsonToo() throws Exception {
        numbers(1);
        assertThat(report(importing("--table", "t", "--json").succeeded())).containsEntry("status", "done");
        assertThat(report(importing("--table", "u", "--json").failed(1)))
                .containsEntry("status", "failed")
                .containsEntry("category", "no_such_table")
                .hasEntrySatisfying(
                        "error", error -> assertThat(error.toString()).startsWith("Table u does not exist"));
        assertThat(report(importing("--json", "--tabel", "t").failed(2))).containsEntry("category", "usage");
        db.execute("DELETE FROM t");
        assertThat(report(run("verify", "--table t --target-dir out --json").failed(1)))
                .containsEntry("status", "failed")
                .containsEntry("equal", false);
    }
}
