package xfer.suites.copies;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import xfer.suites.support.CommandTest;
import xfer.testkit.Dbms;
import xfer.testkit.Deployment;
import xfer.testkit.Output;
import xfer.testkit.Server;
import xfer.testkit.TestDatabase;
import xfer.testkit.Xfer;

/** From each bundled database to each. */
@ParameterizedClass
@MethodSource("pairs")
class CopyTest extends CommandTest {
    @Parameter(0)
    Dbms from;

    @Parameter(1)
    Dbms to;

    private TestDatabase target;

    static Stream<Arguments> pairs() {
        List<Dbms> all = Stream.of(Dbms.POSTGRESQL, Dbms.MARIADB, Dbms.SQLITE)
                .filter(dbms -> new Deployment(dbms, Server.Setup.PLAIN).available())
                .toList();
        Stream<Arguments> further = Stream.of(Dbms.REAL_MYSQL, Dbms.H2)
                .filter(dbms -> new Deployment(dbms, Server.Setup.PLAIN).available())
                .map(dbms -> Arguments.of(dbms, Dbms.POSTGRESQL));
        return Stream.concat(all.stream().flatMap(one -> all.stream().map(other -> Arguments.of(one, other))), further);
    }

    @Override
    protected Dbms dbms() {
        return from;
    }

    @BeforeEach
    void openTarget() throws Exception {
        target = new TestDatabase(to, Server.Setup.PLAIN);
    }

    @AfterEach
    void dropTarget() throws Exception {
        target.close();
    }

    private Xfer.Result copy(Object... flags) throws IOException {
        return xfer.run(
                "copy",
                db.login(),
                "--to",
                target.url(),
                "--to-username",
                Server.USER,
                "--to-password-file",
                write("password", Server.PASSWORD + "\n"),
                List.of(flags));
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

        assertThat(copy("--table", "t", "--validate", "-m", "4").succeeded().err())
                .contains("Copied 60001 records.", "all or nothing");

        assertThat(Output.names(dir)).containsExactly("password");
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
        copy("--table", "words", "--map-column-java", "word=Integer").failed(1, "\"x\"");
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
                        db.url().replace("//", "//" + Server.USER + ":" + Server.PASSWORD + "@"),
                        "--replace")
                .failed(2);
        assertThat(db.number("SELECT count(*) FROM t")).isEqualTo(5);
    }
}
