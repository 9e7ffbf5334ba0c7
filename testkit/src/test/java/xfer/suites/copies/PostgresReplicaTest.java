package xfer.suites.copies;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import xfer.testkit.Dbms;
import xfer.testkit.Programs;
import xfer.testkit.TestDatabase;

/** From PostgreSQL to PostgreSQL the tables are the same, as pg_dump sees them. */
@Tag("server")
@ParameterizedClass
@MethodSource("pairs")
class PostgresReplicaTest extends PairTest {
    private static final String SCHEMA = """
            CREATE TYPE mood AS ENUM ('sad', 'it''s ok'); COMMENT ON TYPE mood IS 'How it went';
            CREATE DOMAIN amount AS numeric(9,2) DEFAULT 1 NOT NULL CONSTRAINT positive CHECK (VALUE > 0);
            CREATE TYPE pair AS (m mood, a numeric(4,1)[]); CREATE SEQUENCE tickets INCREMENT 5 START 100; SELECT nextval('tickets');
            CREATE TABLE people (id bigint GENERATED ALWAYS AS IDENTITY (START 10) PRIMARY KEY, name text COLLATE "C" NOT NULL, moods mood[] DEFAULT '{sad}', pay amount,
              p pair, shout text GENERATED ALWAYS AS (upper(name)) STORED, stay tsrange, doc jsonb CHECK (doc ? 'k'), n serial,
              CONSTRAINT one UNIQUE (name) DEFERRABLE, EXCLUDE USING gist (stay WITH &&)) WITH (fillfactor = 70);
            ALTER TABLE people ALTER doc SET STORAGE EXTERNAL; COMMENT ON TABLE people IS 'a\\b'; COMMENT ON CONSTRAINT one ON people IS 'c';
            CREATE INDEX lowered ON people (lower(name) text_pattern_ops DESC) INCLUDE (n) WHERE pay > 1; CREATE INDEX ON people USING gin (doc);
            INSERT INTO people (name, p, doc) VALUES ('a', '(sad,{1.5})', '{"k": 1}'), ('b', NULL, NULL);
            ALTER TABLE people ADD CONSTRAINT later CHECK (name > 'a') NOT VALID;
            CREATE TABLE events (id int, day date, who bigint REFERENCES people ON DELETE CASCADE, PRIMARY KEY (id, day), CHECK (id > 0)) PARTITION BY RANGE (day);
            CREATE TABLE old PARTITION OF events FOR VALUES FROM (MINVALUE) TO ('2020-01-01') PARTITION BY HASH (id);
            CREATE TABLE old0 PARTITION OF old FOR VALUES WITH (MODULUS 1, REMAINDER 0); CREATE TABLE rest PARTITION OF events DEFAULT;
            CREATE INDEX ON events (who); CREATE INDEX own ON rest (day); INSERT INTO events SELECT n, date '2019-01-01' + n % 700, 10 FROM generate_series(1, 60000) n;
            CREATE TABLE marks (id int, day date, FOREIGN KEY (id, day) REFERENCES events);
            CREATE TABLE cities (name text PRIMARY KEY, size int DEFAULT 1 CHECK (size > 0)); CREATE TABLE capitals (state text) INHERITS (cities);
            ALTER TABLE capitals ALTER size SET DEFAULT 9; INSERT INTO cities VALUES ('x'); INSERT INTO capitals VALUES ('x', 2, 's');
            CREATE UNLOGGED TABLE scratch (t int DEFAULT nextval('tickets')); ALTER TABLE scratch REPLICA IDENTITY FULL""";

    static Stream<Arguments> pairs() {
        return Stream.of(Arguments.of(Dbms.POSTGRESQL, Dbms.POSTGRESQL));
    }

    private static List<String> dump(TestDatabase database) throws IOException {
        return Programs.run(
                        "pg_dump",
                        "--no-owner",
                        "--no-acl",
                        database.asTarget().get(1).replace("jdbc:", ""))
                .lines()
                .filter(line -> !line.matches("\\\\(un)?restrict .*"))
                .sorted()
                .toList();
    }

    /** With one reader, or with objects outside the schema, the tables are made in the one transaction. */
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "4 | SELECT 1",
                "1 | SELECT 1",
                "4 | CREATE EXTENSION citext; CREATE SCHEMA kinds; CREATE TYPE kinds.span AS RANGE (subtype = float8); CREATE TABLE far (c citext UNIQUE, s kinds.span)"
            })
    void theDumpsAreTheSame(int readers, String more) throws Exception {
        db.execute(SCHEMA + "; " + more);
        assertThat(copy("-m", readers).succeeded().err()).doesNotContain("Not carried");
        assertThat(dump(target)).containsExactlyElementsOf(dump(db));
        verify().succeeded();
    }

    @Test
    void aTableIsCopiedBesideItselfWithNamesOfItsOwn() throws Exception {
        db.execute(SCHEMA);
        for (String table : List.of("people", "events")) {
            xfer.run("copy", db.login(), db.asTarget(), "--table", table, "--to-table", table + "2")
                    .succeeded();
        }
        assertThat(db.rows("INSERT INTO people2 (name) VALUES ('c') RETURNING id, n"))
                .containsExactly("12\t3");
        assertThat(db.rows("INSERT INTO people (name) VALUES ('c') RETURNING id, n"))
                .containsExactly("12\t3");
        assertThat(db.rows("SELECT count(*), count(DISTINCT tableoid) FROM events2"))
                .containsExactly("60000\t2");
        xfer.run("copy", db.login(), db.asTarget(), "--to-schema", "backup").succeeded();
        xfer.run("verify", db.login(), db.asTarget(), "--to-schema", "backup").succeeded();
        xfer.run("copy", db.login(), db.asTarget(), "--replace").failed(2, "onto itself");
    }

    @Test
    void whatNeedsAFunctionIsListedAndTheValuesStillArrive() throws Exception {
        db.execute(
                "CREATE FUNCTION twice(int) RETURNS int IMMUTABLE LANGUAGE sql AS 'SELECT $1 * 2'; CREATE TABLE t (a int DEFAULT twice(1) CHECK (twice(a) > 0),"
                        + " b int GENERATED ALWAYS AS (twice(a)) STORED); CREATE INDEX doubled ON t (twice(a)); INSERT INTO t VALUES (4); GRANT SELECT ON t TO PUBLIC;"
                        + " CREATE POLICY mine ON t USING (true); CREATE SCHEMA other; CREATE TABLE other.u (id int)");
        assertThat(report(copy("--json").succeeded()).get("notCarried").toString())
                .contains(
                        "function twice",
                        "default of column a",
                        "generated column b",
                        "t_a_check",
                        "index doubled",
                        "grants to PUBLIC of t",
                        "policy mine",
                        "schema other");
        assertThat(target.rows("TABLE t")).containsExactly("4\t8");
    }

    @Test
    void aParentThatTakesItsChildrensRowsKeepsTheChecksThatBindThem() throws Exception {
        db.execute(
                "CREATE TABLE t (v text, CONSTRAINT shared CHECK (v <> ' NO INHERIT'), CONSTRAINT own CHECK (v <> 'c') NO INHERIT);"
                        + " CREATE TABLE child () INHERITS (t); INSERT INTO child VALUES ('c')");
        copy("--table", "t").succeeded();
        assertThat(target.rows("SELECT conname FROM pg_constraint WHERE conrelid = 't'::regclass"))
                .containsExactly("shared");
        assertThat(target.rows("SELECT v FROM t")).containsExactly("c");
    }

    @Test
    void theSchemasDefaultPrivilegesApply() throws Exception {
        numbers(3);
        target.execute("ALTER DEFAULT PRIVILEGES IN SCHEMA public GRANT SELECT ON TABLES TO PUBLIC");
        copy().succeeded();
        assertThat(target.rows("SELECT has_table_privilege('public', 't', 'SELECT')"))
                .containsExactly("t");
    }

    @Test
    void usersWithTheFewestRightsCanCopy() throws Exception {
        db.execute("CREATE TABLE t (id serial PRIMARY KEY); INSERT INTO t SELECT FROM generate_series(1, 5)");
        String writer = target.user("CREATE ON SCHEMA public");
        assertThat(xfer.run("copy", db.loginAs(db.user("SELECT ON t")), target.asTarget(), "--to-username", writer)
                        .succeeded()
                        .err())
                .contains("t_id_seq");
        assertThat(target.rows("INSERT INTO t DEFAULT VALUES RETURNING id")).containsExactly("6");
    }
}
