package xfer.suites.drivers;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;
import xfer.suites.support.CommandTest;
import xfer.testkit.Output;

/** The contract in Oracle's and SQL Server's dialects. */
@ParameterizedClass
@MethodSource("xfer.suites.drivers.OtherDatabase#available")
class DialectContractTest extends DialectTest {
    private static final int ROWS = 3000;
    private static final String COLUMNS =
            " (id INT PRIMARY KEY, name VARCHAR(20), price DECIMAL(30,4), ratio DOUBLE PRECISION, seen TIMESTAMP(6), zoned TIMESTAMP(6) WITH TIME ZONE, body CLOB, bytes BLOB)";

    @Parameter
    OtherDatabase database;

    @Override
    OtherDatabase database() {
        return database;
    }

    @BeforeEach
    void fill() throws SQLException {
        execute(database.sql("CREATE TABLE t" + COLUMNS), database.sql("CREATE TABLE copy" + COLUMNS));
        insert(1, ROWS);
    }

    /** Every seventh row is NULLs. The first times fall into the hour that New York skips. */
    private void insert(int from, int to) throws SQLException {
        try (PreparedStatement insert = connection.prepareStatement("INSERT INTO t VALUES (?, ?, ?, ?, ?, ?, ?, ?)")) {
            for (int id = from; id <= to; id++) {
                LocalDateTime seen =
                        LocalDateTime.of(2021, 3, 14, 2, 30).plusSeconds(id).withNano(123_456_000);
                List<Object> values = List.of(
                        id,
                        "é,'" + id % 100,
                        new BigDecimal("12345678901234567890.1234").add(BigDecimal.valueOf(id)),
                        id / 3.0,
                        seen,
                        seen.atOffset(ZoneOffset.UTC),
                        "a\nb" + id,
                        new byte[] {(byte) id});
                for (int i = 0; i < values.size(); i++) {
                    insert.setObject(i + 1, i > 0 && id % 7 == 0 ? null : values.get(i));
                }
                insert.addBatch();
            }
            insert.executeBatch();
        }
    }

    private List<String> rows(String table) throws SQLException {
        List<String> rows = new ArrayList<>();
        try (Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery("SELECT * FROM " + table + " ORDER BY 1")) {
            while (row.next()) {
                rows.add(Arrays.deepToString(new Object[] {
                    row.getInt(1),
                    row.getString(2),
                    row.getBigDecimal(3),
                    row.getObject(4),
                    row.getObject(5, LocalDateTime.class),
                    Optional.ofNullable(row.getObject(6, OffsetDateTime.class)).map(OffsetDateTime::toInstant),
                    row.getString(7),
                    row.getBytes(8)
                }));
            }
        }
        return rows;
    }

    @Test
    void rowsGoOutAndComeBack() throws Exception {
        assertThat(run("list-tables").succeeded().out().toLowerCase(Locale.ROOT).lines())
                .contains("t", "copy");
        assertThat(run("import", "--table", "t", "--target-dir", "out", "--validate")
                        .succeeded()
                        .err())
                .contains("Retrieved 3000 records.", "--no-snapshot");
        assertThat(Output.text(dir.resolve("out")))
                .contains(
                        "1,\"é,'1\",12345678901234567891.1234,0.3333333333333333,2021-03-14 02:30:01.123456,2021-03-13 21:30:01.123456,\"a\nb1\",01\n");
        run("export", "--table", "copy", "--export-dir", "out").succeeded();
        assertThat(rows("copy")).isEqualTo(rows("t"));

        execute("DELETE FROM copy WHERE id > 2000", "UPDATE copy SET name = 'x'");
        run("export", "--table", "copy", "--export-dir", "out").failed(1, "line 1", "refused");
        assertThat(rows("copy")).hasSize(2000);
        assertThat(run(
                                "export",
                                "--table",
                                "copy",
                                "--export-dir",
                                "out",
                                "--update-key",
                                "id",
                                "--update-mode",
                                "allowinsert")
                        .succeeded()
                        .err())
                .contains("1000 inserted, 2000 updated");
        assertThat(rows("copy")).isEqualTo(rows("t"));
    }

    @Test
    void mergeCountsRepeatedAndMissingKeys() throws Exception {
        execute("DELETE FROM t");
        assertThat(exporting(
                                "1,a\n2,a\n3,b\n4,null\n",
                                "--reject-dir",
                                "bad",
                                "--columns",
                                "id,name",
                                "--update-key",
                                "name",
                                "--update-mode",
                                "allowinsert")
                        .succeeded()
                        .err())
                .contains("2 inserted, 1 updated, 0 unmatched, 1 rejected");
        assertThat(query("SELECT id FROM t ORDER BY 1")).containsExactly("2", "3");
    }

    @Test
    void splitsAndIncrementsTakeEachRowOnce() throws Exception {
        for (String column : List.of("name", "seen", "zoned")) {
            run(
                            "import",
                            "--table",
                            "t",
                            "--columns",
                            "id",
                            "--target-dir",
                            column,
                            "--no-snapshot",
                            "--split-by",
                            column)
                    .succeeded();
            CommandTest.assertSameLines(Output.lines(dir.resolve(column)), CommandTest.range(1, ROWS));
            assertThat(Output.linesPerPart(dir.resolve(column))).hasSize(4).allMatch(count -> count > 300);
        }
        List<String> increment = List.of(
                "--table",
                "t",
                "--target-dir",
                "out",
                "--as-avrodatafile",
                "--incremental",
                "append",
                "--check-column",
                "seen");
        run("import", increment).succeeded();
        insert(ROWS + 1, ROWS + 2);
        assertThat(run("import", increment).succeeded().err()).contains("Retrieved 2 records.");
        run("export", "--table", "made", "--create-table", "--export-dir", "out")
                .succeeded();
        assertThat(rows("\"made\"")).isEqualTo(rows("t"));
    }
}
