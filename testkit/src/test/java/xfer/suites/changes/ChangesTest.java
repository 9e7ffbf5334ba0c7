package xfer.suites.changes;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import xfer.testkit.Dbms;
import xfer.testkit.Output;
import xfer.testkit.Proxy;
import xfer.testkit.Server;
import xfer.testkit.TestDatabase;
import xfer.testkit.Xfer;
import xfer.values.RowHash;

/** What --incremental changes does on every server that has a log. */
class ChangesTest extends LogTest {
    private static final String MIXED =
            "BEGIN; DELETE FROM t; ROLLBACK; INSERT INTO t VALUES (3, 'c'), (4, 'd'), (5, NULL); UPDATE t SET v = 'A' WHERE id = 1; DELETE FROM t WHERE id = 2;"
                    + " UPDATE t SET id = 30 WHERE id = 3; DELETE FROM t WHERE id = 4; INSERT INTO t VALUES (2, 'again')";

    @Test
    void aFolderFollowsItsTable() throws Exception {
        twoRows();
        assertThat(toFolder().succeeded().err()).contains("loaded whole, with 2 rows.", "Retrieved 2 records.");
        db.execute(MIXED);
        assertThat(fromLog(toFolder())).contains("5 inserted, 1 updated, 3 deleted");
        assertSameLines(Output.lines(out), List.of("1,A", "2,again", "30,c", "5,null"));

        xfer.run("compact", "out").succeeded();
        assertThat(xfer.run("inspect", "out").succeeded().out()).contains("the log up to");
        List<String> files = Output.names(out);
        assertThat(report(toFolder("--json").succeeded()))
                .containsEntry("changes", 0)
                .containsKey("position");
        assertThat(Output.names(out)).isEqualTo(files);

        db.execute("DELETE FROM t");
        fromLog(toFolder());
        assertThat(Output.lines(out)).isEmpty();
        db.execute("INSERT INTO t VALUES (7, 'g')");
        fromLog(toFolder());
        assertFolderIsLevel();
    }

    @Test
    void soDoOtherFormatsAndPartitionsAndIceberg() throws Exception {
        twoRows();
        List<List<String>> targets = Stream.of(
                        "--target-dir parquet --as-parquetfile --partition-by v",
                        "--target-dir avro --as-avrodatafile",
                        "--target-dir json --as-jsonl -z",
                        "--iceberg-table shop.t --warehouse-dir lake --resume")
                .map(flags -> List.of(flags.split(" ")))
                .toList();
        for (String step : List.of(
                "SELECT 1",
                MIXED,
                "TRUNCATE t; INSERT INTO t VALUES (9, 'z')",
                "DELETE FROM t WHERE id = 9; INSERT INTO t VALUES (8, 'y')")) {
            db.execute(step);
            for (List<String> target : targets) {
                run("import", "--table t", CHANGES, target).succeeded();
                run("verify", "--table t", target.subList(0, target.contains("--iceberg-table") ? 4 : 2))
                        .succeeded();
            }
        }
        assertThat(Output.duckDb("SELECT id, v FROM read_parquet('" + dir + "/parquet/*/*.parquet')"))
                .containsExactly("8\ty");
    }

    @Test
    void withAppendAFolderGetsTheChangesThemselves() throws Exception {
        twoRows();
        toFolder("--append", "--as-parquetfile").succeeded();
        db.execute("UPDATE t SET v = 'A' WHERE id = 1; UPDATE t SET id = 3 WHERE id = 2");
        fromLog(toFolder("--append", "--as-parquetfile"));
        db.execute("TRUNCATE t; INSERT INTO t VALUES (4, 'd')");
        fromLog(toFolder("--append", "--as-parquetfile"));
        fromLog(toFolder("--append", "--as-parquetfile"));

        assertThat(
                        Output.parquet(
                                out,
                                "SELECT _operation, id, CASE WHEN _operation <> 'delete' THEN v END FROM files ORDER BY _sequence, id"))
                .containsExactly(
                        "snapshot\t1\ta",
                        "snapshot\t2\tb",
                        "update\t1\tA",
                        "delete\t2\tNULL",
                        "insert\t3\tb",
                        "truncate\tNULL\tNULL",
                        "insert\t4\td");
        assertThat(
                        Output.parquet(
                                out,
                                "SELECT count(DISTINCT _position), count(*) FILTER (abs(epoch(_committed_at) - epoch(now())) < 600) FROM files"))
                .containsExactly((postgres() ? 3 : 5) + "\t5");
        toFolder("--as-parquetfile").failed(1, "holds changes, and not rows");
    }

    @Test
    void aHistoryStartsAgainWhenAColumnIsAdded() throws Exception {
        twoRows();
        toFolder("--append", "--as-parquetfile").succeeded();
        db.execute("ALTER TABLE t ADD w int DEFAULT 7; UPDATE t SET w = 8 WHERE id = 2");
        assertThat(toFolder("--append", "--as-parquetfile").succeeded().err())
                .contains("loaded whole, with 2 rows, since");
        assertThat(Output.duckDb("SELECT _operation, id, w FROM read_parquet('" + out
                        + "/*.parquet', union_by_name = true) ORDER BY _sequence, id"))
                .containsExactly(
                        "snapshot\t1\tNULL",
                        "snapshot\t2\tNULL",
                        "update\t2\t8",
                        "truncate\tNULL\tNULL",
                        "snapshot\t1\t7",
                        "snapshot\t2\t8");
    }

    @Test
    void anotherPrimaryKeyIsFollowed() throws Exception {
        twoRows();
        List<Object> history =
                List.of("import", db.login(), "--table", "t", "--target-dir", "history", "--append", CHANGES);
        toFolder().succeeded();
        xfer.run(history).succeeded();
        db.execute("INSERT INTO t VALUES (3, NULL); DELETE FROM t WHERE id > 1; ALTER TABLE t DROP "
                + (postgres() ? "CONSTRAINT t_pkey" : "PRIMARY KEY") + ", ADD PRIMARY KEY (v)");
        toFolder().succeeded();
        assertThat(xfer.run(history).succeeded().err()).contains("loaded whole, with 1 rows");
        db.execute("INSERT INTO t VALUES (1, 'b'); DELETE FROM t WHERE v = 'a'");
        fromLog(toFolder());
        assertThat(Output.lines(out)).containsExactly("1,b");
    }

    private void shop() throws SQLException {
        db.execute(
                "CREATE TABLE users (id " + (postgres() ? "serial" : "int AUTO_INCREMENT")
                        + " PRIMARY KEY, name varchar(20) UNIQUE);"
                        + " CREATE TABLE orders (id int PRIMARY KEY, buyer int, FOREIGN KEY (buyer) REFERENCES users (id) ON DELETE CASCADE ON UPDATE CASCADE);"
                        + " CREATE TABLE notes (id int PRIMARY KEY, about int, FOREIGN KEY (about) REFERENCES orders (id) ON DELETE SET NULL);"
                        + " INSERT INTO users (name) VALUES ('ann'), ('bob'), ('cat'); INSERT INTO orders VALUES (1, 1), (2, 2), (3, 3); INSERT INTO notes VALUES (1, 3)");
    }

    @Test
    void aCopyFollowsSwapsAndCascadesAndCounters() throws Exception {
        shop();
        toCopy().succeeded();
        db.execute(
                "UPDATE users SET name = 'x' WHERE id = 1; UPDATE users SET name = 'ann' WHERE id = 2; UPDATE users SET name = 'bob' WHERE id = 1;"
                        + " INSERT INTO users (name) VALUES ('dan'); INSERT INTO orders VALUES (4, 4)");
        fromLog(toCopy());
        assertCopied("users", "orders", "notes");

        db.execute("DELETE FROM users WHERE id = 3; UPDATE users SET id = -2 WHERE id = 2;"
                + " INSERT INTO users (name) VALUES ('eve'), ('fay'); DELETE FROM users WHERE name IN ('eve', 'fay')");
        toCopy().succeeded();
        assertCopied("users", "orders", "notes");
        assertThat(copy.rows("SELECT * FROM notes")).containsExactly("1\tNULL");
        copy.execute("INSERT INTO users (name) VALUES ('gus')");
        assertThat(copy.number("SELECT id FROM users WHERE name = 'gus'")).isGreaterThan(6);
        assertThatThrownBy(() -> copy.execute("INSERT INTO orders VALUES (9, 99)"))
                .isInstanceOf(SQLException.class);
    }

    @Test
    void aCopysSequencesEndPastTheSources() throws Exception {
        assumeTrue(dbms != Dbms.REAL_MYSQL, "MySQL has no sequences");
        Function<String, String> next = name -> postgres() ? "nextval('" + name + "')" : "nextval(" + name + ")";
        db.execute("CREATE SEQUENCE loose; CREATE SEQUENCE own; CREATE TABLE t (id bigint PRIMARY KEY DEFAULT "
                + next.apply("own") + ")");
        toCopy().succeeded();
        for (String name : List.of("loose", "own")) {
            db.rows("SELECT " + next.apply(name) + " FROM " + db.series(2500));
        }
        fromLog(toCopy());
        for (String name : List.of("loose", "own")) {
            assertThat(copy.number("SELECT " + next.apply(name))).as(name).isGreaterThan(2500);
        }
    }

    @Test
    void aCascadeFromATableThatIsNotFollowedArrivesToo() throws Exception {
        shop();
        run("import", "--table notes --target-dir out", CHANGES).succeeded();
        db.execute("DELETE FROM users WHERE id = 3");
        run("import", "--table notes --target-dir out", CHANGES).succeeded();
        assertThat(Output.lines(out)).containsExactly("1,null");
    }

    @Test
    void anotherProductFollowsToo() throws Exception {
        shop();
        for (Dbms product : List.of(Dbms.SQLITE, postgres() ? Dbms.MARIADB : Dbms.POSTGRESQL)) {
            try (TestDatabase other = new TestDatabase(product, Server.Setup.PLAIN)) {
                xfer.run("copy", db.login(), other.asTarget(), CHANGES).succeeded();
                db.execute(
                        "INSERT INTO users (name) VALUES ('" + product
                                + "'); DELETE FROM notes; UPDATE orders SET buyer = 2, id = id + 10; UPDATE users SET name = NULL WHERE id = 1");
                fromLog(xfer.run("copy", db.login(), other.asTarget(), CHANGES));
                for (String table : List.of("users", "orders", "notes")) {
                    assertSameLines(other.rows("SELECT * FROM " + table), db.rows("SELECT * FROM " + table));
                }
            }
        }
    }

    @Test
    void aTargetKeepsTheValuesOfItsOwnColumns() throws Exception {
        twoRows();
        toCopy().succeeded();
        copy.execute("ALTER TABLE t ADD seen int; UPDATE t SET seen = 1");
        db.execute("UPDATE t SET v = 'A' WHERE id = 1; DELETE FROM t WHERE id = 2; INSERT INTO t VALUES (3, 'c')");
        fromLog(toCopy());
        assertSameLines(copy.rows("SELECT * FROM t"), List.of("1\tA\t1", "3\tc\tNULL"));
    }

    @Test
    void newColumnsAndWiderOnesAndNewTablesAreFollowed() throws Exception {
        twoRows();
        List<Object> lake = List.of(
                "import-all-tables", db.login(), "--warehouse-dir", "lake", "--iceberg-namespace", "shop", CHANGES);
        List<Object> folders =
                List.of("import-all-tables", db.login(), "--warehouse-dir", "folders", "--as-parquetfile", CHANGES);
        for (String step : List.of(
                "SELECT 1",
                "UPDATE t SET v = 'A' WHERE id = 1; ALTER TABLE t ADD w int DEFAULT 7; ALTER TABLE t "
                        + (postgres() ? "ALTER id TYPE" : "MODIFY id")
                        + " bigint; INSERT INTO t VALUES (5000000000, 'big', 8); CREATE TABLE u (id int PRIMARY KEY); INSERT INTO u VALUES (1)",
                "DELETE FROM t WHERE id = 2; INSERT INTO u VALUES (2)")) {
            db.execute(step);
            for (List<Object> line : List.of(lake, folders, copyLine())) {
                assertThat(xfer.run(line).succeeded().err().contains("loaded whole"))
                        .isEqualTo(!step.startsWith("DELETE"));
            }
        }
        assertCopied("t", "u");
        assertSameLines(
                Output.parquet(dir.resolve("folders/t"), "FROM files"), List.of("1\tA\t7", "5000000000\tbig\t8"));
        run("verify", "--warehouse-dir folders").succeeded();
        run("verify", "--warehouse-dir lake --iceberg-namespace shop").succeeded();
    }

    @Test
    void largeValuesThatDidNotChangeAndGeneratedOnesArrive() throws Exception {
        String large = IntStream.range(0, 3000)
                .mapToObj(i -> Long.toHexString(RowHash.mix(i + 1)))
                .collect(joining());
        db.execute("CREATE TABLE t (id int PRIMARY KEY, v int, body " + textType()
                + ", twice int GENERATED ALWAYS AS (2 * v) STORED"
                + (postgres() && setup() == Server.Setup.LOGGED ? "" : ", next int GENERATED ALWAYS AS (v + 1) VIRTUAL")
                + "); INSERT INTO t (id, v, body) VALUES (1, 1, '" + large + "'), (2, 2, 'x" + large + "')");
        List<Object> history = List.of(
                "import",
                db.login(),
                "--table",
                "t",
                "--target-dir",
                "history",
                "--as-parquetfile",
                "--append",
                CHANGES);
        for (List<Object> line : List.of(folderLine(), copyLine(), history)) {
            xfer.run(line).succeeded();
        }
        db.execute(
                "UPDATE t SET v = 10 WHERE id = 1; UPDATE t SET id = 20 WHERE id = 2; INSERT INTO t (id, v, body) VALUES (3, 3, 'y"
                        + large + "');" + " UPDATE t SET v = 30 WHERE id = 3; UPDATE t SET v = 31 WHERE id = 3");
        for (List<Object> line : List.of(folderLine(), copyLine(), history)) {
            fromLog(xfer.run(line));
        }
        assertFolderIsLevel();
        assertCopied("t");
        String versions =
                "SELECT id, twice, length(body), _missing FROM files WHERE _operation IN ('insert', 'update')";
        assertSameLines(
                Output.parquet(
                        dir.resolve("history"),
                        versions + " QUALIFY _sequence = max(_sequence) OVER (PARTITION BY id)"),
                List.of(
                        "1\t20\t" + large.length() + "\tNULL",
                        "20\t4\t" + (large.length() + 1) + "\tNULL",
                        "3\t62\t" + (large.length() + 1) + "\tNULL"));
        assertThat(Output.parquet(
                        dir.resolve("history"),
                        versions + " AND body IS NULL AND coalesce(_missing, '') NOT LIKE '%body%'"))
                .isEmpty();
    }

    @Test
    void aTableWithNoKeyIsLoadedWholeWhenItsRowsChange() throws Exception {
        db.execute("CREATE TABLE t (id int, v varchar(9)); INSERT INTO t VALUES (1, 'a'), (1, 'a')"
                + (postgres() ? "; ALTER TABLE t REPLICA IDENTITY FULL" : ""));
        toFolder().succeeded();
        toCopy().succeeded();
        db.execute("INSERT INTO t VALUES (1, 'a'), (2, 'b')");
        fromLog(toFolder());
        fromLog(toCopy());
        assertFolderIsLevel();
        assertCopied("t");
        db.execute("UPDATE t SET v = 'B' WHERE id = 2");
        assertThat(toFolder().succeeded().err()).contains("loaded whole, with 4 rows, since");
        toCopy().succeeded();
        assertFolderIsLevel();
        assertCopied("t");
    }

    @Test
    void aSavedJobFollowsSomeColumns() throws Exception {
        db.execute(
                "CREATE TABLE t (secret int, v varchar(9), a int, b varchar(9), PRIMARY KEY (b, a)); INSERT INTO t VALUES (0, 'x', 1, 'k'), (0, 'y', 2, 'k')");
        toFolder("--columns", "a,v").failed(2, "need its key", "b, a");
        List<String> store = List.of("--meta-connect", "jdbc:sqlite:" + dir + "/jobs.db");
        xfer.run("job", store, "--create", "j", "--", folderLine("--columns", "b,a,v", "--map-column-java", "a=String"))
                .succeeded();
        List<Object> exec = List.of("job", store, "--exec", "j", "--", "--password", Server.PASSWORD);
        xfer.run(exec).succeeded();
        db.execute("UPDATE t SET v = 'X', secret = 1 WHERE a = 1; DELETE FROM t WHERE a = 2");
        fromLog(xfer.run(exec));
        assertThat(Output.lines(out)).containsExactly("k,1,X");
    }

    @Test
    void aTablesFileChoosesColumnsAndPartitions() throws Exception {
        shop();
        write("tables.yaml", "users:\n  columns: id\norders:\n  partition-by: buyer\n");
        List<Object> line = List.of(
                "import-all-tables",
                db.login(),
                "--warehouse-dir",
                "lake",
                "--tables-file",
                dir.resolve("tables.yaml"),
                CHANGES);
        xfer.run(line).succeeded();
        db.execute("INSERT INTO users VALUES (9, 'zed'); UPDATE orders SET buyer = 9 WHERE id = 1");
        fromLog(xfer.run(line));
        assertSameLines(Output.lines(dir.resolve("lake/users")), List.of("1", "2", "3", "9"));
        assertThat(Output.lines(dir.resolve("lake/orders/buyer=9"))).containsExactly("1");
        write("tables.yaml", "users:\n  where: id > 1\n");
        xfer.run(line).failed(2, "Remove where");
    }

    @Test
    void rowsWithNoPositionAreReplacedOnlyOnRequest() throws Exception {
        twoRows();
        importing("--table", "t").succeeded();
        xfer.run("copy", db.login(), copy.asTarget()).succeeded();
        db.execute("DELETE FROM t WHERE id = 1");
        toFolder().failed(1, "has rows, but no position in the log", "--replace");
        toCopy().failed(1, "has rows, but no position in the log", "--replace");
        toFolder("--replace").succeeded();
        toCopy("--replace").succeeded();
        db.execute("INSERT INTO t VALUES (3, 'c')");
        fromLog(toFolder());
        fromLog(toCopy());
        assertFolderIsLevel();
        assertCopied("t");
        increment("append", "id").failed(1, "follows the database's log");
    }

    @Test
    void theMissingRightsArePrintedAndAreEnough() throws Exception {
        twoRows();
        List<String> login = db.loginAs(db.user("SELECT ON t"));
        List<Object> line = List.of("import", login, "--table", "t", "--target-dir", "out", CHANGES);
        List<String> statements = xfer.run(line, "--dry-run")
                .failed(1, "cannot be followed yet")
                .out()
                .lines()
                .toList();
        assertThat(statements).anyMatch(statement -> statement.contains("REPLICATION"));
        Xfer.Result refused = xfer.run(line);
        assertThat(refused.exit()).isEqualTo(1);
        assertThat(refused.err()).contains(statements);
        assertThat(out).doesNotExist();

        db.execute(String.join("\n", statements));
        assertThat(xfer.run(line, "--dry-run").succeeded().err()).contains("The log can be followed");
        assertThat(out).doesNotExist();
        xfer.run(line).succeeded();
        db.execute(MIXED);
        fromLog(xfer.run(line));
        assertFolderIsLevel();
    }

    @Test
    void aTransactionThatIsOpenDuringARunComesWithTheNext() throws Exception {
        twoRows();
        toFolder().succeeded();
        try (Connection other = db.connect()) {
            other.setAutoCommit(false);
            TestDatabase.execute(other, "UPDATE t SET v = 'late' WHERE id = 1");
            db.execute("UPDATE t SET v = 'early' WHERE id = 2");
            fromLog(toFolder());
            assertSameLines(Output.lines(out), List.of("1,a", "2,early"));
            other.commit();
        }
        fromLog(toFolder());
        assertSameLines(Output.lines(out), List.of("1,late", "2,early"));
    }

    @Test
    void aLargeTransactionSpills() throws Exception {
        assumeTrue(dbms != Dbms.REAL_MYSQL, "the server is emulated on some machines");
        db.execute("CREATE TABLE t (id int PRIMARY KEY, v varchar(200))");
        toFolder().succeeded();
        db.execute("BEGIN; INSERT INTO t SELECT n, repeat('x', 150) FROM " + db.series(60_000)
                + "; UPDATE t SET v = 'y' WHERE id % 3 = 0; DELETE FROM t WHERE id % 5 = 0; COMMIT");
        assertThat(fromLog(toFolder())).contains("60000 inserted, 20000 updated, 12000 deleted");
        assertFolderIsLevel();
    }

    @Test
    @Tag("process")
    void underFollowATargetShowsWholeTransactionsUntilASignal() throws Exception {
        db.execute(
                "CREATE TABLE a (id int PRIMARY KEY, v int); CREATE TABLE b (id int PRIMARY KEY, v int); INSERT INTO a VALUES (1, 0); INSERT INTO b VALUES (1, 0)");
        Xfer.Running following = xfer.start(copyLine("--follow", "--follow-interval", "0.05"));
        try {
            await(() -> Files.readString(following.err()).contains("Following the log")
                    || !following.process().isAlive());
            toCopy().failed(1, "Another run is following this log");
            Set<String> seen = new HashSet<>();
            await(() -> {
                db.execute("BEGIN; UPDATE a SET v = v + 1; UPDATE b SET v = v - 1; COMMIT");
                String[] both = copy.rows("SELECT a.v, b.v FROM a, b").get(0).split("\t", -1);
                assertThat(Integer.parseInt(both[0]) + Integer.parseInt(both[1]))
                        .isZero();
                return seen.add(both[0]) && seen.size() > 5;
            });
            db.execute(
                    "ALTER TABLE a ADD w int DEFAULT 3; CREATE TABLE c (id int PRIMARY KEY); INSERT INTO c VALUES (1)");
            await(() -> Files.readString(following.err()).contains("c: loaded whole")
                    || !following.process().isAlive());
            db.execute("INSERT INTO c VALUES (2); UPDATE a SET w = 4");
        } finally {
            following.process().destroy();
        }
        assertThat(following.finish().succeeded().err()).contains("Copied ");
        assertCopied("a", "b", "c");
    }

    @Test
    void aConnectionThatIsCutOrStallsInTheLogIsMadeAgain() throws Exception {
        db.execute("CREATE TABLE t (id int PRIMARY KEY, v varchar(200))");
        try (Proxy proxy = new Proxy(db.server().port())) {
            List<Object> line = List.of(
                    "import",
                    proxy.login(db, Server.USER),
                    "--table",
                    "t",
                    "--target-dir",
                    "out",
                    "--stall-timeout",
                    "3",
                    CHANGES);
            xfer.run(line).succeeded();
            for (Proxy.Fault fault : List.of(Proxy.Fault.CUT, Proxy.Fault.STALL)) {
                db.execute("DELETE FROM t; INSERT INTO t SELECT n, repeat('"
                        + fault.name().charAt(0) + "', 200) FROM " + db.series(3000));
                proxy.arm(fault, 300_000);
                assertThat(fromLog(xfer.run(line))).contains("Starting again", "3000 inserted");
                assertThat(proxy.disarm()).isTrue();
                assertFolderIsLevel();
            }
        }
    }

    @Test
    void flagsThatContradictTheLogAreRefused() throws Exception {
        twoRows();
        toFolder("--where", "id > 1").failed(2, "--where does not go with --incremental changes");
        toFolder("--merge-key", "v").failed(2, "primary key");
        toCopy("--append").failed(2, "Only an import keeps the changes");
        importing("--table", "t", "--follow").failed(2, "--incremental changes");
        try (TestDatabase file = new TestDatabase(Dbms.SQLITE, Server.Setup.PLAIN)) {
            file.execute("CREATE TABLE t (id int PRIMARY KEY)");
            xfer.run("import", file.login(), "--table", "t", CHANGES).failed(2, "follows the logs of");
        }
    }
}
