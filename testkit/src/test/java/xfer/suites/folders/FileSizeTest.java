package xfer.suites.folders;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import xfer.suites.support.CommandTest;
import xfer.testkit.Dbms;
import xfer.testkit.Output;

class FileSizeTest extends CommandTest {
    @Override
    protected Dbms dbms() {
        return Dbms.SQLITE;
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"--as-textfile", "--as-parquetfile", "--as-avrodatafile", "--as-sequencefile", "--as-jsonl", "-z"
            })
    void noFileOutgrowsTheLimitAndTheNamesKeepTheRowsInOrder(String format) throws Exception {
        db.execute(
                "CREATE TABLE t (id int PRIMARY KEY, v text); INSERT INTO t SELECT n, hex(n * 2654435761 % 4294967291) || n FROM "
                        + db.series(60_000));
        importing("--table", "t", format, "-m", "1", "--max-file-size", "100KB").succeeded();
        List<Long> sizes =
                Output.parts(out).stream().map(file -> file.toFile().length()).toList();
        assertThat(sizes).hasSizeGreaterThan(3).allMatch(size -> size <= 100 << 10);
        assertThat(sizes.subList(1, sizes.size() - 1)).allMatch(size -> size > 50 << 10);
        db.execute("CREATE TABLE back (id int, v text)");
        exporting("back", "out").succeeded();
        assertThat(db.rows("SELECT * FROM back ORDER BY rowid")).isEqualTo(db.rows("SELECT * FROM t ORDER BY id"));
    }

    @Test
    void timesThatLoseDigitsAreCountedHoweverTheRowsAreFiled() throws Exception {
        db.execute(
                "CREATE TABLE t (p int, at timestamp); INSERT INTO t SELECT n / 3000, '2024-05-01 10:00:00.000001' FROM "
                        + db.series(5000));
        assertThat(importing(
                                "--table",
                                "t",
                                "--as-avrodatafile",
                                "--sqoop-types",
                                "--partition-by",
                                "p",
                                "--max-file-size",
                                "16KB")
                        .succeeded()
                        .err())
                .contains("cut to milliseconds: 5000.");
    }

    @Test
    void aSmallTableIsOneFileWhereSqoopFixesNoNames() throws Exception {
        numbers(1000);
        for (String format : List.of("--as-parquetfile", "--as-jsonl")) {
            importing("--table", "t", format).succeeded();
            assertThat(Output.parts(out)).hasSize(1);
            importing("--table", "t", format, "-m", "4").succeeded();
            assertThat(Output.parts(out)).hasSize(4);
        }
        importing("--table", "t", "--max-file-size", "lots").failed(2, "--max-file-size");
    }

    @Test
    void anIncrementAddsNoEmptyFile() throws Exception {
        numbers(100);
        increment("append", "id").succeeded();
        db.execute("INSERT INTO t VALUES (101, 0)");
        increment("append", "id").succeeded();
        increment("append", "id").succeeded();
        assertThat(Output.linesPerPart(out)).hasSize(5).doesNotContain(0);
    }

    @ParameterizedTest
    @ValueSource(strings = {"--as-textfile", "--as-parquetfile --partition-by v", "--as-avrodatafile"})
    void compactKeepsTheRowsAndTheMark(String flags) throws Exception {
        List<String> words = List.of(flags.split(" "));
        numbers(70);
        increment("append", "id", words).succeeded();
        db.execute("INSERT INTO t VALUES (71, 1), (72, 2)");
        increment("append", "id", words).succeeded();
        assertThat(report(xfer.run("compact", "out", "--json").succeeded()))
                .containsEntry("files", flags.contains("partition") ? 2 : 1);
        assertThat(Output.tree(out).keySet())
                .filteredOn(name -> name.contains("part-"))
                .hasSize(flags.contains("partition") ? 7 : 1);
        assertThat(xfer.run("compact", "out").succeeded().err()).contains("no small files");
        db.execute("INSERT INTO t VALUES (73, 3)");
        assertThat(increment("append", "id", words).succeeded().err()).contains("Retrieved 1 records.");
        run("verify", "--table t --target-dir out").succeeded();
    }

    @Test
    void compactJoinsOnlyNeighboursThatXferWrote() throws Exception {
        numbers(20_000);
        for (String rows : List.of("id=1", "id=2", "id>2", "id=3", "id=4")) {
            run("import", "--table t --target-dir out --append -m 1 --where " + rows)
                    .succeeded();
        }
        write("out/theirs.txt", "0,0\n");
        String before = Output.text(out);
        assertThat(xfer.run("compact", "out", "--max-file-size", "100KB")
                        .succeeded()
                        .err())
                .contains("Joined 4 files", "into 2", "left as they are: 1");
        assertThat(Output.text(out)).isEqualTo(before);
        assertThat(out.resolve("theirs.txt")).hasContent("0,0");
        write("sqoop/part-m-00000", "1,1\n");
        xfer.run("compact", "sqoop").failed(1, "has no manifest");
        xfer.run("compact", "nowhere").failed(1, "does not exist");
    }
}
