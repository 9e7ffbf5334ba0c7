package xfer.suites.copies;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import xfer.testkit.Dbms;
import xfer.testkit.Output;

/** One table or query. */
@ParameterizedClass
@MethodSource("pairs")
class CopyTest extends PairTest {
    static Stream<Arguments> pairs() {
        return Stream.concat(
                everyTarget(),
                available(Stream.of(List.of(Dbms.POSTGRESQL, Dbms.POSTGRESQL), List.of(Dbms.H2, Dbms.POSTGRESQL))));
    }

    @Test
    void makesTheTableAndStreamsEveryRow() throws Exception {
        db.execute("CREATE TABLE t (id bigint PRIMARY KEY, price decimal(9,2), note varchar(40), born date, at "
                + timestampType() + " NULL, data " + binaryType() + ");"
                + " INSERT INTO t (id, price, note, born, at) SELECT n, n % 1000 + 0.25, 'it''s \"é\", too', '1999-12-31', '2024-03-31 02:30:00.123456' FROM "
                + db.series(60_000) + "; INSERT INTO t (id) VALUES (0)");
        try (PreparedStatement bytes = db.connection().prepareStatement("UPDATE t SET data = ? WHERE id = 1")) {
            bytes.setBytes(1, new byte[] {0, -1, '\\', '\n'});
            bytes.executeUpdate();
        }

        assertThat(copy("--table", "t", "--validate", "-m", "4", "--to-table", "t")
                        .succeeded()
                        .err())
                .contains("Copied 60001 records.", "all or nothing");

        assertThat(Output.names(dir)).isEmpty();
        importing("--table", "t", "--as-parquetfile").succeeded();
        xfer.run("import", target.login(), "--table", "t", "--as-parquetfile", "--target-dir", "copy")
                .succeeded();
        String rows = "SELECT * FROM files ORDER BY 1";
        assertThat(Output.parquet(dir.resolve("copy"), rows)).hasSize(60_001).isEqualTo(Output.parquet(out, rows));
        String id = target.quote(from.stored("id"));
        assertThatThrownBy(() -> target.execute("INSERT INTO t (" + id + ") VALUES (1)"))
                .as("the key came too")
                .isInstanceOf(SQLException.class);
    }

    @Test
    void aTableThatExistsNeedsAFlag() throws Exception {
        numbers(10);
        target.execute("CREATE TABLE t (v int, id bigint, extra int DEFAULT 5); INSERT INTO t VALUES (0, 99, 0)");
        copy("--table", "t").failed(1, "already exists", "--replace", "--append");
        copy("--table", "t", "--append", "--where", "id < 3").succeeded();
        assertThat(target.rows("SELECT id, extra FROM t ORDER BY 1")).containsExactly("1\t5", "2\t5", "99\t0");
        assertThat(report(copy("--table", "t", "--replace", "--json").succeeded()))
                .containsEntry("rows", 10)
                .containsEntry("atomic", true);
        assertSameLines(target.rows("SELECT id FROM t"), range(1, 10));
    }

    @Test
    void aValueThatWouldChangeLeavesTheTargetAsItWas() throws Exception {
        db.execute("CREATE TABLE t (id int PRIMARY KEY, price decimal(9,3)); INSERT INTO t SELECT n, 1.5 FROM "
                + db.series(30_000) + "; UPDATE t SET price = 1.239 WHERE id = 29000");
        target.execute("CREATE TABLE t (id int, price decimal(9,2)); INSERT INTO t VALUES (0, 0)");
        copy("--table", "t", "--replace").failed(1, "\"29000\"", "column price holds \"1.239\"", "--round");
        assertThat(target.rows("SELECT id FROM t")).containsExactly("0");
        assertThat(copy("--table", "t", "--replace", "--round").succeeded().err())
                .contains("Values rounded: 1.");
        assertThat(target.rows("SELECT id FROM t WHERE price = 1.24")).containsExactly("29000");
    }

    @Test
    void aRowThatTheTargetRefusesIsNamed() throws Exception {
        numbers(1000);
        target.execute("CREATE TABLE t (id bigint CHECK (id <> 777), v int)");
        copy("--table", "t", "--append").failed(1, "\"777\"", "refused");
        assertThat(target.number("SELECT count(*) FROM t")).isZero();
    }

    @Test
    void aQueryNeedsANameAndAFailureLeavesNoTable() throws Exception {
        numbers(5);
        copy("--query", "SELECT id FROM t").failed(2, "--to-table");
        copy("--query", "SELECT id FROM t WHERE id > 3", "--to-table", "few").succeeded();
        assertThat(target.number("SELECT count(*) FROM few")).isEqualTo(2);
        db.execute("CREATE TABLE words (id int PRIMARY KEY, word varchar(9)); INSERT INTO words VALUES (1, 'x')");
        copy("--table", "words", "--map-column-sql", "word=" + (to == Dbms.SQLITE ? "bigint" : "int"))
                .failed(1, "\"x\"");
        assertThat(xfer.run("list-tables", target.login()).succeeded().out()).isEqualTo("few\n");
    }

    @Test
    void aTableIsNotCopiedOntoItself() throws Exception {
        numbers(5);
        xfer.run(
                        "copy",
                        db.login(),
                        "--table",
                        "t",
                        "--to",
                        db.asTarget()
                                .get(1)
                                .replace("127.0.0.1", from.generic() ? "127.0.0.1" : "localhost")
                                .replace("/test.db", "/./test.db"),
                        "--replace")
                .failed(2);
        assertThat(db.number("SELECT count(*) FROM t")).isEqualTo(5);
    }
}
