package xfer.suites.formats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedWriter;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.tukaani.xz.LZMA2Options;
import org.tukaani.xz.XZOutputStream;
import xfer.suites.support.CommandTest;
import xfer.testkit.Dbms;
import xfer.testkit.Output;
import xfer.testkit.TestDatabase;

/** Files as people, Windows and spreadsheets save them: the same table as a clean file, or a message that names the cause. */
class SavedFilesTest extends CommandTest {
    private static final List<String> CLEAN = List.of("1\tAna\t1234.5\t2021-03-04", "2\tb,\"ö\"\t-2\tNULL");

    @Override
    protected Dbms dbms() {
        return Dbms.SQLITE;
    }

    @BeforeEach
    void table() throws SQLException {
        db.execute("CREATE TABLE t (id int PRIMARY KEY, first_name text, price decimal(9,2), day date)");
    }

    static Stream<Arguments> ordinary() {
        String rows = "1,Ana,1234.50,2021-03-04\n2,\"b,\"\"ö\"\"\",-2,\n";
        String semicolons = "1;Ana;1234.50;2021-03-04\n2;\"b,\"\"ö\"\"\";-2;\n";
        return Stream.of(
                Arguments.of("clean", rows, ""),
                Arguments.of("mark and CRLF", "\uFEFF" + rows.replace("\n", "\r\n"), ""),
                Arguments.of("CR alone", rows.replace("\n", "\r"), ""),
                Arguments.of(
                        "blank lines, no final newline",
                        "\n" + rows.replaceFirst("\n", "\n\n  \n,,,\n").stripTrailing(),
                        ""),
                Arguments.of(
                        "spaces round numbers",
                        " 1 ,Ana,\u00a01 234.5 , 2021/3/4 00:00\n+2,\"b,\"\"ö\"\"\" ,\"-2.0\",NULL\n",
                        ""),
                Arguments.of("header", "ID,\"First Name\",Price,DAY\n" + rows, ""),
                Arguments.of(
                        "header again",
                        "id,first_name,price,day\n" + rows.replaceFirst("\n", "\nid,first_name,price,day\n"),
                        ""),
                Arguments.of(
                        "other order",
                        "day,price,first_name,id\n2021-03-04,\"1,234.50\",Ana,1\n,-2,\"b,\"\"ö\"\"\",2\n",
                        ""),
                Arguments.of("title and semicolons", "Sales, March;;;\n\nid;first_name;price;day\n" + semicolons, ""),
                Arguments.of("Excel's sep", "sep=;\r\n" + semicolons, ""),
                Arguments.of("tabs", "id\tfirst_name\tprice\tday\n" + semicolons.replace(';', '\t'), ""),
                Arguments.of(
                        "space after commas",
                        "id, first_name, price, day\n"
                                + semicolons.replace(";", ", ").replace("2, \"", "2,\""),
                        ""),
                Arguments.of("trailing separator", rows.replace("\n", ",\n"), ""),
                Arguments.of("line break in the header", "id,\"first\nname\",price,day\n" + rows, ""),
                Arguments.of(
                        "German",
                        "1;Ana;1.234,5;04.03.2021\n2;\"b,\"\"ö\"\"\";-2;\n",
                        "--input-fields-terminated-by ; --decimal-comma --date-format dd.MM.yyyy"),
                Arguments.of("other names", "a,b,c,d\n" + rows, "--header"),
                Arguments.of("records above", "9,x,,\nid,first_name,price,day\n" + rows, "--skip-lines 1"),
                Arguments.of("own terminator", rows.replace('\n', ';') + "\n", "--input-lines-terminated-by ;"));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("ordinary")
    void ordinaryFileGivesTheCleanTable(String name, String content, String flags) throws Exception {
        write("in.csv", content);
        exporting("t", "in.csv", flags.isEmpty() ? List.of() : List.of(flags.split(" ")))
                .succeeded();
        assertThat(db.rows("SELECT * FROM t ORDER BY id")).isEqualTo(CLEAN);
    }

    static Stream<Arguments> ambiguous() {
        return Stream.of(
                Arguments.of("in.csv", "1,a,1,03/04/2021\n", "--date-format"),
                Arguments.of("in.csv", "1,a,\"1,5\",\n", "--decimal-comma"),
                Arguments.of("in.csv", "id;first_name;price;day\n1;a;1.200;\n", "--decimal-comma"),
                Arguments.of("in.csv", "1;a;1;2021-03-04\n", "--input-fields-terminated-by ';'"),
                Arguments.of("in.csv", "1,null,1,\n", "--input-null-string 'null'"),
                Arguments.of("in.csv", "1,\\N,1,\n", "--input-null-string '\\N'"),
                Arguments.of("in.csv", "1,a,,\n2,\"b,,\n3,c,,\n", "line 2: a quote opens here"),
                Arguments.of("in.csv", "1,\"a \\\"b\\\"\",,\n", "--input-escaped-by"),
                Arguments.of("in.csv", "9,x,,\nid,first_name,price,day\n1,a,,\n", "--skip-lines 1"),
                Arguments.of("in.csv", "id,nickname,price,day\n1,a,,\n", "no column \"nickname\""),
                Arguments.of("in.csv", "1,\"a\nb\",,\nx,c,,\n", "line 3: column id"),
                Arguments.of("in.csv", "PK\3\4...", "Save it as CSV"),
                Arguments.of("part-m-00000", "1,\"a\",1,null\n", "--input-optionally-enclosed-by"),
                Arguments.of("part-m-00000", "1,\"a,b\",1,null\n", "--input-optionally-enclosed-by"));
    }

    @ParameterizedTest(name = "{2}")
    @MethodSource("ambiguous")
    void ambiguousFileIsRefusedWithTheFlagThatSettlesIt(String file, String content, String advice) throws Exception {
        write(file, content);
        exporting("t", file).failed(1, advice);
        assertThat(db.rows("SELECT * FROM t")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"windows-1252", "UTF-16"})
    void otherEncodingsNeedTheirName(String encoding) throws Exception {
        Files.writeString(dir.resolve("in.csv"), "1,é€,,\n", Charset.forName(encoding));
        exporting("t", "in.csv").failed(1, "--encoding");
        exporting("t", "in.csv", "--encoding", encoding).succeeded();
        assertThat(db.rows("SELECT first_name FROM t")).containsExactly("é€");
    }

    @Test
    void sqoopsFilesAreReadAsSqoopReadsThem() throws Exception {
        write("a", "1,null,,null\n2,,null,\n3,say \"hi\",1,null\n");
        write("b", "4,\\N,\\N,\\N\n");
        write("c", "5,\"q\",1,null\n");
        exporting("t", "a").succeeded();
        exporting("t", "b", "--null-string", "\\\\N").succeeded();
        exporting("t", "c", "--sqoop-text").succeeded();
        assertThat(db.rows("SELECT quote(first_name) FROM t ORDER BY id"))
                .containsExactly("NULL", "''", "'say \"hi\"'", "NULL", "'\"q\"'");
    }

    @Test
    void blankLineIsARowOfAOneColumnTable() throws Exception {
        db.execute("CREATE TABLE one (s text)");
        write("in.csv", "S\r\na;b\r\n\r\n\"\"\r\n");
        assertThat(exporting("one", "in.csv").succeeded().err()).contains("Skipped the header");
        assertThat(db.rows("SELECT quote(s) FROM one")).containsExactly("'a;b'", "NULL", "''");
    }

    @Test
    @Tag("process")
    void runawayQuoteIsRefusedInBoundedMemory() throws Exception {
        try (BufferedWriter file = Files.newBufferedWriter(dir.resolve("in.csv"))) {
            file.write("1,a,,\n2,\"b,,\n");
            for (int i = 0; i < 200; i++) {
                file.write("3,c,,\n".repeat(200_000));
            }
        }
        xfer = xfer.with("XFER_JAVA_OPTS", "-Xmx160m");
        exporting("t", "in.csv").failed(1, "line 2", "--max-record-size");
    }

    /** Seeded. The file is many chunks long and mostly inside quotes, and an independent writer made it. */
    @Test
    void noChunkStartsInsideQuotes() throws Exception {
        Random random = new Random(3);
        List<String> expected = new ArrayList<>();
        try (org.apache.commons.csv.CSVPrinter file =
                org.apache.commons.csv.CSVFormat.RFC4180.print(dir.resolve("in.csv"), UTF_8)) {
            for (int id = 1; id <= 5000; id++) {
                String text = "x"
                        + Stream.generate(() -> List.of("\n9,a,,\n", "\"", ",", "\r\n", "é")
                                        .get(random.nextInt(5)))
                                .limit(id == 77 ? 200_000 : random.nextInt(200))
                                .collect(joining());
                file.printRecord(id, text, null, null);
                expected.add(text);
            }
        }
        exporting("t", "in.csv").succeeded();
        assertThat(db.rows("SELECT first_name FROM t ORDER BY rowid").equals(expected))
                .isTrue();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "COMPRESSION zstd",
                "COMPRESSION lz4, PARQUET_VERSION v2, ROW_GROUP_SIZE 2048",
                "COMPRESSION gzip",
                "COMPRESSION uncompressed"
            })
    void parquetFromAnotherWriterIsMatchedByName(String options) throws Exception {
        String rows =
                "SELECT DATE '2021-03-04' + (i % 99)::INT AS day, i::UINTEGER AS ID, CASE WHEN i % 3 > 0 THEN 'n' || i END AS first_name, (i / 4)::DECIMAL(30,4) AS price FROM range(5000) r(i)";
        try (Connection duck = Output.duckDb()) {
            TestDatabase.execute(duck, "COPY (" + rows + ") TO '" + dir + "/data' (FORMAT parquet, " + options + ")");
        }
        exporting("t", "data").succeeded();
        String sums =
                "SELECT sum(id), count(first_name), max(first_name), CAST(sum(price * 4) AS INT), CAST(max(day) AS TEXT) FROM ";
        assertThat(db.rows(sums + "t")).isEqualTo(Output.duckDb(sums + "(" + rows + ")"));
        Files.write(dir.resolve("data"), Arrays.copyOf(Files.readAllBytes(dir.resolve("data")), 2000));
        exporting("t", "data").failed(1, "cut short");
    }

    @Test
    void sqlitesMismatchedValuesComeBack() throws Exception {
        db.execute("INSERT INTO t VALUES (1, 'a', 'n/a', '2021-03-04T05:06Z'), ('x', 'b', 1.239, 'soon')");
        List<String> before = db.rows("SELECT quote(id), quote(price), quote(day) FROM t");
        importing("--table", "t").succeeded();
        exporting("t", "out", "--replace").succeeded();
        assertThat(db.rows("SELECT quote(id), quote(price), quote(day) FROM t")).isEqualTo(before);
    }

    @Test
    void sqliteNeverRoundsADecimal() throws Exception {
        db.execute("CREATE TABLE wide (d decimal(30,10))");
        exporting("wide", write("in.csv", "12345678901234567890.0123456789\n").toString())
                .failed(1, "column d", "would round");
    }

    @Test
    void xzIsKnownByItsNameOrItsFirstBytes() throws Exception {
        db.execute("CREATE TABLE packed (id int, v varchar(9))");
        for (String name : List.of("rows.csv.xz", "rows")) {
            try (OutputStream file = new XZOutputStream(Files.newOutputStream(dir.resolve(name)), new LZMA2Options())) {
                file.write("1,a\n".getBytes(UTF_8));
            }
            exporting("packed", name).succeeded();
        }
        assertThat(db.rows("SELECT * FROM packed")).containsExactly("1\ta", "1\ta");
    }
}
