package xfer.suites.copies;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;
import xfer.testkit.Dbms;
import xfer.testkit.Output;

/** What a copy does about tables that are there already, about bad rows, and from one run to the next. */
@ParameterizedClass
@MethodSource("everyTarget")
class ExistingTablesTest extends PairTest {
    @Test
    void tablesLoadInTheOrderOfTheirKeysCyclesIncluded() throws Exception {
        fillCompany();
        company(target);
        copy().failed(1, "and 2 more already exist", "--update-key");
        copy("--append").succeeded();
        verify().succeeded();

        db.execute(
                "UPDATE orders SET quantity = 8 WHERE id = 1; INSERT INTO staff (department) VALUES (1); UPDATE departments SET head = 4;"
                        + " CREATE TABLE notes (id int PRIMARY KEY, author int, FOREIGN KEY (author) REFERENCES staff (id)); INSERT INTO notes VALUES (1, 4)");
        assertThat(verify().failed(1, "4 of 4 tables").out())
                .contains(
                        "Missing: notes",
                        "id=\"1\" differs: quantity is \"8\" in the source and \"5\" in the target",
                        "id=\"4\" is not in the target");
        assertThat(report(copy("--update-key", "id", "--json").succeeded()))
                .containsEntry("inserted", 2)
                .containsEntry("updated", 8);
        verify().succeeded();

        db.execute("DELETE FROM orders WHERE id = 2");
        copy("--replace").succeeded();
        verify().succeeded();
        assertRefused("INSERT INTO notes VALUES (2, 99)");
        assertRefused("UPDATE departments SET head = 99");
    }

    @Test
    void aBrokenReferenceInACycleUndoesEverything() throws Exception {
        db.execute(
                "CREATE TABLE departments (id int, name varchar(9), head int); CREATE TABLE staff (id int, department int); CREATE TABLE extra (id int);"
                        + " INSERT INTO departments VALUES (1, 'a', 2); INSERT INTO staff VALUES (1, 1)");
        company(target);
        assertThat(copy("--append").failed(1).err()).containsIgnoringCase("foreign key");
        assertThat(target.number("SELECT count(*) FROM staff")).isZero();
        assertThat(targetTables()).containsExactlyInAnyOrder("departments", "staff", "orders");
    }

    @Test
    void aRefusedRowIsNamedOrSetAsideWithItsChildren() throws Exception {
        db.execute(
                "CREATE TABLE parts (label varchar(9), id int PRIMARY KEY, price decimal(9,3)); CREATE TABLE uses (id int PRIMARY KEY, part int,"
                        + " FOREIGN KEY (part) REFERENCES parts (id)); INSERT INTO parts VALUES ('a', 1, 1.5), ('b', 2, 1.239); INSERT INTO uses VALUES (10, 1), (20, 2)");
        List<String> narrower = List.of("--map-column-sql", "parts.price=decimal(9,2)");
        copy(narrower).failed(1, "Table parts", "id=\"2\"", "column price holds \"1.239\"");
        assertThat(targetTables()).isEmpty();

        assertThat(report(copy(narrower, "--reject-dir", "bad", "--json").succeeded()))
                .containsEntry("rows", 2)
                .containsEntry("rejected", 2);
        assertThat(Output.lines(dir.resolve("bad/parts")))
                .containsExactly("{\"label\":\"b\",\"id\":2,\"price\":1.239}");
        xfer.run("export-all-tables", target.login(), "--export-dir", "bad", "--append", "--round")
                .succeeded();
        assertThat(target.rows("SELECT u.id FROM uses u JOIN parts p ON p.id = part WHERE price = 1.24"))
                .containsExactly("20");
    }

    @Test
    void incrementsGoOnFromTheMarkInTheTarget() throws Exception {
        fillCompany();
        List<String> line = List.of("--incremental", "append", "--check-column", "id");
        assertThat(copy(line).succeeded().err()).contains("Copied 8 records.");
        db.execute("INSERT INTO staff (department) VALUES (1); INSERT INTO orders (seller, quantity) VALUES (4, 99)");

        target.execute(
                "CREATE UNIQUE INDEX once ON orders (quantity); INSERT INTO orders (id, seller, quantity) VALUES (-1, 1, 99)");
        copy(line).failed(1, "Table orders", "id=\"5\"");
        target.execute("DELETE FROM orders WHERE id = -1");
        assertThat(copy(line).succeeded().err())
                .as("the failed run moved no mark")
                .contains("Copied 2 records.");
        assertThat(copy(line).succeeded().err()).contains("Copied 0 records.");
        verify().succeeded();

        target.execute("DELETE FROM orders");
        assertThat(copy(line).succeeded().err())
                .as("an emptied table is filled again")
                .contains("Copied 4 records.");
        copy("--table", "orders", "--replace").succeeded();
        copy(line).failed(1, "orders has rows but no mark");
    }

    @Test
    void changedRowsReplaceTheirOlderSelves() throws Exception {
        db.execute("CREATE TABLE t (id int PRIMARY KEY, v int, changed " + timestampType()
                + "); INSERT INTO t VALUES (1, 1, '2020-01-01 00:00:00'), (2, 2, '2020-01-02 00:00:00')");
        List<String> line =
                List.of("--table", "t", "--incremental", "lastmodified", "--check-column", "changed", "--json");
        copy(line).succeeded();
        db.execute(
                "UPDATE t SET v = 9, changed = '2021-01-01 00:00:00' WHERE id = 1; INSERT INTO t VALUES (3, 3, '2021-01-01 00:00:00')");
        assertThat(report(copy(line).succeeded())).containsEntry("inserted", 1).containsEntry("updated", 1);
        assertThat(target.rows("SELECT id, v FROM t ORDER BY 1")).containsExactly("1\t9", "2\t2", "3\t3");
    }

    @Test
    void aDryRunPrintsStatementsThatMakeTheChosenTables() throws Exception {
        db.execute("CREATE TABLE " + db.quote("InvoiceLine") + " (" + db.quote("LineID") + " int PRIMARY KEY, "
                + db.quote("UnitPrice") + " int CHECK (" + db.quote("UnitPrice") + " > 0));"
                + " CREATE TABLE invoice_old (id int); CREATE TABLE other (id int); INSERT INTO "
                + db.quote("InvoiceLine") + " VALUES (1, 2)");
        List<String> chosen = List.of("--tables", "invoice*", "--exclude-tables", "*_old", "--snake-case");
        String statements = copy(chosen, "--dry-run").succeeded().out();
        assertThat(targetTables()).isEmpty();
        target.execute(statements);
        assertThat(targetTables()).containsExactly("invoice_line");
        copy(chosen, "--append").succeeded();
        assertThat(target.rows("SELECT line_id, unit_price FROM invoice_line")).containsExactly("1\t2");
        assertRefused("INSERT INTO invoice_line VALUES (2, 0)");
        verify(chosen).succeeded();
        copy("--tables", "invoce_old").failed(1, "Did you mean invoice_old?");
    }

    @Test
    void aFolderOfFoldersIsLoadedAndVerified() throws Exception {
        fillCompany();
        db.execute("CREATE TABLE codes (code char(4) PRIMARY KEY); INSERT INTO codes VALUES ('ab')");
        run("import-all-tables", "--warehouse-dir shop --as-parquetfile").succeeded();
        run("verify", "--warehouse-dir shop").succeeded();
        List<Object> line = List.of("export-all-tables", target.login(), "--export-dir", "shop");
        assertThat(xfer.run(line, "--dry-run").succeeded().out())
                .contains("PRIMARY KEY")
                .containsIgnoringCase(from == Dbms.SQLITE ? "text" : "varchar(30)");
        assertThat(xfer.run(line).succeeded().err()).contains("Exported 9 records.");
        verify().succeeded();
        xfer.run(line).failed(1, "already exist");

        target.execute(
                "DROP TABLE orders; DROP TABLE staff; DROP TABLE departments; DROP TABLE codes; CREATE TABLE codes (code char(6))");
        company(target);
        xfer.run(line, "--replace").succeeded();
        verify().succeeded();
        xfer.run("verify", target.login(), "--warehouse-dir", "shop", "--exclude-tables", from == to ? "codes" : "none")
                .succeeded();
        db.execute("UPDATE staff SET grade = 4 WHERE id = 2; CREATE TABLE newer (id int); DROP TABLE codes");
        assertThat(run("verify", "--warehouse-dir shop")
                        .failed(1, "3 of 5 tables")
                        .out())
                .contains("Missing: newer", "Missing: codes (in the database)", "id=\"2\" differs: grade is \"4\"");
    }
}
