package xfer.suites.commands;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import xfer.suites.support.CommandTest;
import xfer.testkit.Dbms;
import xfer.testkit.Output;
import xfer.testkit.Server;
import xfer.testkit.TestDatabase;
import xfer.testkit.Xfer;

/** Replays what Sqoop did for each command line in resources/conformance, whose README has the case format. */
@Tag("server")
class ConformanceTest {
    private static final Path CORPUS = CommandTest.CONFORMANCE;
    private static final Pattern IGNORED = Pattern.compile("\\.(crc|java)$|(^|/)\\.xfer/");

    @TempDir
    Path dir;

    private Path recorded;
    private Map<String, String> placeholders;

    static Stream<Arguments> cases() throws IOException {
        return Output.names(CORPUS.resolve("cases")).stream()
                .flatMap(name -> (name.startsWith("pg-")
                                ? Stream.of(Dbms.POSTGRESQL)
                                : Stream.of(Dbms.MYSQL, Dbms.MARIADB))
                        .map(dbms -> Arguments.of(name, dbms)));
    }

    @ParameterizedTest(name = "{0} on {1}")
    @MethodSource("cases")
    void doesWhatSqoopDid(String name, Dbms dbms) throws Exception {
        recorded = CORPUS.resolve("cases").resolve(name);
        try (TestDatabase db = new TestDatabase(dbms, Server.Setup.PLAIN)) {
            placeholders = Map.of(
                    "URL",
                    db.url(),
                    "SERVER_URL",
                    db.server().url(dbms.scheme(), ""),
                    "DB",
                    db.name(),
                    "USER",
                    Server.USER,
                    "PASSWORD",
                    Server.PASSWORD,
                    "DIR",
                    dir.toString());
            db.execute(
                    Files.readString(CORPUS.resolve("fixtures/" + read("db").strip() + ".sql")) + read("before.sql"));
            for (Map.Entry<String, byte[]> input :
                    Output.tree(recorded.resolve("input")).entrySet()) {
                Path file = dir.resolve(input.getKey());
                Files.createDirectories(file.getParent());
                Files.write(
                        file,
                        input.getKey().endsWith(".gz")
                                ? input.getValue()
                                : fill(new String(input.getValue(), UTF_8)).getBytes(UTF_8));
            }
            Map<String, byte[]> before = Output.tree(dir);
            List<String> args = lines("args");
            // Generated code goes to the working directory.
            Xfer xfer = args.contains("codegen") ? Xfer.in(dir).inOwnProcess() : Xfer.in(dir);
            Xfer.Result result = has("typed") ? xfer.typing(read("typed")).onTerminal("", args) : xfer.run(args);

            assertThat(result.exit())
                    .as(result.err())
                    .isEqualTo(Integer.parseInt(read("expected.exit").strip()));
            compareFiles(before, Output.tree(dir));
            compareOutput(args.get(0), result);
            List<String> rows = new ArrayList<>();
            for (String query : lines("check.sql")) {
                rows.addAll(db.rows(query));
            }
            assertThat(rows).isEqualTo(lines("expected.rows"));
        }
    }

    private void compareFiles(Map<String, byte[]> before, Map<String, byte[]> after) throws IOException {
        assertThat(before.keySet().stream().filter(file -> !after.containsKey(file)))
                .containsExactlyInAnyOrderElementsOf(lines("expected.removed"));
        assertThat(after.keySet().containsAll(lines("expected.exists"))).isTrue();
        after.entrySet()
                .removeIf(file -> IGNORED.matcher(file.getKey()).find()
                        || Arrays.equals(file.getValue(), before.get(file.getKey())));
        Map<String, byte[]> expected = Output.tree(recorded.resolve("expected"));
        assertThat(after.keySet()).isEqualTo(expected.keySet());
        assertThat(records(after)).isEqualTo(records(expected));
    }

    /** Split points and row order are free, so the lines of each folder's parts are pooled. */
    private static List<String> records(Map<String, byte[]> files) throws IOException {
        List<String> records = new ArrayList<>();
        for (Map.Entry<String, byte[]> file : files.entrySet()) {
            String pool = file.getKey().replaceFirst("part-[^/]*$", "part-*");
            Stream.of(Output.text(file.getKey(), file.getValue()).split("(?<=\n)"))
                    .filter(line -> !line.isEmpty())
                    .forEach(line -> records.add(pool + ": " + line));
        }
        return records.stream().sorted().toList();
    }

    private void compareOutput(String tool, Xfer.Result result) throws IOException {
        if (has("expected.stdout") && tool.startsWith("list-")) {
            assertThat(result.out().lines()).containsExactlyInAnyOrderElementsOf(lines("expected.stdout"));
        } else if (has("expected.stdout")) {
            assertThat(unpadded(result.out())).isEqualTo(unpadded(read("expected.stdout")));
        }
        lines("expected.stdout-includes")
                .forEach(line -> assertThat(result.out().lines()).contains(line));
        lines("expected.log-includes")
                .forEach(text -> assertThat(result.out() + result.err()).contains(text));
    }

    private static String unpadded(String table) {
        return table.replaceAll("( )+|(-)-+", "$1$2");
    }

    private boolean has(String file) {
        return Files.exists(recorded.resolve(file));
    }

    private String read(String file) throws IOException {
        return has(file) ? fill(Files.readString(recorded.resolve(file))) : "";
    }

    private List<String> lines(String file) throws IOException {
        return read(file).lines().toList();
    }

    private String fill(String text) {
        return Pattern.compile("@([A-Z_]+)@")
                .matcher(text)
                .replaceAll(name -> Matcher.quoteReplacement(placeholders.get(name.group(1))));
    }
}
