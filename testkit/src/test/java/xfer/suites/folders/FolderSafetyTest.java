package xfer.suites.folders;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import xfer.suites.support.CommandTest;
import xfer.testkit.Dbms;
import xfer.testkit.Output;
import xfer.testkit.Programs;
import xfer.testkit.Xfer;

/** A folder keeps its access rules, and one that is damaged or changing never passes for whole. */
class FolderSafetyTest extends CommandTest {
    @Override
    protected Dbms dbms() {
        return Dbms.SQLITE;
    }

    private long count(String table) throws SQLException {
        return db.number("SELECT count(*) FROM " + table);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"--as-textfile", "--as-parquetfile", "--as-avrodatafile", "--as-sequencefile", "--as-jsonl"})
    void everyReaderNoticesOneFlippedBit(String format) throws Exception {
        numbers(100);
        importing("--table", "t", "-m", 1, format).succeeded();
        Path part = Output.parts(out).get(0);
        byte[] bytes = Files.readAllBytes(part);
        CRC32C crc = new CRC32C();
        crc.update(bytes);
        assertThat(out.resolve(".xfer/manifest.json"))
                .content()
                .contains(HexFormat.of().toHexDigits((int) crc.getValue()));
        bytes[format.equals("--as-parquetfile") ? 40 : bytes.length / 2] ^= 1;
        Files.write(part, bytes);
        for (Xfer.Result result : List.of(
                exporting("t", "out", "--replace"),
                exporting("t", part.toString(), "--replace"),
                xfer.run("inspect", "out"),
                run("verify", "--table t --target-dir out"),
                xfer.run(
                        "merge",
                        "--onto",
                        "out",
                        "--new-data",
                        "out",
                        "--merge-key",
                        "id",
                        "--target-dir",
                        "merged"))) {
            result.failed(1, "checksum", "--ignore-checksums");
        }
    }

    @Test
    void aFileThatWasEditedOnPurposeLoadsWithTheFlag() throws Exception {
        db.execute("CREATE TABLE t (id int PRIMARY KEY, n int); INSERT INTO t VALUES (1, 123456)");
        importing("--table", "t", "-m", 1).succeeded();
        write("out/part-m-00000", "1,123");
        Xfer.Result refused = exporting("t", "out", "--replace").failed(1, "has 5 bytes");
        assertThat(run("verify", "--table t --target-dir out")
                        .failed(1, "has 5 bytes")
                        .out())
                .contains("n is \"123456\" in the source and \"123\" in the folder");
        exporting("t", "out", "--replace", advice(refused, "--ignore")).succeeded();
        assertThat(db.rows("SELECT n FROM t")).containsExactly("123");
    }

    /** The files have no manifest, and the new ones have the old ones' sizes. The rate keeps the export in the first of them. */
    @Test
    @Tag("process")
    void aFolderThatIsReplacedDuringAnExportFailsIt() throws Exception {
        db.execute("CREATE TABLE t (id int, s text)");
        String old = records(1, 30_000, "o".repeat(1000));
        write("in/part-m-00000", old);
        write("in/part-m-00001", "0,old\n");
        Xfer.Running export =
                xfer.start("export", db.login(), "--table", "t", "--export-dir", "in", "--max-rate", 5000);
        await(() -> Files.exists(Path.of(db.name() + "-journal")));
        Files.move(write("new", "0,new\n"), dir.resolve("in/part-m-00001"), StandardCopyOption.REPLACE_EXISTING);
        export.finish().failed(1, "part-m-00001", "while its folder was being read");
        assertThat(count("t")).isZero();
    }

    @Test
    void aGzipFileCutInItsSecondMemberIsRefused() throws Exception {
        numbers(1);
        importing("--table", "t", "-z", "-m", 1).succeeded();
        byte[] member = Files.readAllBytes(Output.parts(out).get(0));
        for (int kept : new int[] {1, 5, 12}) {
            Path file = Files.write(dir.resolve("in.gz"), member);
            Files.write(file, Arrays.copyOf(member, kept), StandardOpenOption.APPEND);
            exporting("t", "in.gz", "--replace").failed(1, "Cannot read", "in.gz");
        }
    }

    @Test
    void aPipeAmongTheFilesOfAFolderIsRefusedAtOnce() throws Exception {
        numbers(1);
        write("in/a.csv", "2,2\n");
        Programs.run("mkfifo", dir + "/in/pipe");
        exporting("t", "in").failed(1, "is a pipe");
    }

    @Test
    void aReplacedOrMergedFolderKeepsItsAccessRules() throws Exception {
        db.execute("CREATE TABLE t (id int PRIMARY KEY, at datetime); INSERT INTO t VALUES (1, '2024-01-01 00:00:00')");
        Files.createDirectory(out);
        Files.setAttribute(out, "unix:mode", 02750);
        if (Programs.isRoot()) {
            Files.setAttribute(out, "unix:gid", 4242);
        }
        Programs.run("setfacl", "-m", "u:4243:rx,d:u:4243:rx", out.toString());
        String rules = Programs.run("getfacl", "-p", out.toString());
        importing("--table", "t").succeeded();
        assertThat(Programs.run("getfacl", "-p", out.toString())).isEqualTo(rules);
        increment("lastmodified", "at", "--merge-key", "id").succeeded();
        assertThat(Programs.run("getfacl", "-p", out.toString())).isEqualTo(rules);
        assertThat(Files.getAttribute(Output.parts(out).get(0), "unix:gid"))
                .isEqualTo(Files.getAttribute(out, "unix:gid"));
    }

    private void openToEveryone() throws IOException {
        for (Path path : List.of(dir, Path.of(db.name()).getParent())) {
            Files.setAttribute(path, "unix:mode", 0777);
        }
    }

    @Test
    @Tag("native")
    void aReadOnlySubfolderNeitherFailsAReplacementNorBlocksTheNext() throws Exception {
        numbers(2);
        openToEveryone();
        xfer = xfer.unprivileged();
        lines();
        Files.setAttribute(write("out/kept/file", "").getParent(), "unix:mode", 0555);
        for (int round = 0; round < 2; round++) {
            assertThat(lines()).hasSize(2);
        }
        assertThat(out.resolve("kept")).doesNotExist();
    }

    @Test
    @Tag("native")
    void usersWhoCanAndCannotWriteTheParentShareOneLock() throws Exception {
        assumeTrue(Programs.isRoot(), "it takes two users");
        numbers(1000);
        openToEveryone();
        Files.setAttribute(Files.createDirectory(out), "unix:mode", 0777);
        Files.setAttribute(dir, "unix:mode", 0755);
        List<Object> append = List.of("import", db.login(), "--table", "t", "--target-dir", "out", "--append");
        for (List<Xfer> users : List.of(List.of(xfer, xfer.unprivileged()), List.of(xfer.unprivileged(), xfer))) {
            Xfer.Running first = users.get(0).start(append, "--max-rate", 1);
            await(() -> Files.exists(dir.resolve(".out.xfer/new-drafts"))
                    || Files.exists(out.resolve(".xfer/work/new-drafts")));
            users.get(1)
                    .run(append)
                    .failed(1, "being written by process " + first.process().pid());
            first.signal("TERM");
            first.finish();
        }
    }

    @Test
    @Tag("process")
    void moreTablesThanFileDescriptorsAreImported() throws Exception {
        db.execute("BEGIN;"
                + range(1, 400).stream()
                        .map(n -> "CREATE TABLE t" + n + " AS SELECT 1 AS id;")
                        .collect(joining()) + "COMMIT");
        xfer = xfer.under("sh", "-c", "ulimit -n 380; exec \"$@\"", "sh");
        for (int round = 0; round < 2; round++) {
            run("import-all-tables", "-m 1 --delete-target-dir").succeeded();
        }
        assertThat(Output.names(dir)).hasSize(400);
    }
}
