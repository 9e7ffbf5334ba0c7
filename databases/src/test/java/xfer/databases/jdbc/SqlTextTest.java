package xfer.databases.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import xfer.values.sql.Sql;
import xfer.values.sql.SqlText;

class SqlTextTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT a, t.b AS c, upper(d) e FROM s.t LEFT JOIN u x ON x.id = t.id WHERE $CONDITIONS AND f IN (1, 2) ORDER BY a DESC NULLS LAST",
                "SELECT CASE WHEN a IS NULL THEN 'LIMIT 5' ELSE CAST(b AS CHAR(3)) END FROM t -- RAND()\n WHERE d > DATE '2020-01-01' - INTERVAL 1 DAY",
                "select `d`.`t`.`limit` AS `rand()` from (`d`.`t` join `d`.`u`) /* LIMIT 1 */ union all select 1"
            })
    void plainSqlIsKnownToRepeat(String sql) {
        assertThat(SteadySql.doubt(SqlText.of(sql), false, List.of())).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "* FROM t LIMIT 5",
                "* FROM t LIMIT abs(5)",
                "TOP 5 * FROM t",
                "* FROM t FETCH FIRST ROW ONLY",
                "row_number() OVER () FROM t",
                "a, b FROM t GROUP BY a",
                "a FROM t GROUP BY (a)",
                "DISTINCT ON (a) a, b FROM t",
                "@n := @n + 1 FROM t",
                "ROWNUM FROM t",
                "mine(a) FROM t",
                "s.upper(a) FROM t",
                "`rand`() FROM t",
                "* FROM t SAMPLE (5)",
                "* FROM t TABLESAMPLE SYSTEM (5)",
                "NEXT VALUE FOR s FROM t",
                "a /*!, RAND() */ FROM t",
                "'\\'', RAND(), '' FROM t",
                "a FROM t # '\n LIMIT 1 -- '",
                "[it's], NEWID(), [b's] FROM t",
                "a FROM t WHERE d > CURRENT_DATE",
                "date('now') FROM t",
                "unixepoch() FROM t"
            })
    void allElseIsInDoubt(String rest) {
        assertThat(SteadySql.doubt(SqlText.of("SELECT " + rest), false, List.of()))
                .isPresent();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        WHERE $CONDITIONS | true
        WHERE (a OR b) AND $CONDITIONS AND c = ' OR ' ORDER BY a; | true
        WHERE a OR b AND $CONDITIONS | false
        WHERE NOT $CONDITIONS | false
        WHERE a IN (SELECT a FROM u WHERE $CONDITIONS) | false
        LEFT JOIN u ON a AND $CONDITIONS | false
        WHERE $CONDITIONS AND b UNION SELECT 1 | false
        WHERE $CONDITIONS AND $CONDITIONS | false
        """)
    void conditionsDivideOnlyWhereTheyAreAPlainFilter(String rest, boolean divides) {
        assertThat(SqlText.of("SELECT a FROM t " + rest).filtersBy("$CONDITIONS"))
                .isEqualTo(divides);
    }

    @Test
    void aListIsCutOnlyAtItsOwnCommas() {
        assertThat(Sql.items("a, mod(b, 2),\"c,d\"")).containsExactly("a", "mod(b, 2)", "\"c,d\"");
    }
}
