package xfer.suites.copies;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;
import xfer.testkit.Dbms;
import xfer.testkit.TestDatabase;

/** What only one engine has, copied within that engine and to the others. */
@ParameterizedClass
@MethodSource("everyPair")
class EngineTypesTest extends PairTest {
    @Test
    void everyValueIsHeldAndMeansTheSame() throws Exception {
        db.execute(
                switch (from) {
                    case POSTGRESQL -> """
                    CREATE TYPE mood AS ENUM ('sad', 'ok'); CREATE DOMAIN code AS char(3) DEFAULT 'x' CHECK (VALUE <> 'bad');
                    CREATE TABLE t (id serial PRIMARY KEY, m mood DEFAULT 'ok' CHECK (m IN ('sad', 'ok')), c code, u uuid DEFAULT gen_random_uuid(), j jsonb DEFAULT '{}', k json,
                      a int[], i interval, soon timestamptz DEFAULT now(), far timestamptz, n numeric, huge numeric, cash money, f real, b boolean DEFAULT true, word text UNIQUE,
                      v varchar(9) CHECK (v::text = ANY (ARRAY['a'::varchar, 'b'::varchar]::text[]) AND length(v) < 5), total numeric(12,2) GENERATED ALWAYS AS (id * 1.5) STORED);
                    CREATE UNIQUE INDEX partial ON t (lower(v)) WHERE b;
                    INSERT INTO t VALUES (-1, 'sad', 'ab', gen_random_uuid(), '{"b": 1.50, "aa": [null, "é"]}', '[1,  2]', '{1,NULL}', '1 mon', '2021-10-31 00:30:00.5Z', '9999-12-31 00:00Z',
                      1.500, 1e40, 3.5, 0.1, false, 'Ab', 'a'); INSERT INTO t (id, word, f) VALUES (0, 'ab', '-0'), (-2, 'ab ', 0)""";
                    case SQLITE -> """
                    CREATE TABLE t (id integer PRIMARY KEY, mixed, [short] varchar(2), n int, price decimal(5,2), day date, zoned datetime, odd datetime, b boolean DEFAULT 1,
                      name text COLLATE NOCASE DEFAULT "x" CHECK (name IN ('a', 'x')), made text DEFAULT CURRENT_TIMESTAMP);
                    CREATE TABLE keyed (a text, b int, PRIMARY KEY (a, b)) WITHOUT ROWID; INSERT INTO keyed VALUES ('a', 1), ('A', 1);
                    CREATE TABLE loose (v text); INSERT INTO loose VALUES ('a'), (x'ff');
                    INSERT INTO t VALUES (1, 1, 'longer', 1.5, 1.239, '2020-01-01T10:00:00', '2020-01-01 10:00:00+02:00', 1600000000, 2, 'A', NULL),
                      (2, '1', 'a', 2, 100000, '2020-01-02', '2020-06-01T00:00:00Z', 'soon', 0, NULL, NULL), (3, 0.1, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL)""";
                    default -> """
                    CREATE TABLE t (id bigint unsigned AUTO_INCREMENT PRIMARY KEY, big bigint unsigned, tiny tinyint unsigned, flag tinyint(1) DEFAULT 1, e enum('a', 'it''s') DEFAULT 'a',
                      s set('x', 'y'), bits bit(9) DEFAULT b'11', y year, long_time time(1), j json, f float(7,2), bin binary(2), body text, c char(4) CHARACTER SET latin1,
                      stamp timestamp(3) NOT NULL DEFAULT CURRENT_TIMESTAMP(3) ON UPDATE CURRENT_TIMESTAMP(3), status varchar(9) CHECK (status IN ('open', 'shut')),
                      price decimal(9,2), taxed decimal(9,2) GENERATED ALWAYS AS (price * 1.19) STORED, KEY same (body(20)), UNIQUE KEY (c(2)), FULLTEXT KEY words (body)) COMMENT 'x';
                    CREATE TABLE child (parent bigint unsigned, KEY same (parent), FOREIGN KEY (parent) REFERENCES t (id));
                    CREATE TABLE plain (id int PRIMARY KEY) ENGINE = MyISAM; CREATE TABLE parts (id int PRIMARY KEY) PARTITION BY HASH (id) PARTITIONS 2;
                    INSERT IGNORE INTO t (id, big, tiny, flag, e, s, bits, y, long_time, j, f, bin, body, c, status, price)
                      VALUES (1, 18446744073709551615, 255, 7, 'it''s', 'x,y', 511, 1999, '-100:00:00.5', '{"b": 1, "aa": 2.50}', 1.1, x'00ff', 'é', 'é', 'OPEN', 0.99);
                    INSERT INTO child VALUES (1); INSERT INTO plain VALUES (1); INSERT INTO parts VALUES (1)""";
                });
        String said = copy().succeeded().err();
        verify().succeeded();
        if (from == to) {
            assertThat(said).doesNotContain("Not carried");
            assertThat(described(target)).isEqualTo(described(db));
        } else if (from == Dbms.POSTGRESQL) {
            assertThat(target.rows("SELECT a, word FROM t WHERE id = -1")).containsExactly("{1,NULL}\tAb");
            assertThat(target.rows("SELECT far FROM t WHERE id = -1").get(0)).startsWith("9999-12-31 00:00:00");
            assertRefused("INSERT INTO t (m) VALUES ('glad')");
            assertRefused("INSERT INTO t (c) VALUES ('bad')");
            assertRefused("INSERT INTO t (v) VALUES ('c')");
        } else if (from == Dbms.SQLITE) {
            assertThat(target.rows("SELECT short, odd, b FROM t WHERE id = 1"))
                    .containsExactly("longer\t1600000000\t2");
            assertThat(said).contains("does not hold all values, of column short", "NOCASE");
        } else {
            assertThat(target.rows("SELECT big, flag + 0, e FROM t")).containsExactly("18446744073709551615\t7\tit's");
            assertThat(said).contains("words");
            assertRefused("INSERT INTO t (status) VALUES ('lost')");
        }
        target.execute("INSERT INTO t " + (to.mySqlFamily() ? "() VALUES ()" : "DEFAULT VALUES"));
    }

    /** The statements of each table or, on PostgreSQL, whose tables have a suite of their own, only the rows. */
    private static List<String> described(TestDatabase database) throws SQLException {
        List<String> lines = new ArrayList<>(database.rows("SELECT * FROM t ORDER BY id"));
        if (database.dbms() == Dbms.SQLITE) {
            lines.addAll(database.rows("SELECT sql FROM sqlite_master ORDER BY name"));
            lines.addAll(database.rows("SELECT quote(mixed), quote(odd), quote(n) FROM t"));
        }
        for (String table : database.dbms().mySqlFamily() ? tables(database) : List.<String>of()) {
            lines.addAll(database.rows("SHOW CREATE TABLE " + table));
        }
        return lines;
    }

    @Test
    void aZeroDateIsKeptOrRefusedButNeverChanged() throws Exception {
        assumeTrue(from.mySqlFamily(), "only MySQL has zero dates");
        db.execute(
                "SET sql_mode = ''; CREATE TABLE t (id int PRIMARY KEY, day date NOT NULL DEFAULT '0000-00-00'); INSERT INTO t (id) VALUES (7)");
        if (to == Dbms.POSTGRESQL) {
            copy().failed(1, "Table t", "id=\"7\"", "0000-00-00");
            xfer.run(
                            "copy",
                            "--connect",
                            db.asTarget().get(1) + (db.url().contains("?") ? "&" : "?")
                                    + "zeroDateTimeBehavior=convertToNull",
                            target.asTarget())
                    .succeeded();
            assertThat(target.rows("SELECT day FROM t")).containsExactly("NULL");
        } else {
            copy().succeeded();
            assertThat(target.rows("SELECT CAST(day AS CHAR(10)) FROM t")).containsExactly("0000-00-00");
        }
    }

    @Test
    void aSequenceOfMariaDbGoesOn() throws Exception {
        assumeTrue(from == Dbms.MARIADB, "only MariaDB has both MySQL's tables and sequences");
        db.execute(
                "CREATE SEQUENCE s START 50 NOCACHE; CREATE TABLE t (id bigint PRIMARY KEY DEFAULT nextval(s), v int); INSERT INTO t (v) VALUES (1)");
        copy().succeeded();
        target.execute("INSERT INTO t (v) VALUES (2)");
        assertThat(target.rows("SELECT id FROM t ORDER BY 1")).containsExactly("50", "51");
        assertThat(db.rows("SELECT nextval(s)")).as("the source's is its own").containsExactly("51");
    }
}
