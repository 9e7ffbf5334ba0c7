package xfer.suites.databases;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;
import xfer.suites.support.CommandTest;
import xfer.testkit.Dbms;
import xfer.testkit.Programs;
import xfer.testkit.Server;
import xfer.testkit.Xfer;

/** Servers that insist on TLS and live in New York. */
@ParameterizedClass
@EnumSource(
        names = {"POSTGRESQL", "MYSQL", "MARIADB"},
        value = Dbms.class)
@Tag("server")
class AwkwardServerTest extends CommandTest {
    @Parameter
    Dbms dbms;

    @Override
    protected Dbms dbms() {
        return dbms;
    }

    @Override
    protected Server.Setup setup() {
        return Server.Setup.AWKWARD;
    }

    @Test
    void certificateIsVerified() throws Exception {
        numbers(3);
        Path certificate = db.server().certificate().orElseThrow();
        Programs.run(
                System.getProperty("java.home") + "/bin/keytool",
                "-importcert",
                "-noprompt",
                "-file",
                certificate.toString(),
                "-keystore",
                dir + "/trust.p12",
                "-storepass",
                "changeit");
        String verifying = db.server().url(dbms.scheme(), db.name())
                + switch (dbms) {
                    case POSTGRESQL -> "?sslmode=verify-full&sslfactory=org.postgresql.ssl.";
                    case MYSQL -> "?sslMode=VERIFY_IDENTITY";
                    default -> "?sslMode=verify-full";
                };
        String trusting =
                switch (dbms) {
                    case POSTGRESQL -> "LibPQFactory&sslrootcert=" + certificate;
                    case MYSQL ->
                        "&trustCertificateKeyStoreUrl=file:" + dir
                                + "/trust.p12&trustCertificateKeyStorePassword=changeit";
                    default -> "&serverSslCert=" + certificate;
                };
        List<String> login = db.login().subList(2, 6);
        assertThat(xfer.run("import", "--connect", verifying + trusting, login, "--table", "t")
                        .succeeded()
                        .err())
                .contains("Retrieved 3 records.");
        xfer.run(
                        "list-tables",
                        "--connect",
                        verifying + (dbms == Dbms.POSTGRESQL ? "DefaultJavaSSLFactory" : ""),
                        login)
                .failed(1, "Cannot connect", "ertif");
    }

    @Test
    void zonedValuesReadAsTheConnectionShowsThem() throws Exception {
        db.execute(
                "CREATE TABLE t (id int PRIMARY KEY, at "
                        + (dbms == Dbms.POSTGRESQL ? "timestamptz" : "timestamp(6) NULL")
                        + "); INSERT INTO t VALUES (1, '2021-11-07 05:30:00'), (2, '2021-11-07 06:30:00'), (3, '2021-07-01 12:00:00.000001')");
        // PostgreSQL's driver gives the connection the client's zone. MySQL's connections have the server's.
        xfer = xfer.with("TZ", dbms == Dbms.POSTGRESQL ? "America/New_York" : "Asia/Tokyo");
        assertSameLines(
                lines("--split-by", "at"),
                List.of(
                        "1,2021-11-07 01:30:00.0-04:00",
                        "2,2021-11-07 01:30:00.0-05:00",
                        "3,2021-07-01 08:00:00.000001"));
        assertThat(lines("--where", "at = '2021-07-01 08:00:00.000001'")).hasSize(1);
        assertThat(parquet("SELECT epoch_us(\"at\") FROM files ORDER BY id"))
                .containsExactly("1636263000000000", "1636266600000000", "1625140800000001");

        List<String> stored = db.rows("SELECT * FROM t ORDER BY id");
        for (String format : List.of("--as-textfile", "--as-parquetfile")) {
            importing("--table", "t", format).succeeded();
            Xfer.in(dir)
                    .with("TZ", "Europe/Berlin")
                    .run("export", db.login(), "--table", "t", "--export-dir", "out", "--replace")
                    .succeeded();
            assertThat(db.rows("SELECT * FROM t ORDER BY id")).isEqualTo(stored);
        }
        write("twice.csv", "4,2021-11-07 01:30:00\n");
        exporting("t", "twice.csv").failed(1, "occurs twice in America/", "--time-zone");
    }

    @Test
    void exportWorksWithLoadDataSwitchedOff() throws Exception {
        db.execute("CREATE TABLE t (id int PRIMARY KEY, s varchar(9))");
        write("in", records(1, 5000, "a\\b"));
        exporting("t", "in").succeeded();
        write("in", records(4001, 6000, "c"));
        assertThat(exporting("t", "in", "--update-key", "id", "--update-mode", "allowinsert")
                        .succeeded()
                        .err())
                .contains("1000 inserted, 1000 updated");
        assertThat(db.rows("SELECT s, count(*) FROM t GROUP BY s ORDER BY s")).containsExactly("a\\b\t4000", "c\t2000");
    }

    @Test
    void passwordIsAskedForOnATerminalAndNeverShown() throws Exception {
        numbers(1);
        for (String redirection : List.of("", "> tables.txt")) {
            Xfer.Result result = xfer.typing(Server.PASSWORD + "\n")
                    .onTerminal(redirection, "list-tables", db.login().subList(0, 4), "–P")
                    .succeeded();
            assertThat(result.out()).contains("Enter password:").doesNotContain(Server.PASSWORD);
        }
        assertThat(dir.resolve("tables.txt")).hasContent("t");
    }

    @Test
    void passwordComesFromEverywhereAndLeaksNowhere() throws Exception {
        numbers(1);
        List<String> user = db.login().subList(0, 4);
        String inUrl = db.url() + (db.url().contains("?") ? "&" : "?") + "user=xfer&password=" + Server.PASSWORD;
        xfer.with("XFER_PASSWORD", Server.PASSWORD).run("list-tables", user).succeeded();
        xfer.typing(Server.PASSWORD + "\n").run("list-tables", user, "-P").succeeded();
        xfer.run(
                        "list-tables",
                        user,
                        "--password-file",
                        "file://" + write("secret", "\uFEFF" + Server.PASSWORD + "\r\n"))
                .succeeded();
        List<Xfer.Result> results = List.of(
                xfer.run("import", "--connect", inUrl, "--table", "t", "--json").succeeded(),
                xfer.run(
                                "import",
                                "--connect",
                                db.url().replace("//", "//xfer:" + Server.PASSWORD + "@"),
                                "--table",
                                "t",
                                "--dry-run",
                                "--append")
                        .succeeded(),
                xfer.run("list-tables", "--connect", inUrl + "x")
                        .failed(1, "Cannot connect", "Check --username and the password"),
                xfer.run("list-tables", "--connect", inUrl.replaceFirst(":\\d+", ":port"), "--verbose"),
                xfer.run("list-tables", "--connect", inUrl.replaceFirst(":\\d+", ":" + Programs.freePort()))
                        .failed(1, "Cannot connect", "refused"),
                xfer.run("list-tables", "--connect", db.url().replace("//", "//xfer:" + Server.PASSWORD + "?/@;@"))
                        .failed(1, "Check --username and the password"),
                xfer.run("list-tables", user, "--pasword=" + Server.PASSWORD).failed(2, "Did you mean --password?"),
                xfer.run("list-tables", user, "-p" + Server.PASSWORD).failed(2, "-P"),
                xfer.run("list-tables", user, "-P", Server.PASSWORD).failed(2, "Unexpected word"));
        assertThat(results)
                .allSatisfy(result -> assertThat(result.out() + result.err()).doesNotContain(Server.PASSWORD));
        assertThat(dir.resolve("t/.xfer/manifest.json")).content().doesNotContain(Server.PASSWORD);
    }
}
