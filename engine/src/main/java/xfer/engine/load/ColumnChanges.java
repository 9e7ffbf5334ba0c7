package xfer.engine.load;

import java.util.List;

/**
 * How a source's columns have changed since its last increment, by their names.
 *
 * @param retyped those whose new type may have changed their values
 */
public record ColumnChanges(List<String> added, List<String> dropped, List<String> widened, List<String> retyped) {
    public static final ColumnChanges NONE = new ColumnChanges(List.of(), List.of(), List.of(), List.of());
}
