package xfer.values.text;

import static java.util.stream.Collectors.toSet;

import java.util.Map;
import java.util.Set;

/** Sets of options. */
public final class Sets {
    private Sets() {}

    /** The options whose value in the map is true. */
    public static <T> Set<T> of(Map<T, Boolean> options) {
        return options.keySet().stream().filter(options::get).collect(toSet());
    }
}
