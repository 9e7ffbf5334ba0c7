package xfer.suites.copies;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import xfer.testkit.Dbms;
import xfer.testkit.TestDatabase;
import xfer.testkit.Xfer;

/** Copies that end part-way, and are run again. */
@Tag("native")
@ParameterizedClass
@MethodSource("servers")
class ResumedCopyTest extends PairTest {
    private static final String LEDGER = "_xfer_kept%";

    static Stream<Arguments> servers() {
        return available(Stream.of(
                List.of(Dbms.POSTGRESQL, Dbms.POSTGRESQL),
                List.of(Dbms.MARIADB, Dbms.POSTGRESQL),
                List.of(Dbms.MARIADB, Dbms.MARIADB),
                List.of(Dbms.POSTGRESQL, Dbms.REAL_MYSQL)));
    }

    private String hidden(String pattern) throws SQLException {
        return target
                .rows(
                        "SELECT CONCAT(table_schema, '.', table_name) FROM information_schema.tables WHERE table_name LIKE '"
                                + pattern + "'" + (to.mySqlFamily() ? " AND table_schema = DATABASE()" : ""))
                .stream()
                .findFirst()
                .orElse("");
    }

    /** Kills a copy of the company and 24,000 further orders, once some of those are on record. */
    private void interrupt() throws Exception {
        fillCompany();
        db.execute("INSERT INTO orders (seller, quantity) SELECT 1, n FROM " + db.series(24_000)
                + (from == Dbms.POSTGRESQL ? "; ANALYZE" : "; ANALYZE TABLE orders"));
        Xfer.Running slow = xfer.start("copy", db.login(), target.asTarget(), "--resume", "--max-rate", 2000);
        await(() -> !slow.process().isAlive()
                || (!hidden(LEDGER).isEmpty()
                        && target.number("SELECT count(*) FROM " + hidden(LEDGER) + " WHERE item BETWEEN 0 AND 3")
                                >= 4));
        slow.process().destroyForcibly();
        Xfer.Result killed = slow.finish();
        assertThat(killed.exit()).as(killed.err()).isEqualTo(137);
    }

    private void assertWhole() throws Exception {
        verify("--tables", "departments,staff,orders").succeeded();
        assertThat(targetTables()).noneMatch(name -> name.contains("xfer"));
        assertRefused("INSERT INTO staff (department) VALUES (99)");
        assertRefused("INSERT INTO departments (name) VALUES ('a')");
    }

    @Test
    void onlyTheRestIsLoadedAndCountersAreThoseOfTheLastRun() throws Exception {
        interrupt();
        db.execute("CREATE TABLE other (id int)");
        copy("--table", "other").succeeded();
        db.execute(
                "INSERT INTO orders (seller, quantity) VALUES (1, -1), (1, -2); DELETE FROM orders WHERE quantity = -2");
        assertThat(copy("--resume", "--exclude-tables", "other").succeeded().err())
                .contains("Resuming orders", "several moments")
                .containsPattern("orders +yes +24004")
                .doesNotContain("afresh");
        assertWhole();
        target.execute("INSERT INTO orders (seller, quantity) VALUES (1, -3)");
        assertThat(target.number("SELECT id FROM orders WHERE quantity = -3"))
                .isGreaterThan(db.number("SELECT max(id) + 1 FROM orders"));
    }

    @Test
    void rowsOfSeveralMomentsThatBreakAKeyStartItAfresh() throws Exception {
        interrupt();
        // The first orders are kept, and their seller leaves before the staff is read.
        db.execute(
                "DELETE FROM orders WHERE seller = 2; UPDATE departments SET head = 1; DELETE FROM staff WHERE id = 2");
        assertThat(copy("--resume").succeeded().err()).contains("Resuming orders", "several moments break a key");
        assertWhole();
    }

    @Test
    void aChangedDefinitionStartsItAfresh() throws Exception {
        interrupt();
        db.execute("CREATE INDEX by_grade ON staff (grade)");
        assertThat(copy("--resume").succeeded().err())
                .contains("their definitions have changed")
                .doesNotContain("Resuming");
        assertWhole();
    }

    @Test
    void progressDoesNotOutliveItsRows() throws Exception {
        interrupt();
        target.execute("DELETE FROM " + hidden(ordersName()) + " WHERE id <= 3");
        assertThat(copy("--resume").succeeded().err()).contains("no longer has the rows");
        assertWhole();
    }

    @Test
    void aRunWithoutTheFlagDiscardsTheWork() throws Exception {
        interrupt();
        assertThat(copy().succeeded().err()).contains("was discarded");
        assertWhole();
        assertThat(copy("--resume", "--replace").succeeded().err()).contains("can keep nothing");
    }

    /** A reader holds the run up after some indexes are made: on PostgreSQL as it publishes, and on MySQL within an ALTER that outlives it. */
    @Test
    void indexesAndKeysThatWereMadeAreNotMadeAgain() throws Exception {
        fillCompany();
        try (Connection blocker = target.connect()) {
            Xfer.Running slow = xfer.start("copy", db.login(), target.asTarget(), "--resume", "--max-rate", 1);
            await(() -> !hidden(LEDGER).isEmpty() && target.number("SELECT count(*) FROM " + hidden(LEDGER)) > 3);

            blocker.setAutoCommit(false);
            TestDatabase.rows(blocker, "SELECT 1 FROM " + hidden(to == Dbms.POSTGRESQL ? LEDGER : ordersName()));
            String made = "SELECT item FROM " + hidden(LEDGER) + " WHERE item < -2";
            // On PostgreSQL any other connection would queue behind the run, which waits to drop the ledger.
            await(() -> to == Dbms.POSTGRESQL
                    ? TestDatabase.rows(blocker, made).size() >= 3
                    : target.rows(made).size() >= 2);
            slow.process().destroyForcibly();
            assertThat(slow.finish().exit()).isEqualTo(137);
        }
        assertThat(copy("--resume").succeeded().err())
                .contains("Resuming orders")
                .doesNotContain("afresh");
        assertWhole();
    }

    private String ordersName() {
        return to == Dbms.POSTGRESQL
                ? "orders"
                : "_xfer_"
                        + UUID.nameUUIDFromBytes((target.name() + ".orders").getBytes(UTF_8))
                                .toString()
                                .replace("-", "");
    }
}
