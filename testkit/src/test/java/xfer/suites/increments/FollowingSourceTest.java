package xfer.suites.increments;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import xfer.suites.support.EveryDatabaseTest;
import xfer.testkit.Dbms;
import xfer.testkit.Output;
import xfer.testkit.Xfer;

/** A folder whose source loses rows, and changes its columns. */
@Tag("long")
class FollowingSourceTest extends EveryDatabaseTest {
    private static final List<String> MERGING = List.of("--merge-key", "id", "--as-parquetfile");

    private void stamped() throws SQLException {
        db.execute("CREATE TABLE t (id int PRIMARY KEY, n int, price decimal(5,2), old varchar(9), at "
                + timestampType() + ");" + "INSERT INTO t SELECT n, n % 3, 1.25, 'was', '2024-05-01 10:00:00' FROM "
                + db.series(30));
    }

    private void verify() throws IOException {
        run("verify", "--table t --target-dir out").succeeded();
    }

    private void retype(String column, String type) throws SQLException {
        db.execute("ALTER TABLE t " + (dbms.mySqlFamily() ? "MODIFY " + column + " " : "ALTER " + column + " TYPE ")
                + type);
    }

    @Test
    void rowsThatHaveGoneAreRemoved() throws Exception {
        stamped();
        List<String> flags = List.of("--delete-missing", "--as-parquetfile", "--partition-by", "n");
        increment("lastmodified", "at", flags).succeeded();
        db.execute("DELETE FROM t WHERE id IN (3, 6)");
        assertThat(increment("lastmodified", "at", flags).succeeded().err())
                .contains("no longer has them: 2.", "written again: 1 of 3");
        verify();
        db.execute("DELETE FROM t WHERE n = 1; UPDATE t SET id = 99, at = '2024-05-02 00:00:00' WHERE id = 2");
        assertThat(increment("lastmodified", "at", flags).succeeded().err()).contains("no longer has them: 11.");
        assertThat(out.resolve("n=1")).doesNotExist();
        verify();
        db.execute("DELETE FROM t");
        increment("lastmodified", "at", flags).succeeded();
        assertThat(xfer.run("inspect", "out").succeeded().out()).contains("Rows:    0");
        db.execute("INSERT INTO t VALUES (1, 1, 1, 'again', '2024-05-03 00:00:00')");
        increment("lastmodified", "at", flags).succeeded();
        verify();
    }

    @Test
    void appendedRowsAreRemovedByAKeyOfSeveralColumns() throws Exception {
        db.execute(
                "CREATE TABLE t (id int, a varchar(9), b int); INSERT INTO t VALUES (1, 'x', 1), (2, 'X', 1), (3, 'x ', 1), (4, 'x', 2)");
        increment("append", "id", "--delete-missing").failed(2, "needs a key");
        List<String> flags = List.of("--delete-missing", "--merge-key", "a,b");
        increment("append", "id", flags).succeeded();
        db.execute("DELETE FROM t WHERE id IN (2, 3); INSERT INTO t VALUES (5, 'y', 1)");
        increment("append", "id", flags, "--no-snapshot").failed(2, "one snapshot");
        increment("append", "id", flags).succeeded();
        assertSameLines(ids(), List.of("1", "4", "5"));
        importing("--table", "t", "--delete-missing").failed(2, "--incremental");
    }

    @ParameterizedTest
    @ValueSource(strings = {"lastmodified at --merge-key id --as-parquetfile", "append id --as-textfile"})
    void olderRowsGetTheValuesOfAnAddedColumnAndKeepThoseOfADroppedOne(String line) throws Exception {
        List<String> words = List.of(line.split(" "));
        Callable<Xfer.Result> increment = () -> increment(words.get(0), words.get(1), words.subList(2, words.size()));
        stamped();
        increment.call().succeeded();
        db.execute(
                "DELETE FROM t WHERE id = 1; ALTER TABLE t ADD st varchar(9) DEFAULT 'open' NOT NULL; ALTER TABLE t DROP COLUMN old;"
                        + "INSERT INTO t VALUES (31, 0, 2, '2024-05-02 00:00:00', 'new')");
        assertThat(increment.call().succeeded().err()).contains("old was dropped", "st was added");
        db.execute("INSERT INTO t VALUES (32, 0, 2, '2024-05-03 00:00:00', 'newer')");
        assertThat(increment.call().succeeded().err()).doesNotContain("have changed");
        db.execute("CREATE TABLE back (id int, st varchar(9))");
        exporting("back", "out", "--columns", "id,st").succeeded();
        assertSameLines(db.rows("SELECT * FROM back"), db.rows("SELECT id, st FROM t UNION ALL SELECT 1, NULL"));
        run("verify", "--table t --target-dir out").failed(1, "differs");
        db.execute("INSERT INTO t VALUES (1, 1, 1.25, '2024-05-01 10:00:00', 'open')");
        run("verify", "--table t --target-dir out --columns id,n,price,at").succeeded();
        db.execute("ALTER TABLE t ADD old int");
        increment.call().failed(1, "column old again");
    }

    @Test
    void theNewestRowsMayGoButNoNumberIsUsedAgainUnnoticed() throws Exception {
        numbers(10);
        increment("append", "id", "--delete-missing").succeeded();
        db.execute("DELETE FROM t WHERE id IN (5, 10)");
        increment("append", "id", "--delete-missing").succeeded();
        verify();
        db.execute("DELETE FROM t WHERE id > 5; INSERT INTO t VALUES (5, 0)");
        increment("append", "id", "--delete-missing").failed(1, "is above the table");
        assertThat(ids()).hasSize(8);
    }

    @Test
    void aColumnThatIsOnlyLeftOutIsNotTakenForDropped() throws Exception {
        stamped();
        increment("lastmodified", "at", MERGING).succeeded();
        increment("lastmodified", "at", MERGING, "--columns", "id,n,price,at").failed(1, "old is only in the folder");
        db.execute("ALTER TABLE t DROP COLUMN old");
        assertThat(increment("lastmodified", "at", MERGING).succeeded().err())
                .contains("old was dropped", "Retrieved 0 records.");
        verify();
        db.execute("UPDATE t SET at = '2024-05-02 00:00:00' WHERE id = 1");
        increment("lastmodified", "at", MERGING).succeeded();
        assertThat(Output.parquet(out, "SELECT count(*), count(old) FROM files"))
                .containsExactly("30\t29");
        verify();
    }

    /** With no key, only the hashes of the rows keep the overlap from being doubled, and a wider decimal changes those. */
    @Test
    void widenedColumnsDoubleNoRowAndLeaveOneTypeInAllFiles() throws Exception {
        assumeTrue(dbms != Dbms.SQLITE, "SQLite cannot change a column's type");
        db.execute("CREATE TABLE t (id int, n int, price decimal(5,2), at " + timestampType() + ");"
                + "INSERT INTO t VALUES (1, 1, 1.25, '2024-05-01 10:00:00'), (1, 1, 1.25, '2024-05-01 10:00:00')");
        List<String> flags = List.of("--append", "--as-parquetfile");
        increment("lastmodified", "at", flags).succeeded();
        retype("n", "bigint");
        retype("price", "decimal(30,4)");
        db.execute(
                "INSERT INTO t VALUES (2, 5000000000, 0.0001, '2024-05-01 09:59:00'), (3, 3, 3, '2024-05-02 00:00:00')");
        assertThat(increment("lastmodified", "at", flags).succeeded().err())
                .contains(
                        "n was widened from int to long",
                        "price was widened from decimal(5,2) to decimal(30,4)",
                        "Retrieved 2 records.");
        assertThat(increment("lastmodified", "at", flags).succeeded().err()).contains("Retrieved 0 records.");
        assertSameLines(Output.parquet(out, "SELECT id, n, price FROM files"), db.rows("SELECT id, n, price FROM t"));
        retype("price", "decimal(30,1)");
        increment("lastmodified", "at", flags).failed(1, "price is", "another folder");
    }
}
