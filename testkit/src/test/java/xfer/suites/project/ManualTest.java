package xfer.suites.project;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import picocli.CommandLine;
import xfer.cli.command.Tools;
import xfer.testkit.Output;
import xfer.testkit.TestDatabase;
import xfer.testkit.Xfer;

/** Keeps the manual true to the program. */
class ManualTest {
    private static final Path DOCS = Xfer.root().resolve("docs");
    private static final Pattern EXAMPLE = Pattern.compile("(?m)^    (?:\\./)?xfer ((?:.*\\\\\\n)*.*)");
    private static final Pattern WORD = Pattern.compile("'([^']*)'|(\\S+)");

    private static List<Path> pages() throws IOException {
        return Stream.concat(
                        Stream.of(Xfer.root().resolve("README.md")),
                        Output.tree(DOCS).keySet().stream()
                                .filter(name -> name.matches("(?!flags).*\\.md"))
                                .map(DOCS::resolve))
                .toList();
    }

    /** With the property xfer.rewrite it writes the page. */
    @Test
    @Tag("jvm")
    void theFlagReferenceIsTheProgramsHelp() throws IOException {
        String page =
                "# Flags\n\nThe output of `xfer help TOOL --all`, for each tool. `scripts/test -Dtest=ManualTest -Dxfer.rewrite` writes this page.\n"
                        + Tools.all().getSubcommands().keySet().stream()
                                .map(tool -> "\n## " + tool + "\n\n```text\n"
                                        + Tools.commandLine(tool)
                                                .getUsageMessage()
                                                .replaceAll("(?m) +$", "") + "```\n")
                                .collect(joining());
        if (Boolean.getBoolean("xfer.rewrite")) {
            Files.writeString(DOCS.resolve("flags.md"), page);
        }
        assertThat(DOCS.resolve("flags.md")).hasContent(page);
    }

    /** Those that need only the sample database are run, in the order of their page. The others must parse. */
    @ParameterizedTest
    @MethodSource("pages")
    @Tag("process")
    void examplesWorkAndLinksLead(Path page, @TempDir Path dir) throws Exception {
        String text = Files.readString(page);
        try (Connection sample = DriverManager.getConnection("jdbc:sqlite:" + dir + "/shop.db")) {
            TestDatabase.execute(
                    sample,
                    "CREATE TABLE orders (id integer PRIMARY KEY, item text); INSERT INTO orders VALUES (1, 'lamp'), (2, 'desk')");
        }
        for (MatchResult example : EXAMPLE.matcher(text).results().toList()) {
            List<String> words = WORD.matcher(example.group(1).replace("\\\n", " "))
                    .results()
                    .takeWhile(word -> !word.group().equals("|"))
                    .map(word -> word.group(1) != null ? word.group(1) : word.group(2))
                    .toList();
            if (example.group().matches("(?s).*(jdbc:(?!sqlite)|://|@|--backend).*")) {
                CommandLine line = Tools.commandLine(words.get(0));
                assertThat(line.parseArgs(words.stream()
                                        .skip(1)
                                        .filter(word -> !word.equals("--"))
                                        .toArray(String[]::new))
                                .matchedArgs())
                        .isNotEmpty();
            } else {
                Xfer.in(dir).with("HOME", dir.toString()).run(words).succeeded();
            }
        }
        Pattern.compile("]\\(([^)#]+)")
                .matcher(text)
                .results()
                .forEach(link -> assertThat(page.resolveSibling(link.group(1))).exists());
    }
}
