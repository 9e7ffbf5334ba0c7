package xfer.suites.exports;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import xfer.suites.support.EveryDatabaseTest;
import xfer.testkit.Dbms;
import xfer.testkit.Output;
import xfer.testkit.TestDatabase;

/** Another program's lists, maps and structs, into array, JSON and text columns. */
class ShapesLoadTest extends EveryDatabaseTest {
    private void duckDbWrites(String file, String query) throws SQLException {
        try (Connection duck = Output.duckDb()) {
            TestDatabase.execute(duck, "COPY (" + query + ") TO '" + dir.resolve(file) + "'");
        }
    }

    @Test
    void theyLoadAsJsonAndGetFittingColumns() throws Exception {
        duckDbWrites("in.parquet", """
                SELECT 1 AS id, [1, NULL] AS l, MAP {'k': 1.5} AS m, {'b': 'x"', 'a': [true]} AS s, [{'a': 1}] AS ls,
                  'f23e4567-e89b-12d3-a456-426614174000'::uuid AS u, '{"b":1,"a":2}'::json AS j""");
        db.execute("CREATE TABLE t (id int, l text, m text, s text, ls text, u text, j text)");
        exporting("t", "in.parquet").succeeded();
        assertThat(db.rows("SELECT l, m, s, ls, u FROM t"))
                .containsExactly(
                        "[1,null]\t{\"k\":1.5}\t{\"b\":\"x\\\"\",\"a\":[true]}\t[{\"a\":1}]\tf23e4567-e89b-12d3-a456-426614174000");
        exporting("made", "in.parquet", "--create-table").succeeded();
        run("verify", "--table made --target-dir in.parquet").succeeded();
        if (dbms == Dbms.POSTGRESQL) {
            assertThat(db.rows(
                            "SELECT l[1], m -> 'k', s ->> 'b', ls -> 0 -> 'a', pg_typeof(u), pg_typeof(j) FROM made"))
                    .containsExactly("1\t1.5\tx\"\t1\tuuid\tjson");
        } else {
            assertThat(
                            db.rows(
                                    "SELECT json_extract(l, '$[0]'), json_extract(m, '$.k'), json_extract(ls, '$[0].a') FROM made"))
                    .containsExactly("1\t1.5\t1");
        }
    }

    @Test
    void arraysTakeListsExactlyOrNotAtAll() throws Exception {
        assumeTrue(dbms == Dbms.POSTGRESQL);
        db.execute(
                "CREATE TABLE t (id int PRIMARY KEY, i int[], n numeric(3,1)[], s varchar(4)[], j jsonb[], b box[])");
        write("in.jsonl", """
                {"id": 1, "i": [[1, 2], [3, null]], "n": [1, "2.5"], "s": ["null", "\\u00e9 }", 7], "j": [{"a": []}, [1], null], "b": ["(1,1),(0,0)", null]}
                {"id": 2, "i": "[0:0]={1}", "n": [], "s": "{a}"}
                """);
        exporting("t", "in.jsonl").succeeded();
        List<String> rows = List.of(
                "{{1,2},{3,NULL}}\t{1.0,2.5}\t{\"null\",\"é }\",7}\t{\"{\\\"a\\\": []}\",[1],NULL}\t{(1,1),(0,0);NULL}",
                "[0:0]={1}\t{}\t{a}\tNULL\tNULL");
        assertThat(db.rows("SELECT i::text, n::text, s::text, j::text, b::text FROM t ORDER BY id"))
                .isEqualTo(rows);
        exporting("t", "in.jsonl", "--update-key", "id").succeeded();
        assertThat(db.rows("SELECT i::text, n::text, s::text, j::text, b::text FROM t ORDER BY id"))
                .isEqualTo(rows);
        for (Map.Entry<String, String> bad : Map.of(
                        "\"i\": [1.5]", "not a whole number",
                        "\"i\": [[]]", "empty",
                        "\"i\": [[1], [2, 3]]", "dimension",
                        "\"s\": [\"abcd \"]", "longer than",
                        "\"s\": \"[a, b]\"", "not JSON",
                        "\"j\": [{\"a\": 1, \"a\": 2}]", "key twice",
                        "\"n\": [1.25]", "--round")
                .entrySet()) {
            write("in.jsonl", "{\"id\": 3, " + bad.getKey() + "}\n");
            exporting("t", "in.jsonl").failed(1, bad.getValue());
        }
    }

    @Test
    void mySqlsJsonKeepsItsType() throws Exception {
        assumeTrue(dbms.mySqlFamily());
        db.execute("""
                CREATE TABLE t (id int PRIMARY KEY, j json, s text); CREATE TABLE back LIKE t;
                INSERT INTO t VALUES (1, '{"a": [1]}', '{}'), (2, 'null', NULL), (3, NULL, NULL), (4, '"x"', NULL)""");
        assertThat(parquet("SELECT typeof(j), typeof(s), j ->> '$.a[0]' FROM files WHERE id = 1"))
                .containsExactly("JSON\tVARCHAR\t1");
        assertThat(lines("--as-jsonl")).contains("{\"id\":1,\"j\":{\"a\": [1]},\"s\":\"{}\"}");
        exporting("back", "out").succeeded();
        assertSameLines(db.rows("SELECT id, j IS NULL, j FROM back"), db.rows("SELECT id, j IS NULL, j FROM t"));
        if (dbms == Dbms.MARIADB) {
            db.execute(
                    "ALTER TABLE t ADD u uuid DEFAULT uuid(); SET check_constraint_checks = 0; UPDATE t SET j = '{' WHERE id = 3");
            run("import", "--table t --target-dir new --as-parquetfile")
                    .failed(1, "Column j", "is not JSON", "j=String");
            run("import", "--table t --target-dir new --as-parquetfile --map-column-java j=String")
                    .succeeded();
            assertThat(Output.parquet(dir.resolve("new"), "SELECT DISTINCT typeof(u) FROM files"))
                    .containsExactly("UUID");
        }
    }
}
