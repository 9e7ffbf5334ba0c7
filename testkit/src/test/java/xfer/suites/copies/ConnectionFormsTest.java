package xfer.suites.copies;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import xfer.suites.support.CommandTest;
import xfer.testkit.Dbms;
import xfer.testkit.Output;
import xfer.testkit.Server;
import xfer.testkit.TestDatabase;
import xfer.testkit.Xfer;

/** Connections as people have them for their databases' own clients. */
@Tag("server")
class ConnectionFormsTest extends CommandTest {
    @Override
    protected Dbms dbms() {
        return Dbms.POSTGRESQL;
    }

    @BeforeEach
    void fill() throws Exception {
        numbers(3);
        xfer = xfer.with("HOME", dir.toString());
    }

    private static String place(TestDatabase database) {
        return "127.0.0.1:" + database.server().port() + "/" + database.name();
    }

    private static void assertConnects(Xfer as, Object... flags) throws IOException {
        assertThat(as.run("list-tables", List.of(flags)).succeeded().out()).isEqualTo("t\n");
    }

    @Test
    void everySchemeReachesItsDatabase() throws Exception {
        String login = Server.USER + ":" + Server.PASSWORD + "@";
        try (TestDatabase other = new TestDatabase(Dbms.MARIADB, Server.Setup.PLAIN)) {
            xfer.with("XFER_TO_PASSWORD", Server.PASSWORD)
                    .run(
                            "copy",
                            "--connect",
                            "postgres://" + login + place(db) + "?application_name=a&sslmode=disable",
                            "--to",
                            "mysql://" + Server.USER + "@" + place(other))
                    .succeeded();
            xfer.run("copy", "--connect", "mariadb://" + login + place(other), "--to", "sqlite:shop.db")
                    .succeeded();
            xfer.run("verify", "--connect", "sqlite://" + dir + "/shop.db", "--to", "postgresql://" + login + place(db))
                    .succeeded();
            xfer.run("list-tables", "--connect", "mysql://" + login + place(other) + "?ssl-mode=VERIFY_IDENTITY")
                    .failed(1, "Cannot connect");
        }
    }

    @Test
    void aFailedLoginShowsNeitherPasswordAndLeavesNoFile() throws Exception {
        for (List<String> sides : List.of(
                List.of("postgres://" + Server.USER + ":s3cr@t/x@" + place(db), "sqlite:new.db"),
                List.of(db.asTarget().get(1), "postgres://" + Server.USER + ":s3cr%40t@" + place(db)))) {
            assertThat(xfer.run("copy", "--connect", sides.get(0), "--to", sides.get(1), "--verbose")
                            .err())
                    .contains("Cannot connect")
                    .doesNotContain("s3cr");
        }
        xfer.run("copy", db.login(), "--to", "sqlite:new.db", "--dry-run").succeeded();
        xfer.run("copy", db.login(), "--to", "sqlite:new.db", "--map-column-sql", "nothing=int")
                .failed(1, "nothing");
        assertThat(Output.names(dir)).isEmpty();
    }

    @Test
    void psqlsVariablesAndItsPasswordFileCount() throws Exception {
        Xfer located = xfer.with("PGHOST", "127.0.0.1")
                .with("PGPORT", "" + db.server().port())
                .with("PGDATABASE", db.name())
                .with("PGUSER", Server.USER);
        located.run("list-tables").failed(1, "password");
        assertConnects(located.with("PGPASSWORD", Server.PASSWORD));
        located.with("PGPASSWORD", Server.PASSWORD)
                .with("PGSSLMODE", "verify-full")
                .run("list-tables")
                .failed(1, "Cannot connect");

        String user = db.user("SELECT ON t");
        db.execute("ALTER USER " + user + " PASSWORD 'a:b\\c'");
        write(
                ".pgpass",
                "\uFEFF# a comment\r\nother:*:*:*:wrong\r\n127.0.0.1:"
                        + db.server().port() + ":*:" + user + ":a\\:b\\\\c\r\n");
        assertConnects(located, "--connect", "postgres://" + user + "@/" + db.name());
        assertConnects(xfer, "--connect", db.url(), "--username", user);
    }

    @Test
    void aNamedConnectionWorksInEveryToolAndInAJob() throws Exception {
        write("secret", Server.PASSWORD + "\n");
        write(
                ".xfer/connections.properties",
                "shop = postgres://" + place(db) + "\nshop.username = " + Server.USER
                        + "\nshop.password-file = secret\nlocal = \"sqlite:shop.db\"\n");
        assertConnects(xfer, "--connect", "@shop");
        xfer.run("list-tables", "--connect", "@shpo").failed(2, "Did you mean shop?");
        xfer.run(
                        "job",
                        "--create",
                        "j",
                        "--",
                        "copy",
                        "--connect",
                        "@shop",
                        "--to",
                        "@local",
                        "--incremental",
                        "append",
                        "--check-column",
                        "id",
                        "--last-value",
                        "1")
                .succeeded();
        assertThat(xfer.run("job", "--exec", "j").succeeded().err()).contains("Copied 2 records.");
        assertThat(xfer.run("job", "--exec", "j").succeeded().err())
                .as("the saved value is only the first")
                .contains("Copied 0 records.");
    }
}
