package xfer.suites.databases;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.mysql.cj.MysqlType;
import java.io.IOException;
import java.nio.file.Files;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import xfer.suites.support.ContractTest;
import xfer.testkit.Dbms;
import xfer.testkit.Deployment;
import xfer.testkit.Server;
import xfer.testkit.TestDatabase;
import xfer.testkit.Xfer;

/** Each type of each bundled database takes a value as it is, or refuses it. The tables of values are in the folder "types". */
class BuiltInTypesTest extends ContractTest {
    private static final String NULL = "<null>";
    private static final List<String> LAYOUT =
            List.of("--fields-terminated-by", "\\t", "--null-string", NULL, "--null-non-string", NULL, "--sqoop-text");

    /** Each would change the text of some value, on its way out or in. */
    private static final String HOSTILE =
            "intervalstyle = sql_standard, extra_float_digits = -5, bytea_output = escape, array_nulls = off,"
                    + " standard_conforming_strings = off, datestyle = German, quote_all_identifiers = on, timezone = Japan";

    private record Entry(String name, String declaration, List<String> kept, List<String> refused) {
        static Entry of(String line) {
            String[] parts = (line + " ").split(" \\|(?= )", -1);
            return new Entry(parts[0].strip(), parts[1].strip(), texts(parts[2]), texts(parts[3]));
        }

        private static List<String> texts(String list) {
            return list.isBlank()
                    ? List.of()
                    : List.of(list.strip().replace('␣', ' ').split(" ~ "));
        }

        /** In an array the server's own spelling counts, which for bytes is not xfer's. */
        Entry inArray() {
            UnaryOperator<List<String>> wrapped = texts -> texts.stream()
                    .map(text -> name.equals("bytea") ? "\\x" + text : text)
                    .map(text -> "{NULL" + (name.equals("box") ? ";\"" : ",\"")
                            + text.replace("\\", "\\\\").replace("\"", "\\\"") + "\"}")
                    .toList();
            return new Entry(name, declaration + "[]", wrapped.apply(kept), wrapped.apply(refused));
        }
    }

    protected static Stream<Deployment> deployments() {
        return Deployment.all()
                .filter(each -> !each.dbms().generic()
                        && each.setup() != Server.Setup.STANDBY
                        && each.setup() != Server.Setup.POOLED);
    }

    private List<Entry> entries() throws IOException {
        return Files.readAllLines(Xfer.root()
                        .resolve("testkit/src/test/resources/types/" + (dbms.mySqlFamily() ? "mysql" : dbms.scheme())
                                + ".txt"))
                .stream()
                .filter(line -> !line.startsWith("#"))
                .map(Entry::of)
                .toList();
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

    /** Makes table t, with a column for each entry that this server has the type of. */
    private List<Entry> table(UnaryOperator<Entry> change) throws Exception {
        db.execute("CREATE TABLE t (id int PRIMARY KEY)");
        if (dbms == Dbms.POSTGRESQL) {
            db.execute(
                    "CREATE TYPE mood AS ENUM ('ok'); CREATE DOMAIN price AS numeric(5,2); CREATE TYPE pair AS (p price, at timestamp(0)); CREATE TYPE prices AS RANGE (subtype = price)");
            for (String setting : HOSTILE.split(", ")) {
                db.execute("ALTER DATABASE " + db.name() + " SET " + setting);
            }
        }
        List<Entry> columns = new ArrayList<>();
        for (Entry entry : entries().stream()
                .filter(each -> !each.declaration().isEmpty())
                .map(change)
                .toList()) {
            try {
                db.execute("ALTER TABLE t ADD c" + columns.size() + " " + entry.declaration());
                columns.add(entry);
            } catch (SQLException e) {
                boolean hasVectors =
                        dbms == Dbms.REAL_MYSQL && db.connection().getMetaData().getDatabaseMajorVersion() >= 9;
                assertThat(entry.name())
                        .as(e.getMessage())
                        .isIn(
                                hasVectors
                                        ? List.of("inet4", "inet6", "uuid")
                                        : List.of("vector", "inet4", "inet6", "uuid"));
            }
        }
        return columns;
    }

    /** A record for each text, with NULL in all other columns. */
    private static List<String> records(List<Entry> columns, Function<Entry, List<String>> texts) {
        List<String> records = new ArrayList<>();
        for (int column = 0; column < columns.size(); column++) {
            for (String text : texts.apply(columns.get(column))) {
                records.add((records.size() + 1) + ("\t" + NULL).repeat(column) + "\t" + text
                        + ("\t" + NULL).repeat(columns.size() - column - 1));
            }
        }
        return records;
    }

    private Xfer.Result export(List<String> records, Object... flags) throws IOException {
        return exporting("t", write("in", String.join("\n", records) + "\n").toString(), LAYOUT, List.of(flags));
    }

    private static List<String> brief(List<String> records) {
        return records.stream().map(record -> record.replace("\t" + NULL, "")).toList();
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
