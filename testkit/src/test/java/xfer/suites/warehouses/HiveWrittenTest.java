package xfer.suites.warehouses;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import xfer.testkit.Hdfs;
import xfer.testkit.Store;
import xfer.testkit.TestDatabase;
import xfer.testkit.Xfer;

/** Tables whose files Hive itself wrote, in a zone that is not xfer's. */
class HiveWrittenTest extends OnHiveTest {
    @ParameterizedTest
    @ValueSource(strings = {"TEXTFILE", "ORC", "PARQUET"})
    void anExportGivesWhatHiveShows(String format) throws Exception {
        define(
                "(id int, ok boolean, price decimal(30,4), cost decimal(5,2), day date, moment timestamp, ratio double, note varchar(9), bytes binary)"
                        + " PARTITIONED BY (year int, site string) STORED AS " + format);
        tell("INSERT INTO " + table + " VALUES"
                + " (1, true, 12345678901234567890.1234, -1.5, '2024-02-29', '2024-07-01 23:30:00.123456', 0.1, 'a,\"é\\\\', unhex('00ff0a'), 2024, 'a/b'),"
                + " (2, false, -0.5, 0, '1500-03-01', '1500-03-01 22:00:00', 1e300, '', unhex('01'), 2024, NULL),"
                + " (3, NULL, NULL, NULL, '0001-01-01', '1850-01-01 00:00:00', NULL, NULL, NULL, 2023, 'c')");
        // Older files lack the new column, and have the other under its old name.
        tell(
                "ALTER TABLE " + table + " ADD COLUMNS (extra int) CASCADE",
                "ALTER TABLE " + table + " CHANGE ratio share double CASCADE",
                "SET hive.exec.compress.output = true",
                "SET hive.parquet.timestamp.write.legacy.conversion.enabled = true",
                "INSERT INTO " + table
                        + " PARTITION (year = 2023, site = 'c') (id, moment, share, extra) VALUES (4, '1850-01-01 00:00:00', 2.5, 7), (5, NULL, NULL, NULL)",
                "RESET");
        db.execute(
                "CREATE TABLE copy (site text, year int, id int, ok boolean, price decimal(30,4), cost decimal(5,2), day date, moment datetime(6), share double, note text, bytes blob, extra int DEFAULT 9)");
        xfer = xfer.with("TZ", "Asia/Tokyo");
        export().succeeded();

        String columns =
                "SELECT id, if(ok, 'y', 'n'), concat(price), concat(cost), concat(day), note, hex(bytes), extra, year, ";
        assertSameLines(
                db.rows(columns + "site, trim(TRAILING '.000000' FROM moment), concat(share > 1, '') FROM copy"),
                ask(columns + "nullif(site, '__HIVE_DEFAULT_PARTITION__'), concat(moment), cast(share > 1 AS int) FROM "
                        + table));
        assertThat(db.rows("SELECT concat(day), concat(moment) FROM copy WHERE id = 2"))
                .containsExactly("1500-03-01\t1500-03-01 22:00:00.000000");

        export("--replace", "--hcatalog-partition-keys", "year", "--hcatalog-partition-values", "2023")
                .succeeded();
        assertSameLines(db.rows("SELECT id FROM copy"), range(3, 5));

        db.execute("DROP TABLE copy; CREATE TABLE copy (id int, moment timestamp(6) NULL)");
        export(
                        "--columns",
                        "id,moment",
                        "--hcatalog-partition-keys",
                        "year,site",
                        "--hcatalog-partition-values",
                        "2024,a/b")
                .succeeded();
        assertThat(db.rows("SELECT unix_timestamp(moment) FROM copy")).containsExactly("1719876600.123456");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' ESCAPED BY '\\\\' COLLECTION ITEMS TERMINATED BY '|'",
                "STORED AS ORC",
                "STORED AS PARQUET",
                "STORED AS AVRO"
            })
    void nestedValuesAreExportedAsJson(String storage) throws Exception {
        define("(id int, moment timestamp, day date, tags array<string>, counts map<string, array<int>>,"
                + " sale struct<price: decimal(5,2), seen: array<timestamp>, since: date, code: binary>) " + storage);
        tell(
                "INSERT INTO " + table
                        + " SELECT id, if(id = 1, timestamp '2024-07-01 23:30:00.123', timestamp '1500-03-01 22:00:00'), date '1500-03-01',"
                        + " if(id = 1, array('a|b,\"é', NULL, ''), NULL), if(id = 1, map('k', array(1, 2), 'n', NULL), NULL),"
                        + " if(id = 1, named_struct('price', cast(1.5 AS decimal(5,2)), 'seen', array(timestamp '2024-07-01 23:30:00.123'),"
                        + " 'since', date '1500-03-01', 'code', unhex('00ff')), NULL) FROM (SELECT explode(array(1, 2)) AS id) ids");
        db.execute("CREATE TABLE copy (id int, moment datetime(6), day date, tags text, counts text, sale text)");
        xfer = xfer.with("TZ", "Asia/Tokyo");
        export().succeeded();
        assertThat(db.rows("SELECT concat(moment), concat(day), tags, counts, sale FROM copy ORDER BY id"))
                .containsExactly(
                        "2024-07-01 23:30:00.123000\t1500-03-01\t[\"a|b,\\\"é\",null,\"\"]\t{\"k\":[1,2],\"n\":null}\t"
                                + "{\"price\":1.50,\"seen\":[\"2024-07-01T23:30:00.123\"],\"since\":\"1500-03-01\",\"code\":\"AP8=\"}",
                        "1500-03-01 22:00:00.000000\t1500-03-01\tNULL\tNULL\tNULL");
        if (storage.endsWith("ORC")) {
            export("--replace", "--columns", "id,counts").succeeded();
            assertThat(db.rows("SELECT tags, counts FROM copy WHERE id = 1"))
                    .containsExactly("NULL\t{\"k\":[1,2],\"n\":null}");
            numbers(1);
            load("--hive-import", "--hive-table", table).failed(1, "Column tags", "array<string>");
        }
    }

    @Test
    void hivesParquetKeepsItsTimesOutsideHive() throws Exception {
        define("(day date, moment timestamp) STORED AS PARQUET LOCATION '" + folder + "/out'");
        tell("INSERT INTO " + table
                + " VALUES ('2024-02-29', '2024-07-01 23:30:00.123456'), ('1500-03-01', '1500-03-01 22:00:00')");
        db.execute("CREATE TABLE copy (day date, moment datetime(6))");
        Xfer.in(dir)
                .run("export", db.login(), "--table", "copy", "--export-dir", fetched())
                .succeeded();
        assertSameLines(
                db.rows("SELECT concat(day, ' ', moment) FROM copy"),
                List.of("2024-02-29 2024-07-01 23:30:00.123456", "1500-03-01 1500-03-01 22:00:00.000000"));
    }

    @Test
    void hiveIsFoundFromItsHome() throws Exception {
        numbers(2);
        Files.createSymbolicLink(
                Files.createDirectories(dir.resolve("hive")).resolve("conf"),
                Path.of(store.site().getValue()));
        xfer = cluster.client(Xfer.in(dir));
        load("--hive-import", "--hive-table", table).failed(2, "--hive-metastore");
        load("--hive-import", "--hive-table", table, "--hive-home", "hive").succeeded();
        assertSameLines(ask("SELECT id FROM " + table), range(1, 2));
    }

    @Test
    void anImportAddsToHivesFilesOrReplacesThem() throws Exception {
        numbers(2);
        db.execute("CREATE TABLE copy LIKE t");
        define("(id bigint, v int) STORED AS PARQUET");
        tell("INSERT INTO " + table + " VALUES (3, 3)", "ANALYZE TABLE " + table + " COMPUTE STATISTICS");
        assertThat(ask("SHOW TBLPROPERTIES " + table).toString()).contains("BASIC_STATS");
        load("--hive-import", "--hive-table", table).succeeded();
        assertThat(ask("SHOW TBLPROPERTIES " + table).toString()).doesNotContain("BASIC_STATS");
        assertSameLines(ask("SELECT id FROM " + table), range(1, 3));
        export().succeeded();
        assertSameLines(db.rows("SELECT id FROM copy"), range(1, 3));
        load("--hive-import", "--hive-table", table, "--hive-overwrite").succeeded();
        assertSameLines(ask("SELECT id FROM " + table), range(1, 2));
    }

    @Test
    void aTransactionalTableIsRefused() throws Exception {
        numbers(2);
        db.execute("CREATE TABLE copy LIKE t");
        xfer = xfer.with("XFER_LIB", Store.hiveDriver().toString());
        try (Connection acid = store.connectToHive()) {
            for (String sql : List.of(
                    "SET hive.support.concurrency = true",
                    "SET hive.txn.manager = org.apache.hadoop.hive.ql.lockmgr.DbTxnManager",
                    "CREATE DATABASE " + db.name(),
                    "CREATE TRANSACTIONAL TABLE " + table + " (id bigint, v int) STORED AS ORC",
                    "CREATE TRANSACTIONAL TABLE " + table + "2 (id bigint, v int) STORED AS TEXTFILE",
                    "INSERT INTO " + table + " VALUES (7, 7)")) {
                TestDatabase.execute(acid, sql);
            }
            String files = "/stores/hive/managed/" + db.name() + ".db/t";
            assertThat(Hdfs.names(files)).singleElement().asString().startsWith("delta_");

            load("--hive-import", "--hive-table", table, "--hive-overwrite").failed(1, "is transactional");
            load("--hcatalog-table", table, "--drop-and-create-hcatalog-table", "--hs2-url", store.hiveUrl())
                    .failed(1, "is transactional");
            load("--hcatalog-table", table + "2").failed(1, "is transactional");
            export().failed(1, "is transactional");
            assertThat(Hdfs.names(files)).hasSize(1);
            assertThat(TestDatabase.rows(acid, "SELECT * FROM " + table)).containsExactly("7\t7");
        }
    }
}
