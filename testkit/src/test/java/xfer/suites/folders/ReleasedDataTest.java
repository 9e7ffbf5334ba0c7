package xfer.suites.folders;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import xfer.testkit.Output;
import xfer.testkit.TestDatabase;
import xfer.testkit.Xfer;

/** What each release stored opens whole, and its increments go on. The folders are never written again by a later build. */
@Tag("process")
class ReleasedDataTest {
    private static final Path RELEASES = Xfer.root().resolve("testkit/src/test/resources/released");
    private static final List<String> DATABASE = List.of("--connect", "jdbc:sqlite:shop.db");
    private static final String APPEND = "--incremental append --check-column id ";

    static List<String> releases() throws IOException {
        return Output.names(RELEASES);
    }

    @ParameterizedTest
    @MethodSource("releases")
    void foldersAndJobsGoOnFromTheirMarks(String release, @TempDir Path dir) throws Exception {
        for (Map.Entry<String, byte[]> file :
                Output.tree(RELEASES.resolve(release)).entrySet()) {
            Files.createDirectories(dir.resolve(file.getKey()).getParent());
            Files.write(dir.resolve(file.getKey()), file.getValue());
        }
        Map<String, String> lines = new TreeMap<>(Map.of(
                "gzip",
                APPEND + "-z --fields-terminated-by \\t --null-string \\\\N --null-non-string \\\\N",
                "merged",
                "--as-parquetfile --incremental lastmodified --check-column changed --merge-key id"));
        List.of("textfile", "jsonl", "parquetfile", "avrodatafile", "sequencefile")
                .forEach(format -> lines.put(format, APPEND + "--as-" + format));
        Xfer xfer = Xfer.in(dir).inOwnProcess();
        try (Connection shop = DriverManager.getConnection("jdbc:sqlite:" + dir + "/shop.db")) {
            // Row 3 fills a gap below the stored mark, as a late commit does.
            TestDatabase.execute(
                    shop,
                    "INSERT INTO orders (id, item, changed) VALUES (3, 'late', datetime('now', '-5 seconds')), (6, 'new', datetime('now', '-5 seconds'))");
            for (Map.Entry<String, String> line : lines.entrySet()) {
                assertThat(xfer.run(
                                        "import",
                                        DATABASE,
                                        "--table",
                                        "orders",
                                        "--target-dir",
                                        line.getKey(),
                                        List.of(line.getValue().split(" ")))
                                .succeeded()
                                .err())
                        .contains("Retrieved 2 records.");
            }
            for (String expected : List.of("Retrieved 2 records.", "Retrieved 0 records.")) {
                assertThat(xfer.run("job", "--meta-connect", "jdbc:sqlite:jobs.db", "--exec", "daily")
                                .succeeded()
                                .err())
                        .contains(expected);
            }
            for (String folder :
                    Stream.concat(lines.keySet().stream(), Stream.of("job")).toList()) {
                xfer.run("export", DATABASE, "--table", "from_" + folder, "--create-table", "--export-dir", folder)
                        .succeeded();
                assertThat(rows(shop, "from_" + folder)).as(folder).isEqualTo(rows(shop, "orders"));
            }
        }
    }

    private static List<String> rows(Connection shop, String table) throws SQLException {
        return TestDatabase.rows(
                shop,
                "SELECT id, quote(item), price, day, datetime(changed), quote(picture) FROM " + table + " ORDER BY id");
    }
}
