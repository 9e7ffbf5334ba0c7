package xfer.suites.exports;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import xfer.suites.support.ContractTest;
import xfer.testkit.Dbms;
import xfer.testkit.Deployment;
import xfer.testkit.Output;
import xfer.testkit.Server;
import xfer.testkit.TestDatabase;

/** Keys and references of an export's table, on each bundled database. */
class ExportKeysTest extends ContractTest {
    private static final List<String> UPSERT = List.of("--update-mode", "allowinsert", "--update-key");

    protected static Stream<Deployment> deployments() {
        return Deployment.all()
                .filter(each -> !each.dbms().generic()
                        && each.setup() != Server.Setup.STANDBY
                        && each.setup() != Server.Setup.NEWEST);
    }

    /** On Arm, MySQL runs under an emulator. */
    private int many() {
        return dbms == Dbms.REAL_MYSQL ? 10_000 : 100_000;
    }

    @Test
    void aTableThatRefersToItselfIsLoadedInAnyOrder() throws Exception {
        int last = many() + 1;
        db.execute("CREATE TABLE t (id int PRIMARY KEY, parent int, FOREIGN KEY (parent) REFERENCES t (id))");
        List<String> login = dbms == Dbms.SQLITE ? List.of("--connect", db.url() + "?foreign_keys=true") : db.login();
        List<Object> export = List.of("export", login, "--table", "t", "--export-dir", "in");
        write("in", records(1, many(), "" + last) + last + ",999999\n");
        assertThat(xfer.run(export).failed(1).err()).containsIgnoringCase("foreign key");
        assertThat(db.number("SELECT count(*) FROM t")).isZero();
        write("in", records(1, many(), "" + last) + last + ",null\n");
        assertThat(xfer.run(export).succeeded().err()).contains(last + " inserted");
        db.execute("CREATE INDEX by_parent ON t (parent)");
        write("in", records(1, 100, "101") + "101,null\n");
        xfer.run(export, "--replace").succeeded();
        write("in", records(1, 200, "201") + "201,null\n");
        assertThat(xfer.run(export, UPSERT, "id").succeeded().err()).contains("100 inserted, 101 updated");
        write("in", "301,1\n302,999\n");
        assertThat(xfer.run(export, "--reject-dir", "bad").succeeded().err()).contains("1 inserted", "1 rejected");
    }

    @Test
    void aNullKeyIsABadRecordUnlessTheServerNumbersIt() throws Exception {
        db.execute("CREATE TABLE t (k1 varchar(3), k2 int, v int, UNIQUE (k1, k2))");
        exporting("t", write("in", "a,,1\n").toString(), UPSERT, "k1,k2").failed(1, "column k2 holds NULL");
        assumeTrue(dbms != Dbms.POSTGRESQL, "it numbers no NULL");
        db.execute("CREATE TABLE u (id " + (dbms == Dbms.SQLITE ? "integer" : "int AUTO_INCREMENT")
                + " PRIMARY KEY, v int)");
        assertThat(exporting("u", write("in", ",1\n".repeat(100)).toString(), UPSERT, "id")
                        .succeeded()
                        .err())
                .contains("100 inserted");
    }

    /** With a pass over the table for each record, this would run for hours. */
    @Test
    void anUpdateWithNoIndexTakesOnePassWhateverTheKeysType() throws Exception {
        int half = many() / 2;
        db.execute(
                "CREATE TABLE t (k " + textType() + ", v int); INSERT INTO t SELECT n, 0 FROM " + db.series(2 * half));
        write("in", records(half + 1, 3 * half, "1") + records(3 * half - 9, 3 * half, "2"));
        assertThat(exporting("t", "in", "--update-key", "k").succeeded().err())
                .contains(half + " updated, " + (half + 10) + " unmatched");
        assertThat(exporting("t", "in", UPSERT, "k").succeeded().err())
                .contains(half + " inserted, " + (half + 10) + " updated");
        assertThat(db.rows("SELECT v, count(*) FROM t GROUP BY v ORDER BY v"))
                .containsExactly("0\t" + half, "1\t" + (2 * half - 10), "2\t10");
    }

    @Test
    void aTableThatIsMadeHasItsNameAndKeysThatTellAllTextsApart() throws Exception {
        String file = dir.resolve("in.parquet").toString();
        try (Connection duck = Output.duckDb()) {
            TestDatabase.execute(
                    duck,
                    "COPY (SELECT unnest(['a', 'a ', 'A', repeat('é', 300), repeat('é', 301)]) AS k, 1 AS v) TO '"
                            + file + "'");
        }
        String schema = dbms == Dbms.POSTGRESQL ? "sales" : dbms == Dbms.SQLITE ? "main" : db.name();
        if (dbms == Dbms.POSTGRESQL) {
            db.execute("CREATE SCHEMA sales");
        }
        for (String expected : List.of("5 inserted", "5 updated")) {
            assertThat(exporting(schema + ".\"Order Items\"", file, "--create-table", UPSERT, "k")
                            .succeeded()
                            .err())
                    .contains(expected);
        }
        assertThat(db.number("SELECT count(*) FROM " + schema + "." + db.quote("Order Items")))
                .isEqualTo(5);
        exporting(schema + ".\"Order Items\"", file).failed(1, "refused");
    }

    @Test
    void roundingHasToBeAskedForAndIsCounted() throws Exception {
        db.execute("CREATE TABLE t (d decimal(5,2), n int, f double precision)");
        write("in", "1.235,2.5,9007199254740993\n1.23,2,0.1\n");
        exporting("t", "in").failed(1, "column d", "--round");
        assertThat(exporting("t", "in", "--round").succeeded().err()).contains("Values rounded: 3.");
        assertThat(db.rows("SELECT d, n FROM t WHERE f = 9007199254740992")).containsExactly("1.24\t3");
    }

    @Test
    void aTriggerThatEndsTheTransactionFailsTheRun() throws Exception {
        assumeTrue(dbms != Dbms.POSTGRESQL, "nothing in it can end the transaction");
        db.execute("CREATE TABLE t (id int)");
        db.execute(
                dbms == Dbms.SQLITE
                        ? "CREATE TRIGGER f BEFORE INSERT ON t WHEN NEW.id = 3 BEGIN SELECT RAISE(ROLLBACK, 'no'); END"
                        : "CREATE PROCEDURE put(a int) BEGIN IF a = 3 THEN ROLLBACK; SIGNAL SQLSTATE '45000'; END IF; INSERT INTO t VALUES (a); END");
        write("in", "1\n2\n3\n4\n");
        run("export", "--export-dir in --reject-dir bad " + (dbms == Dbms.SQLITE ? "--table t" : "--call put"))
                .failed(1, "ended the whole transaction");
        assertThat(db.number("SELECT count(*) FROM t")).isZero();
    }

    @Test
    void moreWritersThanTheServerTakesStillLoadEveryRow() throws Exception {
        db.execute("CREATE TABLE t (id int PRIMARY KEY, v int)");
        write("in", records(1, many(), "1"));
        List<String> login = db.login();
        if (dbms != Dbms.SQLITE && setup() == Server.Setup.PLAIN) {
            String user = db.user("INSERT ON t");
            db.execute("ALTER USER " + user
                    + (dbms == Dbms.POSTGRESQL ? " CONNECTION LIMIT 3" : " WITH MAX_USER_CONNECTIONS 3"));
            login = new ArrayList<>(db.loginAs(user));
        }
        xfer.run(
                        "export",
                        login,
                        "--table",
                        "t",
                        "--export-dir",
                        "in",
                        "--no-atomic",
                        "-m",
                        dbms == Dbms.SQLITE || setup() == Server.Setup.PLAIN ? 200 : 4)
                .succeeded();
        assertThat(db.number("SELECT count(*) FROM t")).isEqualTo(many());
    }
}
