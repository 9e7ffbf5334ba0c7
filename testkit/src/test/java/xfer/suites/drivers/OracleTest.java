package xfer.suites.drivers;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import xfer.suites.support.CommandTest;
import xfer.testkit.Output;

/** What only a real Oracle shows. */
@EnabledIfSystemProperty(named = "xfer.docker", matches = "true")
class OracleTest extends DialectTest {
    @Override
    OtherDatabase database() {
        return OtherDatabase.ORACLE;
    }

    @Test
    void keylessTableIsSplitByRowidAtOneScn() throws Exception {
        execute("CREATE TABLE t AS SELECT LEVEL AS id FROM DUAL CONNECT BY LEVEL <= 50000");
        // A flashback query is refused for some seconds after a table is made.
        CommandTest.await(() -> importing("--dry-run").succeeded().out().contains("AS OF SCN"));
        importing().succeeded();
        CommandTest.assertSameLines(Output.lines(dir.resolve("out")), CommandTest.range(1, 50_000));
        assertThat(Output.linesPerPart(dir.resolve("out"))).hasSize(4).allMatch(count -> count > 0);
        assertThat(run("list-databases").succeeded().out().lines()).contains("XFER");
    }

    @Test
    void ownTypesComeBack() throws Exception {
        String large = "é".repeat(100_000);
        execute(
                "CREATE TABLE t (id INT, n NUMBER, f FLOAT, b BINARY_DOUBLE, d DATE, l TIMESTAMP WITH LOCAL TIME ZONE, w NVARCHAR2(3), c CLOB)");
        List<String> records = List.of(
                "1,0.000000000000000000000000000000000000000123,0.1,NaN,2021-03-14 02:30:00.0,2021-07-01 01:02:03.123456,日本,"
                        + large,
                "2,null,null,1.0E300,null,null,null,null");
        exporting(String.join("\n", records)).succeeded();
        exporting(String.join("\n", records), "--update-key", "id").succeeded();
        importing("--split-by", "d").succeeded();
        CommandTest.assertSameLines(Output.lines(dir.resolve("out")), records);
    }

    @Test
    void objectColumnIsRefusedAndNotEmptied() throws Exception {
        execute(
                "CREATE OR REPLACE TYPE pair AS OBJECT (a INT, b INT)",
                "CREATE TABLE t (p pair)",
                "INSERT INTO t VALUES (pair(1, 2))");
        importing().failed(1, "column P");
    }

    @Test
    void procedureTakesFractions() throws Exception {
        execute(
                "CREATE TABLE t (n NUMBER)",
                "CREATE OR REPLACE PROCEDURE put(a NUMBER) AS BEGIN INSERT INTO t VALUES (a); END;");
        run("export", "--call", "put", "--export-dir", Files.writeString(dir.resolve("in"), "1.5\n"))
                .succeeded();
        assertThat(query("SELECT n FROM t")).containsExactly("1.5");
    }
}
