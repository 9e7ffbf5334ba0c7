package xfer.api.pipeline;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import xfer.api.XferException;

/** The user's flags for a warehouse, by their names. One that takes no value is "true". */
public record WarehouseOptions(String warehouse, Map<String, String> flags) {
    public Optional<String> get(String flag) {
        return Optional.ofNullable(flags.get(flag));
    }

    public boolean has(String flag) {
        return flags.containsKey(flag);
    }

    public String required(String flag) {
        return get(flag).orElseThrow(() -> XferException.usage("An import into " + warehouse + " needs " + flag + "."));
    }

    /** The items of a comma-separated flag. */
    public List<String> list(String flag) {
        return get(flag).stream()
                .flatMap(text -> Stream.of(text.split(",")))
                .map(String::strip)
                .filter(item -> !item.isEmpty())
                .toList();
    }
}
