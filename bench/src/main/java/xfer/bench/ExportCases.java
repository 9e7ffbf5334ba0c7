package xfer.bench;

import static java.util.stream.Collectors.joining;
import static xfer.bench.Cases.words;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import xfer.testkit.Dbms;
import xfer.testkit.Programs;
import xfer.testkit.TestDatabase;

/** A third of lineitem goes into a table that has its primary key, beside Sqoop and the database's own client. */
record ExportCases(Cases cases, Tables tables, Path out, String xfer) {
    private static final String CHANGED = "partkey, suppkey, linenumber";
    private static final String UNCHANGED =
            "quantity, extendedprice, discount, tax, returnflag, linestatus, shipdate, commitdate, receiptdate, shipinstruct, shipmode, comment";

    List<Case> all() {
        return Stream.of(Dbms.POSTGRESQL, Dbms.MYSQL)
                .flatMap(dbms -> Stream.of(insert(dbms), update(dbms), upsert(dbms)))
                .toList();
    }

    Case insert(Dbms dbms) {
        return export(
                dbms,
                "insert",
                0,
                List.of(),
                List.of(
                        sqoop(dbms, List.of()),
                        own(dbms, dbms.mySqlFamily() ? "LOAD DATA" : "psql \\copy", load(dbms, "loaded")),
                        new Case.Contender("xfer from Parquet", words(xfer, exporting(dbms, "in.parquet")), true)));
    }

    private Case update(Dbms dbms) {
        List<String> flags = List.of("--update-key", "id");
        String update = dbms.mySqlFamily()
                ? "UPDATE s JOIN loaded t ON t.id = s.id SET " + assignments("t.@ = s.@")
                : "UPDATE loaded t SET " + assignments("@ = s.@") + " FROM s WHERE t.id = s.id";
        return export(dbms, "update", 1, flags, List.of(sqoop(dbms, flags), staged(dbms, update)));
    }

    /** Sqoop has no upsert for PostgreSQL. */
    private Case upsert(Dbms dbms) {
        List<String> flags = List.of("--update-key", "id", "--update-mode", "allowinsert");
        Case.Contender staged = staged(
                dbms,
                "INSERT INTO loaded SELECT * FROM s "
                        + (dbms.mySqlFamily()
                                ? "ON DUPLICATE KEY UPDATE " + assignments("@ = s.@")
                                : "ON CONFLICT (id) DO UPDATE SET " + assignments("@ = excluded.@")));
        return export(
                dbms, "upsert", 2, flags, dbms.mySqlFamily() ? List.of(sqoop(dbms, flags), staged) : List.of(staged));
    }

    private static String assignments(String template) {
        return Stream.of((CHANGED + ", " + UNCHANGED).split(", "))
                .map(column -> template.replace("@", column))
                .collect(joining(", "));
    }

    private Case.Contender sqoop(Dbms dbms, List<String> flags) {
        return cases.sqoop(dbms, "export", "--table", "loaded", "--export-dir", out.resolveSibling("in"), flags);
    }

    /** What people write by hand: a bulk load of a temporary table, and one statement. */
    private Case.Contender staged(Dbms dbms, String statement) {
        return own(
                dbms,
                "a load and one statement",
                "CREATE TEMPORARY TABLE s AS SELECT * FROM loaded LIMIT 0",
                load(dbms, "s"),
                statement);
    }

    private static String load(Dbms dbms, String table) {
        return dbms.mySqlFamily()
                ? "LOAD DATA LOCAL INFILE 'in.single/part-m-00000' INTO TABLE " + table + " FIELDS TERMINATED BY ','"
                : "\\copy " + table + " FROM in.single/part-m-00000 CSV";
    }

    private Case.Contender own(Dbms dbms, String name, String... statements) {
        return new Case.Contender(name, cases.client(dbms, statements), true);
    }

    private List<String> exporting(Dbms dbms, Object folder) {
        return words("export", cases.login(dbms), "--table", "loaded", "--export-dir", folder);
    }

    /** The table holds, with other values, every nth of the rows, or none for 0. */
    private Case export(Dbms dbms, String name, int every, List<String> flags, List<Case.Contender> peers) {
        return new Case(
                dbms.scheme() + " export " + name,
                () -> writeFiles(dbms),
                () -> makeTable(dbms, every),
                printed -> loaded(dbms),
                peers,
                words(exporting(dbms, out.resolveSibling("in")), flags));
    }

    String loaded(Dbms dbms) throws SQLException {
        return tables.database(dbms)
                .rows(
                        "SELECT count(*), sum(partkey), sum(extendedprice), max(shipdate), sum(length(comment)) FROM loaded")
                .toString();
    }

    String third() {
        return "id <= " + tables.rows("lineitem") / 3;
    }

    private void writeFiles(Dbms dbms) throws IOException, SQLException {
        tables.load(dbms, "lineitem");
        for (List<String> layout :
                List.of(List.of("in"), List.of("in.parquet", "--as-parquetfile"), List.of("in.single", "-m", "1"))) {
            cases.prepareWith(
                    "import",
                    cases.login(dbms),
                    List.of("--table", "lineitem", "--where", third(), "--split-by", "id", "--delete-target-dir"),
                    "--target-dir",
                    layout);
        }
    }

    void makeTable(Dbms dbms, int every) throws IOException, SQLException {
        boolean postgres = dbms == Dbms.POSTGRESQL;
        TestDatabase db = tables.database(dbms);
        Programs.deleteTree(out);
        db.execute("DROP TABLE IF EXISTS loaded; CREATE TABLE loaded "
                + (postgres ? "(LIKE lineitem INCLUDING ALL)" : "LIKE lineitem"));
        if (every > 0) {
            db.execute("INSERT INTO loaded SELECT id, 0, 0, 0, " + UNCHANGED + " FROM lineitem WHERE " + third()
                    + " AND id % " + every + " = 0; " + (postgres ? "ANALYZE loaded" : "ANALYZE TABLE loaded"));
        }
        db.execute(postgres ? "CHECKPOINT" : "FLUSH TABLES loaded FOR EXPORT; UNLOCK TABLES");
    }
}
