package xfer.suites.hadoop;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import xfer.suites.support.RandomRows;
import xfer.testkit.Output;

/** What both backends must do alike, on HDFS. */
class BackendContractTest extends OnClusterTest {
    @ParameterizedTest
    @ValueSource(strings = {"local", "yarn"})
    void valuesGoThereAndBackUnchanged(String backend) throws Exception {
        List<String> expected = RandomRows.insert(this, 3, 2000).expected();
        assertThat(runOn(backend, "import", "--as-parquetfile", "--validate", "-m", 4)
                        .succeeded()
                        .err())
                .contains("backend " + backend + ", one snapshot", "Retrieved 2000 records.");
        assertThat(Output.names(fetched())).startsWith(".xfer", "_SUCCESS").hasSize(6);
        assertThat(Output.parquet(out, RandomRows.FROM_PARQUET)).isEqualTo(expected);

        db.execute("CREATE TABLE original AS TABLE t; DELETE FROM t WHERE id > 500; UPDATE t SET words = 'x'");
        assertThat(runOn(backend, "export", "--update-key", "id", "--update-mode", "allowinsert")
                        .succeeded()
                        .err())
                .contains("1500 inserted, 500 updated", "backend " + backend);
        assertThat(db.rows("(TABLE t EXCEPT TABLE original) UNION ALL (TABLE original EXCEPT TABLE t)"))
                .isEmpty();
        assertNothingLeftBehind();
    }

    @ParameterizedTest
    @ValueSource(strings = {"local", "yarn"})
    void failuresReadAlikeAndChangeNothing(String backend) throws Exception {
        db.execute("CREATE TABLE t (id int PRIMARY KEY, d numeric(5,2)); INSERT INTO t VALUES (1, 'NaN'); ANALYZE t");
        String old = records(2, 300, "1") + "7,1\n";
        put("out/part-m-00000", old);
        assertThat(runOn(backend, "import", "--as-parquetfile", "--delete-target-dir")
                        .failed(1)
                        .err())
                .endsWith(
                        "xfer: Column d holds \"NaN\", which Parquet's decimal(5,2) cannot hold. Pass --map-column-java d=String to carry it as text.\n");
        assertThat(Output.text(fetched())).isEqualTo(old);
        runOn(backend, "export")
                .failed(
                        1,
                        "/out/part-m-00000, line 300: column id holds \"7\", which the database refused: duplicate key");
        assertThat(db.number("SELECT count(*) FROM t")).isEqualTo(1);
        assertNothingLeftBehind();
    }
}
