package xfer.bench;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import xfer.testkit.Dbms;
import xfer.testkit.Server;
import xfer.testkit.TestDatabase;

/** A table on a server with a log, and the changes that follow its first snapshot: 40% inserts, 40% updates and 20% deletes, a hundred to a transaction. */
record ChangeStream(TestDatabase db, int rows) {
    static final String DIGEST = "SELECT count(*), sum(id), sum(quantity), sum(length(note)) FROM ";

    /** As many rows as there will be changes. */
    static ChangeStream create(Dbms dbms, int rows) throws SQLException, IOException {
        TestDatabase db = new TestDatabase(dbms, Server.Setup.BENCHMARK_LOGGED);
        ChangeStream stream = new ChangeStream(db, rows);
        db.execute(
                "CREATE TABLE orders (id bigint PRIMARY KEY, customer int, quantity int, price decimal(12,2), placed "
                        + (dbms == Dbms.POSTGRESQL ? "timestamp" : "datetime(6)")
                        + ", status varchar(10), note varchar(60))");
        db.execute(stream.insert(0, rows));
        db.execute(dbms == Dbms.POSTGRESQL ? "VACUUM (FREEZE, ANALYZE) orders" : "ANALYZE TABLE orders");
        return stream;
    }

    private String insert(long after, int count) {
        return "INSERT INTO orders SELECT n + " + after + ", n * 31 % 9973, n % 50, (n + " + after
                + ") % 100003 / 100.0, TIMESTAMP '2024-01-01 00:00:00' + "
                + (db.dbms() == Dbms.POSTGRESQL
                        ? "(n + " + after + ") * interval '1.000001 s'"
                        : "INTERVAL (n + " + after + ") * 1000001 MICROSECOND")
                + ", 'open', md5(concat(n, '-', " + after + ")) FROM " + db.series(count);
    }

    /** One transaction. The rows that it updates and deletes are scattered over the table, and none is deleted twice. */
    String transaction(int number) {
        int transactions = rows / 100;
        long start = (long) number * 7919 % transactions;
        Function<IntStream, String> keys =
                slots -> slots.mapToObj(slot -> Long.toString(1 + start + (long) slot * transactions))
                        .collect(joining(","));
        return "BEGIN; " + insert(rows + 40L * number, 40)
                + "; UPDATE orders SET quantity = quantity + 1, status = 'paid' WHERE id IN ("
                + keys.apply(IntStream.range(0, 100).filter(slot -> slot % 5 < 2))
                + "); DELETE FROM orders WHERE id IN ("
                + keys.apply(IntStream.range(0, 100).filter(slot -> slot % 5 == 2)) + "); COMMIT";
    }

    void change() throws SQLException {
        for (int number = 0; number < rows / 100; number++) {
            db.execute(transaction(number));
        }
        db.execute(db.dbms() == Dbms.POSTGRESQL ? "VACUUM orders" : "FLUSH TABLES orders FOR EXPORT; UNLOCK TABLES");
        db.execute(db.dbms() == Dbms.POSTGRESQL ? "CHECKPOINT" : "DO 0");
    }

    /** Fails unless a target's digest is the table's. */
    String require(List<String> digest) throws SQLException, IOException {
        if (!digest.equals(db.rows(DIGEST + "orders"))) {
            throw new IOException("the target has " + digest + ", and the source " + db.rows(DIGEST + "orders"));
        }
        return "level";
    }
}
