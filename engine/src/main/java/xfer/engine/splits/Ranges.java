package xfer.engine.splits;

import static java.util.stream.Collectors.joining;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Turns ascending bounds into conditions that every row meets exactly one of: the outer ends are open, neighbours
 * share a bound, and NULL keys go with the first.
 */
public final class Ranges {
    /** Text in quotes, which ends at the same place whatever a backslash means. */
    private static final Pattern QUOTED = Pattern.compile("'(?:[^'\\\\]|''|\\\\\\\\)*+'");

    /** What the databases put around such text, if anything, or else a number. */
    private static final Pattern LITERAL = Pattern.compile(
            "(?i)[-+]?[\\d.]+(e[-+]?\\d+)?|true|false|([enx]|_utf8mb4 x|date |time |timestamp )?'|cast\\(' as \\w+(\\(\\d\\))?\\)|convert_from\\(decode\\(', '\\), '\\)|hextoraw\\('\\)");

    private Ranges() {}

    /** Whether SQL is nothing but one value. */
    static boolean isLiteral(String sql) {
        String bare = QUOTED.matcher(sql).replaceAll("\0");
        return sql.indexOf(0) < 0
                && bare.indexOf('\'') < 0
                && LITERAL.matcher(bare.replace('\0', '\'')).matches();
    }

    /**
     * There is one condition more than there are bounds.
     *
     * @param keys the expressions compared
     * @param bounds at least one, each with a literal for every key
     */
    public static List<String> conditions(List<String> keys, List<List<String>> bounds, boolean nullable) {
        List<String> conditions = new ArrayList<>();
        String first = compare(keys, bounds.get(0), "<", "<");
        conditions.add(nullable ? "(" + first + " OR " + String.join(" IS NULL OR ", keys) + " IS NULL)" : first);
        // The first key alone can decide a comparison, so a NULL in a later one has to be ruled out.
        String whole = nullable
                ? keys.stream().skip(1).map(key -> key + " IS NOT NULL AND ").collect(joining())
                : "";
        for (int i = 0; i < bounds.size(); i++) {
            String from = whole + compare(keys, bounds.get(i), ">", ">=");
            conditions.add(i + 1 == bounds.size() ? from : from + " AND " + compare(keys, bounds.get(i + 1), "<", "<"));
        }
        return conditions;
    }

    /** Spelled out, because not every server uses an index for a row comparison. The first key's own bound lets all read one range of it. */
    private static String compare(List<String> keys, List<String> bound, String strict, String last) {
        String key = keys.get(0);
        if (keys.size() == 1) {
            return key + " " + last + " " + bound.get(0);
        }
        return key + " " + strict + "= " + bound.get(0) + " AND (" + key + " " + strict + " " + bound.get(0) + " OR "
                + compare(keys.subList(1, keys.size()), bound.subList(1, bound.size()), strict, last) + ")";
    }

    /** The values that cut a sorted sample into equal parts. */
    public static <T> List<T> quantiles(List<T> sorted, int parts) {
        return IntStream.range(1, parts)
                .mapToObj(i -> sorted.get((int) ((long) i * sorted.size() / parts)))
                .toList();
    }

    /** The values that cut the integers from low to high, both included, into equal parts. */
    public static List<BigInteger> even(BigInteger low, BigInteger high, int parts) {
        BigInteger span = high.subtract(low).add(BigInteger.ONE).max(BigInteger.ZERO);
        return IntStream.range(1, parts)
                .mapToObj(i -> low.add(span.multiply(BigInteger.valueOf(i)).divide(BigInteger.valueOf(parts))))
                .toList();
    }
}
