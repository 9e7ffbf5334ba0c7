package xfer.suites.changes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import xfer.testkit.Dbms;
import xfer.testkit.Deployment;
import xfer.testkit.Output;
import xfer.testkit.Programs;
import xfer.testkit.Server;
import xfer.testkit.TestDatabase;
import xfer.testkit.Xfer;
import xfer.values.process.Threads;

/** What is particular to PostgreSQL: slots, publications, partitions, and changes that its log does not tell. */
class SlotsTest extends LogTest {
    protected static Stream<Deployment> deployments() {
        return Deployment.logged().filter(each -> each.dbms() == Dbms.POSTGRESQL);
    }

    private List<String> made() throws SQLException {
        return db.rows(
                "SELECT slot_name FROM pg_replication_slots WHERE database = current_database() UNION ALL SELECT pubname FROM pg_publication");
    }

    @Test
    void slotsAreListedAndDroppedAndTheirLossIsNoticed() throws Exception {
        twoRows();
        assertThat(toFolder().succeeded().err())
                .containsPattern("The slot xfer_\\w+ holds .*B of the server's log")
                .contains("Warning: nothing bounds");
        String slot = made().get(0);
        db.execute("SELECT pg_create_logical_replication_slot('anothers', 'pgoutput')");
        assertThat(xfer.run("slots", db.login()).succeeded().out())
                .contains("LAG", slot, "idle", out.toString())
                .doesNotContain("anothers");
        xfer.run("slots", db.login(), "--drop", "anothers").failed(1, "has no slot anothers");
        xfer.run("slots", db.login(), "--drop", slot).succeeded();
        assertThat(made()).containsExactly("anothers");

        db.execute("DELETE FROM t WHERE id = 1");
        toFolder().failed(1, "has no slot " + slot, "--replace");
        assertThat(made()).containsExactly("anothers");
        toFolder("--replace").succeeded();
        assertFolderIsLevel();
    }

    @Test
    void aSlotThatWasMadeAgainOrUsedByAnotherIsNoSilentGap() throws Exception {
        twoRows();
        toFolder().succeeded();
        Programs.run("cp", "-r", out.toString(), dir + "/backup");
        db.execute("DELETE FROM t WHERE id = 1");
        fromLog(toFolder());
        run("import", "--table t --target-dir backup", CHANGES).failed(1, "is past the target's position");

        String slot = made().get(0);
        assertThat(run("import", "--table t --target-dir backup --replace", CHANGES)
                        .succeeded()
                        .err())
                .contains("no longer uses the slot " + slot);
        fromLog(toFolder());

        db.execute("DELETE FROM t");
        db.execute("SELECT pg_drop_replication_slot('" + slot + "')");
        db.execute("SELECT pg_create_logical_replication_slot('" + slot + "', 'pgoutput')");
        toFolder().failed(1, "is past the target's position");
        assertThat(Output.lines(out)).containsExactly("2,b");
    }

    @Test
    void aSlotThatTheServerGaveUpFailsTheRun() throws Exception {
        twoRows();
        toFolder().succeeded();
        db.execute("ALTER SYSTEM SET max_slot_wal_keep_size = 0");
        try {
            db.execute("SELECT pg_reload_conf()");
            await(() -> {
                db.execute("UPDATE t SET v = 'x'; SELECT pg_switch_wal()");
                db.execute("CHECKPOINT");
                return db.number("SELECT count(*) FROM pg_replication_slots WHERE wal_status = 'lost'") > 0;
            });
            assertThat(xfer.run("slots", db.login()).succeeded())
                    .matches(result ->
                            result.out().contains("lost") && !result.err().contains("Warning"));
        } finally {
            db.execute("ALTER SYSTEM RESET max_slot_wal_keep_size");
            db.execute("SELECT pg_reload_conf()");
        }
        toFolder().failed(1, "has removed log", "--replace");
        toFolder("--replace").succeeded();
        assertFolderIsLevel();
    }

    @Test
    void anotherServerIsRefused() throws Exception {
        twoRows();
        toFolder().succeeded();
        Path manifest = out.resolve(".xfer/manifest.json");
        Files.writeString(
                manifest,
                Files.readString(manifest)
                        .replace(
                                db.rows("SELECT system_identifier FROM pg_control_system()")
                                        .get(0),
                                "1"));
        toFolder().failed(1, "another server's history");
        try (TestDatabase plain = new TestDatabase(Dbms.POSTGRESQL, Server.Setup.PLAIN)) {
            plain.execute("CREATE TABLE t (id int PRIMARY KEY)");
            assertThat(xfer.run("import", plain.login(), "--table", "t", CHANGES, "--dry-run")
                            .failed(1)
                            .out())
                    .startsWith("ALTER SYSTEM SET wal_level = logical;");
        }
    }

    @Test
    void aFailedFirstRunLeavesNothing() throws Exception {
        db.execute("CREATE TABLE t (id int PRIMARY KEY, day date); INSERT INTO t VALUES (1, 'infinity')");
        toFolder("--as-parquetfile").failed(1, "infinity");
        assertThat(made()).isEmpty();

        // This one fails only after its rows were read.
        db.execute("CREATE TABLE u (id int PRIMARY KEY, v int); INSERT INTO u VALUES (1, 1), (2, 1)");
        toCopy("--table", "u", "--map-column-sql", "v=int UNIQUE DEFERRABLE INITIALLY DEFERRED", "-m", "1")
                .failed(1, "Table u");
        assertThat(made()).isEmpty();

        try (Connection other = db.connect()) {
            other.setAutoCommit(false);
            TestDatabase.execute(other, "INSERT INTO t VALUES (2, NULL)");
            toFolder("--max-wait", "1").failed(75, "open transactions");
        }
        assertThat(made()).isEmpty();
    }

    @Test
    @Tag("process")
    void aKilledFirstRunLeavesNoSlot() throws Exception {
        numbers(100_000);
        Xfer.Running first = xfer.start(folderLine("--max-rate", "1000"));
        await(() -> made().size() == 2);
        first.signal("KILL");
        first.finish();
        await(() -> db.number("SELECT count(*) FROM pg_replication_slots") == 0);
        assertThat(xfer.run("slots", db.login()).succeeded().out()).contains("unfinished");
        toFolder().succeeded();
        assertThat(made()).hasSize(2);
    }

    @Test
    void quietTablesDoNotHoldTheLog() throws Exception {
        twoRows();
        toFolder().succeeded();
        db.execute("CREATE TABLE busy AS SELECT n, repeat('x', 500) FROM " + db.series(20_000));
        String after = db.rows("SELECT pg_current_wal_lsn()").get(0);
        db.execute("CHECKPOINT");
        fromLog(toFolder());
        assertThat(db.rows("SELECT restart_lsn >= '" + after + "' FROM pg_replication_slots"))
                .containsExactly("t");
    }

    @Test
    void aTableWhoseUpdatesWouldFailIsNeverPublished() throws Exception {
        db.execute(
                "CREATE TABLE t (id int, v text); CREATE TABLE late (id int PRIMARY KEY DEFERRABLE); CREATE TABLE bare (id int PRIMARY KEY);"
                        + " ALTER TABLE bare REPLICA IDENTITY NOTHING; CREATE UNLOGGED TABLE quick (id int PRIMARY KEY);"
                        + " CREATE TABLE whole (id int, twice int GENERATED ALWAYS AS (2 * id) STORED); ALTER TABLE whole REPLICA IDENTITY FULL");
        List<String> tables = List.of("t", "late", "bare", "quick", "whole");
        toCopy().succeeded();
        for (String table : tables) {
            db.execute("INSERT INTO " + table + " (id) VALUES (1), (2); UPDATE " + table
                    + " SET id = id + 10; DELETE FROM " + table + " WHERE id = 11");
        }
        assertThat(toCopy().succeeded().err()).contains("ALTER TABLE public.t REPLICA IDENTITY FULL");
        assertCopied(tables.toArray(String[]::new));
        toFolder("--follow").failed(1, "does not tell the changes of t", "REPLICA IDENTITY FULL");
    }

    @Test
    void partitionsAreFollowedAsTheyComeAndGo() throws Exception {
        db.execute(
                "CREATE TABLE t (id int PRIMARY KEY, v text) PARTITION BY RANGE (id); CREATE TABLE low PARTITION OF t FOR VALUES FROM (0) TO (10);"
                        + " CREATE TABLE mid (v text, id int NOT NULL); ALTER TABLE t ATTACH PARTITION mid FOR VALUES FROM (10) TO (20); INSERT INTO t VALUES (1, 'a'), (11, 'b')");
        toFolder().succeeded();
        db.execute(
                "UPDATE t SET id = 12 WHERE id = 1; INSERT INTO low VALUES (2, 'c'); UPDATE mid SET v = 'B' WHERE id = 11");
        fromLog(toFolder());
        assertFolderIsLevel();
        for (String step : List.of(
                "CREATE TABLE high (id int NOT NULL, v text); INSERT INTO high VALUES (21, 'd'); ALTER TABLE t ATTACH PARTITION high FOR VALUES FROM (20) TO (30)",
                "UPDATE t SET v = 'D' WHERE id = 21",
                "TRUNCATE low",
                "ALTER TABLE t DETACH PARTITION mid",
                "ALTER TABLE t DETACH PARTITION high; UPDATE high SET v = 'away'; ALTER TABLE t ATTACH PARTITION high FOR VALUES FROM (20) TO (30)")) {
            db.execute(step);
            toFolder().succeeded();
            assertFolderIsLevel();
        }
    }

    @Test
    void whatChangesValuesOutsideTheLogIsNoticed() throws Exception {
        db.execute(
                "CREATE TYPE mood AS ENUM ('ok'); CREATE TABLE t (id int PRIMARY KEY, v int, m mood); INSERT INTO t VALUES (1, 1, 'ok')");
        toFolder().succeeded();
        db.execute("ALTER TYPE mood ADD VALUE 'new'; CREATE INDEX ON t (v)");
        db.execute("VACUUM FULL t");
        fromLog(toFolder());
        String publication = made().get(0);
        for (String step : List.of(
                "ALTER TABLE t ALTER v TYPE int USING v + 1",
                "ALTER TYPE mood RENAME VALUE 'ok' TO 'fine'",
                "ALTER PUBLICATION " + publication + " DROP TABLE t; UPDATE t SET v = 3; ALTER PUBLICATION "
                        + publication + " ADD TABLE t",
                "ALTER PUBLICATION " + publication + " SET (publish = 'insert'); UPDATE t SET v = 4",
                "DROP PUBLICATION " + publication + "; UPDATE t SET v = 5",
                "CREATE TABLE n (LIKE t INCLUDING ALL); INSERT INTO n VALUES (2, 6, 'new'); DROP TABLE t; ALTER TABLE n RENAME TO t")) {
            db.execute(step);
            assertThat(toFolder().succeeded().err()).as(step).contains("since its definition has changed");
            assertFolderIsLevel();
        }
        db.execute("UPDATE t SET v = 7");
        fromLog(toFolder());
        assertFolderIsLevel();
    }

    @Test
    void commitsThatAreNotOnDiskYetAndPreparedOnesArrive() throws Exception {
        twoRows();
        toFolder().succeeded();
        db.execute("BEGIN; UPDATE t SET v = 'prepared' WHERE id = 1; PREPARE TRANSACTION 'p'");
        try {
            db.execute("SET synchronous_commit = off; UPDATE t SET v = 'quick' WHERE id = 2");
            fromLog(toFolder());
            assertSameLines(Output.lines(out), List.of("1,a", "2,quick"));
        } finally {
            db.execute("COMMIT PREPARED 'p'");
        }
        fromLog(toFolder());
        assertFolderIsLevel();
    }

    /** A commit that waits for a standby is in the log, but not visible. */
    @Test
    void aCommitThatIsLoggedButNotVisibleWaitsForTheNextRun() throws Exception {
        twoRows();
        toFolder().succeeded();
        db.execute("SET synchronous_commit = local");
        db.execute("ALTER SYSTEM SET synchronous_standby_names = 'absent'");
        try (Connection other = db.connect()) {
            db.execute("SELECT pg_reload_conf()");
            String waiting = "FROM pg_stat_activity WHERE wait_event = 'SyncRep' AND datname = current_database()";
            CompletableFuture<Boolean> commits = Threads.start("commits", () -> {
                for (int count = 1; ; count++) {
                    try (Statement statement = other.createStatement()) {
                        statement.execute("UPDATE t SET v = '" + count + "' WHERE id = 1");
                        if (statement.getWarnings() != null) {
                            return true;
                        }
                    }
                }
            });
            await(() -> db.number("SELECT count(*) " + waiting) == 1);
            db.execute("UPDATE t SET v = 'later' WHERE id = 2");
            fromLog(toFolder());
            assertFolderIsLevel();
            db.execute("SELECT pg_cancel_backend(pid) " + waiting);
            commits.join();
        } finally {
            db.execute("ALTER SYSTEM RESET synchronous_standby_names");
            db.execute("SELECT pg_reload_conf()");
        }
        assertThat(fromLog(toFolder())).contains("1 updated");
        assertFolderIsLevel();
    }

    @Test
    void aTargetsOwnerIsToldTheRightThatForeignKeysTake() throws Exception {
        db.execute(
                "CREATE TABLE t (id int PRIMARY KEY, parent int REFERENCES t); INSERT INTO t VALUES (1, NULL), (2, 1)");
        String owner = copy.user("ALL ON SCHEMA public");
        copy.execute("GRANT CREATE ON DATABASE " + copy.name() + " TO " + owner);
        List<Object> line = List.of(
                "copy",
                db.login(),
                "--to",
                copy.url().replace("//", "//" + owner + ":" + Server.PASSWORD + "@"),
                CHANGES);
        String grant = xfer.run(line, "--dry-run").failed(1).out();
        assertThat(grant).startsWith("GRANT SET ON PARAMETER session_replication_role TO " + owner);
        copy.execute(grant);
        xfer.run(line).succeeded();
        db.execute("UPDATE t SET parent = 2 WHERE id = 1");
        fromLog(xfer.run(line));
        assertCopied("t");
    }
}
