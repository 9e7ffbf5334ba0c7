package xfer.formats.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.groupingBy;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import xfer.api.data.BadValue;
import xfer.api.data.Bytes;
import xfer.api.data.Column;
import xfer.api.data.Conventions;
import xfer.api.data.Kind;
import xfer.api.data.Vector;
import xfer.api.file.DialectFlags;
import xfer.api.file.TextDialect;
import xfer.values.Parser;
import xfer.values.text.Names;

/** Decides whether a record names the table's columns. */
final class Headers {
    /** How well a record matches. */
    enum Match {
        NONE,
        /** Enough names match that it is no row of data, but not all. */
        PARTIAL,
        FULL
    }

    private Headers() {}

    static Match match(List<String> fields, List<Column> columns, boolean extraAllowed) {
        List<String> names = fields.stream().filter(field -> !field.isBlank()).toList();
        long matched = names.stream()
                .flatMap(name -> Names.findHeader(name, columns, Column::name).stream())
                .distinct()
                .count();
        if (matched > 0 && (matched == names.size() || (extraAllowed && matched == columns.size()))) {
            // A single matching name among empty fields is more likely a row than a header.
            return matched > 1 || fields.size() == 1 || columns.size() == 1 ? Match.FULL : Match.NONE;
        }
        return matched >= 2 && 2 * matched >= names.size() ? Match.PARTIAL : Match.NONE;
    }

    /**
     * The header of a CSV file that no table describes: the first record that is as wide as most are, if it is all different words.
     * Empty if there seems to be none.
     */
    static List<String> guess(byte[] head) {
        boolean onlyReturns = Chunker.count(head, 0, head.length, (byte) '\n') == 0;
        List<String> widest = List.of();
        for (String separator : Separators.COMMON) {
            TextDialect dialect = new DialectFlags(separator, onlyReturns ? "\r" : "\n", null, null, null, null, null)
                    .complete(TextDialect.Quoting.AS_NEEDED, false, null);
            List<List<String>> records = TextProbe.lines(head, dialect, 0).stream()
                    .map(line -> line.fields().stream()
                            .map(field -> field.replace("\uFEFF", "")
                                    .replace("\"", "")
                                    .strip())
                            .toList())
                    .filter(fields -> fields.stream().anyMatch(field -> !field.isEmpty()))
                    .toList();
            Map<Integer, Long> widths = records.stream().collect(groupingBy(List::size, Collectors.counting()));
            int usual = widths.keySet().stream()
                    .max(Comparator.comparing((Integer width) -> widths.getOrDefault(width, 0L))
                            .thenComparing(width -> width))
                    .orElse(0);
            // A title that a spreadsheet saved is as wide as the rest, but mostly empty.
            List<String> first = records.stream()
                    .filter(fields -> fields.size() == usual
                            && 2 * fields.stream().filter(String::isEmpty).count() <= Math.max(0, usual - 1))
                    .findFirst()
                    .orElse(List.of());
            widest = first.size() > widest.size() ? first : widest;
        }
        List<String> names = widest.stream().filter(name -> !name.isEmpty()).toList();
        return Set.copyOf(names).size() == names.size()
                        && names.stream().allMatch(name -> name.matches("(?s).*\\p{L}.*"))
                ? names
                : List.of();
    }

    /** Whether a record above the header could be a row, which must not be skipped as a title. */
    static boolean couldBeRow(List<String> fields, List<String> header, List<Column> columns, Conventions conventions) {
        if (fields.size() != header.size() || fields.stream().allMatch(String::isBlank)) {
            return false;
        }
        boolean typedValue = false;
        for (int i = 0; i < fields.size(); i++) {
            Optional<Column> column = Names.findHeader(header.get(i), columns, Column::name);
            if (column.isPresent()
                    && column.get().kind() != Kind.STRING
                    && !fields.get(i).isBlank()) {
                byte[] text = fields.get(i).getBytes(UTF_8);
                try {
                    Parser.of(column.get().type(), conventions)
                            .parse(text, 0, text.length, new Vector(1, new Bytes(0)), 0);
                    typedValue = true;
                } catch (BadValue e) {
                    return false;
                }
            }
        }
        return typedValue || fields.stream().filter(field -> !field.isBlank()).count() > 1;
    }
}
