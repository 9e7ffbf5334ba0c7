package xfer.bench;

import static xfer.bench.Cases.words;

import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import xfer.testkit.Dbms;
import xfer.testkit.Server;
import xfer.testkit.TestDatabase;

/** Whole databases, with their keys and indexes, into empty ones, beside the tools that people use for that. */
final class MigrationCases {
    private static final String TARGET = "migrated";
    private static final int MIXED_TABLES = 40;

    private final Tables tables;
    private final String xfer;

    MigrationCases(Tables tables, String xfer) {
        this.tables = tables;
        this.xfer = xfer;
    }

    List<Case> all() {
        List<Case> cases = new ArrayList<>();
        for (String shape : List.of("lineitem", "many", "mixed", "tenfold")) {
            cases.add(migration(shape, Dbms.POSTGRESQL, Dbms.POSTGRESQL));
            cases.add(migration(shape, Dbms.MARIADB, Dbms.POSTGRESQL));
            cases.add(migration(shape, Dbms.MARIADB, Dbms.MARIADB));
        }
        return cases;
    }

    private Server server(Dbms dbms) {
        return tables.database(dbms).server();
    }

    private String url(Dbms dbms, String database) {
        return (dbms.mySqlFamily() ? "mysql" : "postgres") + "://" + Server.USER + ":" + Server.PASSWORD + "@127.0.0.1:"
                + server(dbms).port() + "/" + database;
    }

    private Case migration(String shape, Dbms from, Dbms to) {
        String source = url(from, shape);
        String target = url(to, TARGET);
        String client = " --no-defaults -h127.0.0.1 -P" + server(from).port() + " -u" + Server.USER + " ";
        List<Case.Contender> peers;
        if (shape.equals("tenfold")) {
            peers = List.of(new Case.Contender(
                    Cases.TENTH, words(xfer, "copy", "--connect", url(from, "lineitem"), "--to", target), false));
        } else if (from == Dbms.POSTGRESQL) {
            peers = List.of(
                    shell("pg_dump and psql", "pg_dump " + source + " | psql -X -q -v ON_ERROR_STOP=1 " + target),
                    shell(
                            "pgcopydb",
                            "rm -rf pgcopydb && pgcopydb clone --dir pgcopydb --source " + source + " --target "
                                    + target));
        } else if (to == Dbms.POSTGRESQL) {
            peers = List.of(shell(
                    "pgloader",
                    "pgloader --root-dir \"$PWD/pgloader\" --no-ssl-cert-verification " + source + " " + target));
        } else {
            peers = List.of(shell(
                    "mariadb-dump and mariadb",
                    "mariadb-dump" + client + "--single-transaction " + shape + " | mariadb" + client + TARGET));
        }
        return new Case(
                from.scheme() + " migration of " + shape + " to " + to.scheme(),
                () -> {
                    make(from, "lineitem");
                    make(from, shape);
                },
                () -> administer(
                        to,
                        "DROP DATABASE IF EXISTS " + TARGET,
                        "CREATE DATABASE " + TARGET,
                        to == Dbms.POSTGRESQL ? "CHECKPOINT" : "FLUSH TABLES"),
                printed -> contents(to),
                peers,
                words("copy", "--connect", source, "--to", target));
    }

    private static Case.Contender shell(String name, String line) {
        return new Case.Contender(name, List.of("sh", "-c", line), true);
    }

    private void administer(Dbms dbms, String... statements) throws SQLException {
        for (String statement : statements) {
            tables.database(dbms).execute(statement);
        }
    }

    /** Makes a database that is named for the shape, unless it is there. */
    private void make(Dbms dbms, String shape) throws SQLException, IOException {
        TestDatabase home = tables.database(dbms);
        boolean postgres = dbms == Dbms.POSTGRESQL;
        if (home.rows(postgres ? "SELECT datname FROM pg_database" : "SHOW DATABASES")
                .contains(shape)) {
            return;
        }
        administer(dbms, "CREATE DATABASE " + shape);
        int rows = tables.rows("lineitem") / 3;
        List<String> statements = new ArrayList<>();
        if (shape.equals("many")) {
            IntStream.range(0, Tables.MANY_TABLES).forEach(i -> statements.addAll(child(home, i, 100, "")));
        } else {
            statements.addAll(Tables.statements(
                    Tables.resource("lineitem", postgres),
                    shape.equals("tenfold") ? 10 * rows : shape.equals("mixed") ? rows / 2 : rows));
            statements.add("CREATE INDEX by_part ON lineitem (partkey)");
        }
        // Each table has four fifths of the rows of the one before it, and refers to that.
        for (int i = 0; shape.equals("mixed") && i < MIXED_TABLES; i++) {
            statements.addAll(child(
                    home,
                    i,
                    1 + (int) (0.2 * rows * Math.pow(0.8, i)),
                    ", FOREIGN KEY (parent) REFERENCES " + (i == 0 ? "lineitem" : "t" + (i - 1)) + " (id)"));
        }
        statements.add(postgres ? "VACUUM (FREEZE, ANALYZE)" : "FLUSH TABLES");
        try (Connection connection = server(dbms).connect(shape)) {
            for (String statement : statements) {
                TestDatabase.execute(connection, statement);
            }
        }
    }

    private static List<String> child(TestDatabase home, int number, int rows, String key) {
        return List.of(
                "CREATE TABLE t" + number + " (id bigint PRIMARY KEY, parent bigint NOT NULL, v varchar(32)" + key
                        + ")",
                "INSERT INTO t" + number + " SELECT n, n, md5(concat(n, '')) FROM " + home.series(rows));
    }

    /** Each table's count of rows, its sum of keys, and its count of indexes, in whichever schema it has arrived. */
    private String contents(Dbms dbms) throws SQLException {
        try (Connection connection = server(dbms).connect(TARGET)) {
            List<String> found = new ArrayList<>();
            for (String table : TestDatabase.rows(
                    connection,
                    dbms == Dbms.POSTGRESQL
                            ? "SELECT schemaname || '.' || tablename, count(*) FROM pg_indexes WHERE schemaname <> 'pg_catalog' GROUP BY 1 ORDER BY 1"
                            : "SELECT table_name, count(*) FROM information_schema.statistics WHERE table_schema = DATABASE() GROUP BY 1 ORDER BY 1")) {
                found.add(table.replaceFirst(".*\\.", "")
                        + TestDatabase.rows(connection, "SELECT count(*), sum(id) FROM " + table.split("\t")[0]));
            }
            return found.toString();
        }
    }
}
