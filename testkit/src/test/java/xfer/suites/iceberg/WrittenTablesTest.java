package xfer.suites.iceberg;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Connection;
import java.sql.DriverManager;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import xfer.testkit.Dbms;
import xfer.testkit.Output;
import xfer.testkit.Server;
import xfer.testkit.TestDatabase;

/** What xfer writes, as Spark reads it. */
class WrittenTablesTest extends OnLakeTest {
    /** Each column's type, its lowest and its highest value in PostgreSQL, and those two as Spark spells them. */
    private static final List<String[]> TYPES = """
            boolean|false|true|false|true
            int2|-32768|32767|-32768|32767
            int8|-9223372036854775808|9223372036854775807|-9223372036854775808|9223372036854775807
            float4|-Infinity|1.5|-Infinity|1.5
            float8|-1e-300|Infinity|-1.0E-300|Infinity
            numeric(9,2)|-1234567.89|0.01|-1234567.89|0.01
            numeric(18,0)|-128|999999999999999999|-128|999999999999999999
            numeric(38,10)|-9999999999999999999999999999.9999999999|1|-9999999999999999999999999999.9999999999|1.0000000000
            numeric|1.50|9e40|1.50|90000000000000000000000000000000000000000
            date|0001-01-01|9999-12-31|0001-01-01|9999-12-31
            timestamp|1582-10-10 00:00:00.000001|2024-03-31 02:30:00|1582-10-10 00:00:00.000001|2024-03-31 02:30:00
            timestamptz|1969-12-31 23:59:59.999999+00|2024-01-01 01:00+01|1969-12-31 23:59:59.999999|2024-01-01 00:00:00
            text|a long text, of which a bound holds only the start|%s|a long text, of which a bound holds only the start|%<s
            uuid|7fffffff-0000-0000-8000-000000000000|80000000-0000-0000-0000-000000000001|7fffffff-0000-0000-8000-000000000000|80000000-0000-0000-0000-000000000001
            jsonb|[1]|{"a": "é"}|[1]|{"a": "é"}
            """.formatted("😀".repeat(40))
            .lines()
            .map(line -> line.split("\\|"))
            .toList();

    private static String columns(Function<Integer, String> each) {
        return IntStream.range(0, TYPES.size()).boxed().map(each).collect(joining(", "));
    }

    /** The lowest values are in one file, the highest in another, and a third has both, with NULLs. */
    @Test
    void everyPlainTypeArrivesAndIsFoundByAFilter() throws Exception {
        db.execute("CREATE TABLE t (id int PRIMARY KEY, " + columns(i -> "c" + i + " " + TYPES.get(i)[0]) + ")");
        for (int id = 1; id <= 4; id++) {
            int end = 2 - id % 2;
            db.execute("INSERT INTO t VALUES (" + id + ", " + columns(i -> "'" + TYPES.get(i)[end] + "'") + ")");
        }
        db.execute("INSERT INTO t (id) VALUES (5)");
        xfer = xfer.with("TZ", "Europe/Berlin");
        for (String rows : List.of("id=1", "id=2 --append", "id>2 --append")) {
            load("--where " + rows).succeeded();
        }
        assertThat(spark("SELECT " + columns(i -> "string(c" + i + ")") + " FROM @ WHERE id IN (1, 2, 5) ORDER BY id"))
                .containsExactly(
                        TYPES.stream().map(type -> type[3]).collect(joining("\t")),
                        TYPES.stream().map(type -> type[4]).collect(joining("\t")),
                        String.join("\t", Collections.nCopies(TYPES.size(), "null")));
        List<String> types = spark("DESCRIBE @").stream()
                .skip(1)
                .map(row -> row.split("\t")[1])
                .toList();
        assertThat(String.join(" ", types))
                .isEqualTo(
                        "boolean int bigint float double decimal(9,2) decimal(18,0) decimal(38,10) string date timestamp_ntz timestamp string string string");
        for (int end = 0; end < 2; end++) {
            int own = 3 + end;
            String all = IntStream.range(0, TYPES.size())
                    .mapToObj(i -> "c" + i + " = CAST('" + TYPES.get(i)[own] + "' AS " + types.get(i) + ")")
                    .collect(joining(" AND "));
            assertThat(spark("SELECT id FROM @ WHERE " + all + " ORDER BY id"))
                    .containsExactly("" + (1 + end), "" + (3 + end));
        }
        assertThat(
                        spark(
                                "SELECT record_count, string(readable_metrics.c5), string(readable_metrics.c7.lower_bound), readable_metrics.c12.upper_bound, readable_metrics.c13.lower_bound FROM @.files WHERE record_count = 3"))
                .singleElement()
                .asString()
                .matches("3\t\\{\\d+, 3, 1, null, -1234567.89, 0.01}\t-9{28}\\.9{10}\t(😀){15}😁\tnull");
        verify().succeeded();
        assertThat(spark("SHOW TBLPROPERTIES @ ('identifier-fields')")).containsExactly("identifier-fields\t[id]");
    }

    @Test
    void bytesListsAndNanArrive() throws Exception {
        db.execute("""
                CREATE TABLE t (id int PRIMARY KEY, b bytea, f float8, ints int[], texts text[], ids uuid[], docs jsonb[], days date[], prices numeric(20,2)[]);
                INSERT INTO t VALUES (1, '\\xffffffffffffffffffffffffffffffffff', 'NaN', '{1,NULL}', '{"a,b",""}', '{80000000-0000-0000-0000-000000000001}', array['{"a": 1}'::jsonb, '"x"'], '{2020-01-31}', '{-1.5}'),
                    (2, '', '-0', '{}', NULL, NULL, NULL, NULL, NULL), (3, NULL, 2, NULL, NULL, NULL, NULL, NULL, NULL)""");
        load("").succeeded();
        assertThat(spark("SELECT hex(b), f, to_json(struct(ints, texts, ids, docs, days, prices)) FROM @ ORDER BY id"))
                .containsExactly(
                        "FF".repeat(17)
                                + "\tNaN\t{\"ints\":[1,null],\"texts\":[\"a,b\",\"\"],\"ids\":[\"80000000-0000-0000-0000-000000000001\"],\"docs\":[\"{\\\"a\\\": 1}\",\"\\\"x\\\"\"],\"days\":[\"2020-01-31\"],\"prices\":[-1.50]}",
                        "\t-0.0\t{\"ints\":[]}",
                        "null\t2.0\t{}");
        assertThat(spark("SELECT id FROM @ WHERE f = double('NaN') AND b = X'" + "FF".repeat(17) + "'"))
                .containsExactly("1");
        assertThat(spark("SELECT string(readable_metrics.f) FROM @.files").get(0))
                .endsWith(", 3, 0, 1, -0.0, 2.0}");
        assertThat(load("--replace").succeeded().err()).doesNotContain("stay text");
        verify().succeeded();
    }

    @Test
    void aTimeOfDayIsKeptOrRefused() throws Exception {
        db.execute("CREATE TABLE t (id int, at time); INSERT INTO t VALUES (1, '23:59:59.999999')");
        assertThat(load("").succeeded().err()).contains("Spark", "--map-column-java at=String");
        verify().succeeded();
        assertThatThrownBy(() -> spark("SELECT id FROM @")).hasMessageContaining("does not support time");
        db.execute("UPDATE t SET at = '24:00'");
        load("--append").failed(1, "Column at", "24:00");
    }

    /** Spark writes the same rows to a table of its own, and has to find the same partitions. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "name,years(at),month(day),bucket(4,price),truncate(10,id)",
                "flag,hour(zoned),day(at),truncate(2,name),bucket(3,id)",
                "price,day,bucket(2,name),bucket(2,at)"
            })
    void partitionsAreThoseThatSparkWouldMake(String terms) throws Exception {
        db.execute("""
                CREATE TABLE t AS SELECT n - 15 AS id, (array['a/b', '', 'null', 'é😀x', NULL])[1 + n % 5] AS name, n % 2 = 0 AS flag, (n % 4 - 1.5)::numeric(20,2) AS price,
                    timestamp '1969-12-30 23:59:59.5' + n % 3 * interval '1 day' AS at, timestamptz '1970-01-01 00:00Z' + (n % 3 - 1) * interval '30 min' AS zoned,
                    date '1969-12-31' + n % 2 AS day FROM generate_series(1, 30) n""");
        xfer.with("TZ", "Asia/Kolkata").run(loading("--partition-by " + terms)).succeeded();
        String partitions = "SELECT string(partition), sum(record_count) FROM %s.files GROUP BY 1";
        assertSameLines(
                spark(partitions.formatted("@")),
                spark(
                        "CREATE TABLE @_twin PARTITIONED BY (" + terms + ") AS SELECT * FROM @",
                        partitions.formatted("@_twin")));
        assertThat(
                        spark(
                                "SELECT id FROM @ WHERE name = '' AND at < '1970-01-01' AND day = '1970-01-01' AND price = -0.5 AND NOT flag AND zoned < '1970-01-01' AND id < 10"))
                .containsExactly("6");
        load("--append --partition-by " + terms).succeeded();
        load("--append --partition-by flag").failed(1, "is partitioned by");
    }

    @Test
    void anExistingTableKeepsItsSchemaPartitionsAndCodec() throws Exception {
        define(
                "(extra struct<a: int>, V decimal(12,2), note string, ID bigint NOT NULL, at timestamp, tags array<string> NOT NULL) PARTITIONED BY (bucket(2, ID))");
        db.execute(
                "CREATE TABLE t (id int, v numeric(5,1), at timestamp, tags text[]); INSERT INTO t SELECT n, n / 2.0, '2020-06-01 12:00', '{a,NULL}' FROM "
                        + db.series(10));
        xfer.with("TZ", "Asia/Kolkata").run(loading("--append")).succeeded();
        assertThat(spark("SELECT extra, V, note, string(at), string(tags) FROM @ WHERE ID = 3"))
                .containsExactly("null\t1.50\tnull\t2020-06-01 12:00:00\t[a, null]");
        assertThat(Output.duckDb(
                        "SELECT count(DISTINCT file_name), min(compression), max(compression) FROM parquet_metadata('"
                                + lake.folder(table) + "/data/*/*')"))
                .containsExactly("2\tZSTD\tZSTD");
        verify().succeeded();
        Map<String, String> refusals = Map.of(
                "id, v, at, NULL::text[] tags",
                "Column tags holds NULL",
                "NULL::int id, tags",
                "Column id holds NULL",
                "v, tags",
                "ID of " + table + " is required",
                "id, tags, 0.001 v",
                "holds \"0.001\"",
                "id, tags, '{}' extra",
                "is a struct",
                "at id, tags",
                "cannot go to");
        for (Map.Entry<String, String> refusal : refusals.entrySet()) {
            xfer.run("import", db.login(), named(), "--append", "--query", "SELECT " + refusal.getKey() + " FROM t")
                    .failed(1, refusal.getValue());
        }
        assertNoStrayFiles();
    }

    @Test
    void aRequiredDecimalTakesNoNull() throws Exception {
        define("(v decimal(10,2) NOT NULL)");
        List<Object> line = List.of("import", db.login(), named(), "--append", "--query");
        xfer.run(line, "SELECT NULL::numeric(10,2) AS v").failed(1, "Column v holds NULL");
        xfer.run(line, "SELECT 1.5::numeric(10,2) AS v").succeeded();
        assertThat(spark("SELECT v FROM @")).containsExactly("1.50");
    }

    @Test
    void mariaDbsTypesArrive() throws Exception {
        try (TestDatabase maria = new TestDatabase(Dbms.MARIADB, Server.Setup.PLAIN)) {
            maria.execute(
                    "CREATE TABLE t (id bigint unsigned PRIMARY KEY, flag tinyint(1), y year, e enum('a'), at datetime(3), big decimal(65,0));"
                            + " INSERT INTO t VALUES (18446744073709551615, 2, 2024, 'a', '2024-01-01 10:00:00.123', 1e0)");
            xfer.run("import", maria.login(), "--table", "t", named()).succeeded();
            assertThat(spark("SELECT id, flag, e, string(at), big FROM @ WHERE id > 18446744073709551614"))
                    .containsExactly("18446744073709551615\t2\ta\t2024-01-01 10:00:00.123\t1");
            xfer.run("verify", maria.login(), "--table", "t", named()).succeeded();
        }
    }

    /** Its pages have dictionaries, NULLs alone, and plain values after a dictionary has filled up. */
    @Test
    void aLargerTableArrivesWhole() throws Exception {
        db.execute(
                "CREATE TABLE t AS SELECT n::bigint AS id, CASE WHEN n > 50000 THEN n % 7 END AS late, CASE WHEN n < 30000 THEN 'same' ELSE md5(n::text) END AS v, (n % 100)::numeric(30,1) AS wide FROM "
                        + db.series(150_000) + "; ALTER TABLE t ADD PRIMARY KEY (id)");
        load("-m 1").succeeded();
        String sums = "SELECT count(*), sum(id), count(late), sum(late), max(v), sum(length(v)), sum(wide) FROM ";
        assertThat(spark(sums + "@")).isEqualTo(db.rows(sums + "t"));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void sparkOpensAJdbcCatalog(boolean inPostgres) throws Exception {
        numbers(20);
        String url = inPostgres
                ? db.url() + "?user=" + Server.USER + "&password=" + Server.PASSWORD
                : "jdbc:sqlite:" + dir + "/lake/catalog.db";
        List<String> flags =
                List.of(("--iceberg-table a.t --warehouse-dir lake" + (inPostgres ? " --iceberg-catalog " + url : ""))
                        .split(" "));
        xfer.run("import", db.login(), "--table", "t", flags).succeeded();

        // Spark keeps a catalog under its name for good, and the name is also the one in the database.
        String name = inPostgres ? "xfer" : "renamed";
        if (!inPostgres) {
            try (Connection file = DriverManager.getConnection(url)) {
                TestDatabase.execute(
                        file,
                        "UPDATE iceberg_tables SET catalog_name = 'renamed'; UPDATE iceberg_namespace_properties SET catalog_name = 'renamed'");
            }
        }
        String set = "SET spark.sql.catalog." + name;
        assertThat(lake.sql(
                        set + "=org.apache.iceberg.spark.SparkCatalog",
                        set + ".type=jdbc",
                        set + ".uri=" + url,
                        set + ".warehouse=" + dir,
                        "DELETE FROM " + name + ".a.t WHERE id > 15",
                        "SELECT count(*) FROM " + name + ".a.t"))
                .containsExactly("15");
        xfer.run("import", db.login(), "--table", "t", flags, "--append", "--where", "id > 15")
                .succeeded();
        xfer.run("verify", db.login(), "--table", "t", flags).succeeded();
    }

    @Test
    void aJdbcCatalogsConnectionMayEndWhileTheRowsAreRead() throws Exception {
        numbers(3000);
        List<String> flags = List.of(
                "--table",
                "t",
                "--iceberg-table",
                "a.t",
                "--warehouse-dir",
                "lake",
                "--iceberg-catalog",
                db.url() + "?user=" + Server.USER + "&options=-c%20idle_session_timeout=300");
        xfer = xfer.with("XFER_ICEBERG_PASSWORD", Server.PASSWORD);
        xfer.run("import", db.login(), flags, "--max-rate", "2000").succeeded();
        xfer.run("verify", db.login(), flags).succeeded();
    }
}
