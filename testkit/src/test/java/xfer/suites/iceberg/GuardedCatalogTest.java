package xfer.suites.iceberg;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import xfer.testkit.HttpProxy;
import xfer.testkit.Lake;
import xfer.testkit.S3;
import xfer.testkit.Server;
import xfer.testkit.Xfer;

/** A catalog that wants a login, and vends the keys to tables on S3. xfer has no keys of its own. */
class GuardedCatalogTest extends OnLakeTest {
    private S3.Bucket bucket;
    private HttpProxy proxy;

    @BeforeEach
    void guard() throws Exception {
        bucket = S3.shared().bucket();
        proxy = new HttpProxy(lake.guardedPort());
        catalog = Lake.url(proxy.port());
        db.execute(
                "CREATE TABLE t (id int PRIMARY KEY, v text, at timestamp); INSERT INTO t SELECT n, 'v' || n, '2020-01-01' FROM "
                        + db.series(50));
    }

    @AfterEach
    void closeProxy() throws IOException {
        proxy.close();
    }

    private String onS3(String flags) {
        return flags + " --warehouse-dir " + bucket.path("lake");
    }

    @ParameterizedTest
    @CsvSource({"XFER_ICEBERG_TOKEN,''", "XFER_ICEBERG_CREDENTIAL,loader:"})
    void aLoginLeadsToVendedKeysAndNeitherIsStored(String variable, String id) throws Exception {
        String flags = onS3("--incremental lastmodified --check-column at --merge-key id --delete-missing");
        load(flags).failed(1, "refused the login");
        assertThat(xfer.with(variable, id + "wrong-secret")
                        .run(loading(flags), "--verbose")
                        .err())
                .contains("xfer: The catalog at")
                .doesNotContain("wrong-secret");
        xfer = xfer.with(variable, id + Lake.SECRET);
        load(flags).succeeded();
        db.execute("UPDATE t SET v = 'new', at = '2020-02-01' WHERE id < 5; DELETE FROM t WHERE id = 9");
        load(flags).succeeded();
        assertLevel("id, v");
        verify().succeeded();
        assertThat(bucket.keys(""))
                .noneMatch(key -> key.contains(".xfer"))
                .allSatisfy(key -> assertThat(new String(bucket.read(key), ISO_8859_1))
                        .doesNotContain(Lake.SECRET, S3.SECRET_KEY, Server.PASSWORD));
    }

    @Test
    void keysAreRenewedAndAKilledRunsUploadsRemoved() throws Exception {
        xfer = xfer.with("XFER_ICEBERG_TOKEN", Lake.SECRET);
        db.execute("INSERT INTO t SELECT n, repeat(md5(n::text), 40) FROM generate_series(100, 15000) n");
        String flags =
                onS3("--compression-codec none -m 1 --iceberg-property write.parquet.row-group-size-bytes=1000000");
        Xfer.Running slow = xfer.start(loading(flags + " --max-rate 4000"));
        await(() -> !bucket.uploads().isEmpty());
        slow.process().destroyForcibly();
        slow.finish();
        assertThat(proxy.calls()).filteredOn(call -> call.is("POST .*/tables")).hasSizeGreaterThan(1);
        load(flags).succeeded();
        verify().succeeded();
        assertThat(bucket.uploads()).isEmpty();
        assertThat(bucket.keys("lake/" + namespace + "/t/"))
                .filteredOn(key -> !key.startsWith("metadata/"))
                .hasSize(1);
    }

    @Test
    void aSavedJobKeepsNoSecret() throws Exception {
        Xfer user = xfer.with("HOME", dir.toString()).with("XFER_PASSWORD", Server.PASSWORD);
        List<String> secrets = List.of(
                "token=" + Lake.SECRET,
                "header.Authorization=Bearer hush1",
                "s3.secret-access-key=hush2",
                "s3.access-key-id=hush3",
                "credential=me:hush4");
        user.run(
                        "job",
                        "--create",
                        "j",
                        "--",
                        loading("--iceberg-property format-version=3"),
                        secrets.stream()
                                .map(secret -> "--iceberg-property=" + secret)
                                .toList())
                .succeeded();
        user.run(
                        "job",
                        "--create",
                        "k",
                        "--",
                        "inspect",
                        "--iceberg-table",
                        "a.t",
                        "--iceberg-catalog",
                        "postgres://me:hush5@127.0.0.1:1/lake")
                .succeeded();
        assertThat(Files.readString(dir.resolve(".xfer/jobs.db"), ISO_8859_1))
                .contains("format-version")
                .doesNotContain(Lake.SECRET, "hush");
        user.run("job", "--exec", "j", "--", "--iceberg-property", secrets.get(0))
                .succeeded();
        assertThat(spark("SHOW TBLPROPERTIES @ ('format-version')")).containsExactly("format-version\t3");
    }

    /** S3Proxy stores such a key with one slash, and refuses Spark's calls for it. So this looks at what xfer sends. */
    @Test
    void aDoubledSlashStaysInTheKey() throws Exception {
        try (HttpProxy store = new HttpProxy(S3.shared().port())) {
            List<String> flags = inJdbcCatalog(store.port());
            xfer.run(
                            "import",
                            db.login(),
                            flags,
                            "--warehouse-dir",
                            bucket.path("lake"),
                            "--iceberg-property",
                            "write.data.path=" + bucket.path("lake//data"))
                    .succeeded();
            xfer.run("verify", db.login(), flags).succeeded();
            assertThat(store.calls())
                    .filteredOn(call -> call.is("(PUT|GET) .*parquet"))
                    .isNotEmpty()
                    .allMatch(call -> call.is(".*/lake//data/.*"));
        }
    }

    private static List<String> inJdbcCatalog(int storePort) {
        return List.of(
                "--table",
                "t",
                "--iceberg-table",
                "a.t",
                "--iceberg-catalog",
                "sqlite:catalog.db",
                "--iceberg-property",
                "s3.endpoint=" + S3.endpoint(storePort),
                "--iceberg-property",
                "s3.access-key-id=" + S3.ACCESS_KEY,
                "--iceberg-property",
                "s3.secret-access-key=" + S3.SECRET_KEY);
    }

    @Test
    void aJdbcCatalogServesTablesOnS3() throws Exception {
        List<String> flags = inJdbcCatalog(S3.shared().port());
        xfer.run("import", db.login(), flags).failed(2, "--warehouse-dir");
        xfer.run("import", db.login(), flags, "--warehouse-dir", bucket.path("lake"))
                .succeeded();
        xfer.with(S3.environment(S3.shared().port()))
                .run("verify", db.login(), flags.subList(0, 6))
                .succeeded();
    }
}
