package xfer.suites.imports;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.PreparedStatement;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVRecord;
import org.apache.commons.csv.QuoteMode;
import org.junit.jupiter.api.Test;
import xfer.suites.support.ContractTest;
import xfer.suites.support.RandomRows;
import xfer.testkit.Capability;
import xfer.testkit.Output;
import xfer.testkit.Server;

/** Values, formats and errors, on every database. */
class ImportContractTest extends ContractTest {
    @Test
    void randomValuesReachParquetUnchanged() throws Exception {
        RandomRows rows = RandomRows.insert(this, 7, 3000);
        xfer = xfer.inIrrelevantZone("America/New_York");
        for (String codec : List.of("snappy", "zstd", "org.apache.hadoop.io.compress.GzipCodec")) {
            assertThat(parquet(RandomRows.FROM_PARQUET, "--compression-codec", codec))
                    .isEqualTo(rows.expected());
            assertThat(Output.duckDb(
                            "SELECT DISTINCT lower(compression) FROM parquet_metadata('" + out + "/*.parquet')"))
                    .singleElement()
                    .matches(used -> codec.toLowerCase(Locale.ROOT).contains(used));
        }
        assertThat(
                        Output.parquet(
                                out,
                                "SELECT typeof(money), typeof(wide), typeof(day), typeof(clock), typeof(moment), typeof(bytes) FROM files LIMIT 1"))
                .containsExactly("DECIMAL(14,3)\tDECIMAL(38,9)\tDATE\tTIME\tTIMESTAMP\tBLOB");
    }

    @Test
    void randomValuesReachTextThatAnRfc4180ReaderReadsUnchanged() throws Exception {
        RandomRows rows = RandomRows.insert(this, 8, 3000);
        xfer = xfer.inIrrelevantZone("Asia/Tokyo");
        assertThat(importing("--table", "t", "--header", "-z").succeeded().err())
                .containsPattern("Values quoted.*: \\d+");
        CSVFormat format = CSVFormat.RFC4180
                .builder()
                .setHeader()
                .setNullString("null")
                .setQuoteMode(QuoteMode.ALL_NON_NULL)
                .get();
        List<List<Object>> read = new ArrayList<>();
        for (Path part : Output.parts(out)) {
            for (CSVRecord record :
                    format.parse(new StringReader(Output.text(part.toString(), Files.readAllBytes(part))))) {
                read.add(RandomRows.parse(record.toMap()));
            }
        }
        assertSameLines(new RandomRows(read).expected(), rows.expected());
    }

    /** Enough rows for many pages, in columns that keep, outgrow and never gain by a dictionary. */
    @Test
    void parquetPagesAndStatisticsAreRight() throws Exception {
        db.execute("CREATE TABLE t (id int PRIMARY KEY, few int, late bigint, sparse int, word varchar(20), never int);"
                + " INSERT INTO t SELECT n, n / 1000 % 3, CASE WHEN n < 30000 THEN 1 ELSE n END, CASE WHEN n % 50000 > 45000 THEN -n END, n % 40000, NULL FROM "
                + db.series(250_000));
        String sums =
                "SELECT count(*), sum(id), sum(few), sum(late), count(sparse), sum(sparse), count(DISTINCT word), min(word), max(word), count(never) FROM ";
        assertThat(parquet(sums + "files", "-m", 1)).isEqualTo(db.rows(sums + "t"));
        assertThat(Output.duckDb("SELECT stats_min_value, stats_max_value, stats_null_count FROM parquet_metadata('"
                        + out + "/*.parquet') WHERE lower(path_in_schema) IN ('sparse', 'word')"))
                .containsExactly("-249999\t-45001\t225005", "0\t9999\t0");
    }

    @Test
    void rowLargerThanAProtocolPacketArrivesWhole() throws Exception {
        db.execute("CREATE TABLE t (id int PRIMARY KEY, words " + textType() + ", bytes " + binaryType() + ")");
        String words = "0123456789é".repeat(1_600_000);
        byte[] bytes = new byte[200_000];
        new Random(1).nextBytes(bytes);
        try (PreparedStatement insert = db.connection().prepareStatement("INSERT INTO t VALUES (1, ?, ?)")) {
            insert.setString(1, words);
            insert.setBytes(2, bytes);
            insert.execute();
        }
        assertThat(lines().equals(List.of(
                        "1," + words + "," + HexFormat.ofDelimiter(" ").formatHex(bytes))))
                .isTrue();
        assertThat(parquet("SELECT words = repeat('0123456789é', 1600000), octet_length(bytes) FROM files"))
                .containsExactly("true\t200000");
    }

    @Test
    void oddNamesStayNames() throws Exception {
        String table = "../it's \"a\" `t`; --";
        db.execute("CREATE TABLE " + db.quote(table) + " (" + db.quote("a b") + " int PRIMARY KEY, " + db.quote("a-b")
                + " int, a_b int, " + db.quote("x\"`y?") + " int);" + " INSERT INTO " + db.quote(table)
                + " VALUES (1, 2, 3, 4), (5, 6, 7, 8)");
        xfer.run("import", db.login(), "--table", table, "--warehouse-dir", "all", "--as-parquetfile")
                .succeeded();
        assertThat(Output.names(dir.resolve("all"))).containsExactly("%2E.%2Fit's \"a\" `t`; --");
        Files.move(dir.resolve("all/%2E.%2Fit's \"a\" `t`; --"), out);
        assertThat(Output.parquet(out, "SELECT \"a b\", \"a-b\", a_b, \"x\"\"`y?\" FROM files ORDER BY 1"))
                .containsExactly("1\t2\t3\t4", "5\t6\t7\t8");
    }

    @Test
    void mapColumnJavaConvertsExactlyOrFails() throws Exception {
        db.execute("CREATE TABLE t (id int PRIMARY KEY, price decimal(5,2)); INSERT INTO t VALUES (1, 2.25)");
        assertThat(parquet(
                        "SELECT typeof(id), typeof(price), price FROM files",
                        "--map-column-java",
                        "id=Long,price=String"))
                .containsExactly("BIGINT\tVARCHAR\t2.25");
        importing("--table", "t", "--map-column-java", "price=Integer")
                .failed(1, dbms.stored("price"), "2.25", "not a whole number");
    }

    @Test
    void mistakesAreNamedAndLeaveTheOldDataAlone() throws Exception {
        numbers(3);
        List<String> old = lines("--validate");
        importing("--table", "tt").failed(1, "tt does not exist", "Did you mean " + dbms.stored("t") + "?");
        importing("--table", "t", "--columns", "id,nosuch").failed(1, "nosuch", dbms.stored("id, v"));
        importing("--table", "t", "--split-by", "nosuch").failed(1, "--split-by", "nosuch");
        importing("--table", "t", "--where", "nosuch > 1").failed(1, dbms.stored("nosuch"));
        importing("--query", "SELEKT 1").failed(1, dbms.generic() ? "SELEKT" : "syntax");
        assertThat(Output.lines(out)).isEqualTo(old);
        assertThat(Output.names(dir)).containsExactly("out");
    }

    @Test
    void dryRunPrintsThePlanAndWritesNothing() throws Exception {
        numbers(100);
        assertThat(importing("--table", "t", "--dry-run", "--split-by", "id", "-m", 2, splitting())
                        .succeeded()
                        .out())
                .contains(
                        dbms.has(Capability.SNAPSHOT) ? "one snapshot" : "no shared snapshot",
                        "Backend:     local",
                        out.toString(),
                        dbms.stored("id: "),
                        "-> long",
                        "part-m-00001: about ",
                        " >= ",
                        "51");
        assertThat(Output.names(dir)).isEmpty();
    }

    @Test
    void evalPrintsCsvAndJson() throws Exception {
        db.execute("CREATE TABLE t (id int, s varchar(9)); INSERT INTO t VALUES (1, 'a,\"b'), (2, NULL), (3, '')");
        String query = "SELECT id AS " + db.quote("id") + ", s AS " + db.quote("s") + " FROM t ORDER BY 1";
        assertThat(xfer.run("eval", db.login(), "-e", query, "--format", "csv")
                        .succeeded()
                        .out())
                .isEqualTo("id,s\n1,\"a,\"\"b\"\n2,\n3,\"\"\n");
        assertThat(xfer.run("eval", db.login(), "-e", query, "--format", "json")
                        .succeeded()
                        .out())
                .isEqualTo("[\n{\"id\":1,\"s\":\"a,\\\"b\"},\n{\"id\":2,\"s\":null},\n{\"id\":3,\"s\":\"\"}\n]\n");
        if (setup() == Server.Setup.STANDBY) {
            xfer.run("eval", db.login(), "-e", "DELETE FROM t").failed(1, "read-only");
            return;
        }
        assertThat(xfer.run("eval", db.login(), "-e", "DELETE FROM t WHERE id > 1")
                        .succeeded()
                        .err())
                .contains("2 row(s) updated.");
        assertThat(db.rows("SELECT id FROM t")).containsExactly("1");
    }
}
