package xfer.suites.drivers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;
import xfer.testkit.Output;
import xfer.testkit.Xfer;

/** What only SQL Server has, as far as H2's mode shows it, and in the docker profile on the real one. */
@ParameterizedClass
@MethodSource("databases")
class SqlServerTest extends DialectTest {
    @Parameter
    OtherDatabase database;

    static Stream<OtherDatabase> databases() {
        return OtherDatabase.available().filter(OtherDatabase::sqlServer);
    }

    @Override
    OtherDatabase database() {
        return database;
    }

    @Test
    void hintsFollowTheTablesNameWhereTheyMay() throws Exception {
        execute(
                "CREATE TABLE t (id INT, s VARCHAR(3))",
                "CREATE INDEX ix ON t (id)",
                "INSERT INTO t VALUES (1, 'a'), (2, 'b')");
        assertThat(importing("--dry-run", "--", "--table-hints", "NOLOCK,INDEX(ix)")
                        .succeeded()
                        .out())
                .containsIgnoringCase("\"t\" WITH (NOLOCK,INDEX(ix))");
        importing("--table-hints", "NOLOCK) WHERE (1 = 0").failed(2, "--table-hints");
        exporting("2,c\n", "--update-key", "id", "--table-hints", "TABLOCK").succeeded();
        importing("--table-hints", "NOLOCK").succeeded();
        assertThat(Output.lines(dir.resolve("out"))).containsExactlyInAnyOrder("1,a", "2,c");

        Files.writeString(dir.resolve("out/part-m-00000"), "oops\n");
        run(
                        "export",
                        "--table",
                        "made",
                        "--create-table",
                        "--export-dir",
                        "out",
                        "--table-hints",
                        "TABLOCK",
                        "--ignore-checksums")
                .failed(1, "part-m-00000");
        assertThat(query("SELECT table_name FROM information_schema.tables")).doesNotContain("made");
    }

    /** H2 does not know the statement, so its refusal shows what was sent. */
    @Test
    void identityInsertIsTurnedOnOnlyForRecordsThatHaveTheColumn() throws Exception {
        execute("CREATE TABLE t (id INT IDENTITY PRIMARY KEY, s VARCHAR(3))");
        exporting("a\n", "--columns", "s", "--", "--identity-insert").succeeded();
        assertThat(query("SELECT * FROM t")).containsExactly("1\ta");
        Xfer.Result supplied = exporting("7,b\n", "--", "--identity-insert");
        if (!database.real()) {
            supplied.failed(1, "SET IDENTITY_INSERT \"PUBLIC\".\"T\" ON");
            return;
        }
        supplied.succeeded();
        exporting("7,c\n9,d\n", "--update-key", "id", "--update-mode", "allowinsert", "--table-hints", "TABLOCK")
                .succeeded();
        execute("INSERT INTO t (s) VALUES ('e')");
        assertThat(query("SELECT * FROM t ORDER BY id")).containsExactly("1\ta", "7\tc", "9\td", "10\te");
    }

    /** The image's master database allows snapshots. */
    @Test
    void hintThatLeavesTheSnapshotKeepsTheTableInOneStatement() throws Exception {
        assumeTrue(database.real(), "H2 has no snapshot isolation of this kind");
        execute("CREATE TABLE t (id INT PRIMARY KEY)", "INSERT INTO t VALUES (1), (2), (3), (4)");
        assertThat(importing().succeeded().err()).contains("one snapshot");
        assertThat(importing("--table-hints", "NOLOCK").succeeded().err()).contains("one statement for each table");
    }

    @Test
    void ownTypesComeBackAndAreNeverRounded() throws Exception {
        assumeTrue(database.real(), "H2 lacks these types");
        execute(
                "CREATE TABLE t (d DATETIME PRIMARY KEY, m MONEY, u UNIQUEIDENTIFIER, g GEOMETRY, v ROWVERSION)",
                "INSERT INTO t (d, m, u, g) VALUES ('2021-03-14T02:30:00.003', 1.2345, NEWID(), geometry::Point(1, 2, 0))");
        String values = "SELECT CONVERT(VARCHAR(23), d, 121), m, u, g.STAsText() FROM t";
        List<String> before = query(values);
        importing().succeeded();
        run("export", "--table", "t", "--export-dir", "out", "--replace").succeeded();
        assertThat(run("export", "--table", "t", "--export-dir", "out", "--update-key", "d")
                        .succeeded()
                        .err())
                .contains("1 updated");
        exporting("2021-01-01 00:00:00.001\n", "--columns", "d").failed(1, "line 1", "would round");
        assertThat(query(values)).isEqualTo(before);
    }

    @Test
    void varcharKeysWithHyphensAreSplitOnce() throws Exception {
        assumeTrue(database.real(), "H2 sorts all text alike");
        execute(
                "CREATE TABLE t (k VARCHAR(3) COLLATE SQL_Latin1_General_CP1_CI_AS)",
                "INSERT INTO t VALUES ('a-c'), ('a-z'), ('ab'), ('ad')");
        importing("--split-by", "k").succeeded();
        assertThat(Output.lines(dir.resolve("out"))).containsExactlyInAnyOrder("a-c", "a-z", "ab", "ad");
    }
}
