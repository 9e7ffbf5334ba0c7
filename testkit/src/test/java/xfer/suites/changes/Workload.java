package xfer.suites.changes;

import static java.util.stream.Collectors.joining;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import xfer.testkit.Dbms;
import xfer.testkit.TestDatabase;
import xfer.values.process.Threads;
import xfer.values.text.Failures;

/** Random transactions from several sessions, with rollbacks, changed keys, large values and DDL. Each keeps the sum of all balances at zero. */
final class Workload implements AutoCloseable {
    static final List<String> TABLES = List.of("accounts", "entries");
    private static final int KEYS = 40;

    private final TestDatabase db;
    private final List<CompletableFuture<Boolean>> sessions = new ArrayList<>();
    private volatile boolean ended;

    static void create(TestDatabase db) throws SQLException {
        db.execute("CREATE TABLE accounts (id int PRIMARY KEY, balance int NOT NULL, name varchar(20) UNIQUE, body "
                + (db.dbms() == Dbms.POSTGRESQL ? "text" : "longtext") + ");"
                + " CREATE TABLE entries (id int PRIMARY KEY, account int, amount int NOT NULL, FOREIGN KEY (account) REFERENCES accounts (id) ON DELETE SET NULL ON UPDATE CASCADE);"
                + " INSERT INTO accounts (id, balance) SELECT n, 0 FROM " + db.series(KEYS) + ";"
                + " INSERT INTO entries (id, amount) SELECT n, 0 FROM " + db.series(250));
    }

    Workload(TestDatabase db, Random seeds) {
        this.db = db;
        for (int i = 0; i < 3; i++) {
            Random random = new Random(seeds.nextLong());
            sessions.add(Threads.start("workload", () -> work(random)));
        }
    }

    /** Deadlocks, duplicates and crashes are all part of it, so a failure only ends its transaction. */
    private boolean work(Random random) {
        while (!ended) {
            try (Connection session = db.connect()) {
                session.setAutoCommit(false);
                while (!ended) {
                    transaction(session, random);
                    Threads.sleep(random.nextInt(8));
                }
            } catch (SQLException e) {
                Threads.sleep(20);
            }
        }
        return true;
    }

    private void transaction(Connection session, Random random) throws SQLException {
        try (Statement statement = session.createStatement()) {
            boolean balanced = true;
            for (int left = 1 + random.nextInt(4); left > 0 && balanced; left--) {
                balanced = step(statement, random);
            }
            if (balanced && random.nextInt(8) > 0) {
                session.commit();
            }
        } catch (SQLException e) {
            if (Failures.lostConnection(e)) {
                throw e;
            }
        }
        session.rollback();
    }

    /** Returns whether the sum is still zero. */
    private boolean step(Statement statement, Random random) throws SQLException {
        int key = 1 + random.nextInt(2 * KEYS);
        int other = 1 + random.nextInt(2 * KEYS);
        int entry = random.nextInt(500);
        String sql =
                switch (random.nextInt(12)) {
                    case 0 -> "INSERT INTO accounts (id, balance) VALUES (" + key + ", 0)";
                    case 1 -> "DELETE FROM accounts WHERE balance = 0 AND id = " + key;
                    case 2 -> "UPDATE accounts SET id = " + other + " WHERE id = " + key;
                    case 3 ->
                        "UPDATE accounts SET name = " + (random.nextBoolean() ? "NULL" : "'n" + other % 20 + "'")
                                + " WHERE id = " + key;
                    case 4 ->
                        "UPDATE accounts SET body = '"
                                + random.longs(random.nextInt(4) * 400)
                                        .mapToObj(Long::toHexString)
                                        .collect(joining()) + "' WHERE id = " + key;
                    case 5 -> "UPDATE entries SET id = " + random.nextInt(500) + " WHERE id = " + entry;
                    case 6 -> "DELETE FROM entries WHERE amount = 0 AND id = " + entry;
                    case 7 -> "INSERT INTO entries (id, amount) VALUES (" + entry + ", 0)";
                    default -> "";
                };
        if (!sql.isEmpty()) {
            statement.execute(sql);
            return true;
        }
        return statement.executeUpdate("UPDATE accounts SET balance = balance + 1 WHERE id = " + key)
                == statement.executeUpdate(
                        "UPDATE entries SET amount = amount - 1, account = " + key + " WHERE id = " + entry);
    }

    /** Changes a definition, or adds a table whose name then joins the list. */
    static void alter(TestDatabase db, Random random, int trial, List<String> tables) throws SQLException {
        boolean postgres = db.dbms() == Dbms.POSTGRESQL;
        boolean crowded =
                db.rows("SELECT * FROM entries LIMIT 1").stream().anyMatch(row -> row.split("\t", -1).length > 12);
        switch (random.nextInt(4)) {
            case 0 -> db.execute(crowded ? "SELECT 1" : "ALTER TABLE entries ADD c" + trial + " int DEFAULT " + trial);
            case 1 ->
                db.execute("ALTER TABLE entries "
                        + (postgres ? "ALTER amount TYPE bigint" : "MODIFY amount bigint NOT NULL"));
            default -> {
                if (tables.size() < 5) {
                    tables.add("later" + trial);
                    db.execute("CREATE TABLE later" + trial + " (id int PRIMARY KEY)");
                }
                String last = tables.get(tables.size() - 1);
                db.execute("TRUNCATE " + last + "; INSERT INTO " + last + " VALUES (" + trial + ")");
            }
        }
    }

    @Override
    public void close() {
        ended = true;
        sessions.forEach(CompletableFuture::join);
    }
}
