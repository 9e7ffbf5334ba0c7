package xfer.suites.warehouses;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import xfer.testkit.Hdfs;
import xfer.testkit.Programs;
import xfer.testkit.Proxy;
import xfer.testkit.Store;
import xfer.testkit.Xfer;

/** Loads Hive, and reads the rows back through HiveServer2. */
class HiveTest extends OnHiveTest {
    private static final String AWKWARD = "a,b\u0001c\nd\r\\N\\é";

    @Test
    void theTutorialsLineWorksAsTyped() throws Exception {
        db.execute(
                "CREATE TABLE friends (id int, name varchar(20), nickname varchar(20), age int); INSERT INTO friends VALUES (1, 'Lee, Ann', NULL, 30), (2, 'Bo', 'null', 40)");
        List<Object> line = List.of(
                "import",
                db.login(),
                "--split-by",
                "id",
                "--columns",
                "id,name,nickname",
                "--table",
                "friends",
                "--target-dir",
                "/sqoop/people/",
                "--fields-terminated-by",
                ",",
                "--hive-import",
                "--create-hive-table",
                "--hive-table",
                "moviedata.friends");
        xfer.run(line).succeeded();
        assertSameLines(ask("SELECT * FROM moviedata.friends"), List.of("1\tLee, Ann\tNULL", "2\tBo\tnull"));
        xfer.run(line).failed(1, "moviedata.friends already exists");

        db.execute("CREATE TABLE pets (id int); INSERT INTO pets VALUES (7)");
        xfer.run(
                        "create-hive-table",
                        db.login(),
                        "--table",
                        "friends",
                        "--hive-database",
                        db.name(),
                        "--map-column-hive",
                        "age=DECIMAL(5%2C1)")
                .succeeded();
        assertThat(ask("DESCRIBE " + db.name() + ".friends")).contains("age\tdecimal(5,1)\t");
        xfer.run("import-all-tables", db.login(), "--hive-import", "--hive-database", db.name())
                .succeeded();
        assertSameLines(ask("SELECT age FROM " + db.name() + ".friends"), List.of("30.0", "40.0"));
        assertThat(ask("SELECT * FROM " + db.name() + ".pets")).containsExactly("7");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "--hive-import -z --hive-table",
                "--hive-import --as-parquetfile --hive-table",
                "--backend yarn --create-hcatalog-table --hcatalog-table"
            })
    void hiveShowsWhatTheSourceHolds(String flags) throws Exception {
        db.execute(
                "CREATE TABLE t (id int PRIMARY KEY, price decimal(30,4), day date, at datetime(6), ratio double, note text, bytes blob); INSERT INTO t (id) VALUES (2);"
                        + "INSERT INTO t VALUES (1, 12345678901234567890.1234, '1500-03-01', '1969-12-31 23:59:58.123456', 0.1, '"
                        + AWKWARD.replace("\\", "\\\\") + "', x'00ff0a');"
                        + "INSERT INTO t VALUES (3, -0.5, '2024-02-29', '2024-02-29 00:00:00', 1e300, '', ''); CREATE TABLE copy LIKE t");
        xfer = xfer.with("TZ", "Asia/Tokyo");
        load(List.of(flags.split(" ")), table).succeeded();
        assertSameLines(
                ask(
                        "SELECT id, cast(price AS string), cast(day AS string), cast(`at` AS string), ratio, hex(note), hex(bytes) FROM "
                                + table),
                List.of(
                        "1\t12345678901234567890.1234\t1500-03-01\t1969-12-31 23:59:58.123456\t0.1\t"
                                + HexFormat.of().withUpperCase().formatHex(AWKWARD.getBytes(UTF_8)) + "\t00FF0A",
                        "2" + "\tNULL".repeat(6),
                        "3\t-0.5000\t2024-02-29\t2024-02-29 00:00:00\t1.0E300\t\t"));
        export().succeeded();
        assertThat(db.rows("SELECT *, hex(bytes) FROM copy ORDER BY id"))
                .isEqualTo(db.rows("SELECT *, hex(bytes) FROM t ORDER BY id"));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anExistingTableIsFollowedOrRefused(boolean throughServer) throws Exception {
        db.execute("CREATE TABLE t (id int PRIMARY KEY, note text); INSERT INTO t VALUES (1, 'a,b'), (2, NULL)");
        define(
                "(note string, id tinyint) PARTITIONED BY (day string) ROW FORMAT DELIMITED FIELDS TERMINATED BY '\\t' NULL DEFINED AS 'none'");
        List<String> flags = throughServer
                ? List.of("--hs2-url", store.hiveUrl(), "--hive-import", "--hive-table", table)
                : List.of("--hive-import", "--hive-table", table);
        xfer = xfer.with("XFER_LIB", Store.hiveDriver().toString());
        List<Object> monday = List.of(flags, "--hive-partition-key", "day", "--hive-partition-value", "m'o/n");
        Xfer.Running tuesday = xfer.start(
                "import",
                db.login(),
                "--table",
                "t",
                flags,
                "--hive-partition-key",
                "day",
                "--hive-partition-value",
                "tue",
                "--where",
                "id = 1");
        load(monday, "--incremental", "append", "--check-column", "id").succeeded();
        tuesday.finish().succeeded();
        db.execute("INSERT INTO t VALUES (3, 'c')");
        load(monday, "--incremental", "append", "--check-column", "id").succeeded();
        List<String> rows = List.of("a,b\t1\tm'o/n", "NULL\t2\tm'o/n", "c\t3\tm'o/n", "a,b\t1\ttue");
        assertSameLines(ask("SELECT * FROM " + table), rows);

        db.execute("INSERT INTO t VALUES (4, 'x\\ty'), (300, 'big')");
        load(monday, "--hive-overwrite", "--where", "id <> 4").failed(1, "\"300\"", "tinyint");
        if (throughServer) {
            load("--hs2-url", store.hiveUrl(), "--hive-import", "--hive-table", table + "2")
                    .succeeded();
            assertThat(ask("SELECT hex(note) FROM " + table + "2 WHERE id = 4")).containsExactly("780979");
        } else {
            load(monday, "--where", "id = 4").failed(1, "Column note", "other fields");
            load(monday, "--columns", "id").failed(1, "has the columns note, id");
        }
        assertSameLines(ask("SELECT * FROM " + table), rows);
        load(monday, "--hive-overwrite", "--where", "id = 3").succeeded();
        assertSameLines(ask("SELECT id, day FROM " + table), List.of("3\tm'o/n", "1\ttue"));
    }

    @Test
    void dynamicPartitionsGoOutAndComeBack() throws Exception {
        db.execute(
                "CREATE TABLE t (id int PRIMARY KEY, site varchar(5), note text); INSERT INTO t SELECT n, nullif(n % 20, 0), repeat('x', if(n < 1500, 50000, 1)) FROM "
                        + db.series(3000)
                        + "; CREATE TABLE copy (id int, note text, extra int, year int, site varchar(5))");
        // The first reader's rows are more than its share of memory.
        define("(id int, note string, extra int) PARTITIONED BY (year int, site string) STORED AS ORC");

        load(
                        "--hcatalog-table",
                        table,
                        "--hcatalog-partition-keys",
                        "year",
                        "--hcatalog-partition-values",
                        "2024",
                        "-m",
                        "2")
                .succeeded();
        assertThat(ask("SHOW PARTITIONS " + table)).hasSize(20);
        assertSameLines(
                ask("SELECT id, site FROM " + table + " WHERE year = 2024"),
                db.rows("SELECT id, coalesce(site, '__HIVE_DEFAULT_PARTITION__') FROM t"));
        export().succeeded();
        assertSameLines(
                db.rows("SELECT id, site, year, extra FROM copy"), db.rows("SELECT id, site, 2024, NULL FROM t"));
    }

    @Test
    void aTableIsMadeAnewInAnotherFormat() throws Exception {
        numbers(2);
        define("(id bigint, v int) STORED AS ORC");
        load("--hcatalog-table", table).succeeded();

        load(
                        "--columns",
                        "id",
                        "--hcatalog-table",
                        table,
                        "--drop-and-create-hcatalog-table",
                        "--hcatalog-storage-stanza",
                        "stored as parquet tblproperties ('parquet.compression'='GZIP')")
                .succeeded();
        assertSameLines(ask("SELECT * FROM " + table), range(1, 2));
        assertThat(ask("SHOW CREATE TABLE " + table).toString()).contains("ParquetHiveSerDe", "GZIP");
    }

    @Test
    void orcColumnsInAnotherOrderAreFoundByNameOrRefused() throws Exception {
        db.execute("CREATE TABLE t (a int, b int); INSERT INTO t VALUES (1, 2); CREATE TABLE copy LIKE t");
        load("--hcatalog-table", table + "2", "--create-hcatalog-table", "--external-table-dir", folder)
                .succeeded();
        define("(b int, a int) STORED AS ORC LOCATION '" + folder + "'");
        export().succeeded();
        assertThat(db.rows("SELECT a, b FROM copy")).containsExactly("1\t2");
        tell("ALTER TABLE " + table + " CHANGE a c int");
        export().failed(1, "neither by name nor by position");
    }

    @Test
    void whatCannotBeLoadedIsRefused() throws Exception {
        numbers(3);
        define("(id bigint, v int) CLUSTERED BY (id) INTO 2 BUCKETS STORED AS ORC");
        load("--hcatalog-table", table).failed(1, "has buckets");
        load("--hcatalog-table", table + "2").failed(1, "--create-hcatalog-table");
        load("--hive-import", "--hive-metastore", "thrift://127.0.0.1:" + Programs.freePort())
                .failed(1, "Cannot connect to Hive's metastore");
        tell("CREATE TABLE " + table + "3 (id bigint, v int) STORED AS RCFILE");
        load("--hive-import", "--hive-table", table + "3").failed(1, "ColumnarSerDe");
    }

    @Test
    void aServerThatIsDownOrFallsSilentIsAnError() throws Exception {
        numbers(1);
        xfer = xfer.with("XFER_LIB", Store.hiveDriver().toString());
        List<String> flags = List.of("--hive-import", "--hive-table", table, "-Dxfer.warehouse.stall=2");
        assertThat(load(
                                flags,
                                "--verbose",
                                "--hs2-url",
                                "jdbc:hive2://127.0.0.1:" + Programs.freePort() + "/;password=hush")
                        .err())
                .contains("Cannot connect to HiveServer2", "Connection refused")
                .doesNotContain("hush");
        try (Proxy server = new Proxy(
                        URI.create(store.hiveUrl().substring("jdbc:".length())).getPort());
                Proxy metastore = new Proxy(URI.create(store.metastoreUri()).getPort())) {
            server.arm(Proxy.Fault.STALL, 1500);
            load(
                            flags,
                            "--hs2-url",
                            "jdbc:hive2://127.0.0.1:" + server.port(),
                            "--hs2-user",
                            System.getProperty("user.name"),
                            "--hs2-password",
                            "hush")
                    .failed(1, "HiveServer2", "timed out");
            metastore.arm(Proxy.Fault.STALL, 1);
            load(flags, "--hive-metastore", "thrift://127.0.0.1:" + metastore.port())
                    .failed(1, "metastore", "timed out");
        }
    }

    @Test
    void anExternalFolderOutlivesItsTable() throws Exception {
        numbers(2);
        List<Object> flags = List.of("--hive-import", "--hive-table", table, "--external-table-dir");
        load(flags, folder + "/one", "-m", "1").succeeded();
        assertThat(load(flags, folder + "/other", "-m", "1").succeeded().err())
                .contains("--external-table-dir has no effect");
        assertSameLines(ask("SELECT id FROM " + table), List.of("1", "2", "1", "2"));

        // The folder is the user's, so a table that is made anew goes elsewhere.
        load("--hcatalog-table", table, "--drop-and-create-hcatalog-table").succeeded();
        assertSameLines(ask("SELECT id FROM " + table), range(1, 2));
        tell("DROP TABLE " + table);
        assertThat(Hdfs.names(folder + "/one")).contains("part-m-00000", "part-m-00001");
        assertThat(Hdfs.names("/stores/hive/external/" + db.name() + ".db")).isEmpty();

        db.execute("CREATE TABLE u (name text); INSERT INTO u VALUES ('Ann')");
        xfer.run(
                        "import-all-tables",
                        db.login(),
                        "--hive-import",
                        "--hive-database",
                        db.name(),
                        "--external-table-dir",
                        folder + "/all")
                .succeeded();
        assertThat(Hdfs.names(folder + "/all")).containsExactly("t", "u");
        assertThat(ask("SELECT * FROM " + db.name() + ".u")).containsExactly("Ann");
    }

    @Test
    void theFilesOfADroppedExternalTableAreKept() throws Exception {
        numbers(2);
        List<Object> flags =
                List.of("--hcatalog-table", table, "--create-hcatalog-table", "--hcatalog-external-table", "-m", 1);
        String files = "/stores/hive/external/" + db.name() + ".db/t";
        load(flags).succeeded();
        tell("DROP TABLE " + table);
        List<String> kept = Hdfs.names(files);
        load(flags).failed(1, "holds files", "--external-table-dir");
        assertThat(Hdfs.names(files)).isEqualTo(kept).anyMatch(name -> name.startsWith("part-"));
    }

    @Test
    void aTableThatIsMadeAnewLosesItsOldPartitions() throws Exception {
        numbers(2);
        List<Object> flags = List.of(
                "--hcatalog-database",
                db.name(),
                "--hcatalog-table",
                "t",
                "--hcatalog-partition-keys",
                "day",
                "--hcatalog-partition-values");
        load(flags, "mon", "--create-hcatalog-table").succeeded();
        load(flags, "tue", "--drop-and-create-hcatalog-table", "--hcatalog-external-table", "--where", "id = 1")
                .succeeded();
        load(flags, "mon", "--where", "id = 2").succeeded();
        assertSameLines(ask("SELECT id, day FROM " + table), List.of("1\ttue", "2\tmon"));
        tell("DROP TABLE " + table);
        assertThat(Hdfs.names("/stores/hive/external/" + db.name() + ".db/t")).contains("day=mon", "day=tue");
    }

    @Test
    void lineBreaksAreDroppedOrReplacedInAnyFormat() throws Exception {
        db.execute(
                "CREATE TABLE t (id int PRIMARY KEY, note text); INSERT INTO t VALUES (1, 'a\r\nb\u0001é'), (2, NULL)");
        define("(id int, note string)");
        load("--hive-import", "--hive-table", table, "--hive-drop-import-delims")
                .succeeded();
        assertSameLines(ask("SELECT note FROM " + table), List.of("abé", "NULL"));
        load("--hcatalog-table", table + "2", "--create-hcatalog-table", "--hive-delims-replacement", "$")
                .succeeded();
        assertSameLines(ask("SELECT note FROM " + table + "2"), List.of("a$$b$é", "NULL"));
    }

    @Test
    void aLoadThatFailedIsResumedAndThenForgotten() throws Exception {
        db.execute(
                "CREATE TABLE t (id int PRIMARY KEY, v int, site varchar(5)); INSERT INTO t SELECT n, if(n = 25000, 999, 1), n % 2 FROM "
                        + db.series(30_000) + "; ANALYZE TABLE t");
        define("(id int, v tinyint) PARTITIONED BY (site string)");
        List<String> flags = List.of("--hcatalog-table", table, "--resume", "-m", "1");
        load(flags).failed(1, "999");
        db.execute("UPDATE t SET v = 1");
        assertThat(load(flags).succeeded().err()).contains("Resuming");
        assertSameLines(ask("SELECT id FROM " + table), range(1, 30_000));
        assertThat(load(flags, "--where", "id < 0").succeeded().err())
                .doesNotContain("Resuming", "afresh", "read again");
    }

    @Test
    void theMetastoreIsACatalogOfIcebergTables() throws Exception {
        numbers(10);
        List<String> named = List.of("--iceberg-catalog", store.metastoreUri(), "--iceberg-table", table);
        List<Object> increment = List.of(named, "--incremental", "append", "--check-column", "id", "--delete-missing");
        load(increment).succeeded();
        db.execute("DELETE FROM t WHERE id = 1; ALTER TABLE t ADD w text; INSERT INTO t VALUES (11, 0, 'x')");
        load(increment).succeeded();
        xfer.run("verify", db.login(), "--iceberg-catalog", store.metastoreUri(), "--iceberg-namespace", db.name())
                .succeeded();
        assertThat(ask("DESCRIBE " + table)).hasSize(3).last().asString().startsWith("w");
        assertThat(ask("SHOW TBLPROPERTIES " + table))
                .contains("table_type\tICEBERG")
                .anyMatch(line -> line.matches("metadata_location\thdfs:.*/00001-.*"));
        tell("CREATE TABLE " + table + "2 (id int)");
        load(named.subList(0, 3), table + "2").failed(1, "is a Hive table");
    }
}
