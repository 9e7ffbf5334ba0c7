package xfer.suites.drivers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;
import xfer.suites.support.CommandTest;
import xfer.testkit.Capability;
import xfer.testkit.Dbms;
import xfer.testkit.Output;
import xfer.testkit.Server;
import xfer.testkit.Xfer;

/** What the shared contract suites leave out of the path through JDBC alone. */
@Tag("hand-off")
@ParameterizedClass
@EnumSource(names = {"H2", "HSQLDB"})
class GenericContractTest extends CommandTest {
    @Parameter
    Dbms dbms;

    @Override
    protected Dbms dbms() {
        return dbms;
    }

    /** The second row is an hour after the first, and New York's clocks show the same time for both. */
    @Test
    void zonedIncrementsTakeEachRowOnceAndComeBack() throws Exception {
        xfer = xfer.with("TZ", "America/New_York");
        db.execute(
                "CREATE TABLE t (id int PRIMARY KEY, z timestamp(6) with time zone); INSERT INTO t VALUES (1, TIMESTAMP '2021-11-07 01:30:00.123456-04:00')");
        List<String> increment =
                List.of("--table", "t", "--target-dir", "out", "--incremental", "append", "--check-column", "z");
        assertThat(xfer.run("import", db.login(), increment).succeeded().err())
                .contains(
                        dbms.has(Capability.SNAPSHOT) ? "one snapshot" : "one statement for each table",
                        "--no-snapshot");
        db.execute("INSERT INTO t VALUES (2, TIMESTAMP '2021-11-07 01:30:00.123456-05:00')");
        assertThat(xfer.run("import", db.login(), increment).succeeded().err()).contains("Retrieved 1 records.");
        exporting("MADE", "out", "--create-table").succeeded();
        assertThat(db.rows("SELECT made.id FROM made JOIN t ON made.id = t.id AND made.z = t.z ORDER BY 1"))
                .containsExactly("1", "2");
    }

    /** Like Oracle's and SQL Server's, H2's driver takes read-only as a hint. */
    @Test
    void importKeepsNoWriteAndNoPasswordFromItsUrl() throws Exception {
        assumeTrue(dbms == Dbms.H2, "HSQLDB has no SELECT that writes");
        numbers(3);
        db.execute("CREATE TABLE u AS SELECT * FROM t");
        Xfer.Result result = xfer.run(
                        "import",
                        "--connect",
                        db.url() + ";user=" + Server.USER + ";password=" + Server.PASSWORD,
                        "--table",
                        "t",
                        "--target-dir",
                        "out",
                        "--verbose",
                        "--json",
                        "--boundary-query",
                        "SELECT min(id), max(id) FROM OLD TABLE (DELETE FROM u)")
                .succeeded();
        assertThat(Output.lines(out)).hasSize(3);
        assertThat(db.number("SELECT count(*) FROM u")).isEqualTo(3);
        assertThat(List.of(result.out() + result.err(), Files.readString(out.resolve(".xfer/manifest.json"))))
                .noneMatch(text -> text.contains(Server.PASSWORD));
    }

    @Test
    void namesInTheUsersSqlAreThoseOfTheSchema() throws Exception {
        numbers(1);
        db.execute("CREATE SCHEMA sales; CREATE TABLE sales.t (id int); INSERT INTO sales.t VALUES (5)");
        importing("--schema", "sales", "--query", "SELECT * FROM t").succeeded();
        assertThat(Output.lines(out)).containsExactly("5");
        run("eval", "--schema sales -e", "DELETE FROM t").succeeded();
        assertThat(List.of(db.rows("SELECT id FROM sales.t"), db.rows("SELECT id FROM t")))
                .containsExactly(List.of(), List.of("1"));
    }
}
