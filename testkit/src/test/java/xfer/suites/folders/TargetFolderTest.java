package xfer.suites.folders;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import xfer.suites.support.CommandTest;
import xfer.testkit.Dbms;
import xfer.testkit.Output;
import xfer.testkit.Xfer;

/** What an import leaves in its folder, and which folders it refuses. */
class TargetFolderTest extends CommandTest {
    @Override
    protected Dbms dbms() {
        return Dbms.SQLITE;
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
    @Tag("process")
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
    @Tag("process")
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
}
