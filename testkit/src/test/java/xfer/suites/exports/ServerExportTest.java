package xfer.suites.exports;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import xfer.suites.support.CommandTest;
import xfer.testkit.Dbms;
import xfer.testkit.Output;

/** Rights and types that only servers have. */
@ParameterizedClass
@EnumSource(
        names = {"POSTGRESQL", "MYSQL", "MARIADB"},
        value = Dbms.class)
@Tag("server")
class ServerExportTest extends CommandTest {
    @Parameter
    Dbms dbms;

    @Override
    protected Dbms dbms() {
        return dbms;
    }

    @Test
    void rightToInsertIsEnough() throws Exception {
        db.execute("CREATE TABLE t (id serial PRIMARY KEY, s varchar(3))");
        write("in", records(1, 500, "a"));
        xfer.run("export", db.loginAs(db.user("INSERT ON t")), "--table", "t", "--export-dir", "in")
                .succeeded();
        write("in", records(401, 600, "b"));
        xfer.run(
                        "export",
                        db.loginAs(db.user("SELECT, INSERT, UPDATE ON t")),
                        "--table",
                        "t",
                        "--export-dir",
                        "in",
                        "--update-key",
                        "id",
                        "--update-mode",
                        "allowinsert")
                .succeeded();
        assertThat(db.rows("SELECT s, count(*) FROM t GROUP BY s ORDER BY s")).containsExactly("a\t400", "b\t200");
    }

    /** With a plan that is quadratic in the rows of a statement, this would run for hours. */
    @Test
    void largeUpsertIsDoneAsSets() throws Exception {
        numbers(150_000);
        write("in", records(100_001, 300_000, "-1"));
        assertThat(exporting("t", "in", "--update-key", "id", "--update-mode", "allowinsert")
                        .succeeded()
                        .err())
                .contains("150000 inserted, 50000 updated");
    }

    @ParameterizedTest
    @ValueSource(ints = {10, 1000})
    void anUnchangedRowCountsAsMatchedWhateverTheUrlSays(int rows) throws Exception {
        db.execute("CREATE TABLE t (id int PRIMARY KEY, s varchar(3)); INSERT INTO t SELECT n, 'a' FROM "
                + db.series(rows));
        write("in", records(1, rows + 1, "a"));
        List<String> login = new ArrayList<>(db.login());
        login.set(1, login.get(1) + (dbms.mySqlFamily() ? "?useAffectedRows=true" : "?preferQueryMode=simple"));
        List<String> flags = List.of("--table", "t", "--export-dir", "in", "--update-key", "id");
        assertThat(xfer.run("export", login, flags).succeeded().err()).contains(rows + " updated, 1 unmatched");
        assertThat(xfer.run("export", login, flags, "--update-mode", "allowinsert")
                        .succeeded()
                        .err())
                .contains("1 inserted, " + rows + " updated");
    }

    /** PostgreSQL gets the rows before such a value in binary, and the rest as text. */
    @Test
    void aValueThatOnlyTheServerCanReadLeavesEveryRowOnce() throws Exception {
        assumeTrue(dbms == Dbms.POSTGRESQL);
        String uuid = "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11";
        db.execute("CREATE TABLE t (id int, u uuid)");
        write(
                "in",
                records(1, 9000, uuid) + "9001," + uuid.replace("-", "") + "\n9002,no\n" + records(9003, 12_000, uuid));
        exporting("t", "in").failed(1, "line 9002");
        assertThat(exporting("t", "in", "--reject-dir", "bad").succeeded().err())
                .contains("11999 inserted", "1 rejected");
        assertThat(db.rows("SELECT u, count(*), count(DISTINCT id) FROM t GROUP BY u"))
                .containsExactly(uuid + "\t11999\t11999");
    }

    @Test
    void viewIsLoadedWithItsCheck() throws Exception {
        db.execute(
                "CREATE TABLE t (id int, s varchar(3)); CREATE VIEW v AS SELECT * FROM t WHERE id < 200 WITH CHECK OPTION");
        write("in", records(1, 200, "a"));
        assertThat(exporting("v", "in", "--reject-dir", "bad").succeeded().err())
                .contains("199 inserted", "1 rejected");
    }

    @Test
    void foreignKeyAndRequiredColumnAreEnforced() throws Exception {
        db.execute(
                "CREATE TABLE p (id int PRIMARY KEY); INSERT INTO p VALUES (1); CREATE TABLE t (id int, p int, must int NOT NULL, FOREIGN KEY (p) REFERENCES p (id))");
        write("in", records(1, 200, "1,0") + "201,2,0\n");
        exporting("t", "in").failed(1, "line 201", "foreign key");
        write("in", records(1, 200, "1"));
        exporting("t", "in", "--columns", "id,p").failed(1, "line 1", "must");
    }

    @Test
    void stagingTableMustBeEmptyAndMakesSeparateCommitsAtomic() throws Exception {
        db.execute(
                "CREATE TABLE t (id int PRIMARY KEY, s varchar(3)); CREATE TABLE stage (id int, s varchar(3)); INSERT INTO stage VALUES (0, 'x')");
        write("in", records(1, 500, "a"));
        exporting("t", "in", "--staging-table", "stage").failed(1, "not empty");
        exporting("t", "in", "--staging-table", "stage", "--clear-staging-table", "--no-atomic")
                .succeeded();
        assertThat(db.rows("SELECT count(*), (SELECT count(*) FROM stage) FROM t"))
                .containsExactly("500\t0");
    }

    /** Each row many times, so that both the bulk protocol and, in an upsert, the set statements carry it. */
    @Test
    void ownTypesAndSpecialValuesComeBack() throws Exception {
        db.execute(Files.readString(
                CONFORMANCE.resolve(dbms == Dbms.POSTGRESQL ? "fixtures/postgresql.sql" : "fixtures/mysql.sql")));
        db.execute(dbms == Dbms.POSTGRESQL ? """
                ALTER TABLE all_types ADD m money, ADD r int4range, ADD z timetz; UPDATE all_types SET m = 1234.56, r = '[1,3]', z = '01:02+05';
                INSERT INTO all_types (id, c_decimal, c_numeric, c_date, c_timestamp, c_timestamptz, c_time) VALUES
                  (20, 'NaN', '-Infinity', 'infinity', '294276-12-31 23:59:59.5', '-infinity', '24:00'), (21, 0, 1e-30, '0044-03-15 BC', '0044-03-15 BC', '0044-03-15 BC', NULL)""" : """
                ALTER TABLE all_types ADD b bit(64), ADD g point, ADD f float(7,2), ADD l varchar(5) CHARACTER SET latin1;
                UPDATE all_types SET b = ~0, g = POINT(1, 2), f = 1.1, l = 'é€';
                INSERT INTO all_types (id, c_ubigint, c_tinyint1, c_float, c_date, c_datetime, c_timestamp3, c_time, c_year)
                  VALUES (20, 18446744073709551615, -7, 3.402823466e38, 0, '2020-00-15', 0, '-800:00:01', 0)""");
        db.execute("CREATE TABLE t AS SELECT n, a.* FROM all_types a, " + db.series(10));
        List<String> expected = lines();
        for (List<String> flags : List.of(List.of("--replace"), List.of("--update-key", "n,id"))) {
            exporting("t", "out", flags).succeeded();
            assertSameLines(lines(), expected);
        }
        db.execute("CREATE TABLE plain AS SELECT * FROM t WHERE id < 20; ALTER TABLE plain DROP "
                + (dbms == Dbms.POSTGRESQL
                        ? "m, DROP r, DROP z, DROP c_bit, DROP c_enum, DROP c_interval, DROP c_inet, DROP c_array"
                        : "f"));
        importing("--table", "plain").succeeded();
        expected = Output.lines(out);
        importing("--table", "plain", "--as-parquetfile").succeeded();
        exporting("plain", "out", "--replace").succeeded();
        importing("--table", "plain").succeeded();
        assertSameLines(Output.lines(out), expected);
    }

    @Test
    void whatOnlyThisServerGetsWrong() throws Exception {
        write("in", records(1, 200, "a"));
        if (dbms == Dbms.POSTGRESQL) {
            db.execute("""
                    CREATE TABLE t (id int, s text); CREATE TABLE log (id int); CREATE RULE r AS ON INSERT TO t DO ALSO INSERT INTO log VALUES (NEW.id);
                    CREATE TABLE secured (id int, s text); ALTER TABLE secured ENABLE ROW LEVEL SECURITY; CREATE POLICY p ON secured WITH CHECK (id < 200);
                    CREATE DOMAIN price AS numeric(5,2); CREATE TABLE exact (p price, at timestamp(0), f float4)""");
            exporting("t", "in").succeeded();
            assertThat(db.number("SELECT count(*) FROM log")).isEqualTo(200);
            xfer.run("export", db.loginAs(db.user("INSERT ON secured")), "--table", "secured", "--export-dir", "in")
                    .failed(1, "line 200", "row-level security");
            exporting("exact", write("a.csv", "1.239,,\n").toString()).failed(1, "column p");
            exporting("exact", write("a.csv", ",2021-01-01 00:00:00.5,\n").toString())
                    .failed(1, "column at", "0 digits");
        } else {
            db.execute(
                    "CREATE TABLE t (id int PRIMARY KEY, s varchar(3)) ENGINE = MyISAM; CREATE TABLE narrow (id int, s char(3) CHARACTER SET latin1)");
            exporting("t", "in").failed(1, "cannot roll back", "--no-atomic");
            db.execute("INSERT INTO t VALUES (100, 'old')");
            assertThat(exporting("t", "in", "--no-atomic", "--reject-dir", "bad")
                            .succeeded()
                            .err())
                    .contains("199 inserted", "1 rejected");
            exporting("narrow", write("a.csv", records(1, 200, "a") + "201,日\n").toString())
                    .failed(1, "line 201", "column s");
        }
    }
}
