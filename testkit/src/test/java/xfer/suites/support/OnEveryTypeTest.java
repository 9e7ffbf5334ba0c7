package xfer.suites.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import xfer.testkit.Dbms;
import xfer.testkit.Xfer;

/** A table with a column of each built-in type, and values for those from the folder "types". */
public abstract class OnEveryTypeTest extends ContractTest {
    private static final String NULL = "<null>";
    protected static final List<String> LAYOUT =
            List.of("--fields-terminated-by", "\\t", "--null-string", NULL, "--null-non-string", NULL, "--sqoop-text");

    /** Each would change the text of some value, on its way out or in. */
    private static final String HOSTILE =
            "intervalstyle = sql_standard, extra_float_digits = -5, bytea_output = escape, array_nulls = off,"
                    + " standard_conforming_strings = off, datestyle = German, quote_all_identifiers = on, timezone = Japan";

    public record Entry(String name, String declaration, List<String> kept, List<String> refused) {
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
        public Entry inArray() {
            UnaryOperator<List<String>> wrapped = texts -> texts.stream()
                    .map(text -> name.equals("bytea") ? "\\x" + text : text)
                    .map(text -> "{NULL" + (name.equals("box") ? ";\"" : ",\"")
                            + text.replace("\\", "\\\\").replace("\"", "\\\"") + "\"}")
                    .toList();
            return new Entry(name, declaration + "[]", wrapped.apply(kept), wrapped.apply(refused));
        }
    }

    protected List<Entry> entries() throws IOException {
        return Files.readAllLines(Xfer.root()
                        .resolve("testkit/src/test/resources/types/" + (dbms.mySqlFamily() ? "mysql" : dbms.scheme())
                                + ".txt"))
                .stream()
                .filter(line -> !line.startsWith("#"))
                .map(Entry::of)
                .toList();
    }

    /** Makes table t, with a column for each entry that this server has the type of. */
    protected List<Entry> table(UnaryOperator<Entry> change) throws Exception {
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
    protected static List<String> records(List<Entry> columns, Function<Entry, List<String>> texts) {
        List<String> records = new ArrayList<>();
        for (int column = 0; column < columns.size(); column++) {
            for (String text : texts.apply(columns.get(column))) {
                records.add((records.size() + 1) + ("\t" + NULL).repeat(column) + "\t" + text
                        + ("\t" + NULL).repeat(columns.size() - column - 1));
            }
        }
        return records;
    }

    protected Xfer.Result export(List<String> records, Object... flags) throws IOException {
        return exporting("t", write("in", String.join("\n", records) + "\n").toString(), LAYOUT, List.of(flags));
    }

    protected static List<String> brief(List<String> records) {
        return records.stream().map(record -> record.replace("\t" + NULL, "")).toList();
    }
}
