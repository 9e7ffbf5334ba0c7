package xfer.suites.formats;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import xfer.suites.support.CommandTest;
import xfer.testkit.Dbms;
import xfer.testkit.Output;

/** How an import quotes, escapes and compresses text. */
class TextDialectTest extends CommandTest {
    @Override
    protected Dbms dbms() {
        return Dbms.SQLITE;
    }

    private String text(String values, Object... flags) throws Exception {
        db.execute("DROP TABLE IF EXISTS t; CREATE TABLE t (s text, n int); INSERT INTO t VALUES " + values);
        importing("--table", "t", "-m", 1, List.of(flags)).succeeded();
        return Output.text(out);
    }

    @Test
    void onlyValuesThatWouldBeMisreadAreQuoted() throws Exception {
        assertThat(
                        text(
                                "('x,y', 1), ('a' || char(10) || 'b', 2), ('null', NULL), (NULL, 4), ('\"q', 5), ('say \"hi\"', 6), (char(65279), 7), ('c' || char(13), 8), ('', 9)"))
                .isEqualTo(
                        "\"x,y\",1\n\"a\nb\",2\n\"null\",null\nnull,4\n\"\"\"q\",5\nsay \"hi\",6\n\"\uFEFF\",7\n\"c\r\",8\n,9\n");
        assertThat(text("('a|b', 1), ('a|', 2), ('|a', 3), ('a||b', 4)", "--fields-terminated-by", "||"))
                .isEqualTo("a|b||1\n\"a|\"||2\n\"|a\"||3\n\"a||b\"||4\n");
        assertThat(text("('\\N', -1), (NULL, NULL)", "--null-string", "\\N", "--null-non-string", "-1", "--header"))
                .isEqualTo("s,n\n\"\\N\",\"-1\"\n\\N,-1\n");
    }

    @Test
    void sqoopsQuotingIsExtendedWhereItWouldLoseData() throws Exception {
        assertThat(text("('say \"hi\"', 1), ('null', NULL)", "--enclosed-by", "\""))
                .isEqualTo("\"say \"\"hi\"\"\",\"1\"\nnull,\"null\"\n");
        assertThat(text("('a,b', 1), ('null', NULL)", "--escaped-by", "\\\\")).isEqualTo("a\\,b,1\nnul\\l,null\n");
    }

    @Test
    void sqoopTextNeverQuotesAndNeverBreaksARecord() throws Exception {
        assertThat(text("('\"q', 1)", "--sqoop-text")).isEqualTo("\"q,1\n");
        db.execute("INSERT INTO t VALUES ('x,y', 2)");
        importing("--table", "t", "--sqoop-text").failed(1, "Column s", "\"x,y\"", "--sqoop-text");
    }

    @Test
    void zstdTextIsReadableElsewhere() throws Exception {
        numbers(1000);
        importing("--table", "t", "--compression-codec", "zstd").succeeded();
        assertThat(Output.duckDb("SELECT sum(column0) FROM read_csv('" + out + "/*.zst', header = false)"))
                .containsExactly("500500");
    }
}
