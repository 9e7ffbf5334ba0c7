package xfer.suites.databases;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import xfer.suites.support.CommandTest;
import xfer.testkit.Dbms;
import xfer.testkit.Output;
import xfer.testkit.Server;
import xfer.testkit.TestDatabase;

/** Which of PostgreSQL's tables a name means: schemas, partitions and children. */
@Tag("server")
class PostgresCatalogTest extends CommandTest {
    @Override
    protected Dbms dbms() {
        return Dbms.POSTGRESQL;
    }

    @Test
    void namesInTheUsersSqlAreThoseOfTheSchema() throws Exception {
        db.execute("""
            CREATE SCHEMA sales; CREATE TABLE orders AS SELECT 1 AS id; CREATE TABLE sales.orders AS SELECT generate_series(5, 7) AS id;
            CREATE TABLE staff AS SELECT 1 AS id; CREATE FUNCTION twice(int) RETURNS int IMMUTABLE LANGUAGE sql AS 'SELECT 2 * $1'""");
        importing("--schema", "sales", "--query", "SELECT twice(id) FROM orders")
                .succeeded();
        assertSameLines(Output.lines(out), List.of("10", "12", "14"));
        importing(
                        "--schema",
                        "sales",
                        "--table",
                        "orders",
                        "--split-by",
                        "id",
                        "--boundary-query",
                        "SELECT min(id), max(id) FROM orders")
                .succeeded();
        assertSameLines(Output.lines(out), range(5, 7));
        importing("--schema", "sales", "--query", "SELECT * FROM staff").failed(1, "staff", "does not exist");
        run("eval", "--schema sales -e", "DELETE FROM staff").failed(1, "staff", "does not exist");
        run("eval", "--schema sale -e", "DELETE FROM orders").failed(1, "Schema sale does not exist");
        run("eval", "--schema sales -e", "DELETE FROM orders").succeeded();
        run("eval", "--schema sales -e", "VACUUM orders").succeeded();
        assertThat(
                        db.rows(
                                "SELECT (SELECT count(*) FROM orders), (SELECT count(*) FROM staff), count(*) FROM sales.orders"))
                .containsExactly("1\t1\t0");
    }

    private void families() throws SQLException {
        db.execute("""
            CREATE TABLE events (id int) PARTITION BY RANGE (id); CREATE TABLE early PARTITION OF events FOR VALUES FROM (1) TO (3);
            CREATE TABLE later PARTITION OF events DEFAULT; INSERT INTO events VALUES (1), (2), (3);
            CREATE TABLE cities (id int PRIMARY KEY, name text); CREATE TABLE capitals (land text) INHERITS (cities);
            INSERT INTO cities VALUES (1, 'Bonn'); INSERT INTO capitals VALUES (1, 'Wien', 'AT')""");
    }

    @Test
    void eachRowOfAFamilyIsInOneFolder() throws Exception {
        families();
        run("import-all-tables", "--warehouse-dir all").succeeded();
        assertThat(Output.names(dir.resolve("all"))).containsExactly("capitals", "cities", "events");
        assertSameLines(Output.lines(dir.resolve("all/events")), range(1, 3));
        assertThat(Output.lines(dir.resolve("all/cities"))).containsExactly("1,Bonn");
        run("verify", "--table cities --warehouse-dir all").succeeded();
        exporting("cities", "all/cities", "--update-key", "id").succeeded();
        exporting("cities", "all/cities", "--replace").succeeded();
        exporting("events", "all/events", "--replace").succeeded();
        importing("--table", "cities").succeeded();
        assertSameLines(Output.lines(out), List.of("1,Bonn", "1,Wien"));
        exporting("cities", "out", "--replace").failed(1, "capitals");
        exporting("both", "out", "--create-table").succeeded();
    }

    @Test
    void whatIsExcludedLandsNowhere() throws Exception {
        families();
        run("import-all-tables", "--exclude-tables early").failed(1, "early", "would still come with events");
        for (String slip : List.of("citie", "public.cities", "cities;capitals", "citiez*", "cit%")) {
            run("import-all-tables", "--exclude-tables " + slip).failed(1, "not a table", "Did you mean c");
        }
        assertThat(Output.names(dir)).isEmpty();
        assertThat(run("import-all-tables", "--exclude-tables ev*,CAPITALS,dropped_long_ago")
                        .succeeded()
                        .err())
                .contains("do not exist: dropped_long_ago.");
        assertThat(Output.names(dir)).containsExactly("cities");
        assertThat(Output.lines(dir.resolve("cities"))).containsExactly("1,Bonn");
    }

    @Test
    void anErrorAmongAllTablesNamesItsTable() throws Exception {
        db.execute("CREATE TABLE a AS SELECT 1 AS id; CREATE TABLE b AS SELECT 'infinity'::date AS d");
        run("import-all-tables", "--as-parquetfile").failed(1, "Table b: Column d");
        run("import-all-tables", "--incremental append --check-column id").failed(1, "Table b: --check-column");
    }

    @Test
    void readersLeaveRoomInTheServersTableOfLocks() throws Exception {
        db.execute("CREATE TABLE t (id int PRIMARY KEY) PARTITION BY HASH (id);"
                + range(0, 399).stream()
                        .map(n -> "CREATE TABLE p" + n + " PARTITION OF t FOR VALUES WITH (MODULUS 400, REMAINDER " + n
                                + ");")
                        .collect(joining())
                + "INSERT INTO t SELECT generate_series(1, 30000)");
        assertThat(increment("append", "id", "-m", 40).succeeded().err())
                .contains("to leave the server connections and locks");
        assertSameLines(ids(), range(1, 30_000));
    }

    @Test
    void textOfAnUnknownEncodingIsReadOnceThatIsNamed() throws Exception {
        String name = db.name() + "_bytes";
        db.execute("CREATE DATABASE " + name + " ENCODING 'SQL_ASCII' LOCALE 'C' TEMPLATE template0");
        try (Connection bytes = db.server().connect(name)) {
            TestDatabase.execute(
                    bytes,
                    "CREATE TABLE t (s text, c char(3), a text[], j jsonb); INSERT INTO t SELECT e || n, e, ARRAY[e], '1' FROM convert_from('\\xe9', 'SQL_ASCII') e, generate_series(1, 2) n");
        }
        List<String> line = List.of(
                "--connect",
                db.url() + "_bytes",
                "--username",
                Server.USER,
                "--password",
                Server.PASSWORD,
                "--table",
                "t",
                "--target-dir",
                "out");
        xfer.run("import", line).failed(1, "mere bytes", "--encoding latin1");
        xfer.run("import", line, "--encoding", "ISO-8859-1", "--split-by", "s").succeeded();
        assertSameLines(Output.lines(out), List.of("é1,é  ,{é},1", "é2,é  ,{é},1"));
        xfer.run("verify", line, "--encoding", "latin1").succeeded();
    }

    @Test
    void theStandardsIntervalsOfOlderFoldersKeepTheirSign() throws Exception {
        db.execute("CREATE TABLE t (i interval)");
        exporting("t", write("in", "-1 2:03:04\n").toString()).succeeded();
        assertThat(db.rows("SELECT * FROM t")).containsExactly("-1 days -02:03:04");
    }

    @Test
    void aStagingTableOfOtherTypesIsRefused() throws Exception {
        db.execute(
                "CREATE TABLE t (n int, d numeric(5,2)); CREATE TABLE floats (n real, d numeric(5,2)); CREATE TABLE coarse (n int, d numeric(5,1))");
        write("in", "1,1.25\n");
        exporting("t", "in", "--staging-table", "floats").failed(1, "Column n has another type");
        exporting("t", "in", "--staging-table", "coarse").failed(1, "Column d has another type");
    }
}
