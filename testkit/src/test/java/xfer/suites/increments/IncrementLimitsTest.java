package xfer.suites.increments;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.sql.Connection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import xfer.suites.support.CommandTest;
import xfer.testkit.Dbms;
import xfer.testkit.Output;
import xfer.testkit.TestDatabase;

/** What an increment does beyond the most rows and gaps that a mark lists, and with PostgreSQL's zones and transactions. */
@Tag("server")
class IncrementLimitsTest extends CommandTest {
    @Override
    protected Dbms dbms() {
        return Dbms.POSTGRESQL;
    }

    @Test
    void aLateRowAmongTooManyOfOneDayFailsAnAppendAndIsMerged() throws Exception {
        db.execute(
                "CREATE TABLE t (id int, day date); INSERT INTO t SELECT n, current_date FROM " + db.series(1_000_001));
        String merging = "--table t --target-dir merged --incremental lastmodified --check-column day --merge-key id";
        for (int run = 0; run < 2; run++) {
            increment("append", "day").succeeded();
        }
        run("import", merging).succeeded();
        db.execute("INSERT INTO t VALUES (0, current_date)");
        increment("append", "day").failed(1, "more than 1000000", "full load");
        assertThat(run("import", merging).succeeded().err()).contains(" 1 added");
    }

    @Test
    void aLateRowAmongTooManyGapsFailsTheRun() throws Exception {
        db.execute("CREATE TABLE t (id int PRIMARY KEY); INSERT INTO t SELECT 2 * n FROM " + db.series(250_000));
        increment("append", "id").succeeded();
        db.execute("INSERT INTO t VALUES (200001)");
        assertThat(increment("append", "id").succeeded().err()).contains("Retrieved 1 records.");
        db.execute("INSERT INTO t VALUES (3)");
        increment("append", "id").failed(1, "committed late", "full load");
    }

    @Test
    void theClientsZoneChangesNothing() throws Exception {
        db.execute("CREATE TABLE t (id int, u timestamp DEFAULT (now() AT TIME ZONE 'UTC')); ALTER DATABASE "
                + db.name() + " SET timezone = 'UTC'; INSERT INTO t (id) SELECT n FROM " + db.series(10));
        Set<String> lastValues = new HashSet<>();
        for (String zone : List.of("UTC", "America/New_York", "Asia/Tokyo")) {
            xfer = xfer.with("TZ", zone);
            String summary = run("import", "--table t --incremental lastmodified --check-column u --target-dir", zone)
                    .succeeded()
                    .err();
            assertThat(summary).contains("Retrieved 10 records.");
            lastValues.add(summary.substring(summary.lastIndexOf("--last-value ") + "--last-value ".length())
                    .strip());
        }
        db.execute("INSERT INTO t (id) VALUES (11)");
        assertThat(lastValues).hasSize(1);
        increment("lastmodified", "u", "--last-value", lastValues.iterator().next())
                .succeeded();
        assertThat(ids()).containsExactly("11");
    }

    /** It began long before the rows that are imported, as far as the overlap goes, and writes only afterwards. */
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anOpenTransactionThatHasNotWrittenHoldsNothingUp(boolean seesItsAge) throws Exception {
        db.execute("CREATE TABLE t (id int, u timestamptz DEFAULT now()); CREATE TABLE other (id int)");
        List<String> login = seesItsAge ? db.login() : db.loginAs(db.user("SELECT ON t"));
        List<String> line = List.of(
                "--table t --target-dir out --append --incremental lastmodified --check-column u --max-wait 1 --overlap 0"
                        .split(" "));
        try (Connection bystander = db.connect()) {
            bystander.setAutoCommit(false);
            TestDatabase.rows(bystander, "SELECT * FROM other");
            db.execute("INSERT INTO t (id) VALUES (1)");
            assertThat(xfer.run("import", login, line).succeeded().err()).contains("Retrieved 1 records.");
            xfer.run("import", login, line).succeeded();
            TestDatabase.execute(bystander, "INSERT INTO t (id) VALUES (2)");
            bystander.commit();
        }
        xfer.run("import", login, line).succeeded();
        assertSameLines(ids(), range(1, 2));
    }

    @Test
    void aWriterHoldsUpOnlyItsOwnTable() throws Exception {
        db.execute(
                "CREATE TABLE a (id int PRIMARY KEY); CREATE TABLE b (id int PRIMARY KEY); INSERT INTO a VALUES (2); INSERT INTO b VALUES (2)");
        try (Connection writer = db.connect()) {
            writer.setAutoCommit(false);
            TestDatabase.execute(writer, "INSERT INTO a VALUES (1)");
            assertThat(report(run("import-all-tables", "--incremental append --check-column id --max-wait 0 --json")
                            .failed(75, "from a")))
                    .containsEntry("status", "later")
                    .containsEntry("rows", 1);
        }
        assertThat(Output.names(dir)).containsExactly("b");
    }

    @Test
    void aPasswordInTheSqlIsNeitherStoredNorShown() throws Exception {
        numbers(2);
        List<String> query =
                List.of("--query", "SELECT * FROM t WHERE 'host=h password=hunter2' <> '' AND $CONDITIONS");
        String flags = "--target-dir out --incremental append --check-column id";
        run("import", flags, query).succeeded();
        assertThat(run("import", flags, query).succeeded().err()).contains("Retrieved 0 records.");
        assertThat(List.of(
                        Files.readString(out.resolve(".xfer/manifest.json")),
                        run("import", flags + " --dry-run", query).succeeded().out(),
                        run("import", flags + " --dry-run --json", query)
                                .succeeded()
                                .out(),
                        run("import", flags + " --where v>0 --json", query)
                                .failed(1, "stored mark")
                                .toString(),
                        xfer.with("HOME", dir.toString())
                                .run("job", "--create", "j", "--", "import", query)
                                .failed(2, "holds a password")
                                .err()))
                .noneMatch(text -> text.contains("hunter2"));
    }
}
