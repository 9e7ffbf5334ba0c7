package xfer.suites.databases;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.mysql.cj.MysqlType;
import java.io.IOException;
import java.sql.ResultSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import xfer.suites.support.OnEveryTypeTest;
import xfer.testkit.Dbms;
import xfer.testkit.Deployment;
import xfer.testkit.Server;
import xfer.testkit.TestDatabase;
import xfer.testkit.Xfer;

/** Each type of each bundled database takes a value as it is, or refuses it. */
class BuiltInTypesTest extends OnEveryTypeTest {
    protected static Stream<Deployment> deployments() {
        return Deployment.all()
                .filter(each -> !each.dbms().generic()
                        && each.setup() != Server.Setup.STANDBY
                        && each.setup() != Server.Setup.POOLED);
    }

    @Test
    void everyBuiltInTypeHasAnEntry() throws Exception {
        List<String> types = new ArrayList<>();
        if (dbms == Dbms.POSTGRESQL) {
            types.addAll(
                    db.rows(
                            "SELECT typname FROM pg_type WHERE typtype IN ('b', 'r', 'm') AND typinput <> 'array_in'::regproc"));
        } else if (dbms == Dbms.SQLITE) {
            try (ResultSet listed = db.connection().getMetaData().getTypeInfo()) {
                while (listed.next()) {
                    types.add(listed.getString("TYPE_NAME"));
                }
            }
        } else {
            Stream.of(MysqlType.values()).map(MysqlType::getName).forEach(types::add);
            types.addAll(db.rows("SELECT plugin_name FROM information_schema.plugins WHERE plugin_type = 'DATA TYPE'"));
        }
        assertThat(entries())
                .extracting(Entry::name)
                .containsAll(types.stream()
                        .map(name -> name.toLowerCase(Locale.ROOT))
                        .toList());
    }

    private void assertAllRefused(List<Entry> columns) throws Exception {
        List<String> refused = records(columns, Entry::refused);
        for (List<String> flags :
                List.of(List.<String>of(), List.of("--update-key", "id", "--update-mode", "allowinsert"))) {
            String summary =
                    export(refused, "--reject-dir", "bad", flags).succeeded().err();
            assertThat(brief(lines(LAYOUT))).isEmpty();
            assertThat(summary).contains(refused.size() + " rejected");
        }
    }

    @Test
    void aValueIsKeptOrRefused() throws Exception {
        List<Entry> columns = table(UnaryOperator.identity());
        assertAllRefused(columns);
        List<String> kept = records(columns, Entry::kept);
        for (List<String> flags : List.of(List.<String>of(), List.of("--update-key", "id"))) {
            export(kept, flags).succeeded();
            assertThat(brief(lines(LAYOUT))).containsExactlyInAnyOrderElementsOf(brief(kept));
        }
    }

    /** Through a table that the copy makes, and back into the declared types. */
    @Test
    void aCopyKeepsEveryValue() throws Exception {
        export(records(table(UnaryOperator.identity()), Entry::kept)).succeeded();
        List<String> stored = lines(LAYOUT);
        try (TestDatabase other = new TestDatabase(dbms, Server.Setup.PLAIN)) {
            copy(db, other, "--table", "t").succeeded();
            copy(other, db, "--table", "t", "--replace").succeeded();
        }
        assertThat(brief(lines(LAYOUT))).containsExactlyInAnyOrderElementsOf(brief(stored));
    }

    private Xfer.Result copy(TestDatabase from, TestDatabase to, Object... flags) throws IOException {
        return xfer.run("copy", from.login(), to.asTarget(), List.of(flags));
    }

    @Test
    void soIsAnElementOfAnArray() throws Exception {
        assumeTrue(dbms == Dbms.POSTGRESQL, "only PostgreSQL has arrays");
        List<Entry> columns = table(Entry::inArray);
        assertAllRefused(columns);
        export(records(columns, Entry::kept)).succeeded();
        List<String> stored = db.rows("SELECT * FROM t ORDER BY id");
        assertThat(stored).noneMatch(row -> row.contains("{\"NULL\""));
        importing("--table", "t").succeeded();
        exporting("t", "out", "--replace").succeeded();
        assertThat(db.rows("SELECT * FROM t ORDER BY id")).isEqualTo(stored);
    }
}
