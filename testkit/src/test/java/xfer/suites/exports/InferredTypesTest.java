package xfer.suites.exports;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import xfer.suites.support.CommandTest;
import xfer.testkit.Dbms;

/** Tables that are made from text and JSON, fields that are renamed, and what eval prints of them. */
@Tag("server")
class InferredTypesTest extends CommandTest {
    /** For each column the usual value, the one in the last of many records, and the type that holds both. */
    private static final String[][] CASES = {
        {"1", "-9223372036854775807", "bigint"},
        {"1234", "01234", "text"},
        {"1", "+1", "text"},
        {"12", "1e5", "text"},
        {"0", "-0", "text"},
        {"1", "12345678901234567890", "numeric(38,0)"},
        {"1", "1".repeat(39), "text"},
        {"1.25", "-10.75", "numeric(15,2)"},
        {"0.25", "1.5e-07", "double precision"},
        {"true", "false", "boolean"},
        {"true", "1", "text"},
        {"2024-02-29", "1899-12-31", "date"},
        {"2024-02-29", "2023-02-29", "text"},
        {"2024-02-29", "01/02/2024", "text"},
        {"2024-02-29", "2024-02-29 01:02:03", "text"},
        {"2024-02-29 01:02:03", "2024-02-29 01:02:03.000001", "timestamp without time zone"},
        {"2024-02-29 01:02:03", "2024-02-29 01:02:03.000000001", "text"},
        {"2024-02-29 01:02:03", "2024-02-29 01:02:03+00", "text"},
        {"2024-02-29 01:02:03+00", "1900-01-01 00:00:00+00", "timestamp with time zone"},
        {"01:02:03", "23:59:59", "time without time zone"},
        {"01:02:03", "25:00:00", "text"},
        {"", "7", "bigint"},
        {"", "", "text"}
    };

    @Override
    protected Dbms dbms() {
        return Dbms.POSTGRESQL;
    }

    private List<String> columns(String table) throws SQLException {
        return db.rows(
                "SELECT attname || ' ' || regexp_replace(format_type(atttypid, atttypmod), '\\(6\\)', '') FROM pg_attribute WHERE attnum > 0 AND attrelid = '"
                        + table + "'::regclass ORDER BY attnum");
    }

    private static String line(IntFunction<String> field) {
        return IntStream.range(0, CASES.length).mapToObj(field).collect(joining(",", "", "\n"));
    }

    @Test
    void theLastRecordCountsAndNoValueChanges() throws Exception {
        write("a.csv", line(i -> "c" + i) + line(i -> CASES[i][0]).repeat(5000) + line(i -> CASES[i][1]));
        assertThat(exporting("t", "a.csv", "--create-table").succeeded().err())
                .contains("c0 bigint, c1 text", "--date-format");
        assertThat(columns("t"))
                .isEqualTo(IntStream.range(0, CASES.length)
                        .mapToObj(i -> "c" + i + " " + CASES[i][2])
                        .toList());
        db.execute("SET TIME ZONE 'UTC'");
        assertThat(db.rows("SELECT " + line(i -> "coalesce(c" + i + "::text, '')") + " FROM t WHERE c0 < 0"))
                .containsExactly(line(i -> CASES[i][1]).replace(',', '\t').replace("\n", ""));
    }

    @Test
    void jsonKeepsItsOwnKindsAndItsLateKeys() throws Exception {
        write(
                "all/t/a.jsonl",
                "{\"id\":1,\"code\":\"12\",\"tags\":[1],\"mixed\":1,\"at\":\"2024-01-02T03:04:05+01:00\",\"none\":null}\n"
                                .repeat(5000)
                        + "{\"late\":1e3,\"id\":2,\"tags\":{\"a\":[null]},\"mixed\":\"x\"}\n");
        write("all/u/a.csv", "n\n1\n");
        run("export-all-tables", "--export-dir all").succeeded();
        assertThat(columns("t"))
                .containsExactly(
                        "id bigint",
                        "code text",
                        "tags json",
                        "mixed text",
                        "at timestamp with time zone",
                        "none text",
                        "late double precision");
        assertThat(columns("u")).containsExactly("n bigint");
        assertThat(run(
                                "eval",
                                "--format jsonl -e",
                                "SELECT *, '\\x01ff'::bytea b, true y FROM (SELECT DISTINCT ON (id) * FROM t) s ORDER BY id")
                        .succeeded()
                        .out()
                        .lines())
                .containsExactly(
                        "{\"id\":1,\"code\":\"12\",\"tags\":[1],\"mixed\":\"1\",\"at\":\"2024-01-02T02:04:05Z\",\"none\":null,\"late\":null,\"b\":\"Af8=\",\"y\":true}",
                        "{\"id\":2,\"code\":null,\"tags\":{\"a\":[null]},\"mixed\":\"x\",\"at\":null,\"none\":null,\"late\":1000,\"b\":\"Af8=\",\"y\":true}");
    }

    @Test
    void aSpreadsheetsFileIsReadAsItsFlagsSay() throws Exception {
        write(
                "a.csv",
                "\uFEFFsep=;\r\n; Net price ;Name;name;Day;\r\n0;1.234,5;a;b;31.12.2024;\r\n1;7;c;d;01.02.2025;\r\n\r\n\r\n");
        assertThat(exporting("plain", "a.csv", "--create-table").succeeded().err())
                .contains("Net price text", "--decimal-comma");
        List<String> flags =
                List.of("--decimal-comma", "--date-format", "dd.MM.yyyy", "--rename", "column_1=id,Net price=net");
        exporting("t", "a.csv", flags, "--create-table", "--snake-case").succeeded();
        exporting("t", "a.csv", flags, "--replace").succeeded();
        assertThat(columns("t"))
                .containsExactly("id bigint", "net numeric(15,1)", "name text", "name_2 text", "day date");
        assertThat(db.rows("SELECT * FROM t ORDER BY 1"))
                .containsExactly("0\t1234.5\ta\tb\t2024-12-31", "1\t7.0\tc\td\t2025-02-01");
    }

    @Test
    void aFirstLineOfValuesIsNotTakenForAHeader() throws Exception {
        write("a.csv", "1,a\n2,b\n");
        exporting("t", "a.csv", "--create-table").failed(1, "no header", "--columns");
        exporting("t", "a.csv", "--create-table", "--columns", "id,s").succeeded();
        exporting("u", "a.csv", "--create-table", "--no-header").succeeded();
        assertThat(db.rows("SELECT s FROM t JOIN u ON id = column_1 AND s = column_2"))
                .containsExactlyInAnyOrder("a", "b");
    }

    @Test
    void fieldsAreRenamedInEveryFormat() throws Exception {
        db.execute(
                "CREATE TABLE s (a int PRIMARY KEY, b int, c int); INSERT INTO s VALUES (1, 2, 3); CREATE TABLE t (z int, a int, b int, c int)");
        write("a.csv", "a,b,c\n1,2,3\n");
        write("a.jsonl", "{\"a\":1,\"b\":2,\"c\":3}\n");
        importing("--table", "s", "--as-parquetfile").succeeded();
        for (String path : List.of("a.csv", "a.jsonl", "out")) {
            exporting("t", path, "--replace", "--rename", "a=b,b=a", "--rename", "c=z")
                    .succeeded();
            assertThat(db.rows("SELECT * FROM t")).as(path).containsExactly("3\t2\t1\tNULL");
        }
        exporting(
                        "u",
                        "out",
                        "--create-table",
                        "--rename",
                        "a=id",
                        "--update-key",
                        "id",
                        "--update-mode",
                        "allowinsert")
                .succeeded();
        assertThat(db.rows("SELECT id, b FROM u")).containsExactly("1\t2");
        exporting("t", "out", "--rename", "x=z").failed(1, "\"x\", which is not a field");
        exporting("t", "a.csv", "--rename", "a=x").failed(1, "\"x\", which is not a column");
        write("words.csv", "a,b\nx,y\n");
        db.execute("CREATE TABLE words (p text, q text)");
        exporting("words", "words.csv", "--rename", "a=p,c=q").failed(1, "--rename names");
        exporting("t", "a.csv", "--rename", "a").failed(2, "pairs");
    }
}
