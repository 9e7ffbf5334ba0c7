package xfer.suites.iceberg;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import xfer.suites.hadoop.OnClusterTest;
import xfer.testkit.Lake;
import xfer.testkit.S3;
import xfer.testkit.Xfer;

/** Tables on HDFS, and tasks on YARN. */
@Tag("long")
class TablesOnClusterTest extends OnClusterTest {
    @Test
    void aTableOnHdfsIsLoadedAndReadOnBothBackends() throws Exception {
        Lake lake = Lake.shared();
        String table = db.name() + ".t";
        List<String> named = List.of("--iceberg-catalog", Lake.url(lake.port()), "--iceberg-table", table);
        List<Object> merge = List.of(
                "import",
                db.login(),
                "--table",
                "t",
                named,
                "--warehouse-dir",
                folder,
                "--partition-by",
                "p",
                "--incremental",
                "lastmodified",
                "--check-column",
                "at",
                "--merge-key",
                "id");
        db.execute(
                "CREATE TABLE t (id int PRIMARY KEY, p int, l int[], at timestamp); INSERT INTO t SELECT n, n % 3, array[n], '2020-01-01' FROM "
                        + db.series(3000) + "; CREATE TABLE back (LIKE t)");
        xfer.run(merge, "--backend", "yarn", CONTAINERS).succeeded();
        db.execute("UPDATE t SET p = 9, at = '2020-02-01' WHERE id % 100 = 0");
        // With no cluster configured, only the table's location says that Hadoop is needed.
        Xfer.in(dir).run(merge).succeeded();
        String sums = "SELECT p, count(*), sum(id) FROM %s GROUP BY p ORDER BY p";
        assertThat(lake.sql(sums.formatted(table))).isEqualTo(db.rows(sums.formatted("t")));
        assertThat(xfer.run("export", db.login(), "--table", "back", named, "--backend", "yarn")
                        .succeeded()
                        .err())
                .contains("backend yarn");
        assertSameLines(db.rows("TABLE back"), db.rows("TABLE t"));
    }

    @Test
    void tasksGetTheVendedKeys() throws Exception {
        numbers(100);
        S3.Bucket bucket = S3.shared().bucket();
        List<String> named = List.of(
                "--table",
                "t",
                "--iceberg-catalog",
                Lake.url(Lake.shared().guardedPort()),
                "--iceberg-table",
                db.name() + ".t");
        xfer.with("XFER_ICEBERG_TOKEN", Lake.SECRET)
                .run("import", db.login(), named, "--warehouse-dir", bucket.path("lake"), "--backend", "yarn")
                .succeeded();
        assertThat(Lake.shared().sql("SELECT count(*) FROM " + db.name() + ".t"))
                .containsExactly("100");
    }
}
