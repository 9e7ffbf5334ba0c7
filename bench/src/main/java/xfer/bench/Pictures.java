package xfer.bench;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import xfer.testkit.Dbms;
import xfer.testkit.Programs;
import xfer.testkit.Xfer;

/** Draws the README's two pictures: a real run as its terminal showed it, and the ratios that the benchmark printed. */
public final class Pictures {
    private static final Path IMAGES = Xfer.root().resolve("docs/images");
    private static final List<String> RUN =
            List.of("import-all-tables", "--connect", "@shop", "--warehouse-dir", "lake", "--as-parquetfile");

    private static final int WIDTH = 800;
    private static final int LINE = 19;
    private static final int MARGIN = 16;

    /** A bar's label, and the case and the peer whose ratio it shows. */
    private record Bar(String label, String name, String peer) {}

    private static final List<Bar> BARS = List.of(
            new Bar("PostgreSQL to text", "postgresql lineitem to text", "Sqoop"),
            new Bar("PostgreSQL to text", "postgresql lineitem to text", "`psql \\copy`"),
            new Bar("MariaDB to text", "mariadb lineitem to text", "mydumper"),
            new Bar("PostgreSQL to Parquet", "postgresql lineitem to Parquet", "Spark"),
            new Bar("PostgreSQL to Iceberg", "iceberg postgresql lineitem", "Spark"),
            new Bar("Text into PostgreSQL", "postgresql export insert", "Sqoop"),
            new Bar("MariaDB into PostgreSQL", "mariadb migration of lineitem to postgresql", "pgloader"),
            new Bar("A million changes to Parquet", "changes postgresql to Parquet", "Debezium"));

    private Pictures() {}

    public static void main(String[] args) throws IOException, SQLException {
        Files.createDirectories(IMAGES);
        Files.writeString(
                IMAGES.resolve("speed.svg"), chart(Files.readString(Xfer.root().resolve("docs/performance.md"))));
        Path work = Files.createTempDirectory("xfer-pictures").toRealPath();
        try {
            Files.writeString(IMAGES.resolve("run.svg"), terminal(screen(work)));
        } finally {
            Programs.deleteTree(work);
        }
    }

    /** All that the run wrote to its terminal, with paths as seen from its folder. */
    private static String screen(Path work) throws IOException, SQLException {
        Tables tables = new Tables(3_000_000);
        for (String table : List.of("lineitem", "events", "wide", "documents", "small")) {
            tables.load(Dbms.POSTGRESQL, table);
        }
        Path connections = Files.writeString(
                work.resolve("connections"),
                "shop = " + tables.database(Dbms.POSTGRESQL).asTarget().get(1));
        return Xfer.in(work)
                .as(Xfer.root() + "/cli/target/xfer")
                .with("XFER_CONNECTIONS", connections.toString())
                .onTerminal("", RUN)
                .succeeded()
                .out()
                .replace("TARGET" + " ".repeat((work + "/").length()), "TARGET")
                .replace(work + "/", "");
    }

    /** The bar is erased before each drawing, so the screen falls into those drawings and the summary. */
    private static String terminal(String screen) {
        List<String> frames = List.of(screen.replace("\033[A", "").split("\r\033\\[J"));
        String command = "$ xfer " + String.join(" ", RUN) + "\n";
        List<String> during =
                (command + frames.get(frames.size() * 2 / 5)).lines().toList();
        List<String> after = (command + frames.get(frames.size() - 1)).lines().toList();
        int first = during.size() * LINE + 2 * MARGIN;
        int width =
                2 * MARGIN + 8 * after.stream().mapToInt(String::length).max().orElseThrow();
        return svg(
                width,
                first + MARGIN / 2 + after.size() * LINE + 2 * MARGIN,
                "monospace",
                pane(during, 0, width) + pane(after, first + MARGIN / 2, width));
    }

    private static String pane(List<String> lines, int top, int width) {
        return box(0, top, width, lines.size() * LINE + 2 * MARGIN, "#1f2430")
                + IntStream.range(0, lines.size())
                        .mapToObj(i -> text(
                                MARGIN,
                                top + MARGIN + (i + 1) * LINE - 5,
                                i == 0 ? "#8fd3ff" : "#e6e6e6",
                                lines.get(i)))
                        .collect(joining());
    }

    private static String chart(String page) {
        int left = 230;
        int step = 28;
        List<Double> ratios = BARS.stream().map(bar -> ratio(page, bar)).toList();
        double scale = (WIDTH - left - 190) / Collections.max(ratios);
        int height = (BARS.size() + 1) * step + 2 * MARGIN;
        StringBuilder body = new StringBuilder(box(0, 0, WIDTH, height, "#ffffff"))
                .append(text(
                        MARGIN,
                        MARGIN + 14,
                        "#555555",
                        "How many times as fast xfer is as each other program. The dark part of a bar is 1x."));
        for (int i = 0; i < BARS.size(); i++) {
            int top = MARGIN + (i + 1) * step;
            int length = (int) (scale * ratios.get(i));
            body.append(text(MARGIN, top + 15, "#222222", BARS.get(i).label()))
                    .append(box(left, top, length, 20, "#5b9bd5"))
                    .append(box(left, top, Math.min(length, (int) scale), 20, "#2b5d8f"))
                    .append(text(
                            left + length + 8,
                            top + 15,
                            "#222222",
                            String.format(
                                    Locale.ROOT,
                                    "%.2fx %s",
                                    ratios.get(i),
                                    BARS.get(i).peer().replace("`", ""))));
        }
        return svg(WIDTH, height, "sans-serif", body.toString());
    }

    private static double ratio(String page, Bar bar) {
        return Double.parseDouble(
                Pattern.compile("\\| " + Pattern.quote(bar.name()) + " \\|.*?([\\d.]+)x " + Pattern.quote(bar.peer()))
                        .matcher(page)
                        .results()
                        .findFirst()
                        .orElseThrow(() -> new IllegalStateException("docs/performance.md has no figure for " + bar))
                        .group(1));
    }

    private static String svg(int width, int height, String font, String body) {
        return "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"" + width + "\" height=\"" + height
                + "\" font-family=\"" + font + "\" font-size=\"13\">\n" + body + "</svg>\n";
    }

    private static String box(int x, int y, int width, int height, String colour) {
        return "<rect x=\"" + x + "\" y=\"" + y + "\" width=\"" + width + "\" height=\"" + height
                + "\" rx=\"4\" fill=\"" + colour + "\"/>\n";
    }

    private static String text(int x, int y, String colour, String text) {
        return "<text x=\"" + x + "\" y=\"" + y + "\" fill=\"" + colour + "\" xml:space=\"preserve\">"
                + text.replace("&", "&amp;").replace("<", "&lt;") + "</text>\n";
    }
}
