package xfer.formats.text;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import xfer.api.file.TextDialect;

/** The field separators that people's files have. */
final class Separators {
    static final List<String> COMMON = List.of(",", ";", "\t", "|", "\u0001");

    private Separators() {}

    /** Advice for a record with the wrong number of fields. */
    static String hint(String record, TextDialect dialect, int expected) {
        Optional<String> better = COMMON.stream()
                .filter(other -> !other.equals(dialect.fieldSeparator()) && record.contains(other))
                .min(Comparator.comparingLong(other -> Math.abs(
                        record.chars().filter(c -> c == other.charAt(0)).count() + 1 - expected)));
        if (better.isEmpty()) {
            return " Check the record, --input-fields-terminated-by and --columns.";
        }
        return " If its separator is not the one in use, pass --input-fields-terminated-by '"
                + better.get().replace("\t", "\\t").replace("\u0001", "\\001") + "'.";
    }
}
