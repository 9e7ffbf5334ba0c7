package xfer.suites.increments;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import xfer.suites.support.CommandTest;
import xfer.testkit.Dbms;
import xfer.testkit.Output;
import xfer.testkit.Server;
import xfer.testkit.TestDatabase;

/** Flags for each table of a run of many. */
class TablesFileTest extends CommandTest {
    private static final String FILE = """
            orders: &changing
              incremental: lastmodified
              check-column: at
              merge-key: [id]
              delete-missing: yes
            no:
              incremental: append
              check-column: id
              last-value: 010
              where: kind <> 'x'
              columns: [id, kind]
            """;

    @Override
    protected Dbms dbms() {
        return Dbms.SQLITE;
    }

    @BeforeEach
    void fill() throws Exception {
        db.execute(
                "CREATE TABLE regions (id int PRIMARY KEY, name text); INSERT INTO regions VALUES (1, 'a'), (2, 'b');"
                        + " CREATE TABLE orders (id int PRIMARY KEY, region int REFERENCES regions, at timestamp);"
                        + " INSERT INTO orders VALUES (1, 1, '2020-01-01 00:00:00'), (2, 2, '2020-01-01 00:00:00');"
                        + " CREATE TABLE \"no\" (id int PRIMARY KEY, kind text, secret text); INSERT INTO \"no\" VALUES (9, 'a', 's'), (11, 'a', 's'), (12, 'x', 's')");
    }

    private void change() throws SQLException {
        db.execute(
                "DELETE FROM orders WHERE id = 2; DELETE FROM regions WHERE id = 2; UPDATE regions SET name = 'c'; INSERT INTO regions VALUES (3, 'd');"
                        + " INSERT INTO orders VALUES (3, 3, '2020-01-02 00:00:00'); INSERT INTO \"no\" VALUES (13, 'b', 's')");
    }

    @Test
    void aJobImportsIncrementsBesideFullLoads() throws Exception {
        Path file = write("tables.yaml", FILE + "regions:\n  partition-by: name\n  map-column-java: {id: String}\n");
        List<String> job = List.of("job", "--meta-connect", "jdbc:sqlite:" + write("jobs.db", ""));
        xfer.run(
                        job,
                        "--create",
                        "nightly",
                        "--",
                        "import-all-tables",
                        "--connect",
                        db.url(),
                        "--warehouse-dir",
                        "out",
                        "--as-parquetfile",
                        "--delete-target-dir",
                        "--tables-file",
                        file)
                .succeeded();
        xfer.run(job, "--exec", "nightly").succeeded();
        change();
        xfer.run(job, "--exec", "nightly", "--", "--tables", "no").succeeded();
        assertThat(Output.parquet(out.resolve("orders"), "SELECT id FROM files ORDER BY 1"))
                .containsExactly("1", "2");
        xfer.run(job, "--exec", "nightly").succeeded();
        assertThat(Output.parquet(out.resolve("orders"), "SELECT id FROM files ORDER BY 1"))
                .containsExactly("1", "3");
        assertThat(Output.parquet(out.resolve("no"), "SELECT * FROM files ORDER BY 1"))
                .containsExactly("11\ta", "13\tb");
        assertThat(Output.parquet(out.resolve("regions/name=d"), "SELECT typeof(id) FROM files"))
                .containsExactly("VARCHAR");
    }

    @Test
    void aCopyReplacesATableThatIncrementsReferTo() throws Exception {
        try (TestDatabase target = new TestDatabase(Dbms.SQLITE, Server.Setup.PLAIN)) {
            Path file = write("tables.yaml", FILE.replace("  last-value: 010\n", ""));
            List<Object> line = List.of(db.login(), target.asTarget(), "--tables-file", file);
            xfer.run("copy", line).succeeded();
            change();
            xfer.run("copy", line).failed(1, "regions already exists", "--replace");
            xfer.run("copy", line, "--replace").succeeded();
            assertThat(target.rows("SELECT o.id, name FROM regions r LEFT JOIN orders o ON region = r.id ORDER BY 1"))
                    .containsExactly("1\tc", "3\td");
            assertThat(target.rows("SELECT * FROM \"no\" ORDER BY 1")).containsExactly("9\ta", "11\ta", "13\tb");
            xfer.run("verify", line).succeeded();
        }
    }

    @Test
    void theCommandLineGivesTheDefaults() throws Exception {
        String line = "--warehouse-dir out --incremental append --tables-file";
        Path file = write("tables.yaml", "regions: &ids {check-column: id}\norders:\n  <<: *ids\n  where: id > 1\n");
        run("import-all-tables", line, file).failed(2, "Table no is not in --tables-file", "check-column");
        run("import-all-tables", line, file, "--tables", "*s").succeeded();
        change();
        run("import-all-tables", line, file, "--tables", "*s").succeeded();
        assertThat(Output.lines(out.resolve("regions"))).containsExactlyInAnyOrder("1,a", "2,b", "3,d");
        assertThat(Output.lines(out.resolve("orders"))).hasSize(2);
        assertThat(out.resolve("no")).doesNotExist();
        run("verify", "--warehouse-dir out --tables orders --tables-file", file).failed(1);
        db.execute("INSERT INTO orders VALUES (2, 2, '2020-01-01 00:00:00')");
        run("verify", "--warehouse-dir out --tables orders --tables-file", file).succeeded();
    }

    @Test
    void aMistakeIsNamedWithItsLine() throws Exception {
        for (List<String> mistake : List.of(
                List.of("orders:\n  check_column: id\n", "line 2", "Did you mean check-column?"),
                List.of("regions:\nordrs:\n  where: id > 1\n", "line 2", "Did you mean orders?"),
                List.of("orders:\n  where: id > 1\n  incremental: apend\n", "line 3", "apend"),
                List.of("orders:\n  incremental: append\n", "line 1", "--check-column"),
                List.of("orders:\n  check-column: id\n", "line 2", "needs incremental"),
                List.of("orders:\n  as-parquetfile: true\n", "line 2", "command line"),
                List.of("orders:\n  where: id > 1\n  where: id > 2\n", "line 3", "twice"),
                List.of("orders:\nORDERS:\n", "line 2", "twice"),
                List.of("orders:\n  where:\n", "line 2", "needs a value"),
                List.of("orders:\n  where: ! id\n", "line 2", "quotes"),
                List.of("orders:\n\twhere: id\n", "line 2", "spaces"),
                List.of("- orders\n", "line 1", "a table's name"),
                List.of("orders: &self\n  <<: *self\n", "line 1", "aliases"))) {
            run("import-all-tables", "--warehouse-dir out --tables-file", write("tables.yaml", mistake.get(0)))
                    .failed(2, "tables.yaml, " + mistake.get(1), mistake.get(2));
        }
        assertThat(out).doesNotExist();
    }
}
