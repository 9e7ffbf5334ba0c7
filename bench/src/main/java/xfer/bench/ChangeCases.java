package xfer.bench;

import static xfer.bench.Cases.words;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import xfer.testkit.Dbms;
import xfer.testkit.Output;
import xfer.testkit.Programs;
import xfer.testkit.Server;
import xfer.testkit.TestDatabase;

/** A backlog of changes, applied to a folder and to a table. Each run starts from a copy of the same target and the same slot. */
final class ChangeCases {
    private static final List<String> CHANGES = List.of("--incremental", "changes");

    private final Cases cases;
    private final Tables tables;
    private final Path out;

    ChangeCases(Cases cases, Tables tables, Path out) {
        this.cases = cases;
        this.tables = tables;
        this.out = out;
    }

    /** Each has a stream of its own, which is made only if its name is wanted. */
    List<Case> all(Pattern wanted) throws IOException, SQLException {
        List<Case> all = new ArrayList<>();
        for (Dbms dbms : List.of(Dbms.POSTGRESQL, Dbms.MARIADB)) {
            String name = "changes " + dbms.scheme() + " to ";
            if (wanted.matcher(name + "Parquet").find()) {
                all.add(toFolder(name + "Parquet", dbms));
            }
            if (wanted.matcher(name + "a table").find()) {
                all.add(toTable(name + "a table", dbms));
            }
        }
        return all;
    }

    /** A source, and where its backlog starts and ends once that is made. */
    private final class Source {
        private final ChangeStream stream;
        private final TestDatabase db;
        private final boolean postgres;
        private final Path terms;

        Source(Dbms dbms) throws SQLException, IOException {
            this.stream = ChangeStream.create(dbms, tables.rows("events"));
            this.db = stream.db();
            this.postgres = dbms == Dbms.POSTGRESQL;
            this.terms = out.resolveSibling(db.name());
        }

        private String slot() throws SQLException {
            return db.rows("SELECT pubname FROM pg_publication").get(0);
        }

        /** Makes the changes after a first run, and notes for the peers where those are. */
        void change() throws SQLException, IOException {
            String first =
                    postgres ? slot() : db.rows("SHOW MASTER STATUS").get(0).replaceFirst("\t(\\d+).*", " $1");
            if (postgres) {
                db.execute("SELECT pg_copy_logical_replication_slot('" + first + "', '" + db.name() + "')");
            }
            stream.change();
            Files.writeString(
                    terms,
                    first + " "
                            + (postgres ? db.rows("SELECT pg_current_wal_lsn()").get(0) : "") + "\n");
        }

        void rewind() throws SQLException {
            if (postgres) {
                db.execute("SELECT pg_terminate_backend(active_pid, 10000) FROM pg_replication_slots WHERE active");
                db.execute("SELECT pg_drop_replication_slot(slot_name) FROM pg_replication_slots WHERE slot_name = '"
                        + slot() + "'");
                db.execute("SELECT pg_copy_logical_replication_slot('" + db.name() + "', '" + slot() + "')");
            }
        }

        /** A script that knows the slot or the file as $first, and the end or the offset as $second. */
        Case.Contender peer(String name, String script, boolean comparable) {
            return new Case.Contender(
                    name, List.of("sh", "-c", "read first second < " + terms + " && " + script), comparable);
        }

        String login() {
            return " -h127.0.0.1 " + (postgres ? "-p" : "-P") + db.server().port() + (postgres ? " -U" : " -u")
                    + Server.USER;
        }

        Case.Contender reader() {
            return postgres
                    ? peer(
                            "pg_recvlogical",
                            "exec pg_recvlogical" + login() + " -d " + db.name()
                                    + " -S $first --start --no-loop -E $second -o proto_version=1 -o publication_names=$first -F 0 -f /dev/null",
                            false)
                    : peer(
                            "mariadb-binlog, only printing",
                            "exec " + binlog() + " -v --base64-output=decode-rows > /dev/null",
                            false);
        }

        String binlog() {
            return "mariadb-binlog --no-defaults -R" + login() + " --to-last-log --start-position=$second $first";
        }
    }

    private Case toFolder(String name, Dbms dbms) throws SQLException, IOException {
        Source source = new Source(dbms);
        String start = out + "-" + source.db.name();
        List<String> line = words(
                "import", source.db.login(), "--table", "orders", "--target-dir", "out", "--as-parquetfile", CHANGES);
        String debezium = Cases.PEERS + "/debezium";
        return new Case(
                name,
                () -> {
                    Programs.deleteTree(out);
                    cases.prepareWith(line);
                    Programs.run("cp", "-a", out.toString(), start);
                    source.change();
                },
                () -> {
                    Programs.deleteTree(out);
                    Programs.run("cp", "-a", start, out.toString());
                    source.rewind();
                },
                printed -> source.stream.require(Output.parquet(out, ChangeStream.DIGEST + "files")),
                source.postgres
                        ? List.of(
                                source.peer(
                                        "Debezium, only reading",
                                        "exec java -cp '" + debezium + ":" + debezium + "/lib/*' Drain "
                                                + source.db.server().port() + " " + source.db.name() + " " + Server.USER
                                                + " $first " + source.stream.rows(),
                                        false),
                                source.reader())
                        : List.of(source.reader()),
                line);
    }

    /** The target is on another server, so that its own log is no part of the next run's. */
    private Case toTable(String name, Dbms dbms) throws SQLException, IOException {
        Source source = new Source(dbms);
        TestDatabase target = new TestDatabase(dbms, Server.Setup.BENCHMARK);
        List<String> line = words("copy", source.db.login(), target.asTarget(), CHANGES);
        long last = source.stream.rows() + 40L * (source.stream.rows() / 100);
        String subscription = "psql -Xq -v ON_ERROR_STOP=1 -h127.0.0.1 -p"
                + target.server().port() + " -U" + Server.USER + " " + target.name()
                + " -c \"CREATE SUBSCRIPTION peer CONNECTION 'host=127.0.0.1 port="
                + source.db.server().port() + " user=" + Server.USER
                + " password=$PGPASSWORD dbname=" + source.db.name()
                + "' PUBLICATION $first WITH (create_slot = false, slot_name = $first, copy_data = false)\""
                + " -c 'DO $$ BEGIN WHILE NOT EXISTS (SELECT FROM orders WHERE id = " + last
                + ") LOOP COMMIT; PERFORM pg_sleep(0.02); END LOOP; END $$'";
        return new Case(
                name,
                () -> {
                    cases.prepareWith(line);
                    target.execute(
                            "CREATE TABLE first_rows AS SELECT * FROM orders; CREATE TABLE first_marks AS SELECT * FROM xfer_marks");
                    source.change();
                },
                () -> {
                    if (source.postgres && target.number("SELECT count(*) FROM pg_subscription") > 0) {
                        target.execute(
                                "ALTER SUBSCRIPTION peer DISABLE; ALTER SUBSCRIPTION peer SET (slot_name = NONE); DROP SUBSCRIPTION peer");
                    }
                    source.rewind();
                    target.execute(
                            "TRUNCATE orders; INSERT INTO orders SELECT * FROM first_rows; DELETE FROM xfer_marks; INSERT INTO xfer_marks SELECT * FROM first_marks");
                    target.execute(
                            source.postgres
                                    ? "VACUUM (FREEZE, ANALYZE) orders"
                                    : "FLUSH TABLES orders FOR EXPORT; UNLOCK TABLES");
                    target.execute(source.postgres ? "CHECKPOINT" : "ANALYZE TABLE orders");
                    // The server starts a subscription's worker only once in five seconds.
                    target.execute(source.postgres ? "SELECT pg_sleep(2)" : "DO 0");
                },
                printed -> source.stream.require(target.rows(ChangeStream.DIGEST + "orders")),
                List.of(
                        source.postgres
                                ? source.peer("a subscription", "exec " + subscription, true)
                                : source.peer(
                                        "mariadb-binlog into mariadb",
                                        source.binlog() + " --rewrite-db='" + source.db.name() + "->" + target.name()
                                                + "' | mariadb --no-defaults -h127.0.0.1 -P"
                                                + target.server().port() + " -u" + Server.USER,
                                        true)),
                line);
    }
}
