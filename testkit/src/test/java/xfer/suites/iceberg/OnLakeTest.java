package xfer.suites.iceberg;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import xfer.suites.support.CommandTest;
import xfer.testkit.Dbms;
import xfer.testkit.Lake;
import xfer.testkit.Output;
import xfer.testkit.Xfer;

/** A fresh name for a table in the shared REST catalog. Spark takes long to start, so these suites run once, on the binary. */
@Tag("server")
@Tag("process")
@Tag("long")
abstract class OnLakeTest extends CommandTest {
    private static final AtomicInteger COUNT = new AtomicInteger();

    Lake lake;
    String namespace;
    String table;
    String catalog;

    @Override
    protected Dbms dbms() {
        return Dbms.POSTGRESQL;
    }

    @BeforeEach
    void findLake() throws IOException {
        lake = Lake.shared();
        namespace = "n" + COUNT.incrementAndGet();
        table = namespace + ".t";
        catalog = Lake.url(lake.port());
    }

    List<String> named() {
        return List.of("--iceberg-catalog", catalog, "--iceberg-table", table);
    }

    /** Imports table t. The flags are separated by spaces. */
    List<Object> loading(String flags) {
        return List.of("import", db.login(), "--table", "t", named(), List.of(flags.split(" ")));
    }

    Xfer.Result load(String flags) throws IOException {
        return xfer.run(loading(flags));
    }

    Xfer.Result verify(Object... flags) throws IOException {
        return xfer.run("verify", db.login(), "--table", "t", named(), List.of(flags));
    }

    /** In the statements, "@" is the table. */
    List<String> spark(String... statements) throws IOException {
        return lake.sql(
                Stream.of(statements).map(sql -> sql.replace("@", table)).toArray(String[]::new));
    }

    void define(String definition) throws IOException {
        spark("CREATE NAMESPACE IF NOT EXISTS " + namespace, "CREATE TABLE @ " + definition);
    }

    /** Spark finds these columns of the table as they are in table t. */
    void assertLevel(String columns) throws Exception {
        assertSameLines(
                spark("SELECT " + columns + " FROM @"),
                db.rows("SELECT " + columns + " FROM t").stream()
                        .map(row -> row.replace("NULL", "null"))
                        .toList());
    }

    /** The table's folder has no data, and no file of a run, that none of its snapshots has. */
    void assertNoStrayFiles() throws IOException {
        Set<String> needed = spark(
                        "SELECT file_path FROM @.all_files UNION SELECT path FROM @.all_manifests UNION SELECT manifest_list FROM @.snapshots")
                .stream()
                .map(path -> Path.of(path).getFileName().toString())
                .collect(toSet());
        assertThat(Output.tree(lake.folder(table)).keySet())
                .filteredOn(path -> path.contains("xfer"))
                .allMatch(path -> needed.contains(Path.of(path).getFileName().toString()));
    }
}
