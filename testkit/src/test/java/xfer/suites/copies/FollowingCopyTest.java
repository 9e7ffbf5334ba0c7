package xfer.suites.copies;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import xfer.testkit.Dbms;
import xfer.testkit.Xfer;

/** Increments that follow a source's deletions, and the changes of its columns. */
@ParameterizedClass
@MethodSource("pairs")
class FollowingCopyTest extends PairTest {
    private static final List<String> CHANGED =
            List.of("--incremental", "lastmodified", "--check-column", "at", "--delete-missing");
    private static final List<String> NEW = List.of("--incremental", "append", "--check-column", "id");

    static Stream<Arguments> pairs() {
        return everyTarget();
    }

    private String stamp() {
        return "at " + timestampType() + " DEFAULT '2020-01-01 00:00:00'";
    }

    @Test
    void deletesChildrenFirstAndLetsNothingCascade() throws Exception {
        db.execute("CREATE TABLE people (id int PRIMARY KEY, mail varchar(20) UNIQUE, boss int, " + stamp()
                + ", FOREIGN KEY (boss) REFERENCES people (id));"
                + " CREATE TABLE orders (id int PRIMARY KEY, person int, helper int, " + stamp()
                + ", FOREIGN KEY (person) REFERENCES people (id) ON DELETE CASCADE, FOREIGN KEY (helper) REFERENCES people (id) ON DELETE SET NULL);"
                + " CREATE TABLE items (owner int, code varchar(5), " + stamp()
                + ", PRIMARY KEY (owner, code), FOREIGN KEY (owner) REFERENCES orders (id) ON DELETE CASCADE);"
                + " INSERT INTO people (id, mail, boss) VALUES (1, 'a', NULL), (2, 'b', 1), (3, 'c', 2), (4, 'd', 3), (5, 'e', NULL), (6, 'f', NULL);"
                + " INSERT INTO orders (id, person, helper) VALUES (1, 1, 4), (2, 2, NULL), (3, 5, NULL), (4, 6, NULL);"
                + " INSERT INTO items (owner, code) VALUES (1, 'x'), (1, 'y'), (2, 'x'), (3, 'x'), (4, 'x')");
        copy(CHANGED).succeeded();
        // A chain of people goes, and so does one whose order moves, and one whose address a new person takes.
        db.execute(
                "UPDATE orders SET person = 1, at = '2020-01-02 00:00:00' WHERE id = 2; UPDATE orders SET helper = NULL WHERE id = 1;"
                        + " DELETE FROM items WHERE owner = 3 OR code = 'y'; DELETE FROM orders WHERE id = 3;"
                        + " DELETE FROM people WHERE id = 4; DELETE FROM people WHERE id = 3; DELETE FROM people WHERE id IN (2, 5);"
                        + " INSERT INTO people VALUES (7, 'e', NULL, '2020-01-02 00:00:00')");
        Xfer.Result result = copy(CHANGED, "--json").succeeded();
        assertThat(report(result)).containsEntry("deleted", 7);
        verify().succeeded();
        assertThat(target.rows("SELECT owner, code FROM items ORDER BY 1")).containsExactly("1\tx", "2\tx", "4\tx");

        target.execute(
                "CREATE TABLE notes (person int, FOREIGN KEY (person) REFERENCES people (id) ON DELETE CASCADE); INSERT INTO notes VALUES (6)");
        db.execute(
                "DELETE FROM items WHERE owner = 4; DELETE FROM orders WHERE id = 4; DELETE FROM people WHERE id = 6");
        copy(CHANGED).failed(1, "\"6\" of people", "a row of notes still refers");
        assertThat(target.number("SELECT count(*) FROM orders, notes")).isEqualTo(3);
        target.execute("DELETE FROM notes");
        assertThat(copy(CHANGED).succeeded().err()).containsPattern("(?s)INSERTED +DELETED.*people +0 +1 ");
        verify().succeeded();
    }

    @Test
    void aNewRowTakesOverBothTheUniqueValueAndTheChildrenOfAnOldOne() throws Exception {
        db.execute("CREATE TABLE people (id int PRIMARY KEY, mail varchar(9) NOT NULL UNIQUE, " + stamp() + ");"
                + " CREATE TABLE orders (id int PRIMARY KEY, person int, " + stamp()
                + ", FOREIGN KEY (person) REFERENCES people (id));"
                + " INSERT INTO people (id, mail) VALUES (1, 'a'); INSERT INTO orders (id, person) VALUES (1, 1)");
        copy(CHANGED).succeeded();
        db.execute(
                "INSERT INTO people VALUES (2, 'b', '2020-01-02 00:00:00'); UPDATE orders SET person = 2, at = '2020-01-02 00:00:00';"
                        + " DELETE FROM people WHERE id = 1; UPDATE people SET mail = 'a'");
        copy(CHANGED).succeeded();
        assertThat(target.rows("SELECT p.id, mail, person FROM people p, orders"))
                .containsExactly("2\ta\t2");
        assertRefused("DELETE FROM people");
    }

    @Test
    void deletesOnlyItsOwnRowsAndComparesTextExactly() throws Exception {
        String loose = to == Dbms.SQLITE ? " COLLATE NOCASE" : "";
        db.execute(
                "CREATE TABLE t (code varchar(9) PRIMARY KEY, id int, region varchar(2)); CREATE TABLE log (id int);"
                        + " INSERT INTO t VALUES ('a', 1, 'eu'), ('b', 2, 'eu'), ('c', 3, 'eu'), ('d', 4, 'us'), ('e', 5, 'eu')");
        target.execute("CREATE TABLE t (code varchar(9)" + loose + " PRIMARY KEY, id int, region varchar(2))");
        List<Object> line =
                List.of("--table", "t", NEW, "--delete-missing", "--merge-key", "code", "--where", "region = 'eu'");
        copy(line).succeeded();
        target.execute("INSERT INTO t VALUES ('z', 0, 'us')");
        db.execute(
                "DELETE FROM t WHERE id IN (1, 3); UPDATE t SET region = 'us' WHERE id = 2; INSERT INTO t VALUES ('A', 6, 'eu'), ('c', 7, 'eu')");
        copy(line).succeeded();
        assertThat(target.rows("SELECT code, id FROM t ORDER BY id")).containsExactly("z\t0", "e\t5", "A\t6", "c\t7");
        if (to != Dbms.POSTGRESQL) {
            db.execute("UPDATE t SET code = 'E' WHERE id = 5");
            copy(line).failed(1, "\"E\"", "would be lost");
        }
        db.execute("CREATE TABLE u (code int PRIMARY KEY, id int); INSERT INTO u VALUES (1, 1), (2, 2)");
        copy("--table", "u", NEW, "--delete-missing").succeeded();
        db.execute("DELETE FROM u WHERE code = 1; INSERT INTO u VALUES (1, 3)");
        copy("--table", "u", NEW, "--delete-missing").succeeded();
        assertThat(target.rows("SELECT id FROM u ORDER BY code")).containsExactly("3", "2");
        copy(line, "--no-snapshot").failed(2, "--no-snapshot");
        copy("--table", "log", NEW, "--delete-missing").failed(2, "needs a key", "--merge-key");
    }

    @Test
    void theNewestRowsMayGoButNoNumberIsUsedAgainUnnoticed() throws Exception {
        List<String> flags = List.of("--incremental", "append", "--check-column", "id", "--delete-missing");
        numbers(10);
        copy(flags).succeeded();
        db.execute("DELETE FROM t WHERE id IN (5, 10)");
        copy(flags).succeeded();
        verify().succeeded();
        db.execute("DELETE FROM t WHERE id > 5; INSERT INTO t VALUES (5, 0)");
        copy(flags).failed(1, "is above the table");
        assertThat(target.number("SELECT count(*) FROM t")).isEqualTo(8);
    }

    @Test
    void followsWidenedAddedAndDroppedColumns() throws Exception {
        String before =
                "CREATE TABLE t (id int PRIMARY KEY, price decimal(5,2), note varchar(3) NOT NULL, old int NOT NULL DEFAULT 9);"
                        + " CREATE TABLE c (id int PRIMARY KEY, t int, CONSTRAINT owned FOREIGN KEY (t) REFERENCES t (id));";
        db.execute(before + " INSERT INTO t VALUES (1, 1.25, 'a', 1), (2, 2.5, 'b', 2); INSERT INTO c VALUES (1, 2)");
        copy(NEW).succeeded();
        db.execute(
                "DROP TABLE c; DROP TABLE t; CREATE TABLE t (id bigint PRIMARY KEY, price decimal(22,4), note varchar(30), size int NOT NULL DEFAULT 7);"
                        + " CREATE TABLE c (id int PRIMARY KEY, t bigint, CONSTRAINT owned FOREIGN KEY (t) REFERENCES t (id));"
                        + " INSERT INTO t VALUES (1, 1.25, 'a', 7), (2, 2.5, 'b', 8), (5000000000, 1234567.1234, 'longer', 3), (5000000001, 0, NULL, 4);"
                        + " INSERT INTO c VALUES (1, 2), (2, 5000000000), (3, 1)");
        assertThat(copy(NEW, "--dry-run").succeeded().out()).contains("ALTER TABLE");

        // The first try fails after the tables were altered, which MySQL keeps.
        target.execute("INSERT INTO c VALUES (3, NULL)");
        copy(NEW).failed(1, "refused");
        target.execute("DELETE FROM c WHERE id = 3");
        assertThat(copy(NEW).succeeded().err())
                .contains(
                        "added in the source: size.",
                        "dropped in the source: old.",
                        "widened in the source: id, price, note.");
        assertThat(target.rows("SELECT id, size, COALESCE(old, -1) FROM t ORDER BY 1"))
                .containsExactly("1\t7\t1", "2\t8\t2", "5000000000\t3\t-1", "5000000001\t4\t-1");
        assertThat(target.number("SELECT count(*) FROM t WHERE note = 'longer' AND price = 1234567.1234"))
                .isEqualTo(1);
        assertRefused("INSERT INTO c VALUES (9, 9)");
        assertThat(copy(NEW).succeeded().err()).doesNotContain("in the source");
    }

    @Test
    void refusesAChangeThatItCannotFollow() throws Exception {
        db.execute(
                "CREATE TABLE log (id int); INSERT INTO log VALUES (1); CREATE TABLE t (id int PRIMARY KEY, zip int); INSERT INTO t VALUES (1, 7)");
        copy(NEW).succeeded();
        db.execute("ALTER TABLE log ADD kind int DEFAULT 3");
        for (int attempt = 0; attempt < 2; attempt++) {
            copy("--table", "log", NEW).failed(1, "new column kind", "full load");
        }
        db.execute(
                "DROP TABLE t; CREATE TABLE t (id int PRIMARY KEY, zip varchar(5)); INSERT INTO t VALUES (1, '7'), (2, '007')");
        copy("--table", "t", NEW).failed(1, "Column zip", "Drop table t");
        target.execute("DROP TABLE t");
        copy("--table", "t", NEW).succeeded();
        verify("--table", "t").succeeded();
    }
}
