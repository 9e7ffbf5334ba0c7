package xfer.suites.project;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import xfer.suites.support.CommandTest;
import xfer.testkit.Dbms;
import xfer.testkit.Output;
import xfer.testkit.Programs;
import xfer.testkit.Server;
import xfer.testkit.Xfer;

/** What users download or install must work with no checkout. Each build's test run packages that build. */
@Tag("server")
class PackagingTest extends CommandTest {
    @Override
    protected Dbms dbms() {
        return Dbms.POSTGRESQL;
    }

    private void assertRunsTheMainJob(Xfer environment, Path prefix) throws Exception {
        numbers(50_000);
        environment
                .as(prefix + "/libexec/xfer/sqoop/sqoop-import")
                .with("XFER_HOME", "")
                .typing(Server.PASSWORD + "\n")
                .run(db.login().subList(0, 4), "-P", "--table", "t", "--columns", "id", "--target-dir", "out")
                .succeeded();
        assertSameLines(Output.lines(out), range(1, 50_000));
        assertThat(prefix.resolve("share/man/man1/xfer-import.1")).content().contains("\\-\\-split\\-by");
        assertThat(prefix.resolve("share/doc/xfer/NOTICE")).isNotEmptyFile();
        assertThat(Programs.run(
                        "bash",
                        "-c",
                        ". \"$0\"; COMP_WORDS=(xfer import --split-b); COMP_CWORD=2; COMP_LINE='xfer import --split-b'; _complete_xfer; echo $COMPREPLY",
                        prefix + "/share/bash-completion/completions/xfer"))
                .contains("--split-by");
    }

    @Test
    @Tag("native")
    void nativeTarballNeedsNoJava() throws Exception {
        xfer.as(Xfer.root() + "/scripts/package")
                .with("XDG_CACHE_HOME", "")
                .run("--native-only", "dist")
                .succeeded();
        Path prefix = Files.createDirectory(dir.resolve("unpacked"));
        Programs.run(
                "tar",
                "-xzf",
                dir.resolve("dist")
                        .resolve(Output.names(dir.resolve("dist")).get(0))
                        .toString(),
                "-C",
                prefix.toString(),
                "--strip-components=1");
        assertRunsTheMainJob(xfer.with("PATH", "/nonexistent").with("JAVA_HOME", "/nonexistent"), prefix);
    }

    @Test
    @Tag("jvm")
    void freshCloneRunsTheReadmesFirstCommandAndInstalls() throws Exception {
        Path clone = dir.resolve("a clone");
        Programs.run("git", "-c", "safe.directory=*", "clone", "-q", "file://" + Xfer.root(), clone.toString());
        Xfer.Result demo = xfer.as(clone + "/scripts/demo").run().succeeded();
        assertThat(demo.err()).contains("Retrieved 1000 records.");
        assertThat(demo.out()).contains("1,2026-01-01,\"nut, brass\",8,0.37");
        xfer.as(clone + "/scripts/install").run("--jvm", "prefix").succeeded();
        Programs.deleteTree(clone);
        assertRunsTheMainJob(xfer, dir.resolve("prefix"));
    }
}
