package xfer.values.text;

import java.util.Collection;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Unmodifiable lists that are made from others. */
public final class Lists {
    private Lists() {}

    public static <T> List<T> concat(Collection<? extends T> first, Collection<? extends T> then) {
        return Stream.<T>concat(first.stream(), then.stream()).toList();
    }

    /** The numbers from zero up to the count, which is left out. */
    public static List<Integer> indexes(int count) {
        return IntStream.range(0, count).boxed().toList();
    }
}
