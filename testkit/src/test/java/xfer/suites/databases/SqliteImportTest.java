package xfer.suites.databases;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import xfer.suites.support.CommandTest;
import xfer.testkit.Dbms;
import xfer.testkit.Output;

/** SQLite, where a value need not match its column. */
class SqliteImportTest extends CommandTest {
    @Override
    protected Dbms dbms() {
        return Dbms.SQLITE;
    }

    @Test
    void mismatchedValuesAreKeptInTextAndNamedInParquet() throws Exception {
        db.execute("""
                CREATE TABLE t (i integer, r real, d decimal(5,2), day date, b blob, any);
                INSERT INTO t VALUES ('a,b', 'n/a', 1.239, 'soon', 'text', 1), (1.5, 2, 7, '2021-03-04T05:06Z', X'00FF', 'x'), (X'6162', 0.1, 1e9, 5, 3, 2.5)""");
        assertThat(lines("-m", 1))
                .containsExactly(
                        "\"a,b\",n/a,1.239,soon,74 65 78 74,1",
                        "1.5,2.0,7.00,2021-03-04T05:06Z,00 ff,x",
                        "ab,0.1,1000000000,5,33,2.5");
        for (String column : List.of("i", "r", "d", "day")) {
            importing("--table", "t", "--columns", column, "--as-parquetfile")
                    .failed(1, "Column " + column, "--map-column-java " + column + "=String");
        }
        assertThat(parquet("FROM files", "--columns", "r,any", "--map-column-java", "r=String", "-m", 1))
                .containsExactly("n/a\t1", "2.0\tx", "0.1\t2.5");
    }

    @Test
    void textThatIsNotUtf8IsRefused() throws Exception {
        db.execute("CREATE TABLE t (s text); INSERT INTO t VALUES (CAST(X'E9' AS TEXT))");
        importing("--table", "t").failed(1, "Column s", "not UTF-8");
    }

    @Test
    void nullInAPrimaryKeyIsNotLost() throws Exception {
        db.execute(
                "CREATE TABLE t (a text, b text, PRIMARY KEY (a, b)); INSERT INTO t VALUES ('a', 'b'), ('a', NULL), (NULL, 'c'), ('d', 'e')");
        assertThat(lines("--no-snapshot")).hasSize(4);
    }

    @Test
    void missingFileIsNotCreated() throws Exception {
        xfer.run("list-tables", "--connect", "jdbc:sqlite:missing.db").failed(1, "Cannot connect", "missing.db");
        assertThat(Output.names(dir)).isEmpty();
    }
}
