package xfer.suites.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import xfer.testkit.Dbms;
import xfer.testkit.HttpProxy;
import xfer.testkit.S3;
import xfer.testkit.Xfer;

/** A fresh bucket, which xfer reaches through a proxy. */
@Tag("process")
public abstract class OnS3Test extends CommandTest {
    /** Makes a call fail at its first refusal, with no waiting. */
    protected static final String ONE_TRY = "-Dfs.s3a.attempts.maximum=1";

    protected S3.Bucket bucket;
    protected HttpProxy proxy;
    protected String folder;

    @Override
    protected Dbms dbms() {
        return Dbms.SQLITE;
    }

    @BeforeEach
    protected void makeBucket() throws IOException {
        bucket = S3.shared().bucket();
        proxy = new HttpProxy(S3.shared().port());
        xfer = xfer.with(S3.environment(proxy.port()));
        folder = bucket.path("lake/t");
    }

    @AfterEach
    protected void closeProxy() throws IOException {
        proxy.close();
    }

    /** Imports table t into the folder. */
    protected List<Object> loading(Object... flags) {
        return List.of("import", db.login(), "--table", "t", "--target-dir", folder, List.of(flags));
    }

    protected Xfer.Result load(Object... flags) throws IOException {
        return xfer.run(loading(flags));
    }

    protected Xfer.Result verify() throws IOException {
        return xfer.run("verify", db.login(), "--table", "t", "--target-dir", folder);
    }

    /** What a reader that lists the folder takes for data. */
    protected List<String> visible() {
        return bucket.keys("lake/t/").stream()
                .filter(key -> !key.matches("[._].*"))
                .toList();
    }

    protected Path fetched() throws IOException {
        return bucket.download("lake/t", out);
    }

    /** Makes table t with so many megabytes of text. */
    protected void megabytes(int count) throws SQLException {
        db.execute("CREATE TABLE t (id bigint PRIMARY KEY, v text); INSERT INTO t SELECT n, '" + "x".repeat(1040)
                + "' FROM " + db.series(1000L * count));
    }

    protected void assertNothingLeftBehind() {
        assertThat(bucket.keys("")).noneMatch(key -> key.matches("(?s).*\\.xfer/(?!manifest).*"));
        assertThat(bucket.uploads()).isEmpty();
    }
}
