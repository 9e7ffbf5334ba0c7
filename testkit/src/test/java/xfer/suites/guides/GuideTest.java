package xfer.suites.guides;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import xfer.suites.support.CommandTest;
import xfer.testkit.Dbms;
import xfer.testkit.Deployment;
import xfer.testkit.Output;
import xfer.testkit.S3;
import xfer.testkit.Server;
import xfer.testkit.TestDatabase;
import xfer.testkit.Xfer;

/**
 * Follows each guide from top to bottom on real servers, with only the rights that it grants. Its blocks of SQL run as an administrator, on the
 * server that their first line names, and its blocks of shell in an empty home. Only the names of hosts, users and buckets are changed.
 */
@Tag("process")
@Tag("server")
@Tag("long")
@ResourceLock(Server.WITH_LOGS)
@Execution(ExecutionMode.SAME_THREAD)
class GuideTest {
    private static final Pattern BLOCK = Pattern.compile("(?ms)^```(sql|sh)\n(.*?)^```");

    private static final String SHOP = """
            CREATE TABLE customers (id int PRIMARY KEY, name varchar(40));
            CREATE TABLE orders (id int PRIMARY KEY, customer int, placed date, updated timestamp(6) NULL, FOREIGN KEY (customer) REFERENCES customers (id));
            CREATE TABLE sessions (token varchar(40));
            INSERT INTO customers VALUES (1, 'Congo, Ltd'), (2, 'Größe');
            INSERT INTO orders VALUES (1, 1, '2026-03-01', '2026-03-01 10:00:00'), (2, 2, '2026-04-01', '2026-04-01 10:00:00')""";

    @TempDir
    Path home;

    private final Map<String, String> names = new LinkedHashMap<>();
    private final Map<String, TestDatabase> servers = new HashMap<>();
    private Xfer shell;

    @BeforeEach
    void makeShell() throws IOException {
        Xfer xfer = Xfer.in(home);
        Path bin = Files.createDirectories(home.resolve(".local/bin"));
        for (String name : List.of("xfer", "sqoop")) {
            Files.writeString(
                            bin.resolve(name),
                            "#!/bin/sh\nexec '" + xfer.command().get(0) + "' \"$@\"\n")
                    .toFile()
                    .setExecutable(true);
        }
        shell = xfer.with(Map.of("HOME", home.toString(), "PATH", bin + ":" + System.getenv("PATH")))
                .as("bash", "-euo", "pipefail", "-c");
        names.put("loader", "loader_" + Math.abs(home.hashCode() / 2));
    }

    @AfterEach
    void dropDatabases() throws Exception {
        for (TestDatabase db : servers.values()) {
            db.close();
        }
    }

    /** The guides call every database "shop". */
    private TestDatabase database(String host, Dbms dbms) throws Exception {
        TestDatabase db = new TestDatabase(dbms, Server.Setup.LOGGED);
        servers.put(dbms == Dbms.POSTGRESQL ? "PostgreSQL" : "MySQL", db);
        names.put(host + "/shop", "127.0.0.1:" + db.server().port() + "/" + db.name());
        names.put(
                dbms == Dbms.POSTGRESQL ? "DATABASE shop" : "shop.*",
                dbms == Dbms.POSTGRESQL ? "DATABASE " + db.name() : db.name() + ".*");
        return db;
    }

    /** Returns all that the commands printed. The application writes while a command follows the log, and a signal then ends that. */
    private String follow(String guide, String application) throws Exception {
        String text = Files.readString(Xfer.root().resolve("docs/guides/" + guide + ".md"));
        for (Map.Entry<String, String> name : names.entrySet()) {
            text = text.replace(name.getKey(), name.getValue());
        }
        StringBuilder printed = new StringBuilder();
        for (MatchResult block : BLOCK.matcher(text).results().toList()) {
            String body = block.group(2);
            if (block.group(1).equals("sql")) {
                servers.get(body.split("[ ,]")[2]).execute(body);
                continue;
            }
            Xfer.Running running = shell.start(body.contains("--follow") ? "exec " + body : body);
            if (body.contains("--follow")) {
                CommandTest.await(() -> Files.readString(running.err()).contains("Following the log")
                        || !running.process().isAlive());
                servers.get("MySQL").execute(application);
                running.signal("TERM");
            }
            Xfer.Result result = running.finish().succeeded();
            printed.append(result.out()).append(result.err());
        }
        return printed.toString();
    }

    @Test
    void replacingSqoop() throws Exception {
        database("db-host", Dbms.MARIADB).execute(SHOP);
        assertThat(follow("sqoop", ""))
                .contains("Retrieved 2 records.", "equals orders", "--last-value 2")
                .doesNotContain("may not");
        assertThat(Output.lines(home.resolve("trial/orders"))).hasSize(2);
    }

    @Test
    void aNightlyLake() throws Exception {
        database("db-host", Dbms.POSTGRESQL).execute(SHOP);
        S3.Bucket bucket = S3.shared().bucket();
        shell = shell.with(S3.environment(S3.shared().port()));
        names.put("s3://lake/", bucket.path(""));
        assertThat(follow("lake", "")).contains("equals the source: 2 tables");
        assertThat(bucket.keys(""))
                .anyMatch(key -> key.matches("shop/orders/placed_month=2026-04/part-.*parquet"))
                .anyMatch(key -> key.matches("iceberg/shop/orders/metadata/.*json"))
                .noneMatch(key -> key.contains("sessions"));
    }

    static Stream<Deployment> mySqls() {
        return Deployment.logged().filter(each -> each.dbms().mySqlFamily());
    }

    @ParameterizedTest
    @MethodSource("mySqls")
    void movingMySqlToPostgres(Deployment source) throws Exception {
        database("old-host", source.dbms()).execute(SHOP);
        TestDatabase target = database("new-host", Dbms.POSTGRESQL);
        assertThat(follow(
                        "migration",
                        "INSERT INTO orders (id, customer) VALUES (3, 1); DELETE FROM orders WHERE id = 2"))
                .contains("The log can be followed.", "equals the source: 3 tables");
        assertThat(target.rows("SELECT id FROM orders ORDER BY 1")).containsExactly("1", "3");
    }

    @Test
    void loadingFiles() throws Exception {
        TestDatabase db = database("db-host", Dbms.POSTGRESQL);
        assertThat(follow("files", "")).contains("1 rejected", "\"a lot\"");
        assertThat(db.rows("SELECT sku, unit_price FROM prices ORDER BY 1"))
                .containsExactly("A-1\t10.50", "B-2\t0.35", "C-3\t7.00", "D-4\t120.00");
    }
}
