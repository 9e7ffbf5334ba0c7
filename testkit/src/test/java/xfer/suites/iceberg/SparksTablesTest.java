package xfer.suites.iceberg;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import xfer.testkit.Output;
import xfer.testkit.TestDatabase;

/** Tables that Spark wrote, as xfer reads them. */
class SparksTablesTest extends OnLakeTest {
    private List<String> exported(String columns, Object... flags) throws Exception {
        db.execute("DROP TABLE IF EXISTS t");
        xfer.run("export", db.login(), "--table", "t", "--create-table", named(), List.of(flags))
                .succeeded();
        return db.rows("SELECT " + columns + " FROM t ORDER BY 1");
    }

    @ParameterizedTest
    @CsvSource({"2, file", "2, partition", "3, file"})
    void deletedAndUpdatedRowsAreLeftOut(int format, String granularity) throws Exception {
        define(
                "(id bigint, v string, p int) PARTITIONED BY (p) TBLPROPERTIES ('format-version' = '%d', 'write.delete.granularity' = '%s', 'write.delete.mode' = 'merge-on-read', 'write.update.mode' = 'merge-on-read', 'write.parquet.row-group-size-bytes' = '4096')"
                        .formatted(format, granularity));
        spark(
                "INSERT INTO @ SELECT id, concat('v', id), id % 2 FROM range(5000)",
                "INSERT INTO @ SELECT id, 'more', id % 2 FROM range(5000, 5100)",
                "ALTER TABLE @ CREATE TAG whole",
                "DELETE FROM @ WHERE id % 7 = 0 OR id BETWEEN 1 AND 3000",
                "UPDATE @ SET v = 'changed', p = 5 WHERE id % 10 = 1");
        assertThat(exported("count(*)", "--iceberg-snapshot", "whole")).containsExactly("5100");
        List<String> rows = exported("id, v, p");
        assertThat(rows).hasSize(1799).isEqualTo(spark("SELECT * FROM @ ORDER BY id"));
        verify().succeeded();
        assertThat(xfer.run("inspect", named()).succeeded().out())
                .contains("Rows:    1799", "by p")
                .doesNotContain("Deletes: 0");
    }

    @Test
    void equalityDeletesRemoveOnlyEarlierRows() throws Exception {
        define("(id int, name string, v int)");
        spark(
                "INSERT INTO @ VALUES (1, 'a', 1), (2, 'b', 2), (3, NULL, 3), (4, 'd', 4), (5, 'e', 5)",
                "DELETE EQUAL @ id 1 9",
                "DELETE EQUAL @ name b NULL",
                "INSERT INTO @ VALUES (1, 'b', 6), (9, NULL, 7)",
                "ALTER TABLE @ ALTER COLUMN id TYPE bigint",
                "ALTER TABLE @ ADD PARTITION FIELD bucket(2, id)",
                "INSERT INTO @ VALUES (4, 'x', 8), (6, 'x', 9)",
                "DELETE EQUAL @ id 4 6",
                "INSERT INTO @ VALUES (6, 'y', 10)");
        List<String> expected = List.of("4", "5", "6", "7", "10");
        assertThat(spark("SELECT v FROM @ ORDER BY v")).isEqualTo(expected);
        assertThat(exported("v", "--columns", "v")).isEqualTo(expected);
        spark("ALTER TABLE @ DROP COLUMN name");
        assertThat(exported("v")).isEqualTo(expected);
    }

    @Test
    void fieldsAreFoundByTheirIdsAtAnyDepth() throws Exception {
        define(
                "(id int, a string, b string, f float, d decimal(5,2), s struct<x: int, y: string, z: float>, hollow struct<old: int>, l array<struct<n: int>>, m map<string, int>) PARTITIONED BY (a)");
        spark(
                "INSERT INTO @ VALUES (1, 'a', 'b', 0.1, -1.5, struct(1, 'y', 0.5), struct(1), array(struct(1), NULL), map('k', 1)), (2, NULL, NULL, NULL, NULL, NULL, NULL, array(), map())",
                "ALTER TABLE @ CREATE TAG before",
                "ALTER TABLE @ DROP PARTITION FIELD a",
                "ALTER TABLE @ ADD PARTITION FIELD truncate(2, id)",
                "ALTER TABLE @ RENAME COLUMN a TO c",
                "ALTER TABLE @ DROP COLUMN b",
                "ALTER TABLE @ ADD COLUMN b string",
                "ALTER TABLE @ ALTER COLUMN f TYPE double",
                "ALTER TABLE @ ALTER COLUMN d TYPE decimal(30,2)",
                "ALTER TABLE @ RENAME COLUMN s.x TO w",
                "ALTER TABLE @ DROP COLUMN s.y",
                "ALTER TABLE @ ADD COLUMN s.y string FIRST",
                "ALTER TABLE @ ADD COLUMN hollow.new int",
                "ALTER TABLE @ DROP COLUMN hollow.old",
                "ALTER TABLE @ RENAME COLUMN l.element.n TO k",
                "ALTER TABLE @ ALTER COLUMN m.value TYPE bigint",
                "INSERT INTO @ (id, c, b) VALUES (3, 'c', 'new')");
        assertThat(exported("id, c, b, f, d, s::jsonb, hollow::jsonb, to_jsonb(l), m::jsonb"))
                .containsExactly(
                        "1\ta\tNULL\t0.10000000149011612\t-1.50\t{\"w\": 1, \"y\": null, \"z\": 0.5}\t{\"new\": null}\t[{\"k\": 1}, null]\t{\"k\": 1}",
                        "2\tNULL\tNULL\tNULL\tNULL\tNULL\tNULL\t[]\t{}",
                        "3\tc\tnew\tNULL\tNULL\tNULL\tNULL\tNULL\tNULL");
        verify().succeeded();
        assertThat(exported("id, a, b", "--iceberg-snapshot", "before")).containsExactly("1\ta\tb", "2\tNULL\tNULL");
    }

    /** Such files have no ids, and lack the columns of their partitions. */
    @Test
    void filesThatWereTakenOverAreReadByTheirNames() throws Exception {
        define("(id bigint, v string, day date) PARTITIONED BY (day)");
        Path folder = Files.createDirectories(dir.resolve("old/day=2020-01-31"));
        try (Connection duck = Output.duckDb()) {
            TestDatabase.execute(duck, "COPY (SELECT 'x' AS v, 1::bigint AS id) TO '" + folder + "/a.parquet'");
        }
        spark(
                "CALL lake.system.add_files('@', '`parquet`.`" + folder.getParent() + "`')",
                "ALTER TABLE @ RENAME COLUMN v TO w");
        assertThat(exported("id, w, day")).containsExactly("1\tx\t2020-01-31");
        spark("ALTER TABLE @ UNSET TBLPROPERTIES ('schema.name-mapping.default')");
        xfer.run("inspect", named()).failed(1, "have no ids");
    }

    @Test
    void variantsAreJson() throws Exception {
        define("(id int, v variant) TBLPROPERTIES ('format-version' = '3')");
        spark("INSERT INTO @ VALUES (1, parse_json('{\"a\": [1, \"x\"]}')), (2, NULL)");
        assertThat(exported("id, v::jsonb")).containsExactly("1\t{\"a\": [1, \"x\"]}", "2\tNULL");
    }

    @ParameterizedTest
    @ValueSource(strings = {"ORC", "AVRO"})
    void otherFileFormatsAreRefusedByName(String format) throws Exception {
        String reason = format + " files";
        define("TBLPROPERTIES ('write.format.default' = '" + format + "') AS SELECT 1 AS id");
        db.execute("CREATE TABLE t (id int)");
        xfer.run("export", db.login(), "--table", "t", named()).failed(1, reason);
        load("--append").failed(1, reason);
    }
}
