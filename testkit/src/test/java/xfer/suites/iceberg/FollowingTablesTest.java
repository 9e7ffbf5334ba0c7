package xfer.suites.iceberg;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import xfer.testkit.Server;
import xfer.testkit.Xfer;

/** Increments into tables that Spark reads, compacts and rolls back. */
class FollowingTablesTest extends OnLakeTest {
    private static final String MERGE = "--incremental lastmodified --check-column at --merge-key id";
    private static final String APPEND = "--incremental append --check-column id";

    private void stamped() throws SQLException {
        db.execute(
                "CREATE TABLE t (id int PRIMARY KEY, v int, p text, at timestamp); INSERT INTO t SELECT n, n, 'p' || n % 2, '2020-01-01' FROM "
                        + db.series(100));
    }

    private List<String> call(String procedure, String arguments) throws IOException {
        return spark("CALL lake.system." + procedure + "(table => '@', " + arguments + ")");
    }

    private String current() throws IOException {
        return spark("SELECT snapshot_id FROM @.refs").get(0);
    }

    private void compact() throws IOException {
        call("rewrite_data_files", "options => map('rewrite-all', 'true')");
    }

    private void expire() throws IOException {
        call("expire_snapshots", "older_than => TIMESTAMP '2999-01-01', retain_last => 1");
    }

    @ParameterizedTest
    @CsvSource({"1,", "2, 1 PARQUET", "3, 1 PUFFIN"})
    void rowsAreReplacedAndRemovedWithNoEqualityDeletes(int format, String deleteFiles) throws Exception {
        stamped();
        load(MERGE + " --partition-by p --iceberg-property format-version=" + format)
                .succeeded();
        for (int month = 2; month <= 3; month++) {
            db.execute(
                    "UPDATE t SET v = -v, p = 'moved', at = '2020-0%d-01' WHERE id %% 10 = %1$d; DELETE FROM t WHERE id %% 25 = %1$d"
                            .formatted(month));
            assertThat(load(MERGE + " --delete-missing").succeeded().err())
                    .contains("8 rows replaced, 0 added", "no longer has them: 4.");
        }
        assertLevel("id, v, p");
        assertThat(spark("SELECT concat(content, ' ', file_format) FROM @.delete_files"))
                .isEqualTo(Collections.nCopies(deleteFiles == null ? 0 : 2, deleteFiles));
        assertThat(spark("SELECT count(*) FROM @.snapshots")).containsExactly("3");
        assertNoStrayFiles();
    }

    @Test
    void aFileThatHasLostHalfItsRowsIsWrittenAgain() throws Exception {
        stamped();
        load(MERGE).succeeded();
        db.execute("UPDATE t SET v = 0, at = '2020-02-01' WHERE id <= 30");
        load(MERGE).succeeded();
        db.execute("UPDATE t SET v = 1, at = '2020-03-01' WHERE id <= 60");
        assertThat(load(MERGE).succeeded().err()).contains("written again: 1 of 2");
        assertThat(spark("SELECT content, sum(record_count) FROM @.files GROUP BY 1"))
                .containsExactly("0\t100");
        assertLevel("id, v");
    }

    @Test
    void addedAndWidenedColumnsEvolveTheSchema() throws Exception {
        db.execute(
                "CREATE TABLE t (id int PRIMARY KEY, f float4, d numeric(9,1), l int[], at timestamp); INSERT INTO t SELECT n, n / 2.0, n, array[n], '2020-01-01' FROM "
                        + db.series(20));
        load(MERGE + " --partition-by truncate(10,id),d").succeeded();
        db.execute(
                "ALTER TABLE t ALTER id TYPE bigint, ALTER f TYPE float8, ALTER d TYPE numeric(30,1), ALTER l TYPE bigint[], ADD more text[], ADD \"a.b\" int;"
                        + " UPDATE t SET \"a.b\" = 7 WHERE id = 5; UPDATE t SET f = 0.1, at = '2020-02-01' WHERE id = 2; INSERT INTO t VALUES (5000000000, 0.5, 1e25, '{5000000000}', '2020-02-01', '{x}')");
        assertThat(load(MERGE).succeeded().err())
                .contains(
                        "id was widened from int to long",
                        "d was widened",
                        "l was widened",
                        "more was added",
                        "1 rows replaced, 1 added");
        assertThat(
                        spark(
                                "SELECT id, f, d, string(l), string(more), `a.b` FROM @ WHERE id IN (2, 5, 6, 5000000000) ORDER BY id"))
                .containsExactly(
                        "2\t0.1\t2.0\t[2]\tnull\tnull",
                        "5\t2.5\t5.0\t[5]\tnull\t7",
                        "6\t3.0\t6.0\t[6]\tnull\tnull",
                        "5000000000\t0.5\t10000000000000000000000000.0\t[5000000000]\t[x]\tnull");
        assertThat(spark("SELECT count(*) FROM @.snapshots")).containsExactly("2");
        verify().succeeded();
    }

    @Test
    void aColumnThatTheTableGotFirstIsFilledOnceTheSourceHasIt() throws Exception {
        stamped();
        load(APPEND).succeeded();
        spark("ALTER TABLE @ ADD COLUMN w int");
        db.execute("INSERT INTO t (id) VALUES (101)");
        assertThat(load(APPEND).succeeded().err()).doesNotContain("dropped");
        db.execute("ALTER TABLE t ADD w int; UPDATE t SET w = id WHERE id % 2 = 0");
        load(APPEND).succeeded();
        assertLevel("id, v, w");
    }

    @Test
    void theMarkSurvivesCompactionAndExpiry() throws Exception {
        stamped();
        load(APPEND + " --iceberg-property write.metadata.delete-after-commit.enabled=true")
                .succeeded();
        for (int compactions = 1; compactions <= 2; compactions++) {
            for (int i = 0; i < compactions; i++) {
                compact();
            }
            expire();
            db.execute("INSERT INTO t (id) VALUES (" + (100 + compactions) + ")");
            assertThat(load(APPEND).succeeded().err()).contains("Retrieved 1 records.");
        }
        assertLevel("id, v");

        // With the earlier files of metadata gone too, nothing shows that there was no rollback.
        spark("ALTER TABLE @ SET TBLPROPERTIES ('write.metadata.previous-versions-max' = '1')");
        compact();
        compact();
        expire();
        spark("ALTER TABLE @ SET TBLPROPERTIES ('comment' = 'later')");
        assertThat(load(APPEND).failed(1, "has rows but no mark").err()).contains("--last-value 102");
    }

    /** The rollback leads to a compaction, and then the snapshots on both sides of it expire. */
    @Test
    void theMarkFollowsARollbackEvenInASavedJob() throws Exception {
        stamped();
        Xfer user = xfer.with("HOME", dir.toString()).with("XFER_PASSWORD", Server.PASSWORD);
        user.run("job", "--create", "j", "--", loading(APPEND)).succeeded();
        user.run("job", "--exec", "j").succeeded();
        compact();
        String compacted = current();
        db.execute("INSERT INTO t (id) VALUES (101), (102)");
        user.run("job", "--exec", "j").succeeded();
        call("rollback_to_snapshot", "snapshot_id => " + compacted);
        compact();
        expire();
        assertThat(user.run("job", "--exec", "j").succeeded().err()).contains("Retrieved 2 records.");
        assertLevel("id, v");
    }

    @Test
    void aMergeRespectsWhatOthersHaveDeleted() throws Exception {
        stamped();
        load(MERGE + " --iceberg-property write.delete.mode=merge-on-read").succeeded();
        db.execute("DELETE FROM t WHERE id IN (1, 2, 3); UPDATE t SET v = 0, at = '2020-02-01' WHERE id = 4");
        spark(
                "DELETE FROM @ WHERE id = 1",
                "DELETE EQUAL @ id 2",
                "ALTER TABLE @ SET TBLPROPERTIES ('format-version' = '3')",
                "DELETE FROM @ WHERE id = 3");
        load(MERGE).succeeded();
        assertLevel("id, v");
    }
}
