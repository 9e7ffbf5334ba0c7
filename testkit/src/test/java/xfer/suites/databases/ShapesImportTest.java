package xfer.suites.databases;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericRecord;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import xfer.suites.support.CommandTest;
import xfer.testkit.Dbms;
import xfer.testkit.Output;

/** PostgreSQL's arrays, JSON and UUIDs in the formats that have types for them, and back. */
@Tag("server")
class ShapesImportTest extends CommandTest {
    private static final String UUID = "f23e4567-e89b-12d3-a456-426614174000";

    @Override
    protected Dbms dbms() {
        return Dbms.POSTGRESQL;
    }

    private void everyShape() throws SQLException {
        db.execute("""
                CREATE TYPE mood AS ENUM ('ok'); CREATE DOMAIN price AS numeric(5,2);
                CREATE TABLE t (id int PRIMARY KEY, i int[], b bool[], f float8[], p price[], w numeric(30,2)[], n numeric[], s text[], d date[],
                  z timestamptz[], y bytea[], us uuid[], e mood[], js jsonb[], a inet[], u uuid, j jsonb, k json);
                INSERT INTO t VALUES (1, '{1,NULL,-3}', '{t,f}', '{0.1,NaN}', '{1.5}', '{-1e20}', '{1.10,NaN}', ARRAY['a,"b"\\', 'NULL', NULL, '', E'é\\n'],
                    '{2021-03-04,0044-03-15 BC}', '{2021-03-04 05:06:07.5Z}', ARRAY['\\x00ff'::bytea], '{@}', '{ok}', ARRAY['null'::jsonb, NULL, '{"a": 1}'],
                    '{192.0.2.1}', '@', '{"big": 12345678901234567890.10}', '{"a":1, "a":2}'),
                  (2, '{}', '{}', '{}', '{}', '{}', '{}', '{}', '{}', '{}', '{}', '{}', '{}', '{}', '{}', '00000000-0000-0000-0000-000000000001', 'null', '"12"');
                INSERT INTO t (id) VALUES (3)""".replace("@", UUID));
    }

    @Test
    void parquetHasListsOfTypedElements() throws Exception {
        everyShape();
        assertThat(parquet("SELECT column_type FROM (DESCRIBE FROM files)"))
                .containsExactly(
                        "INTEGER",
                        "INTEGER[]",
                        "BOOLEAN[]",
                        "DOUBLE[]",
                        "DECIMAL(5,2)[]",
                        "DECIMAL(30,2)[]",
                        "VARCHAR[]",
                        "VARCHAR[]",
                        "DATE[]",
                        "TIMESTAMP WITH TIME ZONE[]",
                        "BLOB[]",
                        "UUID[]",
                        "VARCHAR[]",
                        "VARCHAR[]",
                        "VARCHAR[]",
                        "UUID",
                        "JSON",
                        "JSON");
        assertThat(Output.parquet(
                        out, "SELECT coalesce(i::text, 'none'), coalesce(j::text, 'none') FROM files ORDER BY id"))
                .containsExactly("[1, NULL, -3]\t{\"big\": 12345678901234567890.10}", "[]\tnull", "none\tnone");
        assertThat(Output.parquet(
                        out,
                        "SELECT concat_ws(' ', b, f, p, w, n, d[1], epoch_ms(z[1]), hex(y[1]), us, e, a, to_json(s), k) FROM files WHERE u = '"
                                + UUID + "'"))
                .containsExactly(
                        "[true, false] [0.1, nan] [1.50] [-100000000000000000000.00] [1.10, NaN] 2021-03-04 1614834367500 00FF ["
                                + UUID
                                + "] [ok] [192.0.2.1] [\"a,\\\"b\\\"\\\\\",\"NULL\",null,\"\",\"é\\n\"] {\"a\":1, \"a\":2}");
    }

    @Test
    void avroHasArraysAndLogicalTypes() throws Exception {
        everyShape();
        importing("--table", "t", "--as-avrodatafile", "-m", 1).succeeded();
        try (DataFileReader<GenericRecord> file =
                new DataFileReader<>(Output.parts(out).get(0).toFile(), new GenericDatumReader<>())) {
            assertThat(file.getSchema().getField("u").schema().toString()).contains("\"logicalType\":\"uuid\"");
            assertThat(file.getSchema().getField("j").schema().toString()).contains("\"logicalType\":\"json\"");
            List<String> rows = new ArrayList<>();
            file.forEach(row -> rows.add(row.get("i") + " " + row.get("f") + " " + row.get("us")));
            assertThat(rows).containsExactly("[1, null, -3] [0.1, NaN] [" + UUID + "]", "[] [] []", "null null null");
        }
    }

    @Test
    void jsonLinesNestsJsonAndOtherFormatsKeepText() throws Exception {
        everyShape();
        db.execute("INSERT INTO t (id, k) VALUES (4, E' [1,\\r\\n\"\\\\n\"]\\n')");
        assertThat(lines("--as-jsonl", "--columns", "i,z,j,k", "-m", 1))
                .containsExactly(
                        "{\"i\":[1,null,-3],\"z\":[\"2021-03-04T05:06:07.5Z\"],\"j\":{\"big\": 12345678901234567890.10},\"k\":{\"a\":1, \"a\":2}}",
                        "{\"i\":[],\"z\":[],\"j\": \tnull,\"k\": \t\"12\"}",
                        "{\"i\":null,\"z\":null,\"j\":null,\"k\":null}",
                        "{\"i\":null,\"z\":null,\"j\":null,\"k\":[1,  \"\\n\"]}");
        run("verify", "--table t --target-dir out").succeeded();
        assertThat(lines("--columns", "e", "--where", "id = 1")).containsExactly("{ok}");
        assertThat(parquet("SELECT i, typeof(u), typeof(j) FROM files WHERE id = 1", "--sqoop-types"))
                .containsExactly("{1,NULL,-3}\tVARCHAR\tVARCHAR");
    }

    @ParameterizedTest
    @ValueSource(strings = {"--as-parquetfile", "--as-avrodatafile", "--as-jsonl"})
    void aTableComesBackAsItWas(String format) throws Exception {
        everyShape();
        importing("--table", "t", format).succeeded();
        run("verify", "--table t --target-dir out").succeeded();
        assertThat(xfer.run("inspect", "out").succeeded().out()).contains("list<int>", "uuid", "json");
        db.execute("CREATE TABLE back (LIKE t)");
        exporting("back", "out").succeeded();
        assertSameLines(db.rows("TABLE back"), db.rows("TABLE t"));
        db.execute("TRUNCATE back");
        for (Path part : Output.parts(out)) {
            Path alone = Files.copy(part, dir.resolve(part.getFileName()));
            exporting("back", alone.toString()).succeeded();
        }
        assertSameLines(db.rows("TABLE back"), db.rows("TABLE t"));
        exporting("made", "out", "--create-table").succeeded();
        assertSameLines(db.rows("TABLE made"), db.rows("TABLE t"));
        assertThat(
                        db.rows(
                                "SELECT pg_typeof(i), pg_typeof(z), pg_typeof(us), pg_typeof(js), pg_typeof(u), pg_typeof(j), pg_typeof(k) FROM made LIMIT 1"))
                .containsExactly("integer[]\ttimestamp with time zone[]\tuuid[]\tjsonb[]\tuuid\tjsonb\tjson");
        db.execute("UPDATE t SET i[2] = 2 WHERE id = 1");
        assertThat(run("verify", "--table t --target-dir out").failed(1).toString())
                .contains("[1,2,-3]");
    }

    @Test
    void listsSpanPagesAndIncrementsMergeThem() throws Exception {
        db.execute("""
                CREATE TABLE t (id int PRIMARY KEY, changed timestamp, a bigint[], s text[], u uuid);
                INSERT INTO t SELECT n, timestamp '2020-01-01' + n * interval '1 hour', CASE WHEN n % 11 > 0 THEN ARRAY(SELECT nullif(n * 7 + m, n * 7 + 3) FROM generate_series(1, n % 9) m) END,
                  array_fill('w' || n % 5, ARRAY[CASE n WHEN 9 THEN 70000 ELSE n % 3 END]), md5(n::text)::uuid FROM generate_series(1, 10000) n""");
        String sums =
                "SELECT count(a), sum(id * a[2]), count(a[3]), sum(id * array_length(a, 1)), sum(array_length(s, 1)), count(DISTINCT s[2]), max(u::text) FROM ";
        assertThat(parquet(sums + "files", "-m", 1)).isEqualTo(db.rows(sums + "t"));
        run("import", "--table t --target-dir parted --as-parquetfile --partition-by year(changed)")
                .succeeded();
        assertThat(Output.parquet(dir.resolve("parted/*"), sums + "files")).isEqualTo(db.rows(sums + "t"));
        String merging =
                "--table t --target-dir merged --as-parquetfile --incremental lastmodified --check-column changed --merge-key u";
        run("import", merging).succeeded();
        db.execute("UPDATE t SET a = '{5,6,7}', changed = now() WHERE id < 100");
        run("import", merging).succeeded();
        assertThat(Output.parquet(dir.resolve("merged"), sums + "files")).isEqualTo(db.rows(sums + "t"));
        run("verify", "--table t --target-dir merged").succeeded();
    }

    @Test
    void oneArrayThatIsNoListKeepsItsColumnText() throws Exception {
        db.execute("""
                CREATE TABLE t (id int PRIMARY KEY, fine int[], deep int[], low int[], d date[], s timestamp[], c time[], n numeric(5,2)[]);
                INSERT INTO t SELECT n, '{1}', '{1}', '{1}' FROM generate_series(1, 5000) n;
                INSERT INTO t VALUES (5001, '{}', '{{1},{2}}', '[0:0]={1}', '{infinity}', '{infinity}', '{24:00}', '{NaN}')""");
        assertThat(importing("--table", "t", "--as-parquetfile").succeeded().err())
                .contains("Column deep of t stays text", "Column n of t stays text")
                .doesNotContain("Column fine");
        assertThat(Output.parquet(out, "SELECT typeof(fine), deep, low, d, s, c, n FROM files WHERE id = 5001"))
                .containsExactly("INTEGER[]\t{{1},{2}}\t[0:0]={1}\t{infinity}\t{infinity}\t{24:00:00}\t{NaN}");
        run("verify", "--table t --target-dir out").succeeded();
        db.execute("UPDATE t SET fine = '{{1}}' WHERE id = 1");
        importing("--table", "t", "--as-parquetfile")
                .failed(1, "Column fine", "2 dimensions", "--map-column-java fine=String");
        run("import", "--table t --target-dir some --as-parquetfile --where id>1")
                .succeeded();
        assertThat(Output.parquet(dir.resolve("some"), "SELECT DISTINCT typeof(fine) FROM files"))
                .containsExactly("INTEGER[]");
    }

    @Test
    void aFolderKeepsItsText() throws Exception {
        db.execute("CREATE TABLE t AS SELECT 1 AS id, '{1}'::int[] AS a, '" + UUID + "'::uuid AS u, '{}'::jsonb AS j");
        String types = "SELECT DISTINCT a, typeof(u), typeof(j) FROM files";
        assertThat(parquet(types, "--map-column-java", "a=String,u=String,j=String"))
                .containsExactly("{1}\tVARCHAR\tVARCHAR");
        assertThat(run("import", "--table t --target-dir out --as-parquetfile --append")
                        .succeeded()
                        .err())
                .contains("stay text: a, u, j");
        assertThat(Output.parquet(out, types)).containsExactly("{1}\tVARCHAR\tVARCHAR");
        assertThat(parquet(types)).containsExactly("{1}\tVARCHAR\tVARCHAR");
        run("verify", "--table t --target-dir out").succeeded();
    }

    @Test
    void aBareNumericIsTypedExactlyOrNotAtAll() throws Exception {
        db.execute("CREATE TABLE t AS SELECT 1.5 AS a, 12345678901234567890.123456789 AS b");
        String query = "SELECT typeof(a), a, typeof(b), b FROM files";
        String typed = "DECIMAL(4,2)\t1.50\tDECIMAL(38,9)\t12345678901234567890.123456789";
        assertThat(parquet(query, "--map-column-java", "a=DECIMAL(4%2C2),b=decimal(38, 9)"))
                .containsExactly(typed);
        assertThat(parquet(query)).containsExactly(typed);
        run("verify", "--table t --target-dir out").succeeded();
        importing("--table", "t", "--as-parquetfile", "--map-column-java", "b=decimal(38,8)")
                .failed(1, "Column b", "8 decimal places");
        importing("--table", "t", "--as-parquetfile", "--map-column-java", "b=decimal(28,9)")
                .failed(1, "Column b", "out of range");
        importing("--table", "t", "--as-parquetfile", "--map-column-java", "b=decimal(39,9)")
                .failed(2, "38 digits");
    }
}
