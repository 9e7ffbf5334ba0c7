package xfer.suites.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import xfer.suites.support.CommandTest;
import xfer.testkit.Dbms;
import xfer.testkit.Output;
import xfer.testkit.Programs;
import xfer.testkit.S3;
import xfer.testkit.TestDatabase;
import xfer.testkit.Xfer;

/** The places that the workloads write to: the folder "out", an Iceberg catalog in it, a bucket, and table "copy". */
record Targets(Path dir, Path scratch, TestDatabase db, S3.Bucket bucket) {
    /** The rows' number, the sum of their ids, and the sum of v, which the writes to the source keep. */
    record State(long rows, long ids, long values) {
        static State of(List<String> lines) {
            return lines.stream()
                    .map(line -> line.split(","))
                    .map(fields -> new State(1, Long.parseLong(fields[0]), Long.parseLong(fields[1])))
                    .reduce(new State(0, 0, 0), State::plus);
        }

        State plus(State other) {
            return new State(rows + other.rows, ids + other.ids, values + other.values);
        }
    }

    /** The flags that name the place, unless it is a table. */
    List<String> flags(Workload.Place place, String forFolder) {
        return switch (place) {
            case FOLDER -> List.of(forFolder, "out");
            case BUCKET -> List.of(forFolder, bucket.path("out"));
            case LAKE -> List.of("--warehouse-dir", dir + "/out", "--iceberg-table", "shop.t");
            case TABLE -> List.of();
        };
    }

    void clear() throws IOException, SQLException {
        Programs.deleteTree(dir.resolve("out"));
        bucket.keys("").forEach(bucket::delete);
        db.execute("DROP TABLE IF EXISTS copy; DROP TABLE IF EXISTS xfer_marks");
        if (db.dbms() == Dbms.POSTGRESQL) {
            CommandTest.await(() -> db.number("SELECT count(*) FROM pg_replication_slots WHERE active") == 0);
            db.execute("SELECT pg_drop_replication_slot(slot_name) FROM pg_replication_slots");
            for (String publication : db.rows("SELECT pubname FROM pg_publication")) {
                db.execute("DROP PUBLICATION " + publication);
            }
        }
    }

    /** A bucket and an Iceberg table are read by their manifests, through xfer. */
    State state(Workload.Place place) throws IOException, SQLException {
        return State.of(
                switch (place) {
                    case TABLE ->
                        tables().contains("copy") ? db.rows("SELECT concat(id, ',', v) FROM copy") : List.of();
                    case FOLDER ->
                        Output.tree(dir.resolve("out")).entrySet().stream()
                                .filter(file -> file.getKey().matches("(bucket=\\d/)?part-.*"))
                                .flatMap(file -> new String(file.getValue(), UTF_8).lines())
                                .toList();
                    case BUCKET, LAKE -> exported(place);
                });
    }

    private List<String> exported(Workload.Place place) throws IOException, SQLException {
        Path file = scratch.resolve("read.db");
        Files.deleteIfExists(file);
        try (Connection read = DriverManager.getConnection("jdbc:sqlite:" + file)) {
            TestDatabase.execute(read, "CREATE TABLE t (id int, v int, note text, at timestamp, bucket int)");
            Xfer.in(scratch)
                    .with(S3.environment(S3.shared().port()))
                    .run(
                            "export",
                            "--connect",
                            "sqlite:" + file.getFileName(),
                            "--table",
                            "t",
                            flags(place, "--export-dir"))
                    .succeeded();
            return TestDatabase.rows(read, "SELECT id || ',' || v FROM t");
        }
    }

    /** A table that PostgreSQL still hides has its real name already, so it is listed with its schema. */
    private List<String> tables() throws SQLException {
        return db.rows(
                db.dbms() == Dbms.POSTGRESQL
                        ? "SELECT relid::regclass::text FROM pg_stat_user_tables"
                        : "SELECT table_name FROM information_schema.tables WHERE table_schema = DATABASE()");
    }

    /** Whether a run died between the renames of a folder's commit, which the next run takes back. */
    boolean betweenRenames() {
        Path work = dir.resolve("out/.xfer/work");
        return Files.exists(dir.resolve(".out.xfer/old")) && !Files.exists(dir.resolve("out"))
                || Files.exists(work.resolve("new/.xfer/manifest.json"))
                        && (Files.exists(work.resolve("appending")) || Files.exists(work.resolve("replaced")));
    }

    void assertNothingLeftBehind() throws IOException, SQLException {
        assertThat(Output.names(dir)).isSubsetOf("out");
        assertThat(Output.tree(dir.resolve("out")).keySet()).noneMatch(name -> name.contains(".xfer/work/"));
        assertThat(bucket.keys("")).noneMatch(key -> key.matches(".*\\.xfer/(?!manifest).*"));
        assertThat(bucket.uploads()).isEmpty();
        assertThat(tables()).isSubsetOf("t", "copy", "xfer_marks");
        if (db.dbms() == Dbms.POSTGRESQL) {
            assertThat(db.number("SELECT count(*) FROM pg_replication_slots")).isLessThan(2);
        }
    }
}
