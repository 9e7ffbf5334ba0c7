package xfer.suites.formats;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import xfer.suites.support.CommandTest;
import xfer.testkit.Dbms;
import xfer.testkit.Xfer;

/** A JSON file that is one array loads as the same records in JSON Lines do. */
class JsonArrayTest extends CommandTest {
    @Override
    protected Dbms dbms() {
        return Dbms.SQLITE;
    }

    private Xfer.Result load(String text, Object... flags) throws Exception {
        db.execute("CREATE TABLE IF NOT EXISTS t (id int, v text)");
        return exporting("t", write("in.json", text).toString(), "--replace", List.of(flags));
    }

    @Test
    void everyLayoutGivesTheSameRows() throws Exception {
        String first = "{\r\n  \"id\": 1,\r\n  \"v\": \"a, ] } \\\" é\\\\\"\r\n}";
        String second = "{\"v\": {\"b\": [1, 2.50, null, \" \"]}, \"id\": 2}";
        for (String text : List.of("\uFEFF\r\n[\r\n" + first + ",\r\n" + second + "\r\n]\r\n", first + "\n" + second)) {
            load(text).succeeded();
            assertThat(db.rows("SELECT * FROM t ORDER BY id"))
                    .containsExactly("1\ta, ] } \" é\\", "2\t{\"b\":[1,2.50,null,\" \"]}");
        }
    }

    @Test
    void anArrayOnOneLineMayBeLongerThanARecord() throws Exception {
        String records = IntStream.rangeClosed(1, 30_000)
                .mapToObj(id -> "{\"id\":" + id + ",\"v\":\"" + "x".repeat(60) + "\"}")
                .collect(joining(","));
        load("[" + records + "]", "--max-record-size", "1MB").succeeded();
        assertThat(db.rows("SELECT count(*), sum(id) FROM t")).containsExactly("30000\t450015000");
        load("[" + records + ",{\"id\":1 2}]").failed(1, "record 30001");
        load("[" + records).failed(1, "never ends");
        load("[" + records + "] [{\"id\":1}]").failed(1, "more follows");
        assertThat(db.number("SELECT count(*) FROM t")).isEqualTo(30_000);
    }

    @Test
    void deepNestingIsRefusedOnlyIfItIsSelected() throws Exception {
        String text = "{\"v\":" + "[".repeat(50_000) + "]".repeat(50_000) + ",\"id\":1}\n";
        load(text).failed(1, "column v", "more than 1000 levels");
        load(text, "--columns", "id").succeeded();
        assertThat(db.rows("SELECT id FROM t")).containsExactly("1");
    }
}
