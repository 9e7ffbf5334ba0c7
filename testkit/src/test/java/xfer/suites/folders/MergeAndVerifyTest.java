package xfer.suites.folders;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import xfer.suites.support.CommandTest;
import xfer.testkit.Dbms;
import xfer.testkit.Output;
import xfer.testkit.Programs;
import xfer.testkit.Xfer;

/** The tools that read folders: merge, verify and inspect. */
@Tag("server")
class MergeAndVerifyTest extends CommandTest {
    @Override
    protected Dbms dbms() {
        return Dbms.POSTGRESQL;
    }

    private Xfer.Result merge(String key, Object... flags) throws IOException {
        return xfer.run(
                "merge",
                "--onto",
                "old",
                "--new-data",
                "new",
                "--merge-key",
                key,
                "--target-dir",
                "out",
                "--delete-target-dir",
                List.of(flags));
    }

    private Xfer.Result verify(Object... flags) throws IOException {
        return xfer.run("verify", db.login(), "--table", "t", "--target-dir", "out", List.of(flags));
    }

    @ParameterizedTest
    @ValueSource(strings = {"--as-textfile", "--as-parquetfile"})
    void foldersWithManifestsNeedNoDescription(String format) throws Exception {
        db.execute(
                "CREATE TABLE t (a int, b text, v numeric(5,2), at timestamptz, PRIMARY KEY (a, b)); INSERT INTO t VALUES (1, 'x', 1, now()), (1, 'y,', 2, NULL), (2, 'x', 3, 'epoch')");
        xfer.run("import", db.login(), "--table", "t", "--target-dir", "old", format)
                .succeeded();
        db.execute("UPDATE t SET v = 9 WHERE b = 'y,'; INSERT INTO t VALUES (1, 'z', 9, now())");
        xfer.run(
                        "import",
                        db.login(),
                        "--table",
                        "t",
                        "--target-dir",
                        "new",
                        "--where",
                        "v = 9",
                        "--fields-terminated-by",
                        "|")
                .succeeded();
        merge("a").failed(1, "Several new rows have the key a=\"1\"");
        merge("c").failed(1, "--merge-key names \"c\"");
        assertThat(out).doesNotExist();
        assertThat(merge("a,b").succeeded().err()).contains("4 records", "1 replaced, 1 added");
        verify().succeeded();
        assertThat(Output.parts(out))
                .singleElement()
                .matches(part -> part.toString().endsWith(".parquet") == format.contains("parquet"));
    }

    @Test
    @Tag("process")
    void sqoopsTextIsDescribedByATableOrByItsClass() throws Exception {
        db.execute("CREATE TABLE t (id int, v float8, note text)");
        write("old/part-m-00000", "1\t1.50\t\\N\n2\t2.0\t\"a,b\"\n");
        write("new/part-m-00000", "1\t1E3\tnull\n3\tnull\t\\N\n");
        List<String> merged = List.of("1\t1E3\tnull", "2\t2.0\t\"a,b\"", "3\tnull\t\\N");
        merge("id").failed(2, "--connect and --table");
        merge("id", db.login(), "--table", "t", "--fields-terminated-by", "\\t", "--sqoop-text")
                .succeeded();
        assertSameLines(Output.lines(out), merged);

        Path source = write("t.java", """
            class t {
                record Marks(char field, char line, char quote, char escape, boolean required) {}
                static { System.exit(9); }
                private final int version = 3;
                private Integer id;
                private Double v;
                private String note;
                private static final Marks __outputDelimiters = new Marks((char) 9, (char) 10, (char) 0, (char) 0, false);
            }""");
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, source.toString()))
                .isZero();
        Programs.run(
                System.getProperty("java.home") + "/bin/jar", "cf", dir + "/t.jar", "-C", dir.toString(), "t.class");
        merge("id", "--jar-file", "t.jar", "--class-name", "u").failed(1, "has no class u");
        merge("id", "--jar-file", "t.jar", "--class-name", "t").succeeded();
        assertSameLines(Output.lines(out), merged);
    }

    @Test
    void verifyNamesWhatDiffers() throws Exception {
        db.execute("CREATE TABLE t (id int PRIMARY KEY, a text, b int); INSERT INTO t SELECT n, 'v' || n, n FROM "
                + db.series(5000));
        lines("--map-column-java", "b=String");
        assertThat(verify().succeeded().err()).contains("equals t: 5000 records");

        db.execute("UPDATE t SET b = NULL WHERE id = 77");
        assertThat(verify().failed(1, "differs from t").out()).contains("Columns: b\n", "id=\"77\" differs");
        db.execute("UPDATE t SET b = 77 WHERE id = 77; UPDATE t SET a = 'v' || 3 - id WHERE id < 3");
        assertThat(verify().failed(1).out()).contains("Columns: a\n", "id=\"1\" differs", "id=\"2\" differs");
        db.execute("UPDATE t SET a = 'v' || id");
        write("out/part-m-00009", "9,v9,9\n");
        assertThat(verify().failed(1).out()).contains("5000 in t, 5001 in the folder", "id=\"9\" is doubled");
        db.execute("INSERT INTO t VALUES (0, '', 0)");
        assertThat(verify("--json").failed(1).out()).contains("is not in the folder", "is doubled");
    }

    @Test
    void verifyReadsSqoopsTextAndTablesWithNoKey() throws Exception {
        db.execute(
                "CREATE TABLE t (a int, at timestamp, v text); INSERT INTO t VALUES (1, '2024-05-01 10:00', 'x'), (2, NULL, NULL)");
        write("out/part-m-00000", "2;null;null\n1;2024-05-01 10:00:00.0;x\n");
        verify("--fields-terminated-by", ";").succeeded();
        write("out/part-m-00000", "1;null;null\n2;2024-05-01 10:00:00.0;x\n");
        assertThat(verify("--fields-terminated-by", ";").failed(1).out()).contains("in other rows", "a=");
        assertThat(xfer.run("inspect", "out").succeeded().out())
                .contains("Rows:    2\n", "not recorded", "1;null;null");
    }

    @ParameterizedTest
    @ValueSource(strings = {"--as-textfile", "--as-parquetfile"})
    void inspectDescribesAFolder(String format) throws Exception {
        numbers(20);
        xfer.run(
                        "import",
                        db.login(),
                        "--table",
                        "t",
                        "--target-dir",
                        "out",
                        "--incremental",
                        "append",
                        "--check-column",
                        "id",
                        "-m",
                        "1",
                        format)
                .succeeded();
        assertThat(xfer.run("inspect", "out", "--records", "3").succeeded().out())
                .contains(
                        "Rows:    20\n",
                        "Bytes:   " + Files.size(Output.parts(out).get(0)),
                        "--last-value 20\n",
                        "  id long (key)\n  v int\n")
                .endsWith("id=\"3\", v=\"3\"\n");
    }

    @Test
    void verifyShowsTheValuesAndComparesOnlyTheColumnsThatAreNamed() throws Exception {
        db.execute("CREATE TABLE t (id int PRIMARY KEY, a text, b int); INSERT INTO t VALUES (1, 'x', 1), (2, 'y', 2)");
        for (String format : List.of("--as-textfile", "--as-parquetfile")) {
            db.execute("UPDATE t SET b = id");
            importing("--table", "t", format).succeeded();
            db.execute("UPDATE t SET b = NULL WHERE id = 2");
            assertThat(verify().failed(1).out())
                    .contains("id=\"2\" differs: b is NULL in the source and \"2\" in the folder\n");
            verify("--columns", "a,id").succeeded();
            verify("--columns", "b").failed(1, "differs");
            verify("--columns", "c").failed(1, "--columns names \"c\"");
        }
    }

    @Test
    void aChangedTypeIsNamedAsTheDatabaseNamesItWithAdviceThatWorks() throws Exception {
        db.execute("CREATE TABLE t (id int PRIMARY KEY, n int); INSERT INTO t VALUES (1, 1)");
        importing("--table", "t").succeeded();
        db.execute("ALTER TABLE t ALTER n TYPE bigint, ADD note text; UPDATE t SET id = 2, n = 2");
        Xfer.Result refused = run("import", "--table t --target-dir out --append")
                .failed(
                        1,
                        "columns of t",
                        out.toString(),
                        "n is int4 in the folder, but int8 in t",
                        "note is only in t");
        run("import", "--table t --target-dir out --append", advice(refused, "--columns"))
                .succeeded();
        assertSameLines(Output.lines(out), List.of("1,1", "2,2"));
    }
}
