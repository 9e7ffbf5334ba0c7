package xfer.cli.command;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Rows of text in aligned columns, under headings. A column with nothing in it is left out. */
final class ResultTable {
    private static final Pattern AMOUNT = Pattern.compile("[\\d,.]*( [kMGT]?B)?");

    private final List<List<String>> rows = new ArrayList<>();

    ResultTable(String... headings) {
        rows.add(List.of(headings));
    }

    void add(Object... cells) {
        rows.add(Stream.of(cells).map(cell -> printable(cell.toString())).toList());
    }

    /** A table's name may hold characters that would steer a terminal. */
    static String printable(String text) {
        return text.codePoints()
                .map(each -> Character.isISOControl(each) ? '?' : each)
                .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
                .toString();
    }

    /** Amounts are aligned to the right, and all else to the left. */
    List<String> lines() {
        if (rows.size() == 1) {
            return List.of();
        }
        List<StringBuilder> lines =
                Stream.generate(StringBuilder::new).limit(rows.size()).toList();
        for (int column = 0; column < rows.get(0).size(); column++) {
            int index = column;
            List<String> cells = rows.stream().map(row -> row.get(index)).toList();
            if (cells.stream().skip(1).allMatch(String::isEmpty)) {
                continue;
            }
            boolean amounts = cells.stream().skip(1).allMatch(AMOUNT.asMatchPredicate());
            int width = cells.stream().mapToInt(String::length).max().orElseThrow();
            for (int row = 0; row < cells.size(); row++) {
                String padding = " ".repeat(width - cells.get(row).length());
                lines.get(row)
                        .append(amounts ? padding + cells.get(row) : cells.get(row) + padding)
                        .append("  ");
            }
        }
        return lines.stream().map(line -> line.toString().stripTrailing()).toList();
    }

    /** Zero is left blank, so that the counts that matter stand out. */
    static String count(long count) {
        return count == 0 ? "" : Long.toString(count);
    }
}
