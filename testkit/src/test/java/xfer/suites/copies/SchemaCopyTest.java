package xfer.suites.copies;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;
import xfer.testkit.Dbms;

/** A whole database, from each engine to each. */
@ParameterizedClass
@MethodSource("everyPair")
class SchemaCopyTest extends PairTest {
    @Test
    void theApplicationGoesOnInTheCopy() throws Exception {
        fillCompany();
        db.execute("CREATE VIEW big_orders AS SELECT id FROM orders");
        assertThat(copy().succeeded().err()).contains("Copied 8 records.", "Not carried over:", "  view big_orders");
        verify().succeeded();
        assertThat(targetTables()).containsExactlyInAnyOrder("departments", "staff", "orders");

        target.execute(
                "INSERT INTO staff (department) VALUES (1); INSERT INTO orders (seller, quantity) VALUES (4, 6)");
        assertThat(target.rows("SELECT id, grade, note FROM staff WHERE id > 3"))
                .containsExactly("4\t3\tit's new");
        assertThat(target.rows("SELECT id, halves FROM orders WHERE seller = 4 AND placed IS NOT NULL"))
                .containsExactly("5\t12");
        assertRefused("INSERT INTO departments (name) VALUES ('a')");
        assertRefused("INSERT INTO departments (name) VALUES (NULL)");
        assertRefused("INSERT INTO departments (name, head) VALUES ('c', 99)");
        assertRefused("INSERT INTO staff (department) VALUES (99)");
        assertRefused("INSERT INTO staff (department, boss) VALUES (1, 99)");
        assertRefused("INSERT INTO staff (department, grade) VALUES (1, 10)");
        assertRefused("INSERT INTO staff (id, department) VALUES (1, 1)");
        if (to != Dbms.SQLITE) {
            assertRefused("INSERT INTO departments (name) VALUES ('" + "x".repeat(31) + "')");
        }
        target.execute("DELETE FROM staff WHERE id = 4");
        assertThat(target.number("SELECT count(*) FROM orders"))
                .as("the delete cascades")
                .isEqualTo(3);
        target.execute("DROP INDEX by_price" + (to.mySqlFamily() ? " ON orders" : ""));
    }

    @Test
    void namesAndTextsStayText() throws Exception {
        String table = "Order \"x\"; 'Lines' `y`";
        String column = "Unit'Price\" --`";
        String text = "a\\b'; DROP TABLE t; --é";
        String literal = "'" + (from.mySqlFamily() ? text.replace("\\", "\\\\") : text).replace("'", "''") + "'";
        db.execute("CREATE TABLE " + db.quote(table) + " (id int PRIMARY KEY, " + db.quote(column)
                + " varchar(40) DEFAULT " + literal + (from.mySqlFamily() ? " COMMENT " + literal : "")
                + ", smile varchar(5) DEFAULT '😀?'); CREATE INDEX " + db.quote(column) + " ON "
                + db.quote(table) + " (" + db.quote(column) + ")"
                + (from == Dbms.POSTGRESQL
                        ? "; COMMENT ON COLUMN " + db.quote(table) + "." + db.quote(column) + " IS " + literal
                        : ""));
        copy().succeeded();
        target.execute("INSERT INTO " + target.quote(table) + " (id) VALUES (1)");
        assertThat(target.rows("SELECT " + target.quote(column) + " FROM " + target.quote(table)))
                .containsExactly(text);
        assertThat(target.rows("SELECT smile FROM " + target.quote(table))).containsExactly("😀?");
        if (from != Dbms.SQLITE && to != Dbms.SQLITE) {
            assertThat(
                            target.rows(
                                    to == Dbms.POSTGRESQL
                                            ? "SELECT col_description('"
                                                    + target.quote(table).replace("'", "''") + "'::regclass, 2)"
                                            : "SELECT column_comment FROM information_schema.columns WHERE table_schema = DATABASE() AND ordinal_position = 2"))
                    .containsExactly(text);
        }
    }

    /** The seeds are fixed, and differ for each pair. The values are read back through JDBC, and not only by xfer's own verify. */
    @Test
    void randomSchemasArriveWithEveryValue() throws Exception {
        RandomSchema schema =
                new RandomSchema(db, new Random(Long.getLong("xfer.seed", 0) + 31L * from.ordinal() + to.ordinal()));
        copy().succeeded();
        verify().succeeded();
        schema.assertHeldBy(target);
        copy("--replace").succeeded();
        schema.assertHeldBy(target);
    }
}
