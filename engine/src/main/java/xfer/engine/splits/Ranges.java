package xfer.engine.splits;

import static java.util.stream.Collectors.joining;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Turns ascending bounds into conditions that every row meets exactly one of: the outer ends are open, neighbours
 * share a bound, and NULL keys go with the first.
 */
public final class Ranges {
    private Ranges() {}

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

    /** Spelled out, because not every server uses an index for a row comparison. */
    private static String compare(List<String> keys, List<String> bound, String strict, String last) {
        String key = keys.get(0);
        if (keys.size() == 1) {
            return key + " " + last + " " + bound.get(0);
        }
        return "(" + key + " " + strict + " " + bound.get(0) + " OR " + key + " = " + bound.get(0) + " AND "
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
