package xfer.suites.databases;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import xfer.suites.support.CommandTest;
import xfer.testkit.Dbms;
import xfer.testkit.Output;
import xfer.testkit.TestDatabase;
import xfer.testkit.Xfer;

/** PostgreSQL's own types, and the ways in which its snapshots mislead. */
@Tag("server")
class PostgresImportTest extends CommandTest {
    @Override
    protected Dbms dbms() {
        return Dbms.POSTGRESQL;
    }

    @Test
    void specialValuesAreKeptInTextAndNamedInParquet() throws Exception {
        db.execute("""
                CREATE TABLE t (a numeric(8,3), b numeric, d date, s timestamp, z timestamptz, c time, m money);
                INSERT INTO t VALUES ('NaN', 'Infinity', 'infinity', '-infinity', 'infinity', '24:00', 1234.56),
                  (1.5, '-Infinity', '0044-03-15 BC', '1582-10-10', '0044-03-15 12:00Z BC', '01:02:03.456789', -1),
                  (-0.001, 0.00000001, '12345-01-01', '294276-12-31 23:59:59.5', 'epoch', '00:00', NULL)""");
        assertThat(lines("-m", 1))
                .containsExactly(
                        "NaN,Infinity,infinity,-infinity,infinity,24:00:00,1234.56",
                        "1.500,-Infinity,0044-03-15 BC,1582-10-10 00:00:00.0,0044-03-15 12:00:00.0 BC,01:02:03.456789,-1.00",
                        "-0.001,0.00000001,12345-01-01,294276-12-31 23:59:59.5,1970-01-01 00:00:00.0,00:00:00,null");
        importing("--table", "t", "--columns", "a", "--as-parquetfile")
                .failed(1, "Column a", "NaN", "--map-column-java a=String");
        importing("--table", "t", "--columns", "d", "--as-parquetfile").failed(1, "Column d", "infinity");
        assertThat(parquet("FROM files", "--columns", "a,d", "--map-column-java", "a=String,d=String", "-m", 1))
                .containsExactly("NaN\tinfinity", "1.500\t0044-03-15 BC", "-0.001\t12345-01-01");
    }

    @Test
    void undeclaredDecimalsAreExactStringsInParquet() throws Exception {
        db.execute(
                "CREATE TABLE t AS SELECT 1::numeric / 7 AS n UNION ALL SELECT 0.1234567890123456789012345678901234567890123 UNION ALL SELECT 1e40 UNION ALL SELECT 100.00");
        assertThat(parquet("FROM files", "-m", 1)).isEqualTo(db.rows("SELECT n::text FROM t"));
    }

    @Test
    void otherTypesArriveAsTheServerPrintsThem() throws Exception {
        db.execute("""
                CREATE TYPE mood AS ENUM ('ok'); CREATE TYPE pair AS (a int, b int); CREATE DOMAIN price AS numeric(5,2);
                CREATE TABLE t (e mood, p pair, d price, a text[], u uuid, j jsonb, r int4range, z timetz, b bit(3), i inet, x xml, o oid);
                INSERT INTO t VALUES ('ok', (NULL, NULL), 1.5, '{a,NULL}', '123e4567-e89b-12d3-a456-426614174000', '{"k":1}', '[1,3]',
                  '01:02:03+05', B'101', '192.0.2.1', '<a/>', 4294967295)""");
        assertThat(lines("--fields-terminated-by", "\\t")).isEqualTo(db.rows("SELECT * FROM t"));
        assertThat(parquet("SELECT typeof(d) FROM files")).containsExactly("DECIMAL(5,2)");
    }

    @Test
    void zonesShiftNothingAndRepeatedHoursStayDistinct() throws Exception {
        db.execute("""
                CREATE TABLE t (plain timestamp, zoned timestamptz);
                INSERT INTO t VALUES ('2021-03-14 02:30', '2021-11-07 05:30Z'), ('1969-12-31 23:59:59.999999', '2021-11-07 06:30Z'), (NULL, '2021-07-01 12:00Z')""");
        xfer = xfer.with("TZ", "America/New_York");
        assertThat(lines("-m", 1))
                .containsExactly(
                        "2021-03-14 02:30:00.0,2021-11-07 01:30:00.0-04:00",
                        "1969-12-31 23:59:59.999999,2021-11-07 01:30:00.0-05:00",
                        "null,2021-07-01 08:00:00.0");
        assertThat(lines("--where", "zoned = '2021-07-01 08:00'")).hasSize(1);
        assertThat(parquet("SELECT plain::VARCHAR, epoch_ms(zoned) FROM files", "-m", 1))
                .containsExactly(
                        "2021-03-14 02:30:00\t1636263000000",
                        "1969-12-31 23:59:59.999999\t1636266600000",
                        "NULL\t1625140800000");
    }

    private void partitioned() throws SQLException {
        db.execute("""
                CREATE TABLE t (id int) PARTITION BY RANGE (id);
                CREATE TABLE small PARTITION OF t FOR VALUES FROM (1) TO (101);
                CREATE TABLE large PARTITION OF t FOR VALUES FROM (101) TO (50001);
                INSERT INTO t SELECT generate_series(1, 50000); ANALYZE t""");
    }

    @Test
    void partitionedTableIsBalancedThroughItsParent() throws Exception {
        partitioned();
        assertSameLines(lines(), range(1, 50_000));
        assertThat(Output.linesPerPart(out)).hasSize(4).allMatch(rows -> rows < 20_000);
    }

    /** Starts an import of t whose readers all wait, in the server, until {@link #openGate}. */
    private Xfer.Running gatedImport(int readers, Object... flags) throws Exception {
        db.execute("""
                CREATE OR REPLACE FUNCTION gate() RETURNS boolean STABLE LANGUAGE plpgsql AS $$ BEGIN
                  IF current_query() LIKE 'COPY%' THEN PERFORM pg_advisory_xact_lock_shared(1); END IF; RETURN true; END $$;
                SELECT pg_advisory_lock(1)""");
        Xfer.Running running = startImport("--table", "t", "--columns", "id", "--where", "gate()", List.of(flags));
        await(() -> !running.process().isAlive()
                || db.number(
                                "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'advisory'")
                        == readers);
        if (!running.process().isAlive()) {
            throw new AssertionError("Ended before the gate: " + running.finish());
        }
        return running;
    }

    private void openGate() throws SQLException {
        db.execute("SELECT pg_advisory_unlock_all()");
    }

    private long readers() throws SQLException {
        return db.number(
                "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND application_name = 'xfer reader'");
    }

    @Test
    void fourReadersCopyInBinaryFromOneSnapshot() throws Exception {
        numbers(1000);
        db.execute("ALTER DATABASE " + db.name() + " SET idle_in_transaction_session_timeout = '200ms'");
        Xfer.Running running = gatedImport(4);
        assertThat(
                        db.rows(
                                "SELECT DISTINCT query LIKE 'COPY%(FORMAT binary)' FROM pg_stat_activity WHERE datname = current_database() AND application_name = 'xfer reader'"))
                .containsExactly("t");
        db.execute("DELETE FROM t");
        openGate();
        running.finish().succeeded();
        assertSameLines(Output.lines(out), range(1, 1000));
    }

    @Test
    void partitionAttachedMeanwhileFailsTheRun() throws Exception {
        partitioned();
        db.execute("CREATE TABLE late AS SELECT 60000 AS id");
        Xfer.Running running = gatedImport(4);
        db.execute("ALTER TABLE t ATTACH PARTITION late FOR VALUES FROM (60000) TO (60001)");
        openGate();
        running.finish().failed(1, "repartitioned");
        assertThat(Output.names(dir)).isEmpty();
    }

    /** The import arrives while the change holds its lock, so that its first snapshot is older than the change. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "TRUNCATE t; INSERT INTO t SELECT generate_series(1, 500)",
                "ALTER TABLE t ALTER v TYPE bigint",
                "CREATE TABLE fresh AS SELECT * FROM t; ALTER TABLE t RENAME TO stale; ALTER TABLE fresh RENAME TO t"
            })
    void rewriteJustBeforeTheLockLosesNothing(String change) throws Exception {
        numbers(500);
        try (Connection other = db.connect()) {
            other.setAutoCommit(false);
            TestDatabase.execute(other, change);
            Xfer.Running running = startImport("--table", "t", "--columns", "id");
            await(() -> db.number(
                            "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'relation'")
                    == 1);
            other.commit();
            running.finish().succeeded();
        }
        assertSameLines(Output.lines(out), range(1, 500));
    }

    @Test
    void queuedAlterDoesNotDeadlockLateReaders() throws Exception {
        numbers(500);
        db.execute("""
                CREATE FUNCTION planning() RETURNS boolean STABLE LANGUAGE plpgsql AS $$ BEGIN
                  IF current_query() LIKE '%quote_literal%' THEN PERFORM pg_advisory_xact_lock_shared(2); END IF;
                  IF current_query() LIKE 'COPY%' THEN PERFORM pg_sleep(0.3); END IF; RETURN true; END $$;
                SELECT pg_advisory_lock(2)""");
        Xfer.Running running = startImport("--table", "t", "--columns", "id", "--where", "planning()");
        await(() -> db.number(
                        "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'advisory'")
                == 1);
        try (Connection other = db.connect()) {
            FutureTask<Boolean> alter =
                    new FutureTask<>(() -> other.createStatement().execute("TRUNCATE t"));
            new Thread(alter).start();
            await(() -> db.number(
                            "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'relation'")
                    == 1);
            openGate();
            running.finish().succeeded();
            alter.get();
        }
        assertSameLines(Output.lines(out), range(1, 500));
    }

    @Test
    void oneConnectionIsEnough() throws Exception {
        numbers(50_000);
        String user = db.user("SELECT ON t");
        db.execute("ALTER ROLE " + user + " CONNECTION LIMIT 1");
        xfer.run("import", db.loginAs(user), "--table", "t", "--target-dir", "out")
                .succeeded();
        assertThat(Output.lines(out)).hasSize(50_000);
    }

    @Test
    void columnRightsAreEnoughAndRowSecurityIsReported() throws Exception {
        numbers(10);
        db.execute("ALTER TABLE t ENABLE ROW LEVEL SECURITY; CREATE POLICY few ON t USING (id <= 4)");
        assertThat(xfer.run(
                                "import",
                                db.loginAs(db.user("SELECT (id) ON t")),
                                "--table",
                                "t",
                                "--columns",
                                "id",
                                "--target-dir",
                                "out")
                        .succeeded()
                        .err())
                .contains("Row-level security is active on t");
        assertSameLines(Output.lines(out), range(1, 4));
    }

    @Test
    void nowIsTheSameInEverySplit() throws Exception {
        numbers(50_000);
        db.execute("CREATE VIEW v AS SELECT id, now() AS at FROM t");
        importing("--table", "v", "--columns", "at", "--split-by", "id").succeeded();
        assertThat(Output.lines(out).stream().distinct()).hasSize(1);
    }

    @Test
    void importCannotWrite() throws Exception {
        db.execute("CREATE SEQUENCE s");
        importing("--query", "SELECT nextval('s')").failed(1, "read-only");
    }

    /** The leader connected first. Only its loss ends the snapshot, in which the rows are still there. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aLostConnectionIsReplaced(boolean leader) throws Exception {
        numbers(1000);
        Xfer.Running running = gatedImport(4);
        db.execute("DELETE FROM t WHERE id > 500");
        db.execute(
                "SELECT pg_terminate_backend(pid, 60000) FROM (SELECT pid FROM pg_stat_activity WHERE datname = current_database() AND application_name = 'xfer reader' ORDER BY backend_start "
                        + (leader ? "" : "DESC") + " LIMIT 1) one");
        openGate();
        assertThat(running.finish().succeeded().err()).contains(leader ? "Starting again" : "read its split again");
        assertSameLines(Output.lines(out), range(1, leader ? 500 : 1000));
        assertThat(Output.names(dir)).containsExactly("out");
    }

    @ParameterizedTest
    @ValueSource(strings = {"INT", "TERM"})
    void signalStopsTheQueriesAndCleansUp(String signal) throws Exception {
        numbers(100);
        List<String> old = lines();
        xfer = xfer.under("env", "--default-signal=INT"); // a shell may have started the tests with it ignored
        Xfer.Running running = gatedImport(4);
        running.signal(signal);
        running.finish().failed(signal.equals("INT") ? 130 : 143, "Interrupted");
        await(() -> readers() == 0);
        assertThat(Output.lines(out)).isEqualTo(old);
        assertThat(Output.names(dir)).containsExactly("out");
    }

    @Test
    void busyTargetNamesItsHolderAndADeadOneDoesNotBlock() throws Exception {
        numbers(100);
        List<String> old = lines();
        Xfer.Running first = gatedImport(4);
        importing("--table", "t")
                .failed(1, "being written by process " + first.process().pid());
        first.signal("KILL");
        first.finish();
        assertThat(Output.lines(out)).isEqualTo(old);
        assertThat(lines("--where", "id = 1")).containsExactly("1,1");
        assertThat(Output.names(dir)).containsExactly("out");
    }

    @Test
    void tableLargerThanTheHeapStreams() throws Exception {
        db.execute("CREATE VIEW t AS SELECT g, repeat('x', 500) AS s FROM generate_series(1, 1000000) g");
        xfer = xfer.with("XFER_JAVA_OPTS", "-Xmx96m");
        assertThat(parquet("SELECT count(*), sum(length(s)) FROM files")).containsExactly("1000000\t500000000");
    }

    /** Its pages are so short that most values of the first are new, even in a column that soon repeats. */
    @Test
    void wideParquetKeepsTheDictionariesThatPay() throws Exception {
        db.execute("CREATE VIEW t AS SELECT g AS serial, g % 9000 AS cyclic"
                + range(1, 198).stream().map(n -> ", NULL::int AS c" + n).collect(joining())
                + " FROM generate_series(1, 30000) g");
        assertThat(parquet("SELECT count(DISTINCT cyclic) FROM files")).containsExactly("9000");
        assertThat(Output.duckDb("SELECT path_in_schema FROM parquet_metadata('" + out
                        + "/*.parquet') WHERE encodings LIKE '%DICTIONARY%'"))
                .containsExactly("cyclic");
    }

    @Test
    void progressIsABarOnATerminal() throws Exception {
        assertThat(xfer.onTerminal(
                                "",
                                "import",
                                db.login(),
                                "--query",
                                "SELECT pg_sleep(1.5)::text",
                                "--target-dir",
                                "out")
                        .succeeded()
                        .out())
                .containsPattern("\\[[# ]+] 0 rows, 0 rows/s")
                .contains("Retrieved 1 records.");
    }

    @Test
    void aRunOfManyTablesShowsThoseInFlightAndEndsWithATable() throws Exception {
        db.execute(
                "CREATE TABLE quick AS SELECT 1 AS id; CREATE TABLE slow AS SELECT 1 AS id; INSERT INTO quick VALUES (2)");
        write("tables.yaml", "slow:\n  where: pg_sleep(1.5) IS NOT NULL\n");
        assertThat(xfer.onTerminal(
                                "", "import-all-tables", db.login(), "--tables-file", "tables.yaml", "--as-parquetfile")
                        .succeeded()
                        .out())
                .contains("1 of 2 tables done, now slow")
                .containsPattern(
                        "TABLE +TARGET +FILES +SIZE +RESULT\r\nquick .* 1 .* B +Retrieved 2 records.\r\nslow .*Retrieved 1 records.\r\nImported 3 rows of 2 tables");
    }
}
